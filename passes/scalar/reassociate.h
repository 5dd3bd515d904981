#pragma once

#include "passes/pass.h"

namespace minicc {

/// Regroups chains of integer additions and bitwise operations so that they finish sooner.
void reassociate(Function& function, PassContext& context);

}  // namespace minicc
