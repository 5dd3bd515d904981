#pragma once

#include "passes/pass.h"

namespace minicc {

/// Keeps in memory the variables that the second return of a `returns_twice` call may read.
void pinVariables(Function& function, PassContext& context);

}  // namespace minicc
