// Replaces values without use lists: a pass notes each replacement here, resolves the operands that
// it looks at, and sweeps the whole function once when it is done.
#pragma once

#include "mir/ir/function.h"

namespace minicc {

/// Makes `use` refer to `replacement`, and keeps its flags, register, width, offset and scale.
inline void substitute(Operand& use, const Operand& replacement) {
  use.kind = replacement.kind;
  use.id = replacement.id;
  use.number = int64_t(uint64_t(use.number) + uint64_t(replacement.number));
  if (use.isUndef()) use.number = 0;
  if (use.isImmediate()) use.number = signExtend(use.number, use.type);
}

class Forwarding {
 public:
  explicit Forwarding(Function& function) : function_(&function) {}

  /// From now on `value` stands for `replacement`, which may itself be replaced, before or later.
  void replace(ValueId value, Operand replacement) {
    resolve(replacement);
    if (replacement.isValue() && replacement.value() == value) {
      replacement = Operand::undef(replacement.type);
    }
    replacements_.grow(function_->valueCount());
    replacements_[value] = replacement.plain();
    if (function_->variableStates) [[unlikely]]
      tellVariables(value);
  }
  /// Replaces the one result of `instruction`, and erases it.
  void replaceAndErase(Instruction& instruction, Operand replacement) {
    replace(instruction.def().value(), replacement);
    function_->erase(instruction);
  }

  bool isReplaced(const Operand& use) const {
    return use.isValue() && replacements_.contains(use.value()) && replacements_[use.value()];
  }
  void resolve(Operand& use) {
    if (isReplaced(use)) substitute(use, follow(use.value()));
  }
  Operand resolved(Operand use) {
    resolve(use);
    return use;
  }
  void resolveUses(Instruction& instruction) {
    for (Operand& use : instruction.uses()) resolve(use);
  }

  /// Resolves every use in the function, and forgets the replacements.
  void apply();

 private:
  Operand follow(ValueId value);
  void tellVariables(ValueId value);

  Function* function_;
  IdVector<ValueId, Operand> replacements_;
};

}  // namespace minicc
