// The stream of tokens, recovery from errors, and the pragmas that concern declarations.
#include "frontend/parse/parser.h"

#include <algorithm>
#include <bit>

#include "frontend/lex/literals.h"
#include "frontend/sema/builtins/builtins.h"

namespace minicc::c {

using K = TokenKind;

namespace {

constexpr uint64_t kLargestPacking = 16;

}  // namespace

Parser::Parser(Preprocessor& preprocessor, Context& context, DefinitionSink sink)
    : preprocessor_(preprocessor),
      context_(context),
      build_(context.build),
      types_(context.types),
      sink_(std::move(sink)) {}

void Parser::parseTranslationUnit() {
  declareBuiltinTypes(context_);
  advance();
  while (!at(K::EndOfFile)) {
    declarationArena_.reset();
    build_.begin(declarationArena_);
    context_.scopes.setInnerArena(declarationArena_);
    context_.pendingSizes = nullptr;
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

/// Obeys the pragma that has just begun and any that follow it. Returns the token after them.
Token Parser::obeyPragmas() {
  Token next;
  do {
    std::vector<Token> words;
    while (next = preprocessor_.next(), !next.is(K::EndOfLine) && !next.is(K::EndOfFile)) {
      words.push_back(next);
    }
    std::string_view name = words[0].spelling();
    if (name == "pack") {
      obeyPack(std::span(words).subspan(1), words[0].location);
    } else if (name == "GCC" && words[1].spelling() == "optimize") {
      // These only define more, so it is safe that `pop_options` does not end them.
      for (const Token& word : words) {
        if (word.is(K::String) || word.is(K::Number)) {
          optimizeFlags_ |= flagsOfOptimizeOption(word.spelling());
        }
      }
    } else if (name == "GCC") {
      obeyVisibility(std::span(words).subspan(2), words[0].location);
    } else {
      obeySymbolPragma(words, words[0].location);
    }
    next = preprocessor_.next();
  } while (next.is(K::Pragma));
  return next;
}

void Parser::obeyPack(std::span<const Token> words, Location location) {
  if (words.size() < 2 || !words.front().is(K::LeftParen) || !words.back().is(K::RightParen)) {
    return context_.warn("pragmas", location, "malformed '#pragma pack' is ignored");
  }
  std::string_view action = words[1].isName() ? words[1].spelling() : "";
  const Identifier* name = nullptr;
  std::optional<uint64_t> alignment;
  for (const Token& word : words.subspan(action.empty() ? 1 : 2)) {
    if (word.isName()) name = word.identifier;
    if (word.is(K::Number)) alignment = decodeNumber(word, context_.diagnostics).integer;
  }
  if (alignment && (*alignment > kLargestPacking || std::popcount(*alignment) > 1)) {
    return context_.warn("pragmas", location, "the alignment must be a small power of two");
  }
  if (action.empty()) {
    packing_ = 0;
  } else if (action == "push") {
    packingStack_.push_back({packing_, name});
  } else if (action == "pop" && !packingStack_.empty()) {
    auto pushed = std::find_if(packingStack_.rbegin(), packingStack_.rend() - 1,
                               [&](const Packing& each) { return !name || each.name == name; });
    packing_ = pushed->alignment;
    packingStack_.erase(std::next(pushed).base(), packingStack_.end());
  } else {
    return context_.warn("pragmas", location, "'#pragma pack(", action, ")' is ignored");
  }
  if (alignment) packing_ = *alignment;
}

void Parser::obeyVisibility(std::span<const Token> words, Location location) {
  std::vector<DefaultVisibility>& stack = context_.visibilityStack;
  if (words.size() == 1 && words[0].spelling() == "pop" && !stack.empty()) return stack.pop_back();
  if (words.size() == 4 && words[0].spelling() == "push") {
    if (auto visibility = findVisibility(words[2].spelling())) return stack.push_back(*visibility);
  }
  context_.warn("pragmas", location, "malformed '#pragma GCC visibility' is ignored");
}

/// `weak name`, `weak name = target` and `redefine_extname name symbol`.
void Parser::obeySymbolPragma(std::span<const Token> words, Location location) {
  bool isWeak = words[0].spelling() == "weak";
  bool hasForm = isWeak ? words.size() == 2 || (words.size() == 4 && words[2].is(K::Equal))
                        : words.size() == 3;
  if (!hasForm || !words[1].isName() || !words.back().isName()) {
    return context_.warn("pragmas", location, "malformed '#pragma ", words[0].spelling(),
                         "' is ignored");
  }
  Attributes attributes;
  if (isWeak) attributes.flags = Attributes::kWeak;
  if (words.size() > 2) (isWeak ? attributes.alias : attributes.asmName) = words.back().identifier;
  Identifier* name = words[1].identifier;
  if (name->ordinary && name->ordinary->decl->kind == DeclKind::Global) {
    mergeAttributes(static_cast<Global*>(name->ordinary->decl)->attributes, attributes);
  } else if (attributes.alias) {
    // The alias is defined even if the program never declares it.
    Global* alias = context_.unit.addGlobal(name, types_.voidType(), location);
    alias->linkage = Linkage::External;
    alias->attributes = attributes;
  } else {
    mergeAttributes(context_.pendingAttributes[name], attributes);
  }
}

}  // namespace minicc::c
