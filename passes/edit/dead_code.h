#pragma once

#include "passes/pass.h"

namespace minicc {

/// Removes the instructions that no side effect depends on.
void removeDeadCode(Function& function, PassContext& context);

}  // namespace minicc
