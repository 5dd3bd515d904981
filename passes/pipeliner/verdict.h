// Tells remarks and the explorer what was decided about a loop.
#pragma once

#include "passes/explanations.h"
#include "passes/pass.h"
#include "passes/pipeliner/schedule/bounds.h"
#include "passes/pipeliner/schedule/schedule.h"

namespace minicc {

inline bool wantsVerdicts(const PassContext& context) {
  return context.remarks.areOn() || context.explanations;
}

void recordVerdict(PassContext& context, BlockId header, bool wasPipelined, std::string text);

/// The parts are those of a remark. They cost nothing unless someone listens.
template <class... Parts>
void giveVerdict(PassContext& context, BlockId header, bool wasPipelined, const Parts&... parts) {
  if (!wantsVerdicts(context)) return;
  recordVerdict(context, header, wasPipelined, concat(context.remarks.spell(parts)...));
}

/// Adds the details to the last verdict. `schedule` may be null.
void explainVerdict(PassContext& context, const DependenceGraph& graph, const Bounds& bounds,
                    const ModuloSchedule* schedule);

}  // namespace minicc
