#pragma once

#include "mir/ir/function.h"

namespace minicc {

/// Whether a generic instruction only computes a result from its operands, and cannot fault. It may
/// then run wherever those are defined, needed or not.
inline bool canRunAnywhere(const Function& function, const Instruction& instruction) {
  const OpcodeInfo& info = function.info(instruction);
  if (!info.is(Trait::MayTrap)) return info.is(Trait::Speculatable);
  const Operand& divisor = instruction.use(1);
  return divisor.isImmediate() && divisor.number != 0 && divisor.number != -1;
}

inline bool isLoadOrStore(const Instruction& instruction) {
  using enum Opcode;
  Opcode opcode = instruction.opcode;
  return opcode == Load || opcode == Store || opcode == VectorLoad || opcode == VectorStore;
}

inline bool isPlainLoad(const Instruction& instruction) {
  return instruction.opcode == Opcode::Load && !instruction.access().isOrdered();
}

}  // namespace minicc
