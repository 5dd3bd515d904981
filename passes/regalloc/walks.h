// The two walks that give every operand its register, a block at a time.
#pragma once

#include "passes/regalloc/rewrite/edges.h"

namespace minicc::regalloc {

/// Needs no plan. Values must be stored at their definitions.
void allocateBottomUp(Rewriter& rewriter, Boundaries& boundaries);

enum class TopDownStyle : uint8_t {
  /// Evicts what is cheapest to spill now, and starts each block with only what the plan keeps.
  Classic,
  /// Evicts what is needed last, and starts each block with what its predecessors leave.
  Farsighted,
};

/// Needs a plan.
void allocateTopDown(Rewriter& rewriter, Boundaries& boundaries, TopDownStyle style);

}  // namespace minicc::regalloc
