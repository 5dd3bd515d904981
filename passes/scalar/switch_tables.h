#pragma once

#include "passes/pass.h"

namespace minicc {

/// Replaces each `switch` that only chooses constants by loads from tables.
void makeSwitchTables(Function& function, PassContext& context);

}  // namespace minicc
