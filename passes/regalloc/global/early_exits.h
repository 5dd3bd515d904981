#pragma once

#include "passes/regalloc/global/assignment.h"

namespace minicc::regalloc {

/// The blocks that could do without a frame if they used no callee-saved register, in the order of
/// their points. None if too few calls of the function would stay within them.
std::vector<BlockId> findEarlyExits(const Function& function, Analyses& analyses,
                                    GlobalAssignment& global);

}  // namespace minicc::regalloc
