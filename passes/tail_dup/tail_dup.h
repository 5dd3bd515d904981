#pragma once

#include "passes/pass.h"

namespace minicc {

/// In SSA form: copies small blocks into their predecessors, and threads jumps.
void duplicateTails(Function& function, PassContext& context);

/// After the blocks of Framed code are in order: replaces jumps by copies of what they lead to.
void duplicateTailsLate(Function& function, PassContext& context);

}  // namespace minicc
