#pragma once

#include "passes/pass.h"

namespace minicc {

/// Joins successive tests of one value against constants into one test.
void mergeConditions(Function& function, PassContext& context);

}  // namespace minicc
