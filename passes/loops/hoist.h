#pragma once

#include "passes/pass.h"

namespace minicc {

/// Moves out of loops what is the same in every iteration, and keeps memory in values across them.
void hoistInvariants(Function& function, PassContext& context);

/// In selected code: moves out of loops the copies that put addresses and long constants in
/// registers.
void hoistConstants(Function& function, PassContext& context);

}  // namespace minicc
