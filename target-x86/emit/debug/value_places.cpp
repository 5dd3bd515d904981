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

#include "mir/analysis/block_worklist.h"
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
  BlockWorklist stale(function_, order.reversePostOrder());
  Holdings holdings;
  isReached_[function_.entry()] = true;
  while (BlockId id = stale.take()) {
    const Block& block = function_.block(id);
    holdings = onEntry_[id];
    for (const Instruction& instruction : block.instructions()) {
      noteUses(holdings, instruction);
      step(holdings, instruction);
    }
    for (Edge edge : block.successors) {
      if (meet(edge.block, holdings)) stale.add(edge.block);
    }
  }
}

bool ValuePlaces::meet(BlockId block, const Holdings& incoming) {
  auto arrives = [&](const Holding& holding) {
    return !holding.isEarly || states_.phiBlockOf(holding.value) == block;
  };
  Holdings& known = onEntry_[block];
  if (!std::exchange(isReached_[block], true)) {
    known.reserve(incoming.size());
    for (const Holding& holding : incoming) {
      if (arrives(holding)) known.push_back({holding.value, holding.holder});
    }
    return true;
  }
  // The two lists are mostly in the same order, so each search starts where the last one ended.
  auto next = incoming.begin();
  auto isLost = [&](const Holding& holding) {
    for (size_t tries = incoming.size(); tries > 0; --tries) {
      if (next == incoming.end()) next = incoming.begin();
      const Holding& other = *next++;
      if (other.value == holding.value && other.holder == holding.holder && arrives(other))
        return false;
    }
    return true;
  };
  return std::erase_if(known, isLost) != 0;
}

/// What an instruction computes with is certainly there. A move may be of a phi's next value.
void ValuePlaces::noteUses(Holdings& holdings, const Instruction& instruction) const {
  for (const Operand& use : instruction.uses()) {
    if (use.kind == OperandKind::Case) break;  // Only more of them follow.
    if (!use.isValue() || use.is(OperandFlag::Undef) || !isWanted_[use.value()]) continue;
    if (function_.has(instruction, Trait::Move) && states_.phiBlockOf(use.value())) continue;
    for (Holding& holding : holdings) holding.isEarly &= holding.value != use.value();
    if (use.isAddress() || sizeOf(use.type) >= sizeOf(function_.typeOf(use.value()))) {
      add(holdings, {use.value(), holderOf(use)});
    }
  }
}

void ValuePlaces::step(Holdings& holdings, const Instruction& instruction) const {
  moved_.clear();
  bool isMove = function_.has(instruction, Trait::Move);
  for (uint32_t i = 0; isMove && i < instruction.defCount; ++i) {
    if (!instruction.use(i).isValue()) continue;
    const Operand& def = instruction.def(i);
    Holder source = holderOf(instruction.use(i));
    for (const Holding& old : holdings) {
      if (old.holder == source && sizeOf(function_.typeOf(old.value)) <= sizeOf(def.type))
        moved_.push_back({old.value, holderOf(def), old.isEarly});
    }
  }
  removeDestroyed(holdings, instruction);
  for (const Holding& holding : moved_) add(holdings, holding);

  auto isNewValue = [&](uint32_t i) {
    ValueId value = instruction.def(i).value();
    return isWanted_[value] &&
           !(isMove && instruction.use(i).isValue() && instruction.use(i).value() == value);
  };
  for (uint32_t i = 0; i < instruction.defCount; ++i) {
    ValueId value = instruction.def(i).value();
    if (isNewValue(i)) std::erase_if(holdings, [&](auto& old) { return old.value == value; });
  }
  for (uint32_t i = 0; i < instruction.defCount; ++i) {
    const Operand& def = instruction.def(i);
    if (isNewValue(i))
      add(holdings, {def.value(), holderOf(def), bool(states_.phiBlockOf(def.value()))});
  }
}

void ValuePlaces::removeDestroyed(Holdings& holdings, const Instruction& instruction) const {
  if (instruction.opcode == Opcode::Rename) return;
  bool losesFrame = instruction.opcode == Epilogue;
  RegisterSet lost = losesFrame                       ? kCalleeSaved
                     : instruction.opcode == Prologue ? kR11  // It counts a large frame's pages.
                                                      : function_.clobbers(instruction);
  for (const Operand& def : instruction.defs()) {
    Holder holder = holderOf(def);
    if (!holder.slot) lost.insert(holder.reg);
    if (holder.slot) std::erase_if(holdings, [&](auto& old) { return old.holder == holder; });
  }
  if (lost.empty()) return;
  std::erase_if(holdings, [&](const Holding& old) {
    return old.holder.slot ? losesFrame : lost.contains(old.holder.reg);
  });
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

const Holdings& ValuePlaces::throughout() {
  throughout_ = before_;
  removeDestroyed(throughout_, *current_);
  for (const Operand& def : current_->defs()) {
    if (function_.has(*current_, Trait::Move) || !isWanted_[def.value()]) continue;
    std::erase_if(throughout_, [&](const Holding& old) { return old.value == def.value(); });
  }
  return throughout_;
}

}  // namespace minicc::x86
