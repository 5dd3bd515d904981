#pragma once

#include "passes/pass.h"

namespace minicc {

/// Replaces each `switch` by branches and jump tables.
void lowerSwitches(Function& function, PassContext& context);

}  // namespace minicc
