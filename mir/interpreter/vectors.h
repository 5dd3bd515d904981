// The arithmetic of vectors, lane by lane.
#pragma once

#include <array>
#include <span>

#include "mir/interpreter/arithmetic.h"
#include "mir/ir/instruction.h"

namespace minicc::interpreter {

/// What a register holds, eight bytes at a time. A scalar is in the first alone.
using Vector = std::array<Scalar, sizeOf(Type::V256) / sizeof(uint64_t)>;

/// `first`, and then arbitrary bits.
constexpr Vector inLowWord(Scalar first) {
  constexpr Scalar kArbitrary = {0, UINT64_MAX};
  return {first, kArbitrary, kArbitrary, kArbitrary};
}
constexpr Vector kArbitraryVector = inLowWord({0, UINT64_MAX});
constexpr unsigned wordsIn(Type type) { return (sizeOf(type) + 7) / sizeof(uint64_t); }

Vector loadWhole(Memory& memory, uint64_t address, Type type);
void storeWhole(Memory& memory, uint64_t address, Type type, const Vector& value);

/// The result of a generic instruction of the family Vector, given the values of its uses.
Vector computeLanes(const Instruction& instruction, std::span<const Vector> inputs, Nans nans);

}  // namespace minicc::interpreter
