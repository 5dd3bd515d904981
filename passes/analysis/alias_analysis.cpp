#include "passes/analysis/alias_analysis.h"

#include <algorithm>

#include "mir/ir/alias_type.h"
#include "passes/analysis/module_facts.h"
#include "passes/analysis/speculation.h"

namespace minicc {

namespace {

/// Origins settle in a round for each level of loops that passes pointers around. After this many,
/// the search gives up on all of them.
constexpr unsigned kMostRounds = 6;
constexpr Origin kOutside{Origin::Outside};

bool returnsFirstArgument(LibraryFunction function) {
  return function >= LibraryFunction::Memcpy && function <= LibraryFunction::Memset;
}

}  // namespace

AliasAnalysis::AliasAnalysis(const Function& function, PassContext& context)
    : function_(function),
      facts_(context.moduleFacts),
      origins_(function.valueCount(), kOutside),
      mayBeNull_(function.valueCount()),
      escapedValues_(function.valueCount()),
      escapedSlots_(function.slots.size()) {
  std::span<const Operand> values =
      function.parameters().defs().last(function.signature->parameters.size());
  for (size_t i = 0; i < values.size(); ++i) {
    bool isRestrict = function.signature->parameters[i].isRestrict;
    origins_[values[i].value()] = {isRestrict ? Origin::Restrict : Origin::Parameter, values[i].id};
  }
  std::span<const BlockId> order = context.analyses.reversePostOrder();
  findOrigins(order);
  if (std::ranges::any_of(function.signature->parameters, &Parameter::isRestrict) &&
      dropMixedRestricts(order))
    findOrigins(order);
  for (BlockId block : order) {
    for (const Instruction& instruction : function.block(block).instructions())
      noteEscapes(instruction);
  }
  std::sort(escapedSymbols_.begin(), escapedSymbols_.end());
}

LibraryFunction AliasAnalysis::libraryFunctionOf(const Instruction& instruction) const {
  bool isCall = facts_ && instruction.opcode == Opcode::Call;
  return isCall ? facts_->libraryFunctionOf(instruction) : LibraryFunction::None;
}

/// The uses whose origin the instruction's result takes on.
std::span<const Operand> AliasAnalysis::pointerInputs(const Instruction& instruction) const {
  if (instruction.defCount != 1 || instruction.def().type != Type::I64) return {};
  switch (instruction.opcode) {
    case Opcode::Phi: return instruction.uses();
    case Opcode::Select: return instruction.uses().subspan(2);
    case Opcode::Copy:
    case Opcode::PointerAdd:
    case Opcode::ObjectWithin:
    case Opcode::ThreadAddress: return instruction.uses().first(1);
    case Opcode::Call:
      return instruction.uses().subspan(1, returnsFirstArgument(libraryFunctionOf(instruction)));
    default: return {};
  }
}

// Optimistic: what comes round a loop is taken to agree with what enters it, until it does not.
void AliasAnalysis::findOrigins(std::span<const BlockId> order) {
  std::vector<const Instruction*> derived;
  bool hasPhis = false;
  for (BlockId block : order) {
    for (const Instruction& instruction : function_.block(block).instructions()) {
      if (!pointerInputs(instruction).empty()) {
        origins_[instruction.def().value()] = {};
        derived.push_back(&instruction);
        hasPhis |= instruction.isPhi();
      } else if (instruction.defCount &&
                 libraryFunctionOf(instruction) == LibraryFunction::Allocate) {
        origins_[instruction.def().value()] = {Origin::Allocation, instruction.def().id};
      }
    }
  }
  bool hasChanged = true;
  for (unsigned round = 0; hasChanged && round < kMostRounds; ++round) {
    hasChanged = false;
    for (const Instruction* instruction : derived) hasChanged |= updateOrigin(*instruction);
    hasChanged &= hasPhis;
  }
  for (const Instruction* instruction : derived) {
    Origin& origin = origins_[instruction->def().value()];
    if (hasChanged || origin.kind == Origin::Unset) origin = kOutside;
  }
}

/// `base + (p - base)` is based on `p`, which its origin does not show. So `restrict` says nothing
/// of a pointer whose distance to another is taken.
bool AliasAnalysis::dropMixedRestricts(std::span<const BlockId> order) {
  std::vector<Origin> mixed;
  for (BlockId block : order) {
    for (const Instruction& sub : function_.block(block).instructions()) {
      if (sub.opcode != Opcode::Sub || sub.type != Type::I64) continue;
      Origin ends[] = {originOf(sub.use(0)), originOf(sub.use(1))};
      if (ends[0] == ends[1] || sub.use(0).isImmediate() || sub.use(1).isImmediate()) continue;
      for (Origin end : ends) {
        if (end.kind == Origin::Restrict) mixed.push_back(end);
      }
    }
  }
  for (Origin each : mixed) origins_[ValueId(each.id)].kind = Origin::Parameter;
  return !mixed.empty();
}

bool AliasAnalysis::updateOrigin(const Instruction& instruction) {
  Origin merged;
  bool isNullable = false;
  std::span<const Operand> inputs = pointerInputs(instruction);
  for (const Operand& input : inputs) {
    isNullable |= mayBeNull(input);
    if (inputs.size() > 1 && (input.isUndef() || input.isImmediate(0))) continue;
    Origin origin = originOf(input);
    if (origin.kind != Origin::Unset)
      merged = merged.kind == Origin::Unset || merged == origin ? origin : kOutside;
  }
  ValueId result = instruction.def().value();
  bool wasNullable = std::exchange(mayBeNull_[result], isNullable);
  return std::exchange(origins_[result], merged) != merged || wasNullable != isNullable;
}

bool AliasAnalysis::mayBeNull(const Operand& pointer) const {
  return pointer.isValue() ? mayBeNull_[pointer.value()] : pointer.isImmediate(0);
}

/// The distance between two pointers into one object does not tell where that is. From null it
/// does.
bool AliasAnalysis::isDistance(const Instruction& instruction) const {
  return instruction.opcode == Opcode::Sub &&
         originOf(instruction.use(0)) == originOf(instruction.use(1)) &&
         !mayBeNull(instruction.use(0)) && !mayBeNull(instruction.use(1));
}

void AliasAnalysis::noteEscapes(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Call) {
    for (SlotId root : function_.siteOf(instruction).roots) escapedSlots_[root] = true;
  }
  for (const Operand& use : instruction.uses()) {
    if (use.type != Type::I64 || use.isImmediate()) continue;
    if (use.isAddress() && !function_.has(instruction, Trait::Opaque)) continue;
    Origin origin = originOf(use);
    if (!origin.isIdentified()) continue;

    bool isCompared = function_.has(instruction, Trait::Conditional) && &use <= &instruction.use(1);
    std::span<const Operand> inputs = pointerInputs(instruction);
    bool isInput = &use >= inputs.data() && &use < inputs.data() + inputs.size();
    LibraryFunction callee = libraryFunctionOf(instruction);
    bool isOnlyAccessed =
        callee != LibraryFunction::None && callee <= LibraryFunction::CompareBytes;
    if (isInput ? originOf(instruction.def()) == origin
                : isCompared || isDistance(instruction) || isOnlyAccessed)
      continue;

    if (origin.kind == Origin::Slot) {
      escapedSlots_[SlotId(origin.id)] = true;
    } else if (origin.kind != Origin::Symbol) {
      escapedValues_[ValueId(origin.id)] = true;
    } else if (!facts_->isAddressTaken(SymbolId(origin.id))) {
      escapedSymbols_.push_back(origin.id);
    }
  }
}

