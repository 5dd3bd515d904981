// The preprocessor's limits. Each is far above what real code needs, and stops input that would
// otherwise run for ever or exhaust the memory.
#pragma once

#include <cstddef>
#include <string_view>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc::c {

constexpr size_t kMaxIncludeDepth = 200;
/// Bounds headers that include each other twice at each of many levels.
constexpr size_t kMaxInclusions = 500'000;
constexpr size_t kMaxMacroParameters = 4096;
/// Macro calls inside the arguments of macro calls; each level is a level of recursion.
constexpr size_t kMaxArgumentDepth = 2048;
/// Tokens copied and characters pasted on behalf of one macro name in a file.
constexpr size_t kMaxExpansionSize = size_t{1} << 24;
/// Parentheses and prefix operators in an #if.
constexpr size_t kMaxConditionDepth = 4096;

[[noreturn]] inline void exceedLimit(Location location, size_t limit, std::string_view what) {
  throw CompileError{location, concat("exceeded the limit of ", limit, ' ', what)};
}

}  // namespace minicc::c
