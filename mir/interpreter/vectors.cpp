#include "mir/interpreter/vectors.h"

#include <algorithm>

#include "mir/ir/vectors.h"

namespace minicc::interpreter {

namespace {

using enum Opcode;

Scalar laneOf(const Vector& vector, Type type, unsigned lane) {
  unsigned start = lane * bitsOf(type);
  Scalar word = vector[start / 64];
  return Scalar{word.bits >> start % 64, word.undefined >> start % 64}.as(type);
}

Scalar clamped(Scalar wide, Type from, Type to) {
  if (wide.undefined) return Scalar::arbitrary(to);
  auto largest = int64_t(zeroExtend(-1, to) >> 1);
  return {uint64_t(std::clamp(signExtend(int64_t(wide.bits), from), ~largest, largest))};
}

struct LaneMachine {
  const Instruction& instruction;
  std::span<const Vector> inputs;
  Nans nans;
  Type type = instruction.type;

  Scalar input(unsigned use, unsigned lane) const { return laneOf(inputs[use], type, lane); }
  Scalar extended(Opcode how, unsigned use, unsigned lane) const {
    return compute({how, type, Type::I64}, input(use, lane));
  }
  static Scalar wide(Opcode opcode, Scalar a, Scalar b) {
    return compute({opcode, Type::I64}, a, b);
  }
  /// Lane `index` of the first two uses, taken as one.
  Scalar ofBoth(int index) const {
    unsigned count = laneCount(instruction.use(0).type, type);
    return index == kAnyLane ? Scalar::arbitrary(type) : input(index / count, index % count);
  }

  Type resultLanes() const {
    switch (instruction.opcode) {
      case VectorSExt:
      case VectorZExt:
      case VectorToDouble:
      case VectorDot: return integerOfSize(uint64_t{2} * sizeOf(type));
      case VectorSad: return Type::I64;
      case VectorPack: return integerOfSize(sizeOf(type) / 2);
      default: return type;
    }
  }

  Scalar shift(Opcode opcode, unsigned k) const {
    if (isVector(instruction.use(1).type)) return compute({opcode, type}, input(0, k), input(1, k));
    Scalar count = inputs[1][0].as(Type::I32);
    if (count.undefined) return Scalar::arbitrary(type);
    if (count.bits >= bitsOf(type) && opcode != AShr) return {};
    return compute({opcode, type}, input(0, k), {std::min<uint64_t>(count.bits, bitsOf(type) - 1)});
  }

  Scalar product(Opcode extension, unsigned k) const {
    return wide(Mul, extended(extension, 0, k), extended(extension, 1, k));
  }

  Scalar sumOfDistances(unsigned first) const {
    Scalar sum;
    for (unsigned k = first; k < first + sizeof(uint64_t); ++k) {
      if (input(0, k).undefined | input(1, k).undefined) return {0, UINT16_MAX};
      sum.bits += std::abs(int(input(0, k).bits) - int(input(1, k).bits));
    }
    return sum;
  }

  Scalar choose(unsigned k) const {
    Scalar mask = input(0, k);
    bool isMask = !mask.undefined && (mask.bits == 0 || mask.bits == zeroExtend(-1, type));
    return isMask ? input(mask.bits ? 1 : 2, k) : Scalar::arbitrary(type);
  }

  /// For the opcodes whose row names a scalar one.
  Scalar likeScalar(unsigned k) const {
    const LaneOpcodes& lanes = genericInfo(instruction.opcode).lanes;
    Opcode opcode = isFloat(type) ? lanes.onFloats : lanes.onIntegers;
    if (genericInfo(opcode).is(Trait::Shift)) return shift(opcode, k);
    Scalar a = input(0, k);
    Scalar b = input(inputs.size() - 1, k);
    if (opcode == Compare) {
      std::optional<bool> outcome = compare(instruction.condition, type, a, b);
      return outcome ? Scalar{*outcome ? UINT64_MAX : 0} : Scalar::arbitrary(type);
    }
    // A bitwise operation reads floats as integers.
    Type as = genericInfo(opcode).types.contains(type) ? type : integerOfSize(sizeOf(type));
    return compute({opcode, as, as, false, nans}, a, b);
  }

  Scalar lane(unsigned k) const {
    auto number = [&] { return unsigned(instruction.uses().back().number); };
    auto convert = [&](Opcode opcode, Type from, Type to) {
      return compute({opcode, from, to, false, nans}, laneOf(inputs[0], from, k));
    };
    bool isReal = isFloat(type);
    switch (instruction.opcode) {
      case VectorSMulHigh: return wide(LShr, product(SExt, k), {bitsOf(type)});
      case VectorUMulHigh: return wide(LShr, product(ZExt, k), {bitsOf(type)});
      case VectorSelect: return choose(k);
      case VectorConvert:
        return convert(isReal ? FloatToSigned : SignedToFloat, type,
                       isReal ? Type::I32 : Type::F32);
      case VectorDot: return wide(Add, product(SExt, 2 * k), product(SExt, 2 * k + 1));
      case VectorSad: return sumOfDistances(k * sizeof(uint64_t));
      case VectorSExt: return extended(SExt, 0, k);
      case VectorZExt: return extended(ZExt, 0, k);
      case VectorToDouble: return convert(isReal ? FloatResize : SignedToFloat, type, Type::F64);
      case VectorFromDouble:
        if (k >= laneCount(instruction.use(0).type, Type::F64)) return {};
        return convert(isReal ? FloatResize : FloatToSigned, Type::F64, type);
      case VectorBuild: return input(k, 0);
      case VectorPermute:
      case VectorInterleave:
      case VectorShuffle: return ofBoth(order[k]);
      case VectorExtract: return input(0, number());
      case VectorInsert: return k == number() ? input(1, 0) : input(0, k);
      case VectorPack: return clamped(ofBoth(int(k)), type, resultLanes());
      case VectorFrom:
      case VectorFirst: return k == 0 ? input(0, 0) : Scalar();
      default: return likeScalar(k);
    }
  }

  LaneOrder order = isPermutation(instruction) ? orderOf(instruction) : LaneOrder();
};

}  // namespace

Vector loadWhole(Memory& memory, uint64_t address, Type type) {
  if (!isVector(type)) return {memory.load(address, sizeOf(type))};
  Vector value = kArbitraryVector;
  for (uint64_t i = 0; i < wordsIn(type); ++i)
    value[i] = memory.load(address + i * sizeof(uint64_t), sizeof(uint64_t));
  return value;
}

void storeWhole(Memory& memory, uint64_t address, Type type, const Vector& value) {
  if (!isVector(type)) return memory.store(address, sizeOf(type), value[0]);
  for (uint64_t i = 0; i < wordsIn(type); ++i)
    memory.store(address + i * sizeof(uint64_t), sizeof(uint64_t), value[i]);
}

Vector computeLanes(const Instruction& instruction, std::span<const Vector> inputs, Nans nans) {
  LaneMachine machine{instruction, inputs, nans};
  Type lanes = machine.resultLanes();
  Vector vector;
  for (unsigned k = 0; k < laneCount(instruction.def().type, lanes); ++k) {
    unsigned start = k * bitsOf(lanes);
    Scalar scalar = machine.lane(k).as(lanes);
    vector[start / 64].bits |= scalar.bits << start % 64;
    vector[start / 64].undefined |= scalar.undefined << start % 64;
  }
  return vector;
}

}  // namespace minicc::interpreter
