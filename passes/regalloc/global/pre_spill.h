#pragma once

#include "passes/pass.h"

namespace minicc::regalloc {

/// Keeps the live sets of a Selected function within a fixed multiple of its size.
void preSpill(Function& function, PassContext& context);

}  // namespace minicc::regalloc
