#pragma once

#include "passes/pass.h"

namespace minicc {

/// Hands a value that one iteration stores straight to the load of the next.
void forwardStores(Function& function, PassContext& context);

}  // namespace minicc
