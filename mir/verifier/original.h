#pragma once

#include "mir/verifier/verifier.h"

namespace minicc {

/// Proves that allocated code does what the selected code `original` does, whatever it calls its
/// values and blocks. The two may be of different modules, and each must have passed the verifier.
/// Returns the first fault that it finds, if any.
std::vector<Fault> checkAgainstOriginal(const Function& allocated, const Function& original);

}  // namespace minicc
