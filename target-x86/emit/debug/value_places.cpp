// A forward data-flow problem over allocated code, whose operands still name their values:
//
//     rax:%7 = add ...            %7 in rax
//     $0:%7 = spill rax:%7        %7 in rax and $0
//     call @f                     %7 in $0
//     rcx:%7 = reload $0:%7       %7 in $0 and rcx
//
// A value stays where it is until something overwrites it, whether the code still needs it or not.
// Where paths join, it is where it is on all of them. Holdings only shrink from round to round, and
// are of bounded size.

#include "target-x86/emit/debug/value_places.h"

#include <algorithm>

#include "mir/analysis/depth_first.h"
#include "target-x86/opcodes.h"
#include "target-x86/registers.h"

namespace minicc::x86 {

namespace {

/// Room for each piece of a state in a register and in a slot. Beyond it the oldest are forgotten.
constexpr size_t kMostHoldings = 2 * VariableStates::kMostBindings;

Holder holderOf(const Operand& value) {
  return value.is(OperandFlag::InSlot) ? Holder{.slot = value.spillSlot()} : Holder{value.reg};
}

bool contains(const Holdings& holdings, const Holding& holding) {
  return std::ranges::find(holdings, holding) != holdings.end();
}

void add(Holdings& holdings, const Holding& holding) {
  if (contains(holdings, holding)) return;
  if (holdings.size() == kMostHoldings) holdings.erase(holdings.begin());
  holdings.push_back(holding);
}

}  // namespace

ValuePlaces::ValuePlaces(const Function& function)
    : function_(function),
      states_(*function.variableStates),
      isWanted_(function.valueCount()),
      onEntry_(function.blockCount()),
      isReached_(function.blockCount()) {
  findWantedValues();
  propagate();
}

void ValuePlaces::findWantedValues() {
  auto want = [&](const Operand& value) { return std::exchange(isWanted_[value.value()], true); };
  StateId last;
  for (BlockId block : function_.blocks()) {
    for (const Instruction& instruction : function_.block(block).instructions()) {
      StateId state = states_.stateAt(instruction.location);
      if (std::exchange(last, state) == state) continue;
      for (const Binding& binding : states_.bindingsOf(state))
        states_.resolved(binding.value, want);
    }
  }
}

void ValuePlaces::propagate() {
  DepthFirstOrder order;
  order.compute(function_);
  IdVector<BlockId, uint8_t> isStale(function_.blockCount());
  isStale[function_.entry()] = isReached_[function_.entry()] = true;
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (BlockId id : order.reversePostOrder()) {
      if (!std::exchange(isStale[id], false)) continue;
      const Block& block = function_.block(id);
      Holdings holdings = onEntry_[id];
      for (const Instruction& instruction : block.instructions()) {
        noteUses(holdings, instruction);
        step(holdings, instruction);
      }
      for (Edge edge : block.successors) {
        isStale[edge.block] |= meet(edge.block, holdings);
        hasChanged |= isStale[edge.block];
      }
    }
  }
}

bool ValuePlaces::meet(BlockId block, const Holdings& incoming) {
  Holdings arriving;
  for (auto [value, holder, isEarly] : incoming) {
    if (!isEarly || states_.phiBlockOf(value) == block) arriving.push_back({value, holder});
  }
  if (!std::exchange(isReached_[block], true)) {
    onEntry_[block] = std::move(arriving);
    return true;
  }
  auto isLost = [&](const Holding& holding) { return !contains(arriving, holding); };
  return std::erase_if(onEntry_[block], isLost) != 0;
}

/// What an instruction computes with is certainly there. A move may be of a phi's next value.
void ValuePlaces::noteUses(Holdings& holdings, const Instruction& instruction) const {
  for (const Operand& use : instruction.uses()) {
    if (!use.isValue() || use.is(OperandFlag::Undef) || !isWanted_[use.value()]) continue;
    if (function_.has(instruction, Trait::Move) && states_.phiBlockOf(use.value())) continue;
    for (Holding& holding : holdings) holding.isEarly &= holding.value != use.value();
    if (use.isAddress() || sizeOf(use.type) >= sizeOf(function_.typeOf(use.value()))) {
      add(holdings, {use.value(), holderOf(use)});
    }
  }
}

void ValuePlaces::step(Holdings& holdings, const Instruction& instruction) const {
  Holdings moved;
  Holdings defined;
  for (uint32_t i = 0; i < instruction.defCount; ++i) {
    const Operand& def = instruction.def(i);
    Operand source = function_.has(instruction, Trait::Move) ? instruction.use(i) : Operand();
    for (const Holding& old : holdings) {
      if (source.isValue() && old.holder == holderOf(source) &&
          sizeOf(function_.typeOf(old.value)) <= sizeOf(def.type)) {
        moved.push_back({old.value, holderOf(def), old.isEarly});
      }
    }
    if (isWanted_[def.value()] && !(source.isValue() && source.value() == def.value())) {
      defined.push_back({def.value(), holderOf(def), bool(states_.phiBlockOf(def.value()))});
    }
  }
  std::erase_if(holdings, [&](const Holding& old) { return destroys(instruction, old.holder); });
  for (const Holding& holding : moved) add(holdings, holding);
  for (const Holding& holding : defined) {
    std::erase_if(holdings, [&](const Holding& old) { return old.value == holding.value; });
  }
  for (const Holding& holding : defined) add(holdings, holding);
}

bool ValuePlaces::destroys(const Instruction& instruction, Holder holder) const {
  if (instruction.opcode == Opcode::Rename) return false;
  if (instruction.opcode == Epilogue) return holder.slot || kCalleeSaved.contains(holder.reg);
  if (instruction.opcode == Prologue)
    return holder.reg == kR11;  // It counts a large frame's pages.
  return (!holder.slot && function_.clobbers(instruction).contains(holder.reg)) ||
         std::ranges::any_of(instruction.defs(),
                             [&](const Operand& def) { return holderOf(def) == holder; });
}

void ValuePlaces::moveTo(const Instruction& instruction) {
  if (current_ == &instruction) return;
  if (!current_ || current_->block != instruction.block) current_ = nullptr;
  while (current_ != &instruction) {
    if (current_ && current_->next) {
      step(before_, *current_);
      current_ = current_->next;
    } else {
      before_ = onEntry_[instruction.block];
      current_ = function_.blockOf(instruction).first;
    }
    noteUses(before_, *current_);
  }
}

Holdings ValuePlaces::throughout() const {
  Holdings after = before_;
  step(after, *current_);
  Holdings both = before_;
  std::erase_if(both, [&](const Holding& holding) { return !contains(after, holding); });
  return both;
}

}  // namespace minicc::x86
