// The arithmetic of mir/ir/evaluate.h, on scalars that may be partly undefined.
#pragma once

#include <optional>

#include "mir/interpreter/memory.h"
#include "mir/ir/instruction.h"

namespace minicc::interpreter {

/// The result of an instruction that only computes, from its one or two operands.
Scalar compute(const Instruction& instruction, Scalar a, Scalar b);

/// Whether the instruction's condition holds; nothing if that depends on an undefined bit.
std::optional<bool> compare(const Instruction& instruction, Scalar a, Scalar b);

/// An F80 in memory; nothing if it is undefined.
std::optional<long double> loadF80(Memory& memory, uint64_t address);
void storeF80(Memory& memory, uint64_t address, std::optional<long double> number);
std::optional<long double> toF80(Type type, Scalar scalar);
Scalar fromF80(Type type, std::optional<long double> number);

}  // namespace minicc::interpreter
