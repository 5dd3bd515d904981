#pragma once

#include "passes/pass.h"

namespace minicc {

/// Finds the values that are constant on every path that can run, round loops too.
void propagateConstants(Function& function, PassContext& context);

}  // namespace minicc
