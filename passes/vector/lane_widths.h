// Chooses how wide the lanes of each value are. C computes in `int`, but a register holds four
// times as many bytes as ints.
#pragma once

#include <bit>
#include <climits>
#include <unordered_map>

#include "passes/vector/vector_plan.h"

namespace minicc {

/// The smallest integer type with this many bits.
inline Type integerFor(unsigned bits) {
  return integerOfSize(std::bit_ceil(std::max((bits + 7) / 8, 1U)));
}

class LaneWidths {
 public:
  LaneWidths(const LoopView& loop, const VectorPlan& plan);

  /// Whether its result is wanted in lanes. The rest only compute addresses, and count.
  bool isNeeded(const Instruction& instruction) const { return widthOf(instruction).needed != 0; }
  /// Lanes that are narrower than an integer hold its low bits. Where more of them are wanted, they
  /// follow by extension, with the sign if `rangeOf` allows negative numbers.
  Type typeOf(const Instruction& instruction) const { return widthOf(instruction).lanes; }
  Known rangeOf(const Operand& x) const;
  /// Whether its lanes tell all of a value, and not only those low bits that are wanted.
  bool isWhole(const Operand& x) const;

  /// The narrowest lanes in which a shift to the right, or a division, gives what is wanted of it.
  Type operatingTypeOf(const Instruction& instruction) const;
  struct Comparison {
    Type lanes;
    Condition condition;
  };
  /// A narrow comparison that has the same outcome as that of a compare, select or branch.
  Comparison comparisonIn(const Instruction& instruction) const;

 private:
  /// In bits.
  struct Width {
    Known range = {};
    unsigned natural = 0;  ///< That of the widest load that leads to it. Narrowing would cost time.
    unsigned enough = 0;   ///< It and the operands that lead to it fit in so many.
    unsigned needed = 0;   ///< So many low bits are wanted.
    Type lanes = Type::None;

    /// The low bits of a lane that must be right: all, if it is to be extended.
    unsigned right() const { return enough < needed ? bitsOf(lanes) : needed; }
  };

  const Width& widthOf(const Instruction& instruction) const {
    return widths_.at(instruction.id.index());
  }
  Width widthOf(const Operand& x) const;
  bool isCarried(const Instruction& instruction) const {
    return instruction.isPhi() && loop_.loopAt(instruction.block);
  }
  Known rangeOfResult(const Instruction& instruction) const;
  Width lookBack(const Instruction& instruction) const;
  void need(const Operand& x, unsigned bits = UINT_MAX);
  void passNeedOn(const Instruction& instruction);

  const LoopView& loop_;
  std::unordered_map<uint32_t, Width> widths_;  ///< By instruction.
  bool hasGrown_ = false;
};

}  // namespace minicc
