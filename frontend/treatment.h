// What minicc does about a flag, an attribute, a pragma or a built-in function. Nothing is accepted
// and then ignored, unless no program and no linker could tell.
#pragma once

#include <cstdint>
#include <string_view>

namespace minicc {

enum class Treatment : uint8_t {
  Obeyed,
  Harmless,  ///< It can change only speed or warnings.
  Refused,
  Heading,  ///< Not a row: it names the rows after it.
};

/// What the manual says of one row of such a table.
struct Accepted {
  std::string_view names;
  Treatment treatment;
  std::string_view meaning;  ///< What it does, why it is harmless, or why it is refused.
};

}  // namespace minicc
