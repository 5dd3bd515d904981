// Puts a faster version beside a loop with one exit. The loop itself stays, for the runs that are
// too short or whose arrays overlap, and for the iterations that the version leaves undone.
//
//     checks ---------.
//       |             |
//     version ----> loop <-.
//       |             | `--'
//       `--- exit ----'
#pragma once

#include "mir/ir/builder.h"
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

  /// More checks: the first of each pair must be above the second, without sign.
  std::vector<std::pair<Sum, Sum>> inequalities = {};

  // Only for a version that may leave fewer than `leastTripCount` iterations undone.
  Operand iterationsDone = {};
  std::vector<std::pair<Instruction*, Operand>> resumed = {};  ///< Where each phi goes on from.
};

/// Adds to a version's results, and to what it resumes, the counters after `iterationsDone`.
void resumeCounters(Builder& builder, std::span<const InductionVariable> counters,
                    LoopVersion& version);

/// The results become copies, which are returned. The caller then removes unreachable blocks and
/// calls `ssa.repairUses()`. The checks are generic code.
std::vector<Instruction*> versionLoop(const LoopView& loop, const TripCount& trips,
                                      const LoopVersion& version, SsaUpdater& ssa);

}  // namespace minicc
