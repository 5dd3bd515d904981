#include "frontend/preprocess/macros/macro.h"

#include <algorithm>

#include "frontend/preprocess/limits.h"
#include "mir/support/text.h"

namespace minicc::c {

MacroParser::MacroParser(LexerContext& context)
    : context_(context),
      variadicName_(context.identifiers.intern("__VA_ARGS__")),
      optionalName_(context.identifiers.intern("__VA_OPT__")) {}

Macro* MacroParser::parse(Lexer& lexer, Location location) {
  Macro& macro = *context_.arena.make<Macro>();
  macro.location = location;
  if (lexer.peek() == '(' && !Lexer(lexer).next().has(Token::kAfterSpace)) {
    lexer.next();
    if (!parseParameters(lexer, macro)) return nullptr;
  }
  macro.source = lexer;
  // Only # and ## can make a body invalid, and that must be reported even if it is never used.
  bool mayBeInvalid = lexer.skipLine();
  return mayBeInvalid && !lexBody(macro) ? nullptr : &macro;
}

bool MacroParser::parseParameters(Lexer& lexer, Macro& macro) {
  macro.isFunctionLike = true;
  parameters_.clear();
  Token token = lexer.next();
  if (token.is(TokenKind::RightParen)) return true;
  for (;; token = lexer.next()) {
    if (token.is(TokenKind::Ellipsis)) {
      parameters_.push_back(variadicName_);
    } else if (!token.isName()) {
      return fail(token.location, "expected a parameter name");
    } else if (std::count(parameters_.begin(), parameters_.end(), token.identifier) != 0) {
      return fail(token.location, concat("duplicate macro parameter '", token.spelling(), "'"));
    } else {
      parameters_.push_back(token.identifier);
      token = lexer.next();
    }
    if (parameters_.size() > kMaxMacroParameters) {
      exceedLimit(token.location, kMaxMacroParameters, "parameters of a macro");
    }
    macro.isVariadic = token.is(TokenKind::Ellipsis);
    if (macro.isVariadic) token = lexer.next();
    if (macro.isVariadic || !token.is(TokenKind::Comma)) break;
  }
  if (!token.is(TokenKind::RightParen)) {
    return fail(token.location, "expected ')' after the macro's parameters");
  }
  macro.parameters = context_.arena.copy<Identifier*>(parameters_);
  return true;
}

bool MacroParser::lexBody(Macro& macro) {
  macro.bodyIsLexed = true;
  body_.clear();
  Lexer lexer = macro.source;
  if (!lexReplacement(lexer, macro, false)) return false;
  // The first token will take its spacing from the macro's name.
  if (!body_.empty()) body_[0].flags &= ~Token::kAfterSpace;
  macro.body = context_.arena.copy<Token>(body_);
  macro.pastes = std::any_of(body_.begin(), body_.end(), [](const Token& token) {
    return token.has(Token::kPasteNext) || token.is(TokenKind::Optional);
  });
  return true;
}

/// Appends to `body_` up to the end of the line, or up to the `)` that closes a __VA_OPT__.
bool MacroParser::lexReplacement(Lexer& lexer, const Macro& macro, bool insideOptional) {
  constexpr std::string_view kLonePaste = "'##' cannot be at either end of a macro's replacement";
  std::optional<size_t> lastOperand;
  for (int depth = 0;;) {
    Token token = lexer.next();
    depth += token.is(TokenKind::LeftParen) - token.is(TokenKind::RightParen);
    if (token.is(TokenKind::EndOfLine) || (insideOptional && depth < 0)) {
      if (insideOptional && depth >= 0) return fail(token.location, "unterminated __VA_OPT__");
      bool endsWithPaste = lastOperand && body_[*lastOperand].has(Token::kPasteNext);
      return !endsWithPaste || fail(body_.back().location, kLonePaste);
    }
    if (token.is(TokenKind::HashHash)) {
      if (!lastOperand) return fail(token.location, kLonePaste);
      body_[*lastOperand].flags |= Token::kPasteNext;
    } else {
      lastOperand = body_.size();
      if (!lexOperand(lexer, token, macro, insideOptional)) return false;
    }
  }
}

/// Appends what starts with `token`: a plain token, a parameter or a __VA_OPT__, perhaps after a #.
bool MacroParser::lexOperand(Lexer& lexer, Token token, const Macro& macro, bool insideOptional) {
  auto classify = [&](Token& name) {
    if (!name.isName()) return false;
    auto found = std::find(macro.parameters.begin(), macro.parameters.end(), name.identifier);
    if (found != macro.parameters.end()) {
      name.kind = TokenKind::Parameter;
      name.length = found - macro.parameters.begin();
    } else if (macro.isVariadic && name.identifier == optionalName_) {
      name.kind = TokenKind::Optional;
    }
    return !name.isName();
  };

  if (token.is(TokenKind::Hash) && macro.isFunctionLike) {
    Lexer ahead = lexer;
    Token operand = ahead.next();
    if (classify(operand)) {
      operand.flags = token.flags | Token::kStringize;
      token = operand;
      lexer = ahead;
    } else if (!context_.options.preprocessor.assembly) {
      return fail(token.location, "'#' is not followed by a macro parameter");
    }
  }
  classify(token);
  body_.push_back(token);
  if (!token.is(TokenKind::Optional)) return true;

  if (insideOptional) return fail(token.location, "__VA_OPT__ cannot be nested");
  if (!lexer.next().is(TokenKind::LeftParen)) {
    return fail(token.location, "expected '(' after __VA_OPT__");
  }
  size_t first = body_.size();
  if (!lexReplacement(lexer, macro, true)) return false;
  size_t count = body_.size() - first;
  if (count > UINT16_MAX) exceedLimit(token.location, UINT16_MAX, "tokens in a __VA_OPT__");
  body_[first - 1].length = count;
  return true;
}

bool MacroParser::fail(Location location, std::string_view message) {
  context_.diagnostics.error(location, message);
  return false;
}

std::string MacroParser::print(const Identifier& name, const Macro& macro) const {
  std::string text = concat("#define ", name.name());
  if (macro.isFunctionLike) {
    text += '(';
    for (Identifier* const& parameter : macro.parameters) {
      if (&parameter != macro.parameters.data()) text += ',';
      if (parameter != variadicName_) text += parameter->name();
    }
    text += macro.isVariadic ? "...)" : ")";
  }
  std::vector<Token> tokens;
  Lexer lexer = macro.source;
  for (Token token; token = lexer.next(), !token.is(TokenKind::EndOfLine);) tokens.push_back(token);
  return concat(text, ' ', spell(tokens));
}

std::string spell(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.has(Token::kAfterSpace) && !text.empty()) text += ' ';
    text += token.spelling();
  }
  return text;
}

}  // namespace minicc::c
