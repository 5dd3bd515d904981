#pragma once

#include "passes/pass.h"

namespace minicc {

/// Turns the stack slots whose addresses do not escape into values.
void buildSsa(Function& function, PassContext& context);

}  // namespace minicc
