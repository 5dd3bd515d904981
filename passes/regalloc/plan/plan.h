// A plan is what is decided for the function as a whole, before a walk allocates each block: which
// values are in which registers between blocks, and what should be left free for them. It is only
// advice. A walk overrides it where an instruction forces it to, so a poor plan costs speed alone.
#pragma once

#include "passes/pass.h"
#include "passes/regalloc/plan/live_ranges.h"
#include "passes/regalloc/plan/occupancy.h"
#include "passes/regalloc/plan/webs.h"

namespace minicc::regalloc {

enum class Direction : int8_t { Down = 1, Up = -1 };

class Plan {
 public:
  /// A plan that gives no value a home, until chooseHomes changes it.
  Plan(Function& function, PassContext& context, const RegisterPool& pool);

  const LoopForest& loops;
  const Frequencies& frequencies;
  LiveRanges ranges;
  const Webs webs;
  Occupancy occupancy;
  /// Callee-saved registers that nothing uses yet, so that a first use must pay for saving them.
  RegisterSet unsaved;
  /// Blocks on the way to an early return, which should not need any register to be saved.
  IdVector<BlockId, uint8_t> isFrameless;

  /// Makes `block` the one that the queries below speak of.
  void enter(BlockId block);
  Register homeOf(ValueId value) const {
    return ranges.isLocal(value) ? Register::None : ranges.segmentOf(value).home;
  }
  /// Those of `free` that a value can keep throughout `points`, and that are worth using here.
  RegisterSet undisturbed(RegisterSet free, Interval points) const;
  /// Those of `free` that a value can keep longest, in a walk over `points`. Never none of them.
  RegisterSet leastDisturbed(RegisterSet free, Interval points, Direction direction) const;
  /// The one of `candidates` that saves `value` most moves.
  Register choose(ValueId value, RegisterSet candidates, Register hint = Register::None);
  /// The register that saves a move at the end of a value's life, or None.
  Register destinationOf(ValueId value) const;

 private:
  RegisterSet notWorthSaving() const;

  const Function& function_;
  const RegisterPool& pool_;
  BlockId block_;
};

}  // namespace minicc::regalloc
