// Which registers are taken at each point: by an instruction's constraints, by a live range, or
// because the local values there need all that are left.
#pragma once

#include "passes/regalloc/global/live_intervals.h"

namespace minicc::regalloc {

class InterferenceMatrix {
 public:
  InterferenceMatrix(const Function& function, LiveIntervals& intervals);

  void assign(BlockId block, Interval points, Register reg, RegisterClass registerClass);

  /// The registers that are constrained or assigned.
  RegisterSet takenAt(BlockId block, Point point) const {
    return intervals_.taken[point] | blocks_[block].assignedThroughout;
  }
  /// The same for any of `points`. Of a long interval it may name more, from elsewhere in the
  /// block.
  RegisterSet takenDuring(BlockId block, Interval points) const;
  /// What may not be assigned: that which is taken, or everything if local values need the rest.
  RegisterSet interferenceDuring(BlockId block, Interval points, RegisterClass registerClass) const;
  /// From the first to the last of `points` where `reg` has interference, given that there is one.
  Interval findConflicts(BlockId block, Interval points, Register reg,
                         RegisterClass registerClass) const;

 private:
  /// An assignment for a whole block is noted here alone, and so costs constant time.
  struct Summary {
    RegisterSet assignedThroughout;
    RegisterSet takenSomewhere;
    std::array<int8_t, kRegisterClassCount> assignedCounts{};
    std::array<int8_t, kRegisterClassCount> leastFree{};
  };

  bool isSummarized(BlockId block, Interval points) const;

  LiveIntervals& intervals_;
  IdVector<BlockId, Summary> blocks_;
};

}  // namespace minicc::regalloc
