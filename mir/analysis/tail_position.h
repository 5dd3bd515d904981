// Whether a call is the last thing that its function does.
#pragma once

#include <string_view>

#include "mir/ir/function.h"

namespace minicc {

/// What a function still has to do after a generic call; empty if it only returns the results.
std::string_view findWorkAfter(const Function& function, const Instruction& call);

/// Whether a call is marked as a tail call, and the next instruction returns its results.
bool isTailCallAndReturn(const Function& function, const Instruction& call);

/// Replaces all that follows a call, which must be no work, by a return of its results. Blocks may
/// become unreachable.
void returnAtOnce(Function& function, Instruction& call);

}  // namespace minicc
