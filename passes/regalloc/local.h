// The two local allocators, which give every operand its register, a block at a time.
#pragma once

#include "passes/regalloc/rewrite/edges.h"

namespace minicc::regalloc {

/// `hints` may be null. Values must be stored at their definitions.
void allocateBottomUp(Rewriter& rewriter, BlockStates& states, Hints* hints);

enum class TopDownStyle : uint8_t {
  /// Evicts what is cheapest to spill now, and starts each block with only what the plan keeps.
  Classic,
  /// Evicts what is needed last, and starts each block with what its predecessors leave.
  Farsighted,
};

/// Needs the rewriter's global assignment, if only for its live intervals.
void allocateTopDown(Rewriter& rewriter, BlockStates& states, TopDownStyle style);

}  // namespace minicc::regalloc
