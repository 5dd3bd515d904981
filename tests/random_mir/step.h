// Runs one instruction that only computes or compares, as the interpreter would.
#pragma once

#include "mir/interpreter/arithmetic.h"

namespace minicc::random_mir {

/// `read` gives the value of a use. Throws an interpreter::Failure if the instruction traps.
template <class Read>
interpreter::Scalar step(const Instruction& instruction, Read read) {
  using namespace interpreter;
  Type resultType = instruction.def().type;
  Scalar a = read(instruction.use(0));
  Scalar b = instruction.useCount() > 1 ? read(instruction.use(1)) : Scalar();
  if (instruction.opcode != Opcode::Compare && instruction.opcode != Opcode::Select) {
    bool hasNsw = instruction.is(InstructionFlag::NoSignedWrap);
    return compute({instruction.opcode, instruction.type, resultType, hasNsw}, a, b);
  }
  std::optional<bool> holds = compare(instruction.condition, instruction.type, a, b);
  if (!holds) return Scalar::arbitrary(resultType);
  return instruction.opcode == Opcode::Compare ? Scalar{*holds}
                                               : read(instruction.use(*holds ? 2 : 3));
}

}  // namespace minicc::random_mir
