// A value that is chosen by its name.
#pragma once

#include <optional>
#include <string_view>

#include "driver/command/flags/arguments.h"
#include "mir/support/text.h"

namespace minicc {

template <class Value>
struct Choice {
  std::string_view name;
  Value value;
};

template <class Value, size_t kCount>
std::optional<Value> lookUp(const Choice<Value> (&choices)[kCount], std::string_view name) {
  for (const Choice<Value>& choice : choices) {
    if (choice.name == name) return choice.value;
  }
  return std::nullopt;
}

/// Throws a CompileError that lists the choices, if `name` is none of them.
template <class Value, size_t kCount>
Value choose(const Choice<Value> (&choices)[kCount], std::string_view name, std::string_view what) {
  if (std::optional<Value> value = lookUp(choices, name)) return *value;
  std::string message = concat("unknown ", what, " '", name, "'; the choices are");
  for (const Choice<Value>& choice : choices) {
    if (!choice.name.empty()) append(message, ' ', choice.name);
  }
  usageError(message);
}

}  // namespace minicc
