#pragma once

#include "passes/pass.h"

namespace minicc {

/// Orders the blocks so that likely edges fall through, and marks the loops to align.
void layOutBlocks(Function& function, PassContext& context);

/// Whether a block only renames values and jumps. Jumps to it go straight to its successor.
bool emitsNothing(const Function& function, BlockId block);

}  // namespace minicc
