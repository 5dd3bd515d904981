#pragma once

#include "passes/pass.h"

namespace minicc {

/// Replaces small loops that run a known, small number of times by straight code.
Changed unrollLoops(Function& function, PassContext& context);

/// The same for the loops that were left to the vectorizer, and for those that it has made.
Changed unrollRemainingLoops(Function& function, PassContext& context);

/// Repeats the bodies of tiny loops that run a known, large number of times.
void unrollTinyLoops(Function& function, PassContext& context);

}  // namespace minicc
