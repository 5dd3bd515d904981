// Expressions on vectors of integers. Each step may see the same bits as lanes of another type.

#include "mir/ir/vectors.h"

#include "tests/random_mir/function_generator.h"

namespace minicc::random_mir {

using enum Opcode;
using enum Type;

void FunctionGenerator::addVectorStatement() {
  constexpr int64_t kCost = 8;
  cost_ += kCost * repeats_;
  Operand vector = vectorValue(random_.between(1, 3));
  if (random_.chance(40)) builder_.store(vector, scratchAddress(V128));
  Type lanes = random_.integerType();
  hash(extractLane(builder_, lanes, vector, random_.bits() % laneCount(V128, lanes)));
  for (unsigned half = 0; half < 2; ++half) hash(extractLane(builder_, I64, vector, half));
}

Operand FunctionGenerator::vectorLeaf(Type lanes) {
  if (random_.chance(40)) return builder_.load(V128, scratchAddress(V128));
  if (random_.chance(40)) return splat(builder_, V128, operand(lanes));
  bool isConstant = random_.chance(40);
  std::vector<Operand> scalars(laneCount(V128, lanes));
  for (Operand& scalar : scalars) scalar = isConstant ? constant(lanes) : operand(lanes);
  return buildVector(builder_, scalars);
}

Operand FunctionGenerator::vectorValue(int64_t depth) {
  Type lanes = random_.integerType();
  if (depth == 0) return vectorLeaf(lanes);
  unsigned count = laneCount(V128, lanes);
  int64_t width = bitsOf(lanes);
  Operand a = vectorValue(depth - 1);
  Operand b = vectorValue(random_.between(0, depth - 1));
  Opcode shift = random_.pick({VectorShl, VectorLShr, VectorAShr});
  switch (random_.between(0, 7)) {
    case 0:
      return lanewise(builder_, shift, lanes,
                      {a, Operand::ofInteger(I32, random_.between(0, width))});
    case 1:
      b = lanewise(builder_, VectorAnd, lanes, {b, splatConstant(V128, lanes, width - 1)});
      return lanewise(builder_, shift, lanes, {a, b});
    case 2: {
      Operand mask = compareLanes(builder_, random_.condition(lanes), lanes, a, b);
      if (random_.chance(50)) std::swap(a, b);
      if (random_.chance(50)) b = vectorLeaf(lanes);
      return lanewise(builder_, VectorSelect, lanes, {mask, a, b});
    }
    case 3: {
      LaneOrder order =
          laneSequence(count, int(random_.between(0, count)), random_.pick({1, 2, 3}));
      bool isRegular = random_.chance(60);
      for (int& lane : order)
        lane = int((isRegular ? lane : random_.bits()) % (2 * uint64_t{count}));
      return permute(builder_, lanes, a, b, order);
    }
    case 4: return insertLane(builder_, a, operand(lanes), random_.bits() % count);
    default:
      Opcode opcode = random_.pick({VectorAdd, VectorSub, VectorMul, VectorAnd, VectorOr, VectorXor,
                                    VectorSMulHigh, VectorUMulHigh, VectorDot, VectorSad,
                                    VectorPack, VectorInterleave, VectorSExt, VectorZExt});
      while (!genericInfo(opcode).types.contains(lanes)) lanes = random_.integerType();
      return opcode == VectorSExt || opcode == VectorZExt
                 ? lanewise(builder_, opcode, lanes, {a})
                 : lanewise(builder_, opcode, lanes, {a, b});
  }
}

}  // namespace minicc::random_mir
