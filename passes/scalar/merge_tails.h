#pragma once

#include "passes/pass.h"

namespace minicc {

/// Lets paths that end in the same code share it.
void mergeTails(Function& function, PassContext& context);

}  // namespace minicc
