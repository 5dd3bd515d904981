// Builds the replacement of one macro call (C17 6.10.3.1 to 6.10.3.3) in two steps. The first puts
// arguments in the place of parameters, and a placemarker where an operand of ## is empty. The
// second, which only macros with ## need, pastes and removes the placemarkers.
#include "frontend/lex/literals.h"
#include "frontend/preprocess/macros/macro_expander.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

void setSpace(Token& token, uint8_t flags) {
  token.flags = (token.flags & ~Token::kAfterSpace) | (flags & Token::kAfterSpace);
}

}  // namespace

uint8_t MacroExpander::substitute(Call& call, std::span<const Token> body, Tokens& result) {
  charge(body.size(), call.location);
  // The ends of a __VA_OPT__ may be operands of ##, even if they turn out empty.
  bool isOptional = body.data() != call.macro.body.data();
  bool followsPaste = false;
  uint8_t unusedSpace = 0;  // That before an operand which turned out empty.
  for (size_t i = 0; i < body.size(); ++i) {
    const Token& token = body[i];
    if (!token.is(TokenKind::Parameter) && !token.is(TokenKind::Optional)) {
      Token& copy = result.emplace_back(token);
      copy.location = call.location;
      copy.flags |= std::exchange(unusedSpace, 0);
    } else {
      bool keepsOwnSpace = followsPaste && elideComma(call, token, result);
      size_t first = result.size();
      appendOperand(call, token, followsPaste, result);
      charge(result.size() - first, call.location);
      if (result.size() == first && (isOptional || followsPaste || token.has(Token::kPasteNext))) {
        result.emplace_back().kind = TokenKind::Placemarker;
      }
      unusedSpace |= token.flags & Token::kAfterSpace;
      if (result.size() > first) {
        if (!keepsOwnSpace) setSpace(result[first], unusedSpace);
        unusedSpace = 0;
        result.back().flags |= token.flags & Token::kPasteNext;
      }
      if (token.is(TokenKind::Optional)) i += token.length;
    }
    followsPaste = token.has(Token::kPasteNext);
  }
  return unusedSpace;
}

/// Appends what a parameter or a __VA_OPT__ of the body stands for.
void MacroExpander::appendOperand(Call& call, const Token& operand, bool followsPaste,
                                  Tokens& result) {
  if (operand.is(TokenKind::Optional)) {
    size_t first = result.size();
    if (!expandedArgument(call, call.macro.parameters.size() - 1).empty()) {
      substitute(call, {&operand + 1, operand.length}, result);
    }
    if (operand.has(Token::kStringize)) {
      pasteAll(result, first, call.location);
      Token string = stringize(std::span(result).subspan(first), call.location);
      result.resize(first);
      result.push_back(string);
    }
  } else if (operand.has(Token::kStringize)) {
    result.push_back(stringize(rawArgument(call, operand.length), call.location));
  } else {
    bool isPasted = followsPaste || operand.has(Token::kPasteNext);
    std::span<const Token> tokens =
        isPasted ? rawArgument(call, operand.length) : expandedArgument(call, operand.length);
    result.insert(result.end(), tokens.begin(), tokens.end());
  }
}

/// GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma if the arguments are left out.
bool MacroExpander::elideComma(const Call& call, const Token& operand, Tokens& result) const {
  bool isVariadic = call.macro.isVariadic && operand.is(TokenKind::Parameter) &&
                    operand.length + 1u == call.macro.parameters.size();
  Token& comma = result.back();
  if (!isVariadic || operand.has(Token::kStringize) || !comma.is(TokenKind::Comma)) return false;
  comma.flags &= ~Token::kPasteNext;
  if (call.omitsVariadic) comma.kind = TokenKind::Placemarker;
  return true;
}

/// Carries out every ## from `tokens[first]` on, from left to right.
uint8_t MacroExpander::pasteAll(Tokens& tokens, size_t first, Location location) {
  size_t kept = first;
  uint8_t unusedSpace = 0;
  for (size_t i = first; i < tokens.size(); ++i) {
    Token token = tokens[i];
    while (token.has(Token::kPasteNext) && i + 1 < tokens.size()) {
      std::optional<Token> pasted = paste(token, tokens[i + 1], location);
      if (!pasted) break;
      setSpace(*pasted, token.flags);
      token = *pasted;
      token.flags = (token.flags & ~Token::kPasteNext) | (tokens[++i].flags & Token::kPasteNext);
    }
    token.flags = (token.flags & ~Token::kPasteNext) | std::exchange(unusedSpace, 0);
    if (token.is(TokenKind::Placemarker)) {
      unusedSpace = token.flags & Token::kAfterSpace;
    } else {
      tokens[kept++] = token;
    }
  }
  tokens.resize(kept);
  return unusedSpace;
}

std::optional<Token> MacroExpander::paste(const Token& left, const Token& right,
                                          Location location) {
  if (left.is(TokenKind::Placemarker)) return right;
  if (right.is(TokenKind::Placemarker)) return left;
  std::string text = concat(left.spelling(), right.spelling());
  charge(text.size(), location);
  std::optional<Token> pasted = Lexer::single(text, context_);
  if (pasted) {
    pasted->location = location;
  } else if (!context_.options.preprocessor.assembly) {
    context_.diagnostics.error(location, concat("pasting '", left.spelling(), "' and '",
                                                right.spelling(), "' does not give a valid token"));
  }
  return pasted;
}

Token MacroExpander::stringize(std::span<const Token> tokens, Location location) {
  std::string text = "\"";
  for (const Token& token : tokens) {
    if (token.has(Token::kAfterSpace) && &token != tokens.data()) text += ' ';
    if (token.spelling().find_first_of("\"'") == std::string_view::npos) {
      text += token.spelling();
    } else {
      std::string quoted = quoteString(token.spelling());
      text.append(quoted, 1, quoted.size() - 2);
    }
  }
  size_t lastBackslashes = text.size() - 1 - text.find_last_not_of('\\');
  if (lastBackslashes % 2 != 0) text.pop_back();  // It would escape the closing quote.
  text += '"';
  charge(text.size() / sizeof(Token), location);
  return context_.makeToken(TokenKind::String, text, location);
}

}  // namespace minicc::c
