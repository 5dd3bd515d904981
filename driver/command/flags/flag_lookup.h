// Finds a word's row in the table of flags.
#pragma once

#include <optional>
#include <string_view>

#include "driver/command/flags/flag_table.h"

namespace minicc {

struct FlagMatch {
  const Flag* flag;
  FlagUse use;
  bool takesNextWord;
};

/// The longest spelling wins, so the order of the rows does not matter. Throws a CompileError if
/// the flag is refused.
std::optional<FlagMatch> findFlag(std::string_view word);

/// For `optimize("...")`, `target("...")` and their pragmas. Throws a CompileError for a flag that
/// is unknown, refused, or only makes sense for a whole file.
void obeyFunctionFlag(std::string_view word, c::FunctionOptions& options);

}  // namespace minicc
