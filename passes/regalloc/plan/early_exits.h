#pragma once

#include "passes/regalloc/plan/plan.h"

namespace minicc::regalloc {

/// The blocks that could do without a frame if they used no callee-saved register, in the order of
/// the plan. None if too few calls of the function would stay within them.
std::vector<BlockId> findEarlyExits(const Function& function, Analyses& analyses, Plan& plan);

}  // namespace minicc::regalloc
