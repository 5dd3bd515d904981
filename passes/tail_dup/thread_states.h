#pragma once

#include "passes/pass.h"

namespace minicc {

/// Lets a loop that switches on a state jump straight from each case to the next.
Changed threadStates(Function& function, PassContext& context);

}  // namespace minicc
