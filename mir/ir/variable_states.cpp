#include "mir/ir/variable_states.h"

#include <algorithm>

namespace minicc {

VariableStates& VariableStates::of(Function& function) {
  if (!function.variableStates) function.variableStates = std::make_unique<VariableStates>();
  return *function.variableStates;
}

void VariableStates::trim(std::vector<Binding>& bindings) {
  if (bindings.size() <= kMostBindings) return;
  bindings.erase(bindings.begin() + kMostBindings / 2, bindings.end() - kMostBindings / 2);
}

StateId VariableStates::addState(std::span<const Binding> first, std::span<const Binding> second) {
  if (first.empty()) std::swap(first, second);
  if (first.empty()) return {};
  if (second.empty() && first.size() <= kMostBindings) return states_.add(arena_.copy(first));
  std::vector<Binding> all(first.begin(), first.end());
  all.insert(all.end(), second.begin(), second.end());
  trim(all);
  return states_.add(arena_.copy<Binding>(all));
}

Location VariableStates::withState(Location location, StateId state) {
  if (stateAt(location) == kDisplaced) return location;
  location = placeOf(location);
  if (!location || !state) return location;
  if (points_.empty() || points_.back().location != location || points_.back().state != state) {
    points_.push_back({location, state});
  }
  return Location(Function::kFirstWithState + points_.size() - 1);
}

void VariableStates::noteReplaced(ValueId value, Operand replacement) {
  fates_.grow(value.index() + 1);
  fates_[value] = {replacement.plain(), true};
}

void VariableStates::noteErased(const Function& function, const Instruction& instruction) {
  if (function.form >= Form::Allocated || instruction.defCount != 1 ||
      function.definition(instruction.def()) != &instruction)
    return;
  fates_.grow(function.valueCount());
  Fate& fate = fates_[instruction.def().value()];
  if (fate.isReplaced) return;
  if (instruction.useCount() == 0 || instruction.use(0).isAddress()) return;
  Operand source = instruction.use(0).plain();
  const Operand& last = instruction.uses().back();
  switch (isGeneric(instruction.opcode) ? instruction.opcode : function.info(instruction).meaning) {
    case Opcode::Copy:
    case Opcode::Trunc: fate.successor = source; break;
    case Opcode::Add:
    case Opcode::PointerAdd:
      if (last.isImmediate()) fate.successor = plus(source, last.number);
      break;
    default: break;
  }
}

void VariableStates::notePhis(const Function& function) {
  phiBlocks_.assign(function.valueCount());
  for (BlockId block : function.blocks()) {
    for (const Instruction& phi : function.block(block).phis())
      phiBlocks_[phi.def().value()] = block;
  }
}

void VariableStates::noteInserted(const Instruction& instruction) {
  for (const Operand& def : instruction.defs()) {
    if (!def.isValue() || !fates_.contains(def.value())) continue;
    if (Fate& fate = fates_[def.value()]; !fate.isReplaced) fate = {};
  }
}

void displace(Function& function, Instruction& instruction, Instruction& before) {
  function.moveBefore(instruction, before);
  if (VariableStates* states = function.variableStates.get()) {
    instruction.location = states->withState(instruction.location, VariableStates::kDisplaced);
  }
}

}  // namespace minicc
