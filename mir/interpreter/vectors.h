// The arithmetic of vectors, lane by lane.
#pragma once

#include <array>

#include "mir/interpreter/memory.h"
#include "mir/ir/instruction.h"

namespace minicc::interpreter {

/// The low and the high eight bytes. A scalar is the low half alone.
using Vector = std::array<Scalar, 2>;

/// The result of a vector instruction that does not access memory.
Vector computeLanes(const Instruction& instruction, const Vector& a, const Vector& b);

}  // namespace minicc::interpreter
