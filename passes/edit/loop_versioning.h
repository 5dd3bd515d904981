// Puts a faster version beside a loop of one block. The loop itself stays, for the runs that are
// too short or whose arrays overlap, and for the iterations that the version leaves undone.
//
//     checks ---------.
//       |             |
//     version ----> loop <-.
//       |             | `--'
//       `--- exit ----'
#pragma once

#include "passes/analysis/dependence.h"
#include "passes/edit/ssa_updater.h"

namespace minicc {

struct LoopVersion {
  BlockId entry;  ///< Nothing leads to it yet. It is joined to the last check.
  BlockId exit;   ///< It has no terminator yet.
  uint32_t leastTripCount;
  std::span<const OverlapCheck> checks;
  /// For each of the loop's values that is used after it: the value, and what it is at `exit`.
  std::vector<std::pair<Operand, Operand>> results = {};

  // Only for a version that may leave fewer than `leastTripCount` iterations undone.
  Operand iterationsDone = {};
  std::vector<std::pair<Instruction*, Operand>> resumed = {};  ///< Where each phi goes on from.
};

/// The results become copies, which are returned. The caller then removes unreachable blocks and
/// calls `ssa.repairUses()`. The checks are generic code.
std::vector<Instruction*> versionLoop(const LoopView& loop, const TripCount& trips,
                                      const LoopVersion& version, SsaUpdater& ssa);

}  // namespace minicc
