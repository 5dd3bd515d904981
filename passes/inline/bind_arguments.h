#pragma once

#include "passes/pass.h"

namespace minicc {

/// Replaces each parameter for which all calls pass one constant by that constant.
void bindArguments(Function& function, PassContext& context);

}  // namespace minicc
