#pragma once

#include "passes/pass.h"

namespace minicc {

/// Keeps each reference that outlives a call in a slot, and lists those slots as the call's roots.
void placeRoots(Function& function, PassContext& context);

}  // namespace minicc
