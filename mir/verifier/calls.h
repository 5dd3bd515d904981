#pragma once

#include <vector>

#include "mir/support/error.h"

namespace minicc {

class Module;

/// A warning for each direct call that does not suit the function that the module defines. Such a
/// call is undefined only if it runs.
std::vector<Warning> compareCallsWithCallees(const Module& module);

}  // namespace minicc
