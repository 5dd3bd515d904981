#include "mir/ir/vectors.h"

#include <algorithm>

namespace minicc {

using enum Opcode;

namespace {

constexpr unsigned kWordBits = 64;

Operand laneNumber(int64_t lane) { return Operand::ofInteger(Type::I32, lane); }

std::optional<VectorBits> bitsOfScalars(std::span<const Operand> scalars) {
  VectorBits bits = {};
  for (unsigned start = 0; const Operand& scalar : scalars) {
    if (!scalar.isImmediate() && !scalar.isUndef()) return std::nullopt;
    bits[start / kWordBits] |= scalar.unsignedNumber() << start % kWordBits;
    start += bitsOf(scalar.type);
  }
  return bits;
}

Operand define(Builder& builder, Opcode opcode, Type lanes, uint64_t count,
               std::span<const Operand> uses) {
  Operand result = builder.function().newValue(vectorOfSize(count * sizeOf(lanes)));
  builder.add(opcode, lanes, std::span(&result, 1), uses);
  return result;
}

}  // namespace

LaneOrder laneSequence(unsigned count, int first, int step) {
  LaneOrder order(count);
  for (int& lane : order) lane = std::exchange(first, first + step);
  return order;
}

LaneOrder orderOf(const Instruction& permutation) {
  int count = int(laneCount(permutation.def().type, permutation.type));
  LaneOrder order(count);
  for (int k = 0; k < count; ++k) {
    order[k] = permutation.opcode == VectorPermute   ? int(permutation.use(2 + k).number)
               : permutation.opcode == VectorShuffle ? int(permutation.use(1).number >> 2 * k & 3)
                                                     : k / 2 + k % 2 * count;
  }
  return order;
}

Opcode vectorOpcodeFor(Opcode scalar) {
  for (const OpcodeInfo& row : genericOpcodes()) {
    if (row.lanes.onIntegers == scalar || row.lanes.onFloats == scalar) return row.opcode;
  }
  return FirstTarget;
}

Operand splatConstant(Type vector, Type lanes, uint64_t bits) {
  uint64_t oneInEachLane = UINT64_MAX / zeroExtend(-1, lanes);
  return Operand::ofBits(vector, zeroExtend(int64_t(bits), lanes) * oneInEachLane);
}

std::optional<VectorBits> constantBits(const Function& function, const Operand& vector) {
  if (vector.isImmediate()) {
    VectorBits bits;
    bits.fill(vector.number);
    return bits;
  }
  const Instruction* build = function.definition(vector);
  return build && build->opcode == VectorBuild ? bitsOfScalars(build->uses()) : std::nullopt;
}

Operand laneOf(const VectorBits& bits, Type lanes, unsigned lane) {
  unsigned start = lane * bitsOf(lanes);
  return Operand::ofBits(lanes, bits[start / kWordBits] >> start % kWordBits);
}

Operand uniformLane(const Operand& vector, Type lanes) {
  bool isUniform = vector == splatConstant(vector.type, lanes, vector.number);
  return isUniform ? Operand::ofBits(lanes, vector.number) : Operand();
}

Operand vectorConstant(Builder& builder, Type vector, const VectorBits& bits) {
  std::vector<Operand> words(laneCount(vector, Type::I64));
  for (size_t i = 0; i < words.size(); ++i) words[i] = Operand::ofBits(Type::I64, bits[i]);
  if (size_t(std::ranges::count(words, words[0])) == words.size()) return words[0].withType(vector);
  return define(builder, VectorBuild, Type::I64, words.size(), words);
}

Operand buildVector(Builder& builder, std::span<const Operand> scalars) {
  Type lanes = scalars[0].type;
  if (std::optional<VectorBits> bits = bitsOfScalars(scalars))
    return vectorConstant(builder, vectorOfSize(scalars.size() * sizeOf(lanes)), *bits);
  return define(builder, VectorBuild, lanes, scalars.size(), scalars);
}

Operand splat(Builder& builder, Type vector, Operand scalar) {
  return buildVector(builder, std::vector(laneCount(vector, scalar.type), scalar));
}

Operand compareLanes(Builder& builder, Condition condition, Type lanes, Operand a, Operand b) {
  Operand mask = lanewise(builder, VectorCompare, lanes, {a, b});
  builder.last().condition = condition;
  return mask;
}

Operand extractLane(Builder& builder, Type lanes, Operand vector, unsigned lane) {
  if (vector.isUndef()) return Operand::undef(lanes);
  if (auto bits = constantBits(builder.function(), vector)) return laneOf(*bits, lanes, lane);
  return builder.compute(VectorExtract, lanes, lanes, {vector, laneNumber(lane)});
}

Operand insertLane(Builder& builder, Operand vector, Operand scalar, unsigned lane) {
  return lanewise(builder, VectorInsert, scalar.type, {vector, scalar, laneNumber(lane)});
}

Operand permute(Builder& builder, Type lanes, Operand a, Operand b, std::span<const int> order) {
  std::vector<Operand> uses{a, b};
  for (int lane : order) uses.push_back(laneNumber(lane));
  return define(builder, VectorPermute, lanes, order.size(), uses);
}

Operand halfOf(Builder& builder, Operand vector, unsigned half) {
  if (!vector.isValue()) return vector.withType(Type::V128);
  return permute(builder, Type::I64, vector, vector, laneSequence(2, 2 * int(half)));
}

Operand joinHalves(Builder& builder, Operand low, Operand high) {
  return permute(builder, Type::I64, low, high, laneSequence(4, 0));
}

Operand addIntrinsic(Builder& builder, Opcode opcode, std::span<const Operand> uses, Type wanted) {
  const OpcodeInfo& info = builder.function().target().opcodes[size_t(opcode)];
  auto choose = [&](TypeSet types, Type best) {
    for (Type type : {best, wanted, Type::V128, Type::V256, Type::I32, Type::I64}) {
      if (types.contains(type)) return type;
    }
    return Type::None;
  };
  Type type = choose(info.types, wanted);
  for (unsigned i = 0; i < uses.size(); ++i) {
    if (info.uses[i].types.empty() && info.uses[i].accepts != Accept::Address) type = uses[i].type;
  }
  Operand result;
  if (info.defs.count != 0) {
    TypeSet types = info.defs[0].types;
    result = builder.function().newValue(
        types.empty() ? type : choose(types, isInteger(type) ? type : wanted));
  }
  builder.add(opcode, type, std::span(&result, info.defs.count), uses);
  return result;
}

}  // namespace minicc
