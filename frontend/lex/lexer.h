// Splits the text of one file into preprocessing tokens.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "frontend/lex/identifier_table.h"
#include "frontend/lex/token.h"
#include "frontend/options.h"
#include "mir/support/arena.h"
#include "mir/support/diagnostics.h"

namespace minicc::c {

/// What all the lexers of a compilation share.
struct LexerContext {
  LexerContext(const Options& options, Diagnostics& diagnostics)
      : options(options), diagnostics(diagnostics), identifiers(options.language) {}

  /// A token whose spelling is in no file.
  Token makeToken(TokenKind kind, std::string_view spelling, Location location);

  const Options& options;
  Diagnostics& diagnostics;
  IdentifierTable identifiers;
  Arena arena;
  /// If set, it is told of each comment outside the directives.
  std::function<void(std::string_view, Location)> onComment;
};

/// A cursor in a text. It is small, and a copy of it is a bookmark.
class Lexer {
 public:
  Lexer() = default;
  /// `text` is padded like a SourceFile's, and begins at `start`.
  Lexer(std::string_view text, Location start, LexerContext& context);

  Token next();

  /// Moves to the start of the next token, and returns its first character.
  char peek();
  Location location() const { return locationOf(cursor_); }
  bool atEnd() const { return cursor_ == end_; }

  /// Until leaveDirective(), the end of the line stops the lexer and reads as EndOfLine.
  void enterDirective() { inDirective_ = true; }
  /// Skips the rest of the line. Returns where the next one starts.
  Location leaveDirective();
  bool inDirective() const { return inDirective_; }

  /// Skips the rest of the line, and says whether it may hold a # or ## token.
  bool skipLine();
  /// Skips lines up to one that starts with #, and then the #. False at the end of the file.
  bool skipToDirective();
  /// Reads <name> or "name", in which neither escapes nor comments count, with its delimiters.
  std::optional<std::string> headerName();

  /// The token that all of `spelling` is, if it is exactly one.
  static std::optional<Token> single(std::string_view spelling, LexerContext& context);

 private:
  Location locationOf(const char* p) const {
    return Location(endLocation_.index() - static_cast<uint32_t>(end_ - p));
  }

  const char* skipSpace(const char* p);
  const char* skipComment(const char* slash) const;
  const char* skipCommentAt(const char* slash) const;
  const char* skipBlockComment(const char* slash, const char* p) const;
  const char* skipLineComment(const char* p) const;

  Token nextInGeneral();
  Token scan(const char* start);
  Token scanUnusualName(const char* start);
  Token scanNumber(const char* start);
  Token scanQuoted(const char* start, const char* quote);
  Token scanPunctuator(const char* start);
  Token scanSpliced(const char* start);
  const char* skipNameCharacter(const char* p) const;
  const char* findClosingQuote(const char* p, char quote) const;
  Token finish(TokenKind kind, const char* start, const char* end);
  Token finishName(Identifier* identifier, const char* end);

  const char* cursor_ = nullptr;
  const char* end_ = nullptr;
  LexerContext* context_ = nullptr;
  Location endLocation_;
  uint8_t flags_ = Token::kStartsLine;  ///< Of the next token, as far as they are known.
  bool inDirective_ = false;
};

}  // namespace minicc::c
