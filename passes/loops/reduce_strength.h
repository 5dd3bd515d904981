#pragma once

#include "passes/pass.h"

namespace minicc {

/// Steps pointers through loops instead of multiplying, and drops counters that only count.
void reduceStrength(Function& function, PassContext& context);

}  // namespace minicc
