#pragma once

#include <span>
#include <string>

#include "driver/command/flags/settings.h"

namespace minicc {

/// `words` does not hold the program's name. Throws a CompileError if they make no sense.
void parseCommandLine(std::span<const std::string> words, Settings& settings);

}  // namespace minicc
