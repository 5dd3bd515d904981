// The stream of tokens, recovery from errors, and the pragmas that concern declarations.
#include "frontend/parse/parser.h"

#include <algorithm>

#include "frontend/lex/literals.h"
#include "frontend/sema/builtins/builtins.h"

namespace minicc::c {

using K = TokenKind;

Parser::Parser(Preprocessor& preprocessor, Context& context, DefinitionSink sink)
    : preprocessor_(preprocessor),
      context_(context),
      build_(context.build),
      types_(context.types),
      sink_(std::move(sink)) {}

void Parser::parseTranslationUnit() {
  declareBuiltinTypes(context_);
  advance();
  if (at(K::EndOfFile)) context_.noteExtension(token_.location, "empty translation units");
  while (!at(K::EndOfFile)) {
    declarationArena_.reset();
    build_.begin(declarationArena_);
    context_.scopes.setInnerArena(declarationArena_);
    context_.pendingSizes = nullptr;
    context_.pointerSize = {};
    if (!reportedNames_.empty()) reportedNames_.clear();
    try {
      parseExternalDeclaration();
    } catch (const Rejection&) {
      skipStatement(0);
      accept(K::RightBrace);
      braceDepth_ = 0;
    }
  }
  finishTentativeDefinitions(context_);
}

Location Parser::advance() {
  if (token_.kind <= K::RightBrace) {
    parenDepth_ += at(K::LeftParen) - at(K::RightParen);
    braceDepth_ += at(K::LeftBrace) - at(K::RightBrace);
  }
  previousLocation_ = token_.location;
  token_ = std::exchange(hasLookahead_, false) ? lookahead_ : preprocessor_.next();
  if (at(K::Pragma)) [[unlikely]] {
    token_ = obeyPragmas();
  }
  return previousLocation_;
}

const Token& Parser::peek() {
  if (!std::exchange(hasLookahead_, true)) {
    lookahead_ = preprocessor_.next();
    if (lookahead_.is(K::Pragma)) lookahead_ = obeyPragmas();
  }
  return lookahead_;
}

void Parser::expectSemicolon() {
  if (accept(K::Semicolon)) return;
  // At the end of a line it was most likely forgotten, and what follows can be read as it is.
  if (!token_.has(Token::kStartsLine) && !at(K::RightBrace)) rejectMissing(K::Semicolon);
  context_.error(previousLocation_, "expected ';' after this");
}

Identifier* Parser::expectIdentifier() {
  if (!at(K::Identifier)) rejectToken("an identifier");
  Identifier* name = token_.identifier;
  advance();
  return name;
}

std::string Parser::expectString() {
  if (!at(K::String)) rejectToken("a string literal");
  Location location = token_.location;
  for (strings_.clear(); at(K::String); advance()) strings_.push_back(token_);
  StringLiteral literal = decodeStrings(strings_, context_.diagnostics);
  if (unitSize(literal.encoding) != 1)
    context_.reject(location, "a wide string is not allowed here");
  return std::move(literal.bytes);
}

void Parser::rejectMissing(TokenKind kind) { rejectToken(concat('\'', spelling(kind), '\'')); }

void Parser::rejectToken(std::string_view expected) {
  if (at(K::EndOfFile)) {
    throw CompileError{previousLocation_,
                       concat("expected ", expected, " at the end of the input")};
  }
  context_.reject(token_.location, "expected ", expected, " before '", token_.spelling(), '\'');
}

void Parser::refuseNesting() const {
  throw CompileError{token_.location, concat("nested more than ", kMaxNesting,
                                             " levels deep, which is minicc's limit")};
}

/// Skips past the `;` or the block that ends a statement, or up to the `}` around it.
void Parser::skipStatement(int32_t braceDepth) {
  bool startedInBraces = braceDepth_ > braceDepth;
  while (!at(K::EndOfFile) && !(at(K::RightBrace) && braceDepth_ <= braceDepth)) {
    bool closesBlock = at(K::RightBrace) && braceDepth_ == braceDepth + 1;
    bool isEnd = at(K::Semicolon) && braceDepth_ == braceDepth;
    advance();
    // Braces are also those of a struct or an initializer, and then the declaration goes on.
    if (closesBlock && token_.has(Token::kStartsLine)) isEnd = true;
    if (closesBlock && !startedInBraces && token_.kind > K::Identifier) isEnd = true;
    if (isEnd && !at(K::KwElse)) return;
  }
}

void Parser::skipToClosingParen(int32_t parenDepth, int32_t braceDepth, bool hasSemicolons) {
  for (; !at(K::RightParen) || parenDepth_ > parenDepth; advance()) {
    bool endsStatement =
        (at(K::Semicolon) && !hasSemicolons) || at(K::LeftBrace) || at(K::RightBrace);
    if (at(K::EndOfFile) || (endsStatement && braceDepth_ <= braceDepth)) throw Rejection();
  }
}

void Parser::skipBalanced() {
  int32_t outside = parenDepth_;
  do {
    if (at(K::EndOfFile) || at(K::Semicolon)) rejectMissing(K::RightParen);
    advance();
  } while (parenDepth_ > outside);
}

}  // namespace minicc::c
