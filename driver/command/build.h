#pragma once

#include "driver/command/invocation.h"

namespace minicc {

/// Does what the command line asks for, and returns the exit status. Faults in source files are
/// printed; any other is thrown as a CompileError.
int build(Invocation invocation);

}  // namespace minicc
