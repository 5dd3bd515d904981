#pragma once

#include "passes/pass.h"

namespace minicc {

/// Orders the blocks so that likely edges fall through, and marks the loops to align.
void layOutBlocks(Function& function, PassContext& context);

}  // namespace minicc
