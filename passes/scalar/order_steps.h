#pragma once

#include "passes/pass.h"

namespace minicc {

/// Lets a counter's old value die where its new one is made, so that both can have one register.
void orderSteps(Function& function, PassContext& context);

}  // namespace minicc
