// Keeps SSA construction linear in functions with thousands of variables and of branches.
#pragma once

#include "passes/ssa/slot_pieces.h"

namespace minicc {

/// Takes back the promotion of those slots that would cost too much.
void keepWithinBudget(const Function& function, SlotPieces& cut);

}  // namespace minicc
