// Writes a generic vector instruction in simpler ones, and in rows of instructions.h. Each step is
// small, and leaves what it adds to be lowered in turn. The last resort is to work lane by lane.
#pragma once

#include "mir/ir/vectors.h"
#include "target-x86/instructions.h"

namespace minicc::x86 {

/// Adds instructions that compute the result of `instruction`, and returns that.
Operand lowerVector(Builder& builder, const Instruction& instruction);
/// The same for a permutation of the lanes of `a` and `b`.
Operand lowerPermutation(Builder& builder, Type lanes, Operand a, Operand b,
                         const LaneOrder& order);
/// See Target::vectorCost.
unsigned vectorCost(const Function& function, const Instruction& instruction);

/// What both kinds of lowering work with.
class RowBuilder {
 public:
  RowBuilder(Builder& builder, Type width) : builder_(builder), width_(width) {}

 protected:
  bool has(Feature feature) const { return builder_.function().features().has(feature); }
  /// Whether the features have the row, for vectors of `width_`.
  bool allows(Opcode opcode) const {
    const InstructionRow& row = rowOf(opcode);
    return builder_.function().features().hasAll(width_ == Type::V256 ? row.needs | row.needsForV256
                                                                      : row.needs);
  }
  Operand native(Opcode row, Builder::Operands uses) {
    return addIntrinsic(builder_, row, uses, width_);
  }
  /// The same register, of which more or less counts.
  Operand resized(Type type, Operand x) {
    if (x.type == type || (!x.isValue() && isVector(x.type) && isVector(type)))
      return x.withType(type);
    return builder_.compute(opcode(Resize), Type::None, type, {x});
  }
  Operand lanewise(Opcode opcode, Type lanes, Operand a, Operand b) {
    return minicc::lanewise(builder_, opcode, lanes, {a, b});
  }
  Operand shifted(Opcode opcode, Type lanes, Operand x, int64_t count) {
    return lanewise(opcode, lanes, x, number(count));
  }
  Operand constant(Type lanes, uint64_t bits) const { return splatConstant(width_, lanes, bits); }
  Operand masked(Operand x, Type lanes, uint64_t bits) {
    return lanewise(Opcode::VectorAnd, lanes, x, constant(lanes, bits));
  }
  static Operand number(int64_t value) { return Operand::ofInteger(Type::I32, value); }
  static unsigned log2Of(Type lanes) { return std::countr_zero(sizeOf(lanes)); }

  Builder& builder_;
  Type width_;
};

}  // namespace minicc::x86
