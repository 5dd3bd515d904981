// Selection of generic vector instructions. vector_lowering.h writes each in terms of others, and
// of the rows of instructions.h, which the walk then selects.

#include "mir/ir/vectors.h"

#include "target-x86/select/selector.h"
#include "target-x86/select/vector_lowering.h"

namespace minicc::x86 {

void Selector::selectVector(Instruction& instruction) {
  Operand x = instruction.use(0);
  if (std::optional<VectorBits> bits = instruction.opcode == Opcode::VectorBuild
                                           ? constantBits(function_, instruction.result())
                                           : std::nullopt) {
    Operand constant = vectorConstant(builder_, instruction.def().type, *bits);
    if (constant.isValue()) builder_.last().opcode = opcode(VectorConstant);
    return becomeResult(constant);
  }
  if (instruction.opcode == Opcode::VectorFrom && matchLoad(x)) {
    // Loading a float clears the rest of its register too.
    instruction.type = sizeOf(x.type) == sizeOf(Type::F32) ? Type::F32 : Type::F64;
    return become(Load, {registerOrMemory(x)});
  }
  becomeResult(lowerVector(builder_, instruction));
}

void Selector::becomeResult(Operand result) {
  Instruction* last = current_->previous;
  if (!result.isValue() || useCounts_.contains(result.value()) ||
      function_.definition(result) != last)
    return becomeCopy(result);
  drop();
  last->def() = current_->def();
  function_.noteDefinitions(*last);
}

void Selector::selectResize(Instruction& resize) {
  Operand x = resize.use(0);
  Type type = resize.def().type;
  if (x.isUndef() || type <= x.type) return becomeCopy(x);
  if (const Instruction* load = isFloat(x.type) && type == Type::V128 ? matchLoad(x) : nullptr) {
    resize.type = load->type;
    return become(Load, {registerOrMemory(x)});
  }
  becomeTied(Resize, x, {});
}

Operand Selector::wholeOf(const Operand& operand) const {
  const Instruction* part = function_.definition(operand);
  if (!part || part->useCount() == 0 || !part->use(0).isValue() ||
      part->use(0).type <= operand.type)
    return {};
  using G = Opcode;
  bool isLowPart =
      part->opcode == G::VectorFirst ||
      (part->opcode == Resize && !part->def().is(OperandFlag::Tied)) ||
      (part->opcode == G::VectorExtract && part->use(1).isImmediate(0)) ||
      (part->opcode == G::VectorPermute && orderOf(*part) == laneSequence(part->useCount() - 2, 0));
  return isLowPart ? part->use(0) : Operand();
}

}  // namespace minicc::x86
