#pragma once

#include "passes/pass.h"

namespace minicc {

/// Turns short branches that only choose a value into selects.
void convertIfs(Function& function, PassContext& context);

}  // namespace minicc
