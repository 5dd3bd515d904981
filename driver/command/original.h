// --original: whether an edited module does what it did before.
#pragma once

#include <string>

#include "mir/ir/module.h"
#include "mir/support/diagnostics.h"

namespace minicc {

/// Reports where the two verified modules differ. An allocation of selected code is proved, and
/// anything else is tested. Returns a line that says how far the tests got, if there were any.
std::string checkEdit(const Module& original, const Module& edited, Diagnostics& diagnostics);

}  // namespace minicc