Origin AliasAnalysis::originOf(const Operand& pointer) const {
  if (pointer.isSlot()) return {Origin::Slot, pointer.id};
  if (pointer.isSymbol()) {
    bool isDistinct = facts_ && !function_.module().symbol(pointer.symbol()).aliasOf;
    return isDistinct ? Origin{Origin::Symbol, pointer.id} : kOutside;
  }
  if (!pointer.isValue()) return kOutside;
  if (origins_.contains(pointer.value())) return origins_[pointer.value()];
  const Instruction* sum = function_.definition(pointer);
  bool isDerived = sum && sum->opcode == Opcode::PointerAdd &&
                   (!sum->use(0).isValue() || origins_.contains(sum->use(0).value()));
  return isDerived ? originOf(sum->use(0)) : Origin{Origin::Anywhere};
}

bool AliasAnalysis::escapes(Origin origin) const {
  switch (origin.kind) {
    case Origin::Slot: return escapedSlots_[SlotId(origin.id)];
    case Origin::Restrict:
    case Origin::Allocation: return escapedValues_[ValueId(origin.id)];
    case Origin::Symbol:
      return facts_->isAddressTaken(SymbolId(origin.id)) ||
             std::binary_search(escapedSymbols_.begin(), escapedSymbols_.end(), origin.id);
    default: return true;
  }
}

Place AliasAnalysis::placeOf(const Instruction& instruction, const Operand& address) const {
  Place place{address, Place::kUnknownSize, originOf(address)};
  if (isLoadOrStore(instruction)) {
    place.size = sizeOf(instruction.type);
    place.aliasType = instruction.access().aliasType;
  } else if (instruction.opcode == Opcode::CopyMemory || instruction.opcode == Opcode::SetMemory) {
    place.size = instruction.use(2).number;
  }
  return place;
}

