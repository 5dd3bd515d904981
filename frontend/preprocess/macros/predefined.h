// The macros that exist before the first line is read, as the text of their definitions.
#pragma once

#include <string>

#include "frontend/options.h"

namespace minicc::c {

std::string predefinedMacros(const Options& options);
/// -D and -U.
std::string commandLineMacros(const PreprocessorOptions& options);

}  // namespace minicc::c
