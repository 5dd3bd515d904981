#pragma once

#include "passes/pass.h"

namespace minicc {

/// Replaces calls by copies of their callees, where that is asked for or likely to pay.
Changed inlineCalls(Function& function, PassContext& context);

/// Does so only for the functions that are `inline always`.
Changed inlineRequiredCalls(Function& function, PassContext& context);

/// Gives a small recursive function copies of itself, so that it makes fewer calls.
void inlineRecursion(Function& function, PassContext& context);

}  // namespace minicc
