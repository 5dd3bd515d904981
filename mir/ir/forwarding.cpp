#include "mir/ir/forwarding.h"

#include "mir/ir/variable_states.h"

namespace minicc {

// Finds the end of a chain of replacements, then points the whole chain at it.
Operand Forwarding::follow(ValueId value) {
  Operand end = replacements_[value];
  while (isReplaced(end)) end = replacements_[end.value()];
  for (Operand link = std::exchange(replacements_[value], end); isReplaced(link);) {
    link = std::exchange(replacements_[link.value()], end);
  }
  return end;
}

void Forwarding::tellVariables(ValueId value) {
  function_->variableStates->noteReplaced(value, replacements_[value]);
}

void Forwarding::apply() {
  if (replacements_.empty()) return;
  for (BlockId block : function_->blocks()) {
    for (Instruction& instruction : function_->block(block).instructions())
      resolveUses(instruction);
  }
  replacements_.clear();
}

}  // namespace minicc
