// Evaluates the expression of an #if by precedence climbing. All arithmetic is in 64 bits, signed
// or unsigned. An operand that is not evaluated is still parsed, and may divide by zero.
#include "frontend/preprocess/files/condition.h"

#include <algorithm>

#include "frontend/lex/literals.h"
#include "frontend/preprocess/limits.h"
#include "frontend/preprocess/macros/macro_expander.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

struct Value {
  uint64_t bits = 0;
  bool isUnsigned = false;

  int64_t asSigned() const { return static_cast<int64_t>(bits); }
  bool isNegative() const { return !isUnsigned && asSigned() < 0; }
};

Value truth(bool holds) { return {holds, false}; }

/// As in gcc, a negative count shifts the other way, and a large one shifts everything out.
Value shift(Value value, Value count, bool left) {
  if (count.isNegative()) return shift(value, {0 - count.bits, true}, !left);
  if (!left && value.isNegative()) {
    return {static_cast<uint64_t>(value.asSigned() >> std::min<uint64_t>(count.bits, 63)), false};
  }
  if (count.bits > 63) return {0, value.isUnsigned};
  return {left ? value.bits << count.bits : value.bits >> count.bits, value.isUnsigned};
}

uint64_t quotient(Value left, Value right, bool isUnsigned) {
  if (right.bits == 0) return 0;
  if (isUnsigned) return left.bits / right.bits;
  return right.asSigned() == -1 ? 0 - left.bits : left.asSigned() / right.asSigned();
}

Value apply(TokenKind operation, Value left, Value right) {
  bool isUnsigned = left.isUnsigned || right.isUnsigned;
  auto less = [&](Value a, Value b) {
    return isUnsigned ? a.bits < b.bits : a.asSigned() < b.asSigned();
  };
  switch (operation) {
    using enum TokenKind;
    case Star: return {left.bits * right.bits, isUnsigned};
    case Slash: return {quotient(left, right, isUnsigned), isUnsigned};
    case Percent: return {left.bits - quotient(left, right, isUnsigned) * right.bits, isUnsigned};
    case Plus: return {left.bits + right.bits, isUnsigned};
    case Minus: return {left.bits - right.bits, isUnsigned};
    case LessLess: return shift(left, right, true);
    case GreaterGreater: return shift(left, right, false);
    case Less: return truth(less(left, right));
    case Greater: return truth(less(right, left));
    case LessEqual: return truth(!less(right, left));
    case GreaterEqual: return truth(!less(left, right));
    case EqualEqual: return truth(left.bits == right.bits);
    case BangEqual: return truth(left.bits != right.bits);
    case Amp: return {left.bits & right.bits, isUnsigned};
    case Caret: return {left.bits ^ right.bits, isUnsigned};
    case Pipe: return {left.bits | right.bits, isUnsigned};
    case AmpAmp: return truth(left.bits != 0 && right.bits != 0);
    default: return truth(left.bits != 0 || right.bits != 0);
  }
}

class ConditionParser {
 public:
  ConditionParser(MacroExpander& expander, LexerContext& context)
      : expander_(expander), context_(context), token_(expander.next()) {}

  int64_t parse() {
    Value value = parseExpression(true);
    if (!token_.is(TokenKind::EndOfLine)) expected("an operator");
    return failed_ ? 0 : value.asSigned();
  }

 private:
  Value parseExpression(bool isEvaluated) {
    Value value = parseConditional(isEvaluated);
    while (accept(TokenKind::Comma)) value = parseConditional(isEvaluated);
    return value;
  }

  Value parseConditional(bool isEvaluated) {
    Value condition = parseBinary(1, isEvaluated);
    if (!accept(TokenKind::Question)) return condition;
    bool holds = condition.bits != 0;
    descend();
    Value first = parseExpression(isEvaluated && holds);
    if (!accept(TokenKind::Colon)) expected("':'");
    Value second = parseConditional(isEvaluated && !holds);
    --depth_;
    return {holds ? first.bits : second.bits, first.isUnsigned || second.isUnsigned};
  }

