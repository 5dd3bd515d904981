// A loop's preheader is the only block outside it that leads to its header, and leads nowhere else.
// It is the place for code that should run once each time the loop is entered.
#pragma once

#include <span>

#include "mir/ir/function.h"

namespace minicc {

/// Finds or makes the preheader of the loop whose back edges come from `latches`. Returns no block
/// if an indirect jump enters the loop, since its edge cannot be moved.
BlockId makePreheader(Function& function, BlockId header, std::span<const BlockId> latches);

}  // namespace minicc
