#pragma once

#include "passes/pass.h"

namespace minicc {

/// Moves instructions down to the rarer blocks that alone need them.
void sinkInstructions(Function& function, PassContext& context);

}  // namespace minicc
