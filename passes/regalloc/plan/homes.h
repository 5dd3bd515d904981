#pragma once

#include "passes/regalloc/plan/plan.h"

namespace minicc::regalloc {

enum class Regions : uint8_t {
  WholeFunction,  ///< A web has at most one home.
  /// It may have another in each loop, and on the way to an early return.
  LoopsAndEarlyExits,
};

/// Gives home registers to the values that are not local, as far as they go round.
void chooseHomes(Function& function, Analyses& analyses, Plan& plan, const RegisterPool& pool, Regions regions);

}  // namespace minicc::regalloc
