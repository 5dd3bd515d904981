#pragma once

#include "mir/support/id.h"

namespace minicc {

/// A place in the input. The SourceManager turns it into a file, line and column on demand. Its
/// index is below 2^31: functions use the ids above for places in inlined code.
using Location = Id<struct LocationTag>;

}  // namespace minicc
