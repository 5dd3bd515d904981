// Selection of vector instructions. SSE2 has each of them, but for the product of 32-bit lanes.

#include <algorithm>

#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

// Orders for a shuffle, which has two bits for each lane.
constexpr Operand kOddLanesDown = Operand::ofInteger(Type::I32, 0b11'11'01'01);
constexpr Operand kEvenLanesFirst = Operand::ofInteger(Type::I32, 0b00'00'10'00);

Op opThatMeans(const Target& target, Opcode generic) {
  std::span<const OpcodeInfo> rows = target.opcodes.subspan(genericOpcodes().size());
  auto row = std::ranges::find(rows, generic, &OpcodeInfo::meaning);
  assert(row != rows.end());
  return Op(row->opcode);
}

}  // namespace

void Selector::selectVector(Instruction& instruction) {
  using G = Opcode;
  Operand x = instruction.use(0);
  if (instruction.opcode == G::VectorLoad) return become(Load, {address(x)});
  if (instruction.opcode == G::VectorStore)
    return become(Store, {inRegister(x), address(instruction.use(1))});
  Op op = opThatMeans(function_.target(), instruction.opcode);
  switch (instruction.opcode) {
    case G::VectorShuffle: return become(op, {inRegister(x), instruction.use(1)});
    case G::VectorConvert:
    case G::VectorFirst: return become(op, {inRegister(x)});
    case G::VectorFrom:
      if (!matchLoad(x)) return become(op, {inRegister(x)});
      // Loading a float clears the rest of its register too.
      instruction.type = x.type == Type::I32 ? Type::F32 : Type::F64;
      return become(Load, {registerOrMemory(x)});
    default:
      if (op == VectorMul && instruction.type == Type::I32)
        return selectProductOfLanes(instruction);
      return becomeTied(op, x, {registerOrImmediate(instruction.use(1))});
  }
}

/// Multiplies the even lanes, then the odd ones, and gathers the low halves of the products.
void Selector::selectProductOfLanes(Instruction& multiply) {
  auto shuffled = [&](Operand x, Operand order) {
    return builder_.compute(Opcode::VectorShuffle, Type::I32, Type::V128, {x, order});
  };
  auto productOfEvenLanes = [&](Operand x, Operand y) {
    Operand product = function_.newValue(Type::V128);
    insert(VectorMul, Type::I32, {product.with(OperandFlag::Tied)}, {x.with(OperandFlag::Tied), y});
    return shuffled(product, kEvenLanesFirst);
  };
  Operand x = inRegister(multiply.use(0));
  Operand y = inRegister(multiply.use(1));
  Operand oddOfX = shuffled(x, kOddLanesDown);
  Operand odd = productOfEvenLanes(oddOfX, shuffled(y, kOddLanesDown));
  becomeTied(VectorInterleave, productOfEvenLanes(x, y), {odd});
}

}  // namespace minicc::x86
