#pragma once

#include "mir/ir/function.h"

namespace minicc {

/// Whether a generic instruction only computes a result from its operands, and cannot fault. It may
/// raise a floating-point exception, if it does not matter when.
inline bool onlyComputes(const Function& function, const Instruction& instruction) {
  const OpcodeInfo& info = function.info(instruction);
  if (function.is(FunctionFlag::FloatEnvironment) && function.mayRaise(instruction)) return false;
  if (!info.is(Trait::MayTrap)) return info.is(Trait::Speculatable);
  const Operand& divisor = instruction.use(1);
  return divisor.isImmediate() && divisor.number != 0 && divisor.number != -1;
}

/// Whether it may also run where the program would skip it: wherever its operands are defined.
inline bool canRunAnywhere(const Function& function, const Instruction& instruction) {
  return onlyComputes(function, instruction) &&
         (function.is(FunctionFlag::QuietFloats) || !function.mayRaise(instruction));
}

inline bool isLoadOrStore(const Instruction& instruction) {
  return instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
}

inline bool isPlainLoad(const Instruction& instruction) {
  return instruction.opcode == Opcode::Load && !instruction.access().isOrdered();
}

}  // namespace minicc
