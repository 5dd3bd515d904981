// The arithmetic of vectors, lane by lane.
#pragma once

#include <array>

#include "mir/interpreter/arithmetic.h"

namespace minicc::interpreter {

/// The low and the high eight bytes. A scalar is the low half alone.
using Vector = std::array<Scalar, 2>;

/// The result of an instruction that means `opcode`, a vector opcode that does not access memory.
Vector computeLanes(Opcode opcode, const Instruction& instruction, const Vector& a, const Vector& b,
                    Nans nans);

}  // namespace minicc::interpreter
