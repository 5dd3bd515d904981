// Conditions that are not constant expressions, but whose operands leave them only one value:
// `(flags & 4) == 1`. gcc decides these even at -O0, so programs name undefined functions behind
// them.
#pragma once

#include <optional>

#include "frontend/ast/tree.h"

namespace minicc::c {

std::optional<bool> knownTruth(const Expr* condition);

}  // namespace minicc::c
