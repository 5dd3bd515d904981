// Keeps the names of a build's folders out of its output.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "mir/support/text.h"

namespace minicc {

/// A path after the last of `maps`, each "OLD=NEW", whose OLD it starts with.
inline std::string mapPrefix(std::string_view path, std::span<const std::string> maps) {
  for (size_t i = maps.size(); i-- > 0;) {
    std::string_view map = maps[i];
    size_t equals = map.rfind('=');
    if (equals != std::string_view::npos && path.starts_with(map.substr(0, equals))) {
      return concat(map.substr(equals + 1), path.substr(equals));
    }
  }
  return std::string(path);
}

}  // namespace minicc
