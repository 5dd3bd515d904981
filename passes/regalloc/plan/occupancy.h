// Which registers are spoken for at each point: by an instruction's constraints, as the home of a
// value, or because the local values there need all that are left.
#pragma once

#include "passes/regalloc/plan/live_ranges.h"

namespace minicc::regalloc {

class Occupancy {
 public:
  Occupancy(const Function& function, const LiveRanges& ranges);

  /// Takes back all claims in a block.
  void reset(BlockId block);
  void claim(BlockId block, Interval points, Register reg, RegisterClass registerClass);

  /// The registers that are constrained or claimed.
  RegisterSet takenAt(BlockId block, Point point) const {
    return taken_[point] | blocks_[block].claimedThroughout;
  }
  /// The same for any of `points`. Of a long interval it may name more, from elsewhere in the
  /// block.
  RegisterSet takenDuring(BlockId block, Interval points) const;
  /// What may not be claimed: that which is taken, or everything if local values need the rest.
  RegisterSet blockedDuring(BlockId block, Interval points, RegisterClass registerClass) const;
  /// From the first to the last of `points` where `reg` is blocked, given that there is one.
  Interval findConflicts(BlockId block, Interval points, Register reg,
                         RegisterClass registerClass) const;

 private:
  /// A claim on a whole block is noted here alone, and so costs constant time.
  struct Summary {
    RegisterSet claimedThroughout;
    RegisterSet takenSomewhere;
    std::array<int8_t, kRegisterClassCount> claimCounts{};
    std::array<int8_t, kRegisterClassCount> leastRoom{};
  };

  bool isSummarized(BlockId block, Interval points) const;

  const LiveRanges& ranges_;
  IdVector<BlockId, Summary> blocks_;
  std::vector<RegisterSet> taken_;
  std::array<std::vector<int8_t>, kRegisterClassCount> room_;
};

}  // namespace minicc::regalloc
