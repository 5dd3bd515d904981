// --bisect: finds the pass and the function that make a test fail.
#pragma once

#include "driver/command/invocation.h"

namespace minicc {

/// Prints the verdict, and returns the exit status: success if a pass is to blame.
int bisect(const Invocation& invocation);

}  // namespace minicc