bool AliasAnalysis::mayOverlap(const Place& a, const Place& b) const {
  if (a.sharesPointerWith(b)) {
    uint64_t distance = uint64_t(b.address.number) - a.address.number;
    return distance < uint64_t(a.size) || -distance < uint64_t(b.size);
  }
  // Within one variable, types that differ are more likely a union than a promise.
  if (a.origin == b.origin && a.origin.kind >= Origin::Slot) return true;
  if (areDisjointAliasTypes(a.aliasType, b.aliasType)) return false;

  auto [vaguer, clearer] =
      a.origin.kind < b.origin.kind ? std::pair(a.origin, b.origin) : std::pair(b.origin, a.origin);
  if (!clearer.isIdentified() || vaguer.kind == Origin::Anywhere) return true;
  if (vaguer.isIdentified()) return vaguer == clearer;
  if (vaguer.kind == Origin::Parameter && clearer.kind != Origin::Symbol) return false;
  return escapes(clearer);
}

bool AliasAnalysis::isConstant(const Place& place) const {
  return place.origin.kind == Origin::Symbol && facts_->isReadOnly(SymbolId(place.origin.id));
}

/// For calls, assembly and atomics, which name no places or not all of them.
bool AliasAnalysis::mayAccessOpaquely(const Instruction& instruction, const Place& place,
                                      bool writes) const {
  LibraryFunction known = libraryFunctionOf(instruction);
  if (known >= LibraryFunction::Abs) {
    bool mayBeErrno = !place.origin.isIdentified() && place.size <= int64_t(sizeof(int));
    return known >= LibraryFunction::Sqrt && mayBeErrno;
  }
  if (known != LibraryFunction::None) {
    size_t count = writes ? returnsFirstArgument(known) : known == LibraryFunction::Strlen ? 1 : 2;
    return std::ranges::any_of(instruction.uses().subspan(1, count), [&](const Operand& pointer) {
      return pointer.type == Type::I64 &&
             mayOverlap({pointer, Place::kUnknownSize, originOf(pointer)}, place);
    });
  }
  if (facts_ && instruction.opcode == Opcode::Call) {
    const FunctionSummary* callee = facts_->summaryOf(instruction, function_);
    if (callee && writes && !callee->writesMemory) return false;
  }
  return place.origin.kind == Origin::Symbol || escapes(place.origin);
}

bool AliasAnalysis::mayWrite(const Instruction& instruction, const Place& place) const {
  if (!function_.has(instruction, {Trait::Loads, Trait::Stores, Trait::Opaque})) return false;
  if (function_.has(instruction, Trait::Opaque)) {
    return function_.writesMemory(instruction) && mayAccessOpaquely(instruction, place, true) &&
           !isConstant(place);
  }
  // An atomic access may make the stores of another thread visible.
  if (instruction.access().ordering != Ordering::NotAtomic &&
      mayAccessOpaquely(instruction, place, true))
    return true;
  return function_.has(instruction, Trait::Stores) && mayOverlap(placeOf(instruction), place) &&
         !isConstant(place);
}

bool AliasAnalysis::mayRead(const Instruction& instruction, const Place& place) const {
  if (!function_.has(instruction, {Trait::Loads, Trait::Stores, Trait::Opaque})) return false;
  if (function_.has(instruction, Trait::Opaque)) {
    // A callee that cannot reach the place may still longjmp to a caller that can.
    if (place.origin.kind == Origin::Restrict && function_.writesMemory(instruction)) return true;
    return function_.readsMemory(instruction) && mayAccessOpaquely(instruction, place, false);
  }
  if (instruction.access().ordering != Ordering::NotAtomic &&
      mayAccessOpaquely(instruction, place, false))
    return true;
  const Operand* written =
      function_.has(instruction, Trait::Stores) ? instruction.address() : nullptr;
  return std::ranges::any_of(instruction.uses(), [&](const Operand& use) {
    return use.isAddress() && &use != written && mayOverlap(placeOf(instruction, use), place);
  });
}

bool AliasAnalysis::isAlwaysReadable(const Place& place) const {
  uint64_t objectSize = 0;
  if (place.address.isSlot()) {
    objectSize = function_.slots[place.address.slot()].size;
  } else if (place.address.isSymbol() && facts_) {
    const Symbol& symbol = function_.module().symbol(place.address.symbol());
    if (symbol.linkage != Linkage::Weak && !symbol.isThreadLocal) objectSize = symbol.size;
  }
  return place.address.number >= 0 && place.size >= 0 &&
         uint64_t(place.address.number) + place.size <= objectSize;
}

}  // namespace minicc
