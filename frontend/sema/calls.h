// Function calls (C17 6.5.2.2).
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

/// Converts `arguments` in place. A call of a built-in function may become any expression.
Expr* checkCall(Context& context, Expr* callee, std::span<Expr*> arguments, Location location);

}  // namespace minicc::c
