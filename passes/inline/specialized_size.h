#pragma once

#include "passes/analysis/summary.h"

namespace minicc {

/// Whether the callee's size is at most `budget` without the code that the call's constant
/// arguments would make dead or constant. The time is bounded by a multiple of the budget.
bool fitsWhenSpecialized(const FunctionSummary& callee, const Instruction& call, uint32_t budget);

}  // namespace minicc
