// A loop's preheader is the only block outside it that leads to its header, and leads nowhere else.
// It is the place for code that should run once each time the loop is entered.
#pragma once

#include <vector>

#include "passes/analysis/loop_view.h"
#include "passes/pass.h"

namespace minicc {

/// The blocks from which a loop's back edges come.
std::vector<BlockId> latchesOf(const Function& function, const LoopForest& forest,
                               const Loop& loop);

/// Finds or makes the preheader of the loop whose back edges come from `latches`. Returns no block
/// if an indirect jump enters the loop, since its edge cannot be moved.
BlockId makePreheader(Function& function, BlockId header, std::vector<BlockId> latches);

/// Gives loops preheaders, and returns them, inner ones first. Passes look at all of each loop's
/// blocks, so to stay linear this leaves out the loops around very deep nests.
std::vector<LoopView> prepareLoops(Function& function, PassContext& context);

}  // namespace minicc
