// Reads live ranges, pressure and costs off allocated code, the same way for every allocator.
#pragma once

#include "driver/explorer/lister.h"

namespace minicc {

struct Explanations;
struct PassOptions;

/// Fills in all of `allocation` that follows its `failure`.
void describeAllocation(const Function& function, const PassOptions& options,
                        const Explanations& explanations, Lister& lister,
                        record::Allocation& allocation);

}  // namespace minicc
