#pragma once

#include "passes/pass.h"

namespace minicc {

/// Replaces calls by copies of their callees, where that is asked for or likely to pay.
void inlineCalls(Function& function, PassContext& context);

}  // namespace minicc
