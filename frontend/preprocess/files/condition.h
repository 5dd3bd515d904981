#pragma once

#include "frontend/lex/lexer.h"

namespace minicc::c {

class MacroExpander;

/// Reads and evaluates the expression of an #if or #elif. False after an error.
bool evaluateCondition(MacroExpander& expander, LexerContext& context);

}  // namespace minicc::c
