// The arithmetic of mir/ir/evaluate.h, on scalars that may be partly undefined.
#pragma once

#include <optional>

#include "mir/interpreter/memory.h"
#include "mir/ir/instruction.h"

namespace minicc::interpreter {

/// The sign and payload of a NaN that arithmetic makes.
enum class Nans : uint8_t { OfTheHost, Arbitrary };

/// A generic opcode that only computes.
struct Operation {
  Opcode opcode;
  Type type;
  Type resultType = type;
  bool isNoSignedWrap = false;
  Nans nans = Nans::OfTheHost;
};

Scalar compute(const Operation& operation, Scalar a, Scalar b = {});

/// Whether the condition holds; nothing if that depends on an undefined bit.
std::optional<bool> compare(Condition condition, Type type, Scalar a, Scalar b);

/// 1, 0, or either.
inline Scalar truthOf(std::optional<bool> outcome) { return {outcome.value_or(false), !outcome}; }

/// Nothing if any of its bits is undefined.
using F80 = std::optional<long double>;

F80 loadF80(Memory& memory, uint64_t address);
void storeF80(Memory& memory, uint64_t address, F80 number);
/// `opcode` is one from F80Add to F80Abs. One that takes a single operand takes `b`.
F80 computeF80(Opcode opcode, F80 a, F80 b, Nans nans);
Scalar compareF80(Condition condition, F80 a, F80 b);
F80 toF80(Type type, Scalar scalar);
Scalar fromF80(Type type, F80 number);

}  // namespace minicc::interpreter
