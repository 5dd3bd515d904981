// A plan is what is decided for the function as a whole, before a walk allocates each block: which
// values are in which registers between blocks, and what should be left free for them. It is only
// advice. A walk overrides it where an instruction forces it to, so a poor plan costs speed alone.
#pragma once

#include "passes/pass.h"
#include "passes/regalloc/plan/live_ranges.h"
#include "passes/regalloc/plan/webs.h"

namespace minicc::regalloc {

class Plan {
 public:
  /// A plan that gives no value a home, until chooseHomes changes it.
  Plan(Function& function, PassContext& context, const RegisterPool& pool);

  const LoopForest& loops;
  const Frequencies& frequencies;
  LiveRanges ranges;
  const Webs webs;
  /// For each point, the registers that are constrained there or are home to a value.
  std::vector<RegisterSet> taken;
  /// Callee-saved registers that nothing uses yet, so that a first use must pay for saving them.
  RegisterSet unsaved;
  /// Blocks that can run, and return, before any register has been saved.
  IdVector<BlockId, uint8_t> isFrameless;

  /// Makes `block` the one that the queries below speak of.
  void enter(BlockId block);
  Register homeOf(ValueId value) const {
    return ranges.isLocal(value) ? Register::None : ranges.segmentOf(value).home;
  }
  /// Those of `free` that a value can keep throughout `points`, and that are worth using here.
  RegisterSet undisturbed(RegisterSet free, Interval points) const;
  /// The best of `free`, which is not empty, for `value` throughout `points`.
  Register advise(ValueId value, RegisterSet free, Interval points, Register hint);

 private:
  Register preferenceOf(ValueId value, RegisterSet candidates) const;

  const Function& function_;
  const RegisterPool& pool_;
  BlockId block_;
};

}  // namespace minicc::regalloc
