#pragma once

#include <string>

#include "frontend/preprocess/macros/macro_expander.h"

namespace minicc::c {

/// The output of -E: text that gives the same tokens, on the same lines, when it is read again.
std::string printTokens(MacroExpander& expander, FileReader& reader, const SourceManager& sources,
                        bool lineMarkers);

}  // namespace minicc::c
