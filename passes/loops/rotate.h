#pragma once

#include "passes/pass.h"

namespace minicc {

/// Moves the test at the top of each loop to the bottom, and leaves a copy of it before the loop.
void rotateLoops(Function& function, PassContext& context);

}  // namespace minicc
