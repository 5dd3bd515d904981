// Building and reading generic vector instructions. Any of them may be used with any features that
// allow its width: the selector writes out those that the processor lacks.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "mir/ir/builder.h"

namespace minicc {

constexpr unsigned kMostLanes = sizeOf(Type::V256);
constexpr unsigned laneCount(Type vector, Type lanes) { return sizeOf(vector) / sizeOf(lanes); }
constexpr Type vectorOfSize(uint64_t bytes) { return bytes > 16 ? Type::V256 : Type::V128; }

/// Where each lane of a permutation comes from: an index into the lanes of both sources.
using LaneOrder = std::vector<int>;
constexpr int kAnyLane = -1;
/// `count` indices, from `first` on, `step` apart.
LaneOrder laneSequence(unsigned count, int first, int step = 1);
inline bool isPermutation(const Instruction& instruction) {
  return instruction.opcode == Opcode::VectorPermute ||
         instruction.opcode == Opcode::VectorShuffle ||
         instruction.opcode == Opcode::VectorInterleave;
}
LaneOrder orderOf(const Instruction& permutation);

/// The opcode that does to each lane what `scalar` does, or FirstTarget.
Opcode vectorOpcodeFor(Opcode scalar);

/// The immediate that has these low bits in each lane.
Operand splatConstant(Type vector, Type lanes, uint64_t bits);
/// The bits of a vector, if it is an immediate or is built of those. Undefined lanes are zeros.
using VectorBits = std::array<uint64_t, sizeOf(Type::V256) / 8>;
std::optional<VectorBits> constantBits(const Function& function, const Operand& vector);
Operand laneOf(const VectorBits& bits, Type lanes, unsigned lane);
/// The immediate that each lane holds, if there is one.
Operand uniformLane(const Operand& vector, Type lanes);

/// An immediate if the bits repeat, else a `v.build`.
Operand vectorConstant(Builder& builder, Type vector, const VectorBits& bits);
/// Of as many scalars of one type as fill a vector.
Operand buildVector(Builder& builder, std::span<const Operand> scalars);
Operand splat(Builder& builder, Type vector, Operand scalar);
/// An instruction whose result is as wide as its first use.
inline Operand lanewise(Builder& builder, Opcode opcode, Type lanes, Builder::Operands uses) {
  return builder.compute(opcode, lanes, uses.begin()->type, uses);
}
Operand compareLanes(Builder& builder, Condition condition, Type lanes, Operand a, Operand b);
Operand extractLane(Builder& builder, Type lanes, Operand vector, unsigned lane);
Operand insertLane(Builder& builder, Operand vector, Operand scalar, unsigned lane);
/// The result has as many lanes as `order`.
Operand permute(Builder& builder, Type lanes, Operand a, Operand b, std::span<const int> order);
/// Half 0 or 1 of a V256, and the V256 of two halves.
Operand halfOf(Builder& builder, Operand vector, unsigned half);
Operand joinHalves(Builder& builder, Operand low, Operand high);

/// Adds an instruction with the trait Intrinsic, and returns its result if it has one. That has the
/// type `wanted`, where the row and the uses leave a choice.
Operand addIntrinsic(Builder& builder, Opcode opcode, std::span<const Operand> uses, Type wanted);

}  // namespace minicc
