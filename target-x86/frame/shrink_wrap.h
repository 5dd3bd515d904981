#pragma once

#include <span>

#include "mir/analysis/analyses.h"

namespace minicc::x86 {

/// Sets up the frame only on the paths to `users`, the blocks that need it. Changes nothing and
/// returns false if no path would be spared.
bool shrinkWrap(Function& function, Analyses& analyses, std::span<const BlockId> users,
                bool hasPointersToSlots);

/// Takes the frame down at the end of a block that returns.
void addEpilogueIfLeaving(Function& function, BlockId block);

}  // namespace minicc::x86
