// Warnings about programs that are valid but most likely wrong. They read a function's finished
// tree, so the parser knows nothing of them, and they cost nothing while they are off.
//
// A false warning breaks a build with -Werror. So where a check is unsure it says nothing, and what
// would be odd to write by hand but is usual in a macro is reported only outside macros.
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

void warnAboutFunction(Context& context, const FunctionDefinition& definition);
/// At the end of the file.
void warnAboutUnusedGlobals(Context& context);
/// For a call whose last argument is Context::pointerSize. The tree keeps no trace of a `sizeof`.
void warnAboutPointerSize(Context& context, const Global& callee, std::span<Expr* const> arguments);

}  // namespace minicc::c
