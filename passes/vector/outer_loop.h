// Vectorizes a loop around another.
#pragma once

#include "passes/edit/ssa_updater.h"
#include "passes/vector/vector_plan.h"

namespace minicc {

/// The one loop inside `outer`, if it is a single block that steps over many elements of some
/// array.
std::optional<LoopView> innerWalkOfColumns(const LoopView& outer);

/// Returns why it did not, or null. The caller then does what `versionLoop` asks for.
const char* vectorizeOuterLoop(const LoopView& outer, const LoopView& inner, VectorPlan plan,
                               const AliasAnalysis& aliases,
                               const IdVector<ValueId, int32_t>& useCounts, SsaUpdater& ssa);

}  // namespace minicc
