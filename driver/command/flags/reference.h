#pragma once

#include <string>

namespace minicc {

/// The manual's page docs/accepted.md, made from the tables that the compiler itself consults.
std::string describeAccepted();

}  // namespace minicc
