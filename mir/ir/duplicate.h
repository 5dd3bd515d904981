#pragma once

#include <memory>

#include "mir/ir/function.h"

namespace minicc {

/// A function for the same symbol in which everything has the same id, and which may outlive
/// the original. It does not tell debuggers the values of variables.
std::unique_ptr<Function> duplicate(const Function& original);

}  // namespace minicc
