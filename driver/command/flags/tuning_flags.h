// The flags of gcc's that minicc accepts without effect, and those that it refuses.
#pragma once

#include <string_view>

#include "driver/command/flags/arguments.h"

namespace minicc {

/// Whether a correct program means the same with and without `flag`.
bool onlyTunes(std::string_view flag);

/// Consumes the next flag if it only tunes. Throws a CompileError if it is known to change the
/// meaning of programs in a way that minicc does not implement.
bool skipTuningFlag(Arguments& next);

}  // namespace minicc
