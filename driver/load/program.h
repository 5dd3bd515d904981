// Makes a program in memory, for `--run`, without the system's linker.
#pragma once

#include <optional>
#include <span>

#include "driver/link.h"

namespace minicc {

/// A descriptor for `fexecve`. Nothing if the inputs need more than the C library, or are faulty:
/// the linker then does the work, or explains why it cannot.
std::optional<int> linkInMemory(std::span<const LinkInput> inputs, const LinkOptions& options);

}  // namespace minicc
