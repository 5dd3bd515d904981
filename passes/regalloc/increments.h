#pragma once

#include "passes/pass.h"

namespace minicc {

/// Ends the life of a variable's old value where its new one is computed, in Selected code.
void placeIncrements(Function& function, PassContext& context);

}  // namespace minicc
