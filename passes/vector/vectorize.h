#pragma once

#include "passes/pass.h"

namespace minicc {

/// Puts before each simple loop over arrays a copy that runs several iterations at once.
Changed vectorizeLoops(Function& function, PassContext& context);

}  // namespace minicc
