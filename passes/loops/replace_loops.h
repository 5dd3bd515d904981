#pragma once

#include "passes/pass.h"

namespace minicc {

/// Replaces loops that only count, fill or copy by their last iteration and a call.
void replaceLoops(Function& function, PassContext& context);

}  // namespace minicc
