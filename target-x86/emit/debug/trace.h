// What a function's code says about its source: where each stretch of it comes from, and where the
// variables are meanwhile. Places in the code are labels, so that they suit bytes and text alike.
#pragma once

#include <vector>

#include "mir/ir/function.h"
#include "target-x86/native/native.h"

namespace minicc::x86 {

/// The code from `label` to the next stretch comes from `location`.
struct Stretch {
  uint32_t label;
  Location location;
};

struct Trace {
  std::vector<Stretch> stretches;
};

}  // namespace minicc::x86
