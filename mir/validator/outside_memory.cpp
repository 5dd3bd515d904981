#include "mir/validator/outside_memory.h"

#include <algorithm>

#include "mir/ir/alias_type.h"
#include "mir/support/text.h"

namespace minicc::validator {

using interpreter::Failure;

namespace {

constexpr uint64_t kWord = 8;
/// In a byte's alias type: it has been accessed with types that promise to be disjoint.
constexpr uint16_t kMixedTypes = UINT16_MAX;

/// Widens each set bit to its byte.
uint64_t wholeBytes(uint64_t bits) {
  for (unsigned distance : {4, 2, 1}) bits |= bits >> distance;
  return (bits & 0x0101010101010101) * UINT8_MAX;
}

}  // namespace

void OutsideMemory::reset() {
  words_.clear();
  written_.clear();
  lent_.clear();
  epoch_ = 0;
}

bool OutsideMemory::owns(uint32_t index) const {
  if (index > INT32_MAX) return false;
  uint64_t address = Memory::startOf(index);
  if (regionOf(address) == Region::Open || regionOf(address) == Region::Restricted) return true;
  const Symbol* symbol = run_.setting->symbolAt(address);
  return symbol && symbol->kind == SymbolKind::Data;
}

Scalar OutsideMemory::load(uint64_t address, uint64_t size) {
  checkAccess(address, size, false);
  Scalar result;
  for (uint64_t done = 0, part = 0; done < size; done += part) {
    uint64_t at = address + done;
    part = std::min(size - done, kWord - at % kWord);
    Scalar word = reach(at, part, false).value;
    auto extract = [&](uint64_t bits) {
      return (bits & maskOf(at, part)) >> 8 * (at % kWord) << 8 * done;
    };
    result = {result.bits | extract(word.bits), result.undefined | extract(word.undefined)};
  }
  return result;
}

void OutsideMemory::store(uint64_t address, uint64_t size, Scalar scalar) {
  checkAccess(address, size, true);
  for (uint64_t done = 0, part = 0; done < size; done += part) {
    uint64_t at = address + done;
    part = std::min(size - done, kWord - at % kWord);
    Word& word = reach(at, part, true);
    uint64_t mask = maskOf(at, part);
    auto insert = [&](uint64_t old, uint64_t bits) {
      return (old & ~mask) | (bits >> 8 * done << 8 * (at % kWord) & mask);
    };
    word.value = {insert(word.value.bits, scalar.bits),
                  insert(word.value.undefined, scalar.undefined)};
    if (!word.written && regionOf(at) != Region::Lent) written_.push_back(at - at % kWord);
    word.written |= mask;
  }
}

MemoryAccess OutsideMemory::currentAccess() const {
  const Instruction& instruction = machine_.instruction();
  const OpcodeInfo& info = machine_.function().info(instruction);
  bool isSingle = info.is({Trait::Loads, Trait::Stores}) && info.family != Family::F80 &&
                  info.meaning != Opcode::CopyMemory && info.meaning != Opcode::SetMemory;
  return isSingle ? instruction.access() : MemoryAccess();
}

void OutsideMemory::checkAccess(uint64_t address, uint64_t size, bool isWrite) {
  if (Memory::offsetOf(address) + int64_t(size) > INT32_MAX)
    throw Failure{"an access leaves its object"};
  MemoryAccess access = currentAccess();
  Region region = regionOf(address);
  if (access.isVolatile && access.ordering == Ordering::NotAtomic && region < Region::Lent) {
    run_.outcome->volatiles.emplace_back(address, isWrite);
  }
  // A vector is accessed in halves.
  uint64_t alignment = std::min(uint64_t{1} << access.alignmentLog2, kWord);
  if (run_.isOriginal && address % alignment != 0) throw Failure{"an access is misaligned"};
  if (region != Region::Symbol) return;
  const Symbol& symbol = *run_.setting->symbolAt(address);
  auto offset = uint64_t(Memory::offsetOf(address));
  if (symbol.isDefined && (offset > symbol.size || size > symbol.size - offset)) {
    throw Failure{
        concat("an access at offset ", int64_t(offset), " is out of the bounds of @", symbol.name)};
  }
  if (isWrite && symbol.isConstant)
    throw Failure{concat("@", symbol.name, " is constant, but is written")};
}

OutsideMemory::Word& OutsideMemory::reach(uint64_t address, uint64_t size, bool isWrite) {
  uint64_t start = address - address % kWord;
  uint64_t mask = maskOf(address, size);
  Region region = regionOf(address);
  bool isKnown = region == Region::Symbol && run_.setting->isKnown(address);
  bool isExposed =
      region == Region::Open || region == Region::Given ||
      (region == Region::Symbol && !isKnown && !run_.setting->symbolAt(address)->isConstant);
  if (region == Region::Open || region == Region::Restricted) run_.outcome->touched[start] |= mask;

  Word& word = words_[start];
  if (isExposed && word.epoch != epoch_) word = {.value = {}, .seen = {}, .epoch = epoch_};
  if (region == Region::Lent && !word.present) lent_.push_back(start);
  if (uint64_t missing = mask & ~word.present) {
    uint64_t bits =
        isKnown ? run_.setting->wordOf(*run_.setting->symbolAt(start), Memory::offsetOf(start))
                : fetch({address, word.epoch, uint8_t(size), Type::None}, isWrite)
                      << 8 * (address % kWord);
    word.value.bits |= bits & missing;
    word.seen.bits |= bits & missing;
    word.present |= mask;
  }
  if (run_.isOriginal) checkAliasType(word, address, size, isWrite);
  return word;
}

/// Two accesses of disjoint types may meet only if neither writes.
void OutsideMemory::checkAliasType(Word& word, uint64_t address, uint64_t size,
                                   bool isWrite) const {
  uint32_t type = currentAccess().aliasType;
  if (type == 0) return;
  for (uint64_t i = address % kWord; i < address % kWord + size; ++i) {
    uint16_t& earlier = word.aliasTypes[i];
    if (earlier != kMixedTypes && !areDisjointAliasTypes(earlier, type)) {
      earlier |= type;  // each field is equal in the two, or zero in one
      continue;
    }
    earlier = kMixedTypes;
    if (isWrite || word.written >> 8 * i & 1) throw Failure{"two accesses break their alias types"};
  }
}

uint64_t OutsideMemory::fetch(Cell cell, bool isWrite) {
  if (isWrite) {
    // What a store overwrites only has to be something else.
    cell.bits = run_.input->anyBits();
    run_.input->set(cell);
    return cell.bits;
  }
  const Instruction& instruction = machine_.instruction();
  const OpcodeInfo& info = machine_.function().info(instruction);
  cell.type = sizeOf(instruction.type) == cell.size ? instruction.type : integerOfSize(cell.size);
  if (info.family == Family::F80 || instruction.type == Type::F80) cell.type = Type::F80;
  bool isLoad = info.meaning == Opcode::Load && !isVector(instruction.type);
  return read(cell, isLoad ? runningVersion().roleOf(instruction.def().value()) : Role::Unknown);
}

const Version& OutsideMemory::runningVersion() const {
  bool isCallee = machine_.depth() && &machine_.function() != &run_.version->function();
  return isCallee ? *run_.setting->bodyOf(machine_.function().symbol) : *run_.version;
}

uint64_t OutsideMemory::read(Cell cell, Role role) {
  Input& input = *run_.input;
  if (!input.find(cell)) {
    const Version& version = runningVersion();
    const std::vector<SymbolId>& shared = version.sharedData;
    uint64_t data =
        shared.empty() ? 0 : run_.setting->addressOf(shared[input.anyBits() % shared.size()]);
    cell.bits = input.choose(cell, role, version, data);
    input.set(cell);
  }
  run_.outcome->cells.push_back(cell);
  return cell.bits;
}

Sighting OutsideMemory::sightingOf(uint64_t address, const Word& word, bool isExact) {
  uint64_t changed =
      wholeBytes((word.value.bits ^ word.seen.bits) | word.value.undefined | word.seen.undefined);
  return {address,
          {word.value.bits, word.value.undefined | ~word.present},
          changed & word.written,
          isExact};
}

void OutsideMemory::takeChanges(std::vector<Sighting>& sightings) {
  std::ranges::sort(written_);
  for (uint64_t address : written_) {
    Word& word = words_[address];
    sightings.push_back(sightingOf(address, word, true));
    word.seen = word.value;
    word.written = 0;
  }
  written_.clear();
}

void OutsideMemory::showLent(uint64_t address, uint64_t name,
                             std::vector<Sighting>& sightings) const {
  size_t first = sightings.size();
  for (uint64_t each : lent_) {
    if (Memory::indexOf(each) != Memory::indexOf(address)) continue;
    sightings.push_back(sightingOf(name + (each - address), *words_.find(each), false));
  }
  std::ranges::sort(std::span(sightings).subspan(first), {}, &Sighting::address);
}

}  // namespace minicc::validator
