#include "mir/interpreter/vectors.h"

#include <algorithm>

namespace minicc::interpreter {

namespace {

using enum Opcode;

unsigned laneCount(Type type) { return sizeOf(Type::V128) / sizeOf(type); }

Scalar laneOf(const Vector& vector, Type type, unsigned lane) {
  unsigned start = lane * bitsOf(type);
  Scalar half = vector[start / 64];
  return Scalar{half.bits >> start % 64, half.undefined >> start % 64}.as(type);
}

template <class MakeLane>
Vector fromLanes(Type type, MakeLane makeLane) {
  Vector vector;
  for (unsigned lane = 0; lane < laneCount(type); ++lane) {
    unsigned start = lane * bitsOf(type);
    Scalar scalar = makeLane(lane).as(type);
    vector[start / 64].bits |= scalar.bits << start % 64;
    vector[start / 64].undefined |= scalar.undefined << start % 64;
  }
  return vector;
}

Scalar clamped(Scalar wide, Type from, Type to) {
  if (wide.undefined) return Scalar::arbitrary(to);
  auto largest = int64_t(zeroExtend(-1, to) >> 1);
  return {uint64_t(std::clamp(signExtend(int64_t(wide.bits), from), ~largest, largest))};
}

/// What a vector instruction does to one lane of each operand.
Scalar computeLane(Opcode onVectors, const Instruction& instruction, Scalar a, Scalar b,
                   Nans nans) {
  Type type = instruction.type;
  const LaneOpcodes& lanes = genericInfo(onVectors).lanes;
  Opcode opcode = isFloat(type) ? lanes.onFloats : lanes.onIntegers;
  if (opcode == Compare) {
    std::optional<bool> outcome = compare(instruction.condition, type, a, b);
    return outcome ? Scalar{*outcome ? UINT64_MAX : 0} : Scalar::arbitrary(type);
  }
  // A bitwise operation reads floats as integers.
  if (!genericInfo(opcode).types.contains(type)) type = integerOfSize(sizeOf(type));
  if (onVectors != VectorConvert) return compute({opcode, type, type, false, nans}, a, b);
  return compute({opcode, type, isFloat(type) ? Type::I32 : Type::F32}, a);
}

}  // namespace

Vector computeLanes(Opcode opcode, const Instruction& instruction, const Vector& a, const Vector& b,
                    Nans nans) {
  Type type = instruction.type;
  switch (opcode) {
    case VectorFrom:
    case VectorFirst: return {a[0].as(type)};
    case VectorShuffle:
      return fromLanes(type, [&](unsigned k) { return laneOf(a, type, b[0].bits >> 2 * k & 3); });
    case VectorInterleave:
      return fromLanes(type, [&](unsigned k) { return laneOf(k % 2 ? b : a, type, k / 2); });
    case VectorPack: {
      Type narrow = integerOfSize(sizeOf(type) / 2);
      unsigned count = laneCount(type);
      return fromLanes(narrow, [&](unsigned k) {
        return clamped(laneOf(k < count ? a : b, type, k % count), type, narrow);
      });
    }
    default:
      bool hasCount = instruction.uses().back().isImmediate();
      return fromLanes(type, [&](unsigned k) {
        return computeLane(opcode, instruction, laneOf(a, type, k),
                           hasCount ? b[0] : laneOf(b, type, k), nans);
      });
  }
}

}  // namespace minicc::interpreter
