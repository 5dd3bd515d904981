// The two local allocators, which give every operand its register, a block at a time.
#pragma once

#include "passes/regalloc/rewrite/edges.h"

namespace minicc::regalloc {

/// `hints` may be null. Values must be stored at their definitions.
void allocateBottomUp(Rewriter& rewriter, BlockStates& states, Hints* hints);

enum class Eviction : uint8_t {
  LeastRecentlyUsed,  ///< Of the clean registers, if there are any.
  FurthestNextUse,    ///< Belady's rule.
};

/// Needs the rewriter's global assignment, if only for its live intervals.
void allocateTopDown(Rewriter& rewriter, BlockStates& states, Eviction eviction);

}  // namespace minicc::regalloc
