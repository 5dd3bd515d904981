#pragma once

#include "passes/regalloc/global/assignment.h"

namespace minicc::regalloc {

enum class Effort : uint8_t {
  /// A web has at most one home, and is stored where it is defined if it ever leaves it.
  Quick,
  /// It may have another home in each loop and on the way to an early return, and is stored
  /// wherever that is cheapest.
  Full,
};

/// Gives home registers to the values that are not local, as far as they go round.
void colourWebs(Function& function, Analyses& analyses, GlobalAssignment& global,
                const RegisterPool& pool, Effort effort);

}  // namespace minicc::regalloc
