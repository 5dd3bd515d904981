// What the generic opcodes compute. Constant folding and the interpreter share this.
#pragma once

#include <optional>

#include "mir/ir/instruction.h"

namespace minicc {

/// The result of an opcode of the Arithmetic family, or of Copy, on the immediates `a`
/// and, if it takes two, `b`. There is none for any other opcode, nor where the instruction traps
/// or gives an arbitrary result: a division by zero or one that overflows, a shift from the width
/// up, the leading or trailing zeros of 0, a float that is outside the range of the integer.
std::optional<Operand> evaluate(Opcode opcode, Type resultType, const Operand& a,
                                const Operand& b = {});

/// Whether `condition` holds of two immediates of one type.
bool holds(Condition condition, const Operand& a, const Operand& b);
/// The same for a condition on floats, of any precision.
bool holdsOfFloats(Condition condition, long double a, long double b);

/// Whether an instruction that may raise a floating-point exception raises "invalid", "division by
/// zero" or "overflow", if its first two uses, or its only one, are these immediates.
bool raisesException(const Instruction& instruction, const Operand& a, const Operand& b);

// In these two, `valueOf` says what the caller knows of a use: an immediate, or anything else. They
// leave alone what depends on the rounding mode or raises an exception.

/// The result of a generic instruction, if it follows from operands that are known.
template <class ValueOf>
std::optional<Operand> evaluate(const Instruction& instruction, ValueOf valueOf) {
  bool isCompare = instruction.opcode == Opcode::Compare;
  bool isEvaluable = isCompare || instruction.opcode == Opcode::Copy ||
                     genericInfo(instruction.opcode).family == Family::Arithmetic;
  if (!isEvaluable) return std::nullopt;
  Operand a = valueOf(instruction.use(0));
  Operand b = valueOf(instruction.uses().back());
  if (!a.isImmediate() || !b.isImmediate()) return std::nullopt;
  if (genericInfo(instruction.opcode).is(Trait::RaisesFloatException) &&
      (!isCompare || raisesException(instruction, a, b))) {
    return std::nullopt;
  }
  if (isCompare) return Operand::ofInteger(Type::I32, holds(instruction.condition, a, b));
  return evaluate(instruction.opcode, instruction.def().type, a, b);
}

/// The index of the successor to which a branch or a switch goes, if its operands are known.
template <class ValueOf>
std::optional<uint32_t> takenSuccessor(const Instruction& terminator, ValueOf valueOf) {
  if (terminator.opcode != Opcode::Branch && terminator.opcode != Opcode::Switch)
    return std::nullopt;
  Operand a = valueOf(terminator.use(0));
  if (!a.isImmediate()) return std::nullopt;
  if (terminator.opcode == Opcode::Branch) {
    Operand b = valueOf(terminator.use(1));
    if (!b.isImmediate() || raisesException(terminator, a, b)) return std::nullopt;
    return holds(terminator.condition, a, b) ? 0 : 1;
  }
  for (const Operand& each : terminator.uses().subspan(1)) {
    if (each.number == a.number) return each.successor();
  }
  return 0;
}

}  // namespace minicc
