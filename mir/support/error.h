// The two ways in which a compilation stops early.
#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "mir/support/location.h"

namespace minicc {

/// The input is wrong, or asks for something that minicc does not support.
struct CompileError {
  Location location;
  std::string message;
};

/// The input is suspect, and compilation goes on.
struct Warning {
  std::string_view name;  ///< What follows -W.
  Location location;
  std::string message;
};

/// minicc itself is wrong. The driver adds the pass and the function to the message.
struct InternalError {
  std::string message;
};

[[noreturn]] inline void internalError(std::string message) {
  throw InternalError{std::move(message)};
}

}  // namespace minicc
