#include "mir/validator/setting.h"

#include <algorithm>

#include "mir/validator/input.h"

namespace minicc::validator {

std::unique_ptr<Version> Setting::update(const Function& function) {
  while (!bodies_.contains(function.symbol)) bodies_.add(nullptr);
  isPure_.grow(module_.symbolCount());
  // Only the input's word counts: what a pass finds out about a callee is under test.
  for (BlockId block : function.blocks()) {
    if (bodies_[function.symbol]) break;
    for (const Instruction& call : function.block(block).instructions()) {
      if (call.opcode == Opcode::Call && call.use(0).isSymbol() && !function.writesMemory(call)) {
        if (SymbolId callee = idAt(addressOf(call.use(0).symbol()))) isPure_[callee] = true;
      }
    }
  }
  return std::exchange(bodies_[function.symbol], std::make_unique<Version>(function));
}

uint64_t Setting::addressOf(SymbolId id) const {
  while (SymbolId original = module_.symbol(id).aliasOf) id = original;
  const Symbol& symbol = module_.symbol(id);
  uint32_t number = id.index();
  if (reference_) {
    if (SymbolId twin = reference_->module_.find(symbol.name)) return reference_->addressOf(twin);
    number += reference_->module_.symbolCount();
  }
  // Labels are close together, since data may hold their differences in a few bytes.
  if (symbol.kind == SymbolKind::Label) return addressIn(Region::Labels, 0) + number;
  return addressIn(Region::Symbol, number);
}

SymbolId Setting::idAt(uint64_t address) const {
  if (regionOf(address) != Region::Symbol) return {};
  uint32_t number = numberOf(address);
  if (reference_) {
    if (const Symbol* twin = reference_->symbolAt(address)) return module_.find(twin->name);
    number -= reference_->module_.symbolCount();
  }
  return number < module_.symbolCount() ? SymbolId(number) : SymbolId();
}

const Symbol* Setting::symbolAt(uint64_t address) const {
  if (SymbolId id = idAt(address)) return &module_.symbol(id);
  return reference_ ? reference_->symbolAt(address) : nullptr;
}

bool Setting::isKnown(uint64_t address) const {
  SymbolId id = idAt(address);
  if (!id || !module_.symbol(id).isDefined) return false;
  if (reference_) return !reference_->idAt(address) || reference_->isKnown(address);
  return module_.symbol(id).isConstant || (isKnownVariable && isKnownVariable(id));
}

uint64_t Setting::wordOf(const Symbol& data, uint64_t offset) const {
  auto relocation = std::ranges::partition_point(
      data.relocations, [&](const Relocation& each) { return each.offset + each.size <= offset; });
  uint64_t word = 0;
  for (uint64_t at = offset; at < offset + 8; ++at) {
    uint8_t byte = at < data.bytes.size() ? data.bytes[at] : 0;
    if (relocation != data.relocations.end() && relocation->offset <= at) {
      uint64_t origin = relocation->relativeTo ? addressOf(relocation->relativeTo) : 0;
      uint64_t address = addressOf(relocation->symbol) + relocation->addend - origin;
      byte = address >> 8 * (at - relocation->offset);
      if (at + 1 == relocation->offset + relocation->size) ++relocation;
    }
    word |= uint64_t{byte} << 8 * (at - offset);
  }
  return word;
}

bool Setting::isPure(uint64_t address) const {
  if (reference_) return reference_->isPure(address);
  SymbolId id = idAt(address);
  return isPure_.contains(id) && isPure_[id];
}

}  // namespace minicc::validator
