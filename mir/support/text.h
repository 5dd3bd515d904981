// Joins words and numbers into a message.
#pragma once

#include <concepts>
#include <string>
#include <string_view>

namespace minicc {

inline void appendPart(std::string& text, std::string_view part) { text += part; }
inline void appendPart(std::string& text, char part) { text += part; }
void appendPart(std::string& text, std::integral auto part) { text += std::to_string(part); }

/// append(text, "II = ", 4)
template <class... Parts>
void append(std::string& text, const Parts&... parts) {
  (appendPart(text, parts), ...);
}

/// concat("the store at line ", 9)
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  append(text, parts...);
  return text;
}

}  // namespace minicc
