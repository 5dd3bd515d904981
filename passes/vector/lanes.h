// Writes vector code for values that have a lane for each of several iterations. All values have
// the same number of lanes, so those with wide lanes take several registers, and those with narrow
// lanes may fill only the start of one.
#pragma once

#include <vector>

#include "mir/ir/vectors.h"

namespace minicc {

struct Lanes {
  Type type = Type::None;  ///< Of one lane.
  std::vector<Operand> parts = {};
};

class LaneBuilder {
 public:
  /// What is the same throughout the loop is added at the end of `setup`, and the rest at the end
  /// of `body`.
  LaneBuilder(Function& function, BlockId setup, BlockId body, unsigned count, Type widest)
      : setup(function, setup), body(function, body), count_(count), widest_(widest) {}

  Builder setup;
  Builder body;

  unsigned count() const { return count_; }
  Type partType(Type lanes) const {
    return std::min(vectorOfSize(uint64_t{count_} * sizeOf(lanes)), widest_);
  }
  unsigned partCount(Type lanes) const {
    return std::max(count_ * sizeOf(lanes) / sizeOf(widest_), 1U);
  }
  bool fillsItsParts(Type lanes) const { return count_ * sizeOf(lanes) >= sizeOf(Type::V128); }

  /// `result` is that of the instruction just added. If an earlier one gives the same, it is used.
  Operand shared(const Operand& result);

  Lanes constant(Type lanes, uint64_t bits) const;
  /// For a scalar that the `builder` can use.
  Lanes splat(Builder& builder, const Operand& scalar);
  /// `b` may be missing.
  Lanes apply(Opcode opcode, const Lanes& a, const Lanes& b = {});
  Lanes shift(Opcode opcode, const Lanes& x, const Operand& count);
  /// A mask has lanes of all ones or all zeros.
  Lanes compare(Condition condition, const Lanes& a, const Lanes& b);
  Lanes invert(const Lanes& mask) {
    return apply(Opcode::VectorXor, mask, constant(mask.type, UINT64_MAX));
  }
  Lanes resizeMask(Lanes mask, Type lanes);
  Lanes choose(Lanes mask, const Lanes& x, const Lanes& y);

  /// Extends or truncates integers. Truncating is cheaper if they are known to fit, with sign.
  Lanes resize(Lanes x, Type to, bool isSigned, bool fits = false);
  /// To lanes twice as wide, by `v.sext`, `v.zext` or `v.todouble`.
  Lanes widen(Opcode opcode, const Lanes& x);
  /// To lanes half as wide, with signed numbers that do not fit clamped.
  Lanes pack(const Lanes& x);
  Lanes fromDoubles(const Lanes& x, Type to);

  Lanes reverse(Lanes x);
  /// Moves the lanes up by one, and takes in the highest of `neighbour`; or down, and its lowest.
  Lanes slide(const Lanes& x, const Operand& neighbour, int direction);
  Operand permute(Type lanes, const Operand& a, const Operand& b, const LaneOrder& order) {
    return shared(minicc::permute(body, lanes, a, b, order));
  }
  /// Lane `first` of `all`, and every `step`-th after it.
  Lanes deinterleave(const Lanes& all, unsigned step, unsigned first);
  /// The first lanes of the members, then their second lanes, and so on.
  Lanes interleave(const std::vector<Lanes>& members);

 private:
  Operand emit(Opcode opcode, Type lanes, Type result, Builder::Operands uses) {
    return shared(body.compute(opcode, lanes, result, uses));
  }
  Operand chooseParts(Type lanes, Operand mask, Operand x, Operand y);
  Lanes truncate(const Lanes& x);
  Operand gather(const Lanes& from, const LaneOrder& indices);

  unsigned count_;
  Type widest_;
};

}  // namespace minicc
