// Which values are live at the two ends of each block, in any form.
//
// A phi defines its value inside its block, and uses each operand at the end of a predecessor. So
// a phi's value is not live into its block, and its operands are live out of their predecessors.
// An `undef` use keeps nothing alive.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

class Liveness {
 public:
  /// Costs the size of the function plus the size of the sets.
  explicit Liveness(const Function& function);

  /// In increasing order.
  std::span<const ValueId> liveIn(BlockId block) const { return set(inSet(block)); }
  std::span<const ValueId> liveOut(BlockId block) const { return set(outSet(block)); }

  bool isLiveIn(ValueId value, BlockId block) const { return has(liveIn(block), value); }
  bool isLiveOut(ValueId value, BlockId block) const { return has(liveOut(block), value); }

 private:
  class Search;

  static uint32_t inSet(BlockId block) { return 2 * block.index(); }
  static uint32_t outSet(BlockId block) { return 2 * block.index() + 1; }
  static bool has(std::span<const ValueId> set, ValueId value) {
    return std::binary_search(set.begin(), set.end(), value);
  }
  std::span<const ValueId> set(uint32_t index) const {
    return {members_.data() + starts_[index], members_.data() + starts_[index + 1]};
  }

  std::vector<ValueId> members_;  ///< All sets, end to end.
  std::vector<size_t> starts_;
};

}  // namespace minicc
