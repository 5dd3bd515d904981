// Translates scalar instructions into vector ones, for lanes of one size.
//
// A lane holds the low bits of an integer that is wider than it. Above an integer that is narrower,
// its bits are arbitrary, as in a register. A float fills its lane exactly.
#pragma once

#include <vector>

#include "mir/ir/builder.h"

namespace minicc {

class LaneBuilder {
 public:
  /// Vectors that are the same throughout the loop are added at the end of `setup`, and the others
  /// at the end of `body`.
  LaneBuilder(Function& function, BlockId setup, BlockId body, unsigned laneSize);

  Builder setup;
  Builder body;

  /// Makes `vector` stand for a value of the loop.
  void bind(const Operand& scalar, const Operand& vector) { vectors_.emplace_back(scalar, vector); }
  /// What was bound to the operand; or else, as it must be invariant, the operand in every lane.
  Operand vectorOf(const Operand& scalar);
  /// `first`, `first + step`, `first + 2 * step`...
  Operand progression(const Operand& first, int64_t step);

  /// The vector form of an instruction that only computes.
  Operand compute(const Instruction& instruction);
  /// These access as many elements as there are lanes.
  Operand load(const Instruction& model, const Operand& address);
  void store(const Instruction& model, const Operand& address);
  /// Combines all lanes into one scalar. `link` is the Select, if that is the operation.
  Operand reduce(Opcode operation, const Instruction& link, Operand vector);

  Operand binary(Opcode opcode, const Operand& a, const Operand& b) {
    return emit(opcode, lanes_, {a, b});
  }
  /// Whether something that was asked for has no vector form, and is missing.
  bool hasFailed() const { return hasFailed_; }
  /// How many vectors of `setup` the loop needs.
  unsigned invariantCount() const { return invariantCount_; }

 private:
  /// Lanes of all ones where a condition holds; or, if negated, where it does not.
  struct Mask {
    Operand bits;
    bool isNegated;
  };

  Operand emit(Opcode opcode, Type type, Builder::Operands uses);
  size_t laneCount() const { return sizeOf(Type::V128) / sizeOf(lanes_); }
  Operand fail();
  Operand splat(Operand scalar);
  Operand constant(uint64_t bits) { return vectorOf(Operand::ofBits(lanes_, bits)); }
  Operand shift(Opcode opcode, const Operand& x, int64_t count);
  Operand extend(const Operand& vector, Type from, bool isSigned);
  Operand exactly(const Operand& scalar, bool isSigned);
  Operand shiftOf(const Instruction& instruction);
  Operand floatOf(const Instruction& instruction);
  Mask compare(Condition condition, Type type, Operand a, Operand b);
  Operand choose(const Mask& mask, Operand x, Operand y);

  Type lanes_;  ///< The integer type of a lane.
  std::vector<std::pair<Operand, Operand>> vectors_;
  std::vector<Operand> zeroExtended_;  ///< Vectors of narrow integers with only zeros above them.
  unsigned invariantCount_ = 0;
  bool hasFailed_ = false;
};

}  // namespace minicc
