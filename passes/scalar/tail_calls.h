#pragma once

#include "passes/pass.h"

namespace minicc {

/// Puts a return right after each call that is marked as a tail call, or reports why it is none.
void keepTailCalls(Function& function, PassContext& context);

/// Turns the calls that a function makes to itself, last thing, into a loop.
void removeTailRecursion(Function& function, PassContext& context);

/// Marks the calls that can reuse the caller's frame.
void markTailCalls(Function& function, PassContext& context);

}  // namespace minicc
