#pragma once

#include "passes/pass.h"

namespace minicc {

/// Removes stores whose bytes nothing can read.
void removeDeadStores(Function& function, PassContext& context);

}  // namespace minicc
