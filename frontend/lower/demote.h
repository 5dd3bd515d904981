#pragma once

#include "mir/ir/function.h"

namespace minicc::c {

/// Passes each value through a slot on its way to other blocks, so that its definition need not
/// dominate its uses. SSA construction takes the slots away again.
void demoteValuesToSlots(Function& function);

}  // namespace minicc::c
