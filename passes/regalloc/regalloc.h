#pragma once

#include "passes/pass.h"

namespace minicc {

/// Takes a Selected function to the Allocated form, with the allocator that the options choose.
/// Throws a CompileError if an instruction asks for registers that it cannot have.
void allocateRegisters(Function& function, PassContext& context);

}  // namespace minicc
