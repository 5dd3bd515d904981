// What the generic opcodes compute. Constant folding and the interpreter share this.
#pragma once

#include <optional>

#include "mir/ir/opcode.h"

namespace minicc {

/// The result of an integer, floating-point or conversion opcode, or of Copy, on the immediates `a`
/// and, if it takes two, `b`. There is none for any other opcode, nor where the instruction traps
/// or gives an arbitrary result: a division by zero or one that overflows, a shift from the width
/// up, the leading or trailing zeros of 0, a float that is outside the range of the integer.
std::optional<Operand> evaluate(Opcode opcode, Type resultType, const Operand& a,
                                const Operand& b = {});

/// Whether `condition` holds of two immediates of one type.
bool holds(Condition condition, const Operand& a, const Operand& b);
/// The same for a condition on floats, of any precision.
bool holdsOfFloats(Condition condition, long double a, long double b);

}  // namespace minicc
