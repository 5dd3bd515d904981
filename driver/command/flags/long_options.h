#pragma once

#include "driver/command/flags/arguments.h"
#include "driver/command/invocation.h"

namespace minicc {

/// Consumes and obeys the next option if it is one of minicc's own, which start with two dashes.
bool readLongOption(Arguments& next, Invocation& invocation);

}  // namespace minicc
