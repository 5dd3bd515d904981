#include "mir/interpreter/vectors.h"

#include <algorithm>

#include "mir/interpreter/arithmetic.h"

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
Scalar computeLane(const Instruction& instruction, Scalar a, Scalar b) {
  Type type = instruction.type;
  const LaneOpcodes& lanes = genericInfo(instruction.opcode).lanes;
  Opcode opcode = isFloat(type) ? lanes.onFloats : lanes.onIntegers;
  // A bitwise operation reads floats as integers.
  if (!genericInfo(opcode).types.contains(type)) type = integerOfSize(sizeOf(type));
  Type resultType = type;
  if (instruction.opcode == VectorConvert) resultType = isFloat(type) ? Type::I32 : Type::F32;
  bool isShift = genericInfo(opcode).is(Trait::Shift);
  Operand operands[] = {Operand::undef(resultType), Operand::undef(type),
                        Operand::undef(isShift ? Type::I32 : type)};
  Instruction scalar = instruction;
  scalar.firstOperand = operands;
  scalar.opcode = opcode;
  scalar.type = type;
  scalar.flags = {};
  if (opcode != Compare) return compute(scalar, a, b);
  std::optional<bool> outcome = compare(scalar, a, b);
  return outcome ? Scalar{*outcome ? UINT64_MAX : 0} : Scalar::arbitrary(type);
}

}  // namespace

Vector computeLanes(const Instruction& instruction, const Vector& a, const Vector& b) {
  Type type = instruction.type;
  switch (instruction.opcode) {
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
        return computeLane(instruction, laneOf(a, type, k), hasCount ? b[0] : laneOf(b, type, k));
      });
  }
}

}  // namespace minicc::interpreter
