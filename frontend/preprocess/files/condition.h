#pragma once

#include "frontend/lex/lexer.h"

namespace minicc::c {

class MacroExpander;

/// Reads and evaluates the expression of an #if or #elif. 0 after an error.
int64_t evaluateCondition(MacroExpander& expander, LexerContext& context);

}  // namespace minicc::c
