#pragma once

#include "passes/pass.h"

namespace minicc {

/// Turns the calls that a function makes to itself, last thing, into a loop.
void removeTailRecursion(Function& function, PassContext& context);

/// Marks the calls that can reuse the caller's frame.
void markTailCalls(Function& function, PassContext& context);

}  // namespace minicc
