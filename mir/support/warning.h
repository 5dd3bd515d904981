// The warnings, under gcc's names. A warning that no flag names follows its group, and that its
// own: `unused-variable` follows `unused`, which follows `all`.
#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

#include "mir/support/error.h"

namespace minicc {

struct WarningRow {
  static constexpr std::string_view kOn = "on", kOff = "off";

  std::string_view name;
  std::string_view group = kOn;  ///< Or its state by default.
  bool isViolation = false;      ///< The standard demands a message: see -pedantic-errors.
};

// clang-format off
inline constexpr WarningRow kWarnings[] = {
  {"all", "off"}, {"extra", "off"}, {"pedantic", "off", true}, {"long-long", "pedantic", true},

  {"implicit"}, {"implicit-function-declaration", "implicit", true}, {"implicit-int", "implicit", true},
  {"incompatible-pointer-types", "on", true}, {"compare-distinct-pointer-types", "on", true},
  {"discarded-qualifiers", "on", true},       {"int-conversion", "on", true},
  {"excess-initializers", "on", true},        {"macro-redefined", "on", true},
  {"endif-labels", "on", true},               {"unknown-escape-sequence", "on", true},
  {"undefined-internal", "on", true},
  {"return-type"}, {"return-local-addr"}, {"varargs"}, {"tentative-definition-array"}, {"overflow"},
  {"multichar"}, {"attributes"}, {"pragmas"}, {"builtin-macro-redefined"}, {"attribute-warning"},
  {"cpp"}, {"pragma-messages"}, {"unused-result"}, {"deprecated-declarations"},
  {"sizeof-array-argument"}, {"tail-call"}, {"call-signature"}, {"div-by-zero"},
  {"shift-count-overflow"}, {"shift-count-negative"}, {"pointer-to-int-cast"}, {"int-to-pointer-cast"},

  {"format", "all"}, {"format-extra-args", "format"}, {"format-zero-length", "format"},
  {"nonnull", "format"}, {"format-security", "off"},
  {"unused", "all"}, {"unused-variable", "unused"}, {"unused-const-variable", "unused-variable"},
  {"unused-but-set-variable", "unused"}, {"unused-function", "unused"}, {"unused-label", "unused"},
  {"unused-value", "unused"},
  {"uninitialized", "all"}, {"maybe-uninitialized", "uninitialized"},
  {"parentheses", "all"}, {"dangling-else", "parentheses"}, {"logical-not-parentheses", "all"},
  {"switch", "all"}, {"address", "all"}, {"array-bounds", "all"}, {"char-subscripts", "all"},
  {"pointer-sign", "all", true},
  {"tautological-compare", "all"}, {"sequence-point", "all"}, {"misleading-indentation", "all"},
  {"sizeof-pointer-memaccess", "all"},

  {"sign-compare", "extra"}, {"unused-parameter", "extra"}, {"implicit-fallthrough", "extra"},
  {"type-limits", "extra"}, {"empty-body", "extra"},

  {"shadow", "off"}, {"switch-enum", "off"}, {"vla", "off"},
  {"format-nonliteral", "off"}, {"missing-prototypes", "off"}, {"missing-declarations", "off"},
  {"strict-prototypes", "off"}, {"declaration-after-statement", "off"}, {"pointer-arith", "off"},
  {"undef", "off"},
};
// clang-format on

/// The index of the row with this name; if there is none, the number of rows.
constexpr size_t findWarning(std::string_view name) {
  size_t index = 0;
  while (index < std::size(kWarnings) && kWarnings[index].name != name) ++index;
  return index;
}

/// A row, found by its name while minicc is compiled.
struct WarningName {
  consteval WarningName(const char* text) : index(findWarning(text)), name(kWarnings[index].name) {}

  /// For the name in a pass's Warning.
  static WarningName lookUp(std::string_view text) {
    WarningName found = "all";
    found.index = findWarning(text);
    found.name = text;
    if (found.index == std::size(kWarnings)) internalError("a warning is missing from the table");
    return found;
  }
  size_t index;
  std::string_view name;
};

}  // namespace minicc
