// The functions of the C library that compute with their arguments alone, and may set errno.
#pragma once

#include <string_view>

namespace minicc {

// These take and return doubles. With an `f` after the name, they take and return floats.
inline constexpr std::string_view kMathOfOne[] = {"floor", "ceil", "sin",  "cos",   "tan",  "asin",
                                                  "acos",  "atan", "sinh", "cosh",  "tanh", "exp",
                                                  "exp2",  "log",  "log2", "log10", "cbrt"};
inline constexpr std::string_view kMathOfTwo[] = {"pow", "fmod", "atan2", "hypot"};

}  // namespace minicc
