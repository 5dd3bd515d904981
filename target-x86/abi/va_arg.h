#pragma once

#include "mir/ir/function.h"

namespace minicc::x86 {

/// Replaces a `va.arg` by loads and branches. What followed it moves to a new block.
void expandVaArg(Function& function, Instruction& vaArg);

}  // namespace minicc::x86
