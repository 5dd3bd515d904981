#pragma once

#include "passes/pass.h"

namespace minicc {

/// Counts in 64 bits where a 32-bit counter is extended in every iteration.
void widenCounters(Function& function, PassContext& context);

/// Counts in 32 bits where a counter has 8 or 16.
void widenNarrowCounters(Function& function, PassContext& context);

}  // namespace minicc
