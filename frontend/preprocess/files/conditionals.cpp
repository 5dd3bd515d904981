// #if and its kin. A group that is not taken is never split into tokens: the lexer only looks for
// the lines that start with #.
//
// A conditional that opens a file with "if X is not defined", has no alternative and closes the
// file, is an include guard. The file is not even opened again while X is defined.
#include "frontend/preprocess/files/condition.h"
#include "frontend/preprocess/files/file_reader.h"
#include "frontend/preprocess/macros/macro_expander.h"

namespace minicc::c {

namespace {

/// X, if the rest of the line is exactly `!defined X` or `!defined(X)`.
Identifier* negatedDefined(Lexer lexer) {
  if (!lexer.next().is(TokenKind::Bang) || lexer.next().spelling() != "defined") return nullptr;
  Token name = lexer.next();
  if (name.is(TokenKind::LeftParen)) {
    name = lexer.next();
    if (!lexer.next().is(TokenKind::RightParen)) return nullptr;
  }
  return name.isName() && lexer.next().is(TokenKind::EndOfLine) ? name.identifier : nullptr;
}

}  // namespace

void FileReader::openConditional(Location hash, Directive directive) {
  Conditional conditional{hash};
  bool opensFile = hash == files_.back().firstToken;
  conditional.wasTaken = testCondition(directive, opensFile ? &conditional.guard : nullptr);
  conditionals_.push_back(conditional);
  if (!conditional.wasTaken) skipGroups();
}

/// Reads the rest of the line. If all that it asks is that a macro be absent, says which one.
bool FileReader::testCondition(Directive directive, Identifier** absentMacro) {
  if (directive == Directive::If || directive == Directive::Elif) {
    if (absentMacro) *absentMacro = negatedDefined(lexer_);
    bool holds = evaluateCondition(expander_, context_) != 0;
    expander_.discardExpansions();
    lexer_.leaveDirective();
    return holds;
  }
  std::optional<Token> name = readMacroName();
  endDirective();
  if (!name) return false;
  bool wantsAbsence = directive == Directive::Ifndef || directive == Directive::Elifndef;
  if (absentMacro && wantsAbsence) *absentMacro = name->identifier;
  return (name->identifier->macro == nullptr) == wantsAbsence;
}

/// #else or a kind of #elif. Says whether the group that follows is taken.
bool FileReader::startAlternative(Location hash, Directive directive) {
  std::string_view name = directive == Directive::Else ? "#else" : "#elif";
  if (conditionals_.size() == files_.back().outerConditionals) {
    diagnostics_.error(hash, std::string(name) + " without #if");
    lexer_.leaveDirective();
    return true;
  }
  Conditional& conditional = conditionals_.back();
  if (conditional.sawElse) diagnostics_.error(hash, std::string(name) + " after #else");
  conditional.guard = nullptr;
  if (directive == Directive::Else) {
    conditional.sawElse = true;
    endDirective();
    return !std::exchange(conditional.wasTaken, true);
  }
  if (conditional.wasTaken) {
    lexer_.leaveDirective();
    return false;
  }
  return conditional.wasTaken = testCondition(directive);
}

void FileReader::closeConditional(Location hash) {
  endDirective();
  if (conditionals_.size() == files_.back().outerConditionals) {
    diagnostics_.error(hash, "#endif without #if");
    return;
  }
  if (Identifier* guard = conditionals_.back().guard) {
    lexer_.peek();
    if (lexer_.atEnd()) files_.back().found.header->guard = guard;
  }
  conditionals_.pop_back();
}

/// Skips to the next group of the innermost conditional that is taken, or past its #endif.
void FileReader::skipGroups() {
  size_t depth = 0;
  auto skipToDirective = [this] {
    isSkipping_ = true;
    bool isFound = lexer_.skipToDirective();
    isSkipping_ = false;
    return isFound;
  };
  while (skipToDirective()) {
    lexer_.enterDirective();
    Token name = lexer_.next();
    Directive directive = directiveOf(name);
    if (depth == 0 && directive == Directive::Endif) return closeConditional(name.location);
    if (depth == 0 && directive >= Directive::Elif && directive <= Directive::Else) {
      if (startAlternative(name.location, directive)) return;
      continue;
    }
    if (directive >= Directive::If && directive <= Directive::Ifndef) ++depth;
    if (directive == Directive::Endif) --depth;
    lexer_.leaveDirective();
  }
}

}  // namespace minicc::c
