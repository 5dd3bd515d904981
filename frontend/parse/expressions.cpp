// Operators (C17 6.5). Binary operators are read by precedence climbing, so an operand that stands
// alone passes through two functions and not one for each level of the grammar.
#include "frontend/parse/parser.h"
#include "frontend/sema/calls.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"
#include "frontend/sema/initializer_builder.h"

namespace minicc::c {

using K = TokenKind;

namespace {

/// The operation of a token in the run of operators that starts with `first`.
ExprKind operationOf(TokenKind token, TokenKind first) {
  return static_cast<ExprKind>(static_cast<int>(ExprKind::Multiply) + static_cast<int>(token) -
                               static_cast<int>(first));
}

bool isBinaryOperator(TokenKind kind) { return kind >= K::Star && kind <= K::PipePipe; }

Expr* written(Expr* expr) {
  expr->isWritten = true;
  return expr;
}

}  // namespace

Expr* Parser::parseExpression() {
  Expr* expr = parseAssignment();
  while (at(K::Comma)) {
    Location location = advance();
    expr = written(checkComma(context_, expr, parseAssignment(), location));
  }
  return expr;
}

Expr* Parser::parseAssignment() {
  Expr* left = parseUnary();
  if (isBinaryOperator(token_.kind) || at(K::Question)) left = parseConditionalAfter(left);
  TokenKind kind = token_.kind;
  if (kind < K::Equal || kind > K::PipeEqual) return left;
  Nested nested(*this);
  Location location = advance();
  Expr* right = parseAssignment();
  if (kind == K::Equal) return written(checkAssignment(context_, left, right, location));
  return checkCompoundAssignment(context_, operationOf(kind, K::StarEqual), left, right, location);
}

Expr* Parser::parseConditionalAfter(Expr* first) {
  Expr* condition = parseBinaryAfter(first, 1);
  if (!at(K::Question)) return condition;
  Nested nested(*this);
  Location location = advance();
  if (at(K::Colon)) context_.noteExtension(location, "'?:' without its middle operand");
  Expr* ifTrue = at(K::Colon) ? nullptr : parseExpression();
  expect(K::Colon);
  return checkConditional(context_, condition, ifTrue, parseConditional(), location);
}

Expr* Parser::parseBinaryAfter(Expr* left, int lowestPrecedence) {
  while (isBinaryOperator(token_.kind)) {
    TokenKind kind = token_.kind;
    int precedence = binaryPrecedence(kind);
    if (precedence < lowestPrecedence) break;
    Location location = advance();
    Expr* right = parseUnary();
    if (isBinaryOperator(token_.kind)) right = parseBinaryAfter(right, precedence + 1);
    left = written(checkBinary(context_, operationOf(kind, K::Star), left, right, location));
  }
  return left;
}

/// A cast expression, in the words of the grammar.
Expr* Parser::parseUnary() {
  switch (token_.kind) {
    case K::Identifier: return parsePostfixAfter(parseName());
    case K::Number: return parsePostfixAfter(parseNumber());
    case K::LeftParen: return parseParenthesized();
    case K::Character: return parsePostfixAfter(parseCharacter());
    case K::String: return parsePostfixAfter(parseString());
    case K::KwGeneric: return parsePostfixAfter(parseGeneric());
    case K::KwTrue:
    case K::KwFalse:
    case K::KwNullptr: return parsePostfixAfter(parseKeywordConstant());
    case K::KwSizeof:
    case K::KwAlignof: return parseSizeof();
    default: return parsePrefixOperator();
  }
}

Expr* Parser::parsePrefixOperator() {
  Nested nested(*this);
  Location location = token_.location;
  auto operand = [&] {
    advance();
    return parseUnary();
  };
  auto unary = [&](ExprKind kind) { return checkUnary(context_, kind, operand(), location); };
  switch (token_.kind) {
    case K::Star: return checkDereference(context_, operand(), location);
    case K::Amp: return checkAddressOf(context_, operand(), location);
    case K::Minus: return unary(ExprKind::Negate);
    case K::Plus: return unary(ExprKind::Convert);
    case K::Tilde: return unary(ExprKind::Complement);
    case K::Bang: return unary(ExprKind::LogicalNot);
    case K::KwReal: return unary(ExprKind::RealPart);
    case K::KwImag: return unary(ExprKind::ImaginaryPart);
    case K::KwExtension: {
      auto extension = skipExtension();
      return parseUnary();
    }
    case K::PlusPlus: return checkIncrement(context_, ExprKind::Add, operand(), false, location);
    case K::MinusMinus:
      return checkIncrement(context_, ExprKind::Subtract, operand(), false, location);
    case K::AmpAmp:
      if (!context_.function) context_.reject(location, "a label's address outside a function");
      advance();
      return context_.function->labelAddress(expectIdentifier(), location);
    default: rejectToken("an expression");
  }
}

/// `sizeof` or `_Alignof`.
Expr* Parser::parseSizeof() {
  Nested nested(*this);
  Override plain(build_.folding, Folding::Plain);
  bool isSizeof = at(K::KwSizeof);
  Location location = advance();
  Expr* operand = nullptr;
  if (at(K::LeftParen) && startsTypeName(peek())) {
    advance();
    TypeName name = parseParenthesizedType();
    if (!at(K::LeftBrace)) {
      if (!isSizeof) return checkAlignofType(context_, name.type, location);
      Expr* size = checkSizeofType(context_, name.type, location);
      return build_.sequence(name.type->isVariableLength() ? name.sizes : nullptr, size);
    }
    operand = parseCompoundLiteral(name, location);
  } else {
    operand = parseUnary();
  }
  return isSizeof ? checkSizeof(context_, operand, location)
                  : checkAlignof(context_, operand, location);
}

/// Starts after the `(`.
Parser::TypeName Parser::parseParenthesizedType() {
  TypeName name = parseTypeName();
  expect(K::RightParen);
  return name;
}

Expr* Parser::parseParenthesized() {
  Nested nested(*this);
  Location location = advance();
  if (token_.kind >= K::KwStatic && token_.kind <= K::KwConstexpr)
    return parseStoredLiteral(location);
  if (startsTypeName(token_)) {
    TypeName name = parseParenthesizedType();
    if (at(K::LeftBrace)) return parseCompoundLiteral(name, location);
    // A static pointer has the sizes of its own type, and could not compute those of the cast's.
    if (build_.inStaticInitializer()) name.sizes = nullptr;
    return build_.sequence(name.sizes,
                           written(checkCast(context_, name.type, parseUnary(), location)));
  }
  Expr* expr = at(K::LeftBrace) ? parseStatementExpression(location) : parseExpression();
  expect(K::RightParen);
  expr->isParenthesized = true;
  return parsePostfixAfter(expr);
}

/// C23's compound literal with a storage class. Starts after the `(`.
Expr* Parser::parseStoredLiteral(Location location) {
  context_.noteExtension(location, "storage classes in compound literals", Standard::C23);
  bool isStatic = false, isConstexpr = false;
  for (; at(K::KwStatic) || at(K::KwRegister) || at(K::KwConstexpr); advance()) {
    isStatic |= !at(K::KwRegister);
    isConstexpr |= at(K::KwConstexpr);
  }
  TypeName name = parseParenthesizedType();
  if (!at(K::LeftBrace)) rejectMissing(K::LeftBrace);
  if (isConstexpr) name.type = types_.qualified(name.type, kConst);
  return parseCompoundLiteral(name, location, isStatic);
}

Expr* Parser::parseCompoundLiteral(TypeName name, Location location, bool isStatic) {
  context_.noteExtension(location, "compound literals", Standard::C99);
  const Type* type = name.type;
  if (type->isVariableLength() || (type->isArray() && type->base->isVariableLength())) {
    context_.reject(location, "a compound literal cannot have a variable size");
  }
  if ((!type->isComplete && !type->isArray()) || type->size > kMaxObjectSize) {
    context_.reject(location, "a compound literal cannot have the type ", type);
  }
  Folding outer = build_.folding;
  Override folding(build_.folding,
                   isStatic || context_.scopes.atFileScope() ? Folding::Static : outer);
  InitializerBuilder builder(context_, type, build_.inStaticInitializer());
  parseInitializer(builder);
  Expr* literal = builder.finishCompoundLiteral(location);
  if (isStatic) {
    globalOf(literal)->hasNoAddress = false;
    build_.folding = outer;
  }
  if (name.sizes) {
    literal = build_.dereference(build_.sequence(name.sizes, build_.addressOf(literal)), location);
  }
  return parsePostfixAfter(literal);
}

Expr* Parser::parseStatementExpression(Location location) {
  FunctionChecker* function = context_.function;
  if (!function) context_.reject(location, "a statement expression is allowed only in a function");
  context_.noteExtension(location, "statement expressions");
  Override noMember(inMember_, false);
  Override plain(build_.folding, Folding::Plain);
  Override ownSizes(context_.pendingSizes, nullptr);
  Override noParameters(openParameters_, nullptr);
  Scopes::Scope scope(context_.scopes);
  JumpScope* outerScope = function->scope;
  function->openScope(JumpScope::Kind::StatementExpression);
  uint32_t errorsBefore = context_.diagnostics.errorCount();
  StatementList statements;
  ExprStmt* result = parseBlockItems(statements);
  BlockStmt* body = finishBlock(statements, outerScope, location);
  // The statement that was to give the value may be the one that was skipped.
  if (!result && context_.diagnostics.errorCount() != errorsBefore) throw Rejection();
  return build_.statements(body, result, location);
}

Expr* Parser::parsePostfixAfter(Expr* expr) {
  for (;;) {
    TokenKind kind = token_.kind;
    switch (kind) {
      case K::LeftParen: expr = parseCall(expr); break;
      case K::LeftBracket: {
        Nested nested(*this);
        Location location = advance();
        expr = checkSubscript(context_, expr, parseExpression(), location);
        expect(K::RightBracket);
        break;
      }
      case K::Dot:
      case K::Arrow: {
        advance();
        Location location = token_.location;
        expr = checkMember(context_, expr, expectIdentifier(), kind == K::Arrow, location);
        break;
      }
      case K::PlusPlus:
        expr = checkIncrement(context_, ExprKind::Add, expr, true, advance());
        break;
      case K::MinusMinus:
        expr = checkIncrement(context_, ExprKind::Subtract, expr, true, advance());
        break;
      default: return expr;
    }
  }
}

Expr* Parser::parseCall(Expr* callee) {
  Nested nested(*this);
  advance();
  StackedList arguments(arguments_);
  if (!at(K::RightParen)) {
    do arguments.add(parseAssignment());
    while (accept(K::Comma));
  }
  expect(K::RightParen);
  Expr* result = checkCall(context_, callee, arguments.items(), callee->location);
  result->isParenthesized = true;  // A builtin may have become any expression.
  return result;
}

Expr* Parser::parseConstantExpression() {
  Override constant(build_.folding, std::max(build_.folding, Folding::Constant));
  return rvalue(context_, parseConditional());
}

Int128 Parser::parseIntegerConstant(std::string_view what) {
  return integerOf(checkIntegerConstant(context_, parseConstantExpression(), what));
}

}  // namespace minicc::c