  Value parseBinary(int lowestPrecedence, bool isEvaluated) {
    Value left = parseUnary(isEvaluated);
    for (int precedence; (precedence = binaryPrecedence(token_.kind)) >= lowestPrecedence;) {
      Token operation = advance();
      bool isDecided = operation.is(left.bits == 0 ? TokenKind::AmpAmp : TokenKind::PipePipe);
      Value right = parseBinary(precedence + 1, isEvaluated && !isDecided);
      bool divides = operation.is(TokenKind::Slash) || operation.is(TokenKind::Percent);
      if (divides && isEvaluated && right.bits == 0) fail(operation, "division by zero in #if");
      left = apply(operation.kind, left, right);
    }
    return left;
  }

  Value parseUnary(bool isEvaluated) {
    descend();
    Value value;
    if (accept(TokenKind::LeftParen)) {
      value = parseExpression(isEvaluated);
      if (!accept(TokenKind::RightParen)) expected("')'");
    } else if (accept(TokenKind::Bang)) {
      value = truth(parseUnary(isEvaluated).bits == 0);
    } else if (accept(TokenKind::Minus)) {
      value = apply(TokenKind::Minus, {}, parseUnary(isEvaluated));
    } else if (accept(TokenKind::Tilde)) {
      value = apply(TokenKind::Caret, {UINT64_MAX}, parseUnary(isEvaluated));
    } else {
      value = accept(TokenKind::Plus) ? parseUnary(isEvaluated) : parsePrimary(isEvaluated);
    }
    --depth_;
    return value;
  }

  Value parsePrimary(bool isEvaluated) {
    if (token_.is(TokenKind::Number)) return parseNumber();
    if (token_.is(TokenKind::Character)) {
      auto [encoding, value] =
          decodeCharacter(advance(), context_.options.language.unsignedChar, context_.diagnostics);
      bool isUnsigned = encoding == Encoding::Utf16 || encoding == Encoding::Utf32;
      return {static_cast<uint64_t>(value), isUnsigned};
    }
    if (!token_.isName()) {
      expected("a value");
    } else if (token_.spelling() == "defined") {
      return parseDefined();
    } else {
      Token name = advance();
      bool isKnown = name.is(TokenKind::KwTrue) || name.is(TokenKind::KwFalse);
      if (isEvaluated && !isKnown && context_.diagnostics.mayWarn("undef"))
        context_.diagnostics.warning(
            "undef", name.location,
            concat("'", name.spelling(), "' is not defined, and counts as 0"));
      return truth(name.is(TokenKind::KwTrue));
    }
    return {};
  }

  Value parseNumber() {
    Token token = advance();
    NumberLiteral literal = decodeNumber(token, context_.diagnostics);
    if (literal.isFloating() || literal.imaginary) fail(token, "#if takes only integer constants");
    // Here even 0x80000000 is signed, since every type is as wide as intmax_t.
    bool hasSuffix = token.spelling().find_first_of("uU") != std::string_view::npos;
    return {literal.integer, hasSuffix || literal.integer > INT64_MAX};
  }

  Value parseDefined() {
    token_ = expander_.nextUnexpanded();
    bool hasParentheses = token_.is(TokenKind::LeftParen);
    if (hasParentheses) token_ = expander_.nextUnexpanded();
    if (!token_.isName()) {
      expected("a macro's name after 'defined'");
      return {};
    }
    Value value = truth(advance().identifier->macro != nullptr);
    if (hasParentheses && !accept(TokenKind::RightParen)) expected("')'");
    return value;
  }

  void descend() {
    if (++depth_ > kMaxConditionDepth) {
      exceedLimit(token_.location, kMaxConditionDepth, "levels of nesting in #if");
    }
  }

  Token advance() { return std::exchange(token_, expander_.next()); }

  bool accept(TokenKind kind) {
    if (!token_.is(kind)) return false;
    advance();
    return true;
  }

  void expected(std::string_view what) {
    std::string found =
        endsInput(token_) ? "the end of the line" : concat("'", token_.spelling(), "'");
    fail(token_, concat("expected ", what, " in #if, but found ", found));
  }

  void fail(const Token& token, std::string_view message) {
    if (!std::exchange(failed_, true)) context_.diagnostics.error(token.location, message);
  }

  MacroExpander& expander_;
  LexerContext& context_;
  Token token_;
  size_t depth_ = 0;
  bool failed_ = false;
};

}  // namespace

int64_t evaluateCondition(MacroExpander& expander, LexerContext& context) {
  return ConditionParser(expander, context).parse();
}

}  // namespace minicc::c
