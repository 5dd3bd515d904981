// Global assignment is what is decided for the function as a whole, before a local allocator takes
// each block: which values are in which registers between blocks. It is only advice. The allocator
// overrides it where an instruction forces it to, so a poor assignment costs speed alone.
#pragma once

#include "passes/pass.h"
#include "passes/regalloc/global/interference.h"
#include "passes/regalloc/global/live_intervals.h"
#include "passes/regalloc/global/webs.h"
#include "passes/regalloc/hints.h"

namespace minicc::regalloc {

class GlobalAssignment final : public Hints {
 public:
  /// No value has a register until colourWebs has run.
  GlobalAssignment(Function& function, PassContext& context, const RegisterPool& pool);

  const LoopForest& loops;
  const Frequencies& frequencies;
  LiveIntervals intervals;
  const Webs webs;
  InterferenceMatrix matrix;
  /// Callee-saved registers that nothing uses yet, so that a first use must pay for saving them.
  RegisterSet unsaved;
  /// Blocks on the way to an early return, which should not need any register to be saved.
  IdVector<BlockId, uint8_t> isFrameless;

  /// Makes `block` the one that the queries below speak of.
  void enter(BlockId block);
  Register registerOf(ValueId value) const override {
    return intervals.isLocal(value) ? Register::None : intervals.segmentOf(value).reg;
  }
  /// Those of `free` that a value can keep throughout `points`, and that are worth using here.
  RegisterSet undisturbed(RegisterSet free, Interval points) const;
  /// The same if there are any, or else the next best. Never none of them.
  RegisterSet leastDisturbed(RegisterSet free, Interval points) const;
  /// The one of `candidates` that saves `value` most moves.
  Register choose(ValueId value, RegisterSet candidates, Register hint = Register::None);
  /// The register that saves a move at the end of a value's interval, or None.
  Register destinationOf(ValueId value) const;

  Point enterAtEnd(BlockId block, RegisterFile& file) override;
  Register registerAtEntry(ValueId value) const override;
  Register chooseAbove(Point point, ValueId value, RegisterSet free, Register hint) override;
  RegisterSet worthMovingTo(Point point, ValueId value, RegisterSet free) const override;

 private:
  Interval intervalAbove(Point point, ValueId value) const;
  RegisterSet notWorthSaving() const;

  const Function& function_;
  const RegisterPool& pool_;
  BlockId block_;
};

/// Keeps the live sets of a Selected function within a fixed multiple of its size.
void preSpill(Function& function, PassContext& context);

/// Assigns registers to the values that are not local, as far as they go round. `storesLate` says
/// that a spilled value may be stored where it loses its register, and not only at its definition.
void colourWebs(Function& function, Analyses& analyses, GlobalAssignment& global,
                const RegisterPool& pool, bool storesLate);

}  // namespace minicc::regalloc
