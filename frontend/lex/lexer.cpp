// The lexer works on a file's bytes where they lie, and a table sends the first byte of each token
// to its scanner. The zero bytes after the text end every loop, so none tests for the end.
//
// The standard removes line splices (backslash, newline) before it looks for tokens. Doing so
// would cost a copy of every file, so the scanners ignore splices instead. One that meets a splice
// stops at its backslash, and only then is that token scanned again, from a clean copy.
#include "frontend/lex/lexer.h"

#include <array>

#include "frontend/lex/characters.h"

namespace minicc::c {

namespace {

/// What a byte may start.
enum class Start : uint8_t {
  Blank,
  Newline,
  MaybeSpace,  ///< A comment, a splice or a stray zero byte; or else a token.
  Name,
  UnusualName,
  Digit,
  Quote,
  Single,  ///< A punctuator that is never the start of a longer one.
  Punctuator,
};

struct ByteClass {
  Start start;
  TokenKind kind;  ///< Of the token that the byte is on its own.
};

constexpr std::array<ByteClass, 256> kByteClasses = [] {
  using enum TokenKind;
  std::array<ByteClass, 256> table;
  table.fill({Start::Punctuator, Other});
  for (int byte = 0; byte < 256; ++byte) {
    auto c = static_cast<char>(byte);
    if (isBlank(c)) table[byte].start = Start::Blank;
    if (isLetter(c) || c == '_') table[byte].start = Start::Name;
    if (isDigit(c)) table[byte].start = Start::Digit;
    if (!isAscii(c) || c == '$') table[byte].start = Start::UnusualName;
  }
  auto set = [&](std::string_view bytes, Start start, std::initializer_list<TokenKind> kinds) {
    for (size_t i = 0; i < bytes.size(); ++i) table[bytes[i]] = {start, kinds.begin()[i]};
  };
  set("()[]{},;?~", Start::Single,
      {LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace, Comma, Semicolon,
       Question, Tilde});
  set(".:#!*%+-&^|<>=", Start::Punctuator,
      {Dot, Colon, Hash, Bang, Star, Percent, Plus, Minus, Amp, Caret, Pipe, Less, Greater, Equal});
  set("\"'", Start::Quote, {String, Character});
  set({"/\\\0", 3}, Start::MaybeSpace, {Slash, Other, Other});
  table['\n'].start = Start::Newline;
  return table;
}();

ByteClass classOf(char c) { return kByteClasses[static_cast<uint8_t>(c)]; }

/// Whether a word that is followed by `c` is sure to be a whole name.
bool endsPlainName(char c) {
  Start start = classOf(c).start;
  return start != Start::UnusualName && start != Start::Quote && c != '\\';
}

/// Whether a punctuator that is followed by `c` is sure to be whole.
bool endsPunctuator(char c) {
  Start start = classOf(c).start;
  return start == Start::Blank || start == Start::Name || start == Start::Single;
}

bool isEncodingPrefix(std::string_view name, char quote, Standard standard) {
  if (name == "u8") return quote == '"' || standard >= Standard::C23;
  return name == "L" || name == "u" || name == "U";
}

struct Punctuator {
  TokenKind kind;
  int length;
};

/// The longest punctuator at `p`, digraphs included.
Punctuator longestPunctuator(const char* p) {
  using enum TokenKind;
  auto pair = [](char first, char second) {
    return static_cast<uint8_t>(first) << 8 | (second & 0xff);
  };
  switch (pair(p[0], p[1])) {
    case pair('-', '>'): return {Arrow, 2};
    case pair('+', '+'): return {PlusPlus, 2};
    case pair('-', '-'): return {MinusMinus, 2};
    case pair('&', '&'): return {AmpAmp, 2};
    case pair('|', '|'): return {PipePipe, 2};
    case pair('#', '#'): return {HashHash, 2};
    case pair('=', '='): return {EqualEqual, 2};
    case pair('!', '='): return {BangEqual, 2};
    case pair('<', '='): return {LessEqual, 2};
    case pair('>', '='): return {GreaterEqual, 2};
    case pair('*', '='): return {StarEqual, 2};
    case pair('/', '='): return {SlashEqual, 2};
    case pair('%', '='): return {PercentEqual, 2};
    case pair('+', '='): return {PlusEqual, 2};
    case pair('-', '='): return {MinusEqual, 2};
    case pair('&', '='): return {AmpEqual, 2};
    case pair('^', '='): return {CaretEqual, 2};
    case pair('|', '='): return {PipeEqual, 2};
    case pair('<', ':'): return {LeftBracket, 2};
    case pair(':', '>'): return {RightBracket, 2};
    case pair('<', '%'): return {LeftBrace, 2};
    case pair('%', '>'): return {RightBrace, 2};
    case pair('<', '<'):
      return p[2] == '=' ? Punctuator{LessLessEqual, 3} : Punctuator{LessLess, 2};
    case pair('>', '>'):
      return p[2] == '=' ? Punctuator{GreaterGreaterEqual, 3} : Punctuator{GreaterGreater, 2};
    case pair('%', ':'):
      return p[2] == '%' && p[3] == ':' ? Punctuator{HashHash, 4} : Punctuator{Hash, 2};
    case pair('.', '.'): return p[2] == '.' ? Punctuator{Ellipsis, 3} : Punctuator{Dot, 1};
    default: return {classOf(*p).kind, 1};
  }
}

/// Whether a splice may have cut short the token that ends at `end`. The prefixes ".." and "%:%"
/// are not tokens themselves, so their scanner stops one byte before the splice.
bool mayBeSpliced(const char* end) {
  return *end == '\\' || ((*end == '.' || *end == '%') && end[1] == '\\');
}

}  // namespace

Token LexerContext::makeToken(TokenKind kind, std::string_view spelling, Location location) {
  auto size = static_cast<uint32_t>(spelling.size());
  char* text = arena.allocate<char>(sizeof size + size + 1) + sizeof size;
  std::memcpy(text - sizeof size, &size, sizeof size);
  text[spelling.copy(text, size)] = '\0';

  Token token;
  token.kind = kind;
  token.length = std::min<uint32_t>(size, Token::kLongText);
  token.location = location;
  token.text = text;
  return token;
}

Lexer::Lexer(std::string_view text, Location start, LexerContext& context)
    : cursor_(text.data()),
      end_(text.data() + text.size()),
      context_(&context),
      endLocation_(start.index() + text.size()) {}

// White space and comments

inline const char* Lexer::skipSpace(const char* p) {
  for (Start start; (start = classOf(*p).start) <= Start::MaybeSpace;) {
    if (start == Start::Blank) {
      flags_ |= Token::kAfterSpace;
      ++p;
    } else if (start == Start::Newline) {
      if (inDirective_) break;
      flags_ = Token::kStartsLine | Token::kAfterSpace;
      ++p;
    } else {
      if (p == end_) break;
      const char* after = *p == '/' ? skipCommentAt(p) : *p == '\\' ? skipSplices(p) : p + 1;
      if (after == p) break;
      if (*p != '\\') flags_ |= Token::kAfterSpace;
      p = after;
    }
  }
  return p;
}

/// The same as skipComment, between the tokens of the program.
[[gnu::noinline]] const char* Lexer::skipCommentAt(const char* slash) const {
  const char* after = skipComment(slash);
  if (context_->onComment && after != slash && !inDirective_)
    context_->onComment({slash, after}, locationOf(slash));
  return after;
}

/// Returns `slash` itself if no comment starts there.
const char* Lexer::skipComment(const char* slash) const {
  const char* second = skipSplices(slash + 1);
  if (*second == '*') return skipBlockComment(slash, second + 1);
  if (*second != '/') return slash;
  // C89 has no line comments. As in clang, that counts only where a program can tell: a //**/ b.
  const LanguageOptions& language = context_->options.language;
  bool isDivision = second[1] == '*' && language.standard == Standard::C89 && !language.gnu;
  return isDivision ? slash : skipLineComment(second + 1);
}

const char* Lexer::skipBlockComment(const char* slash, const char* p) const {
  // Comments are full of stars, but hold few slashes: look for those, and then behind them.
  for (const char* body = p; (p = findAny<'/', '\\'>(p)) != end_; ++p) {
    if (p == body || p[-1] != '*') continue;
    const char* after = skipSplices(p);
    if (*after == '/') return after + 1;
  }
  throw CompileError{locationOf(slash), "unterminated comment"};
}

const char* Lexer::skipLineComment(const char* p) const {
  while (p = findAny<'\n', '\\'>(p), *p != '\n' && p != end_) p = std::max(skipSplices(p), p + 1);
  return p;
}

char Lexer::peek() {
  cursor_ = skipSpace(cursor_);
  return *cursor_;
}

// Tokens

inline Token Lexer::finish(TokenKind kind, const char* start, const char* end) {
  cursor_ = end;
  Token token;
  token.kind = kind;
  token.length = end - start;
  token.text = start;
  return token;
}

inline Token Lexer::finishName(Identifier* identifier, const char* end) {
  Token token = finish(identifier->kind, end, end);
  token.identifier = identifier;
  return token;
}

inline Token Lexer::scan(const char* start) {
  ByteClass byte = classOf(*start);
  if (byte.start == Start::Name) {
    const char* end = skipWord(start);
    if (!endsPlainName(*end)) return scanUnusualName(start);
    return finishName(context_->identifiers.internPadded({start, end}), end);
  }
  if (byte.start == Start::Single) return finish(byte.kind, start, start + 1);
  if (byte.start == Start::Digit) return scanNumber(start);
  if (byte.start == Start::Quote) return scanQuoted(start, start);
  return scanPunctuator(start);
}

/// Most tokens are a name seen before or a punctuator like `(`, after plain white space.
/// This handles those without a call, and leaves the rest to nextInGeneral().
Token Lexer::next() {
  // Whether one space comes first is hard to predict, so no branch asks.
  bool isAfterSpace = *cursor_ == ' ';
  const char* start = cursor_ + isAfterSpace;
  uint8_t flags = flags_ | (isAfterSpace ? Token::kAfterSpace : 0);
  ByteClass byte = classOf(*start);
  if (byte.start <= Start::Newline) {
    WhiteSpace space = whiteSpaceAt(start, inDirective_);
    flags |= (space.length ? Token::kAfterSpace : 0) | (space.hasNewline ? Token::kStartsLine : 0);
    start += space.length;
    byte = classOf(*start);
  }
  auto place = [&](Token token) {
    flags_ = 0;
    token.flags = flags;
    token.location = locationOf(start);
    return token;
  };
  if (byte.start == Start::Single) return place(finish(byte.kind, start, start + 1));
  if (byte.start == Start::Name) {
    const char* end = skipWord(start);
    Identifier* known = context_->identifiers.findPadded({start, end});
    if (known && endsPlainName(*end)) return place(finishName(known, end));
  }
  if (byte.start == Start::Punctuator && byte.kind != TokenKind::Other && endsPunctuator(start[1]))
    return place(finish(byte.kind, start, start + 1));
  cursor_ = start;
  flags_ = flags;
  return nextInGeneral();
}

[[gnu::noinline]] Token Lexer::nextInGeneral() {
  const char* start = skipSpace(cursor_);
  Token token = scan(start);
  if (mayBeSpliced(cursor_)) [[unlikely]]
    token = scanSpliced(start);
  token.flags = std::exchange(flags_, 0);
  token.location = locationOf(start);
  return token;
}

Token Lexer::scanPunctuator(const char* start) {
  if (*start == '\n' || start == end_) {
    return finish(inDirective_ ? TokenKind::EndOfLine : TokenKind::EndOfFile, start, start);
  }
  if (*start == '.' && isDigit(start[1])) return scanNumber(start);
  auto [kind, length] = longestPunctuator(start);
  return kind == TokenKind::Other ? scanUnusualName(start) : finish(kind, start, start + length);
}

/// Returns `p` itself if the character there cannot be part of a name.
const char* Lexer::skipNameCharacter(const char* p) const {
  if (isLetter(*p) || isDigit(*p) || *p == '_') return p + 1;
  if (*p == '$') return context_->options.preprocessor.assembly ? p : p + 1;
  if (isAscii(*p) && *p != '\\') return p;
  DecodedCharacter character = *p == '\\' ? decodeUniversalName(p) : decodeUtf8(p);
  return isAllowedInIdentifier(character.codePoint) ? p + character.length : p;
}

/// A name with $ or characters beyond ASCII, a literal with a prefix, or a stray character.
Token Lexer::scanUnusualName(const char* start) {
  std::string name;
  const char* p = start;
  for (const char* after; (after = skipNameCharacter(p)) != p; p = after) {
    if (*p == '\\') {
      appendUtf8(name, decodeUniversalName(p).codePoint);
    } else {
      name.append(p, after);
    }
  }
  if (p == start) return finish(TokenKind::Other, p, p + std::max(decodeUtf8(p).length, 1u));
  if (classOf(*p).start == Start::Quote &&
      isEncodingPrefix(name, *p, context_->options.language.standard))
    return scanQuoted(start, p);
  return finishName(context_->identifiers.intern(name), p);
}

/// A preprocessing number: anything that starts like a number and goes on like a name.
Token Lexer::scanNumber(const char* start) {
  const char* p = start + 1;
  for (;;) {
    p = skipWord(p);
    char previous = static_cast<char>(p[-1] | 0x20);
    bool isExponentSign = (*p == '+' || *p == '-') && (previous == 'e' || previous == 'p');
    bool isSeparator = *p == '\'' && context_->options.language.standard >= Standard::C23 &&
                       skipWord(p + 1) != p + 1;
    const char* after = *p == '.' || isExponentSign || isSeparator ? p + 1 : skipNameCharacter(p);
    if (after == p) break;
    p = after;
  }
  Token token = finish(TokenKind::Number, start, p);
  return p - start < Token::kLongText ? token : context_->makeToken(token.kind, {start, p}, {});
}

/// The closing quote, or else what ends the search: the end of the line, or a splice.
const char* Lexer::findClosingQuote(const char* p, char quote) const {
  for (;; ++p) {
    p = findAny<'"', '\'', '\\', '\n'>(p);
    if (*p == quote || *p == '\n' || p == end_ || skipSplices(p) != p) return p;
    if (*p != '\\') continue;
    ++p;
    if (p == end_ || skipSplices(p) != p) return p;
  }
}

/// An unterminated literal is an Other token to the end of the line, and harmless until parsed.
Token Lexer::scanQuoted(const char* start, const char* quote) {
  const char* p = findClosingQuote(quote + 1, *quote);
  Token token =
      *p == *quote ? finish(classOf(*p).kind, start, p + 1) : finish(TokenKind::Other, start, p);
  if (cursor_ - start < Token::kLongText) return token;
  return context_->makeToken(token.kind, {start, cursor_}, {});
}

/// Scans the token at `start` from a copy without splices, which doubles until it holds the token.
Token Lexer::scanSpliced(const char* start) {
  constexpr size_t kFirstCopySize = 32;
  constexpr size_t kLongestLookAhead = sizeof "\\U12345678";
  std::string copy;
  const char* p = start;
  for (size_t size = kFirstCopySize;; size *= 2) {
    auto lineIsOver = [&] { return p == end_ || *p == '\n'; };
    for (; copy.size() < size && !lineIsOver(); p = skipSplices(p + 1)) copy += *p;
    size_t copied = copy.size();
    copy.append(SourceFile::kPadding, '\0');
    Lexer lexer({copy.data(), copied}, Location(0), *context_);
    Token token = lexer.scan(copy.data());
    size_t length = lexer.cursor_ - copy.data();
    if (lineIsOver() || length + kLongestLookAhead <= copied) {
      for (cursor_ = start; length > 0; --length) cursor_ = skipSplices(cursor_) + 1;
      return token.isName() ? token : context_->makeToken(token.kind, token.spelling(), {});
    }
    copy.resize(copied);
  }
}

std::optional<Token> Lexer::single(std::string_view spelling, LexerContext& context) {
  std::string padded(spelling.size() + SourceFile::kPadding, '\0');
  spelling.copy(padded.data(), spelling.size());
  Lexer lexer({padded.data(), spelling.size()}, Location(0), context);
  Token token = lexer.scan(padded.data());
  if (!lexer.atEnd() || token.is(TokenKind::Other)) return std::nullopt;
  return token.isName() ? token : context.makeToken(token.kind, spelling, {});
}

// Directives, and the lines that they skip

bool Lexer::skipLine() {
  bool mayHaveHash = false;
  const char* p = cursor_;
  while (p = findAny<'\n', '/', '\\', '"', '\'', '#', '%'>(p), *p != '\n' && p != end_) {
    if (*p == '"' || *p == '\'') {
      // The lexer proper knows how quotes and splices combine.
      scanQuoted(p, p);
      if (*cursor_ == '\\') scanSpliced(p);
      p = cursor_;
    } else {
      mayHaveHash |= *p == '#' || *p == '%';
      p = std::max(*p == '/' ? skipComment(p) : skipSplices(p), p + 1);
    }
  }
  cursor_ = p;
  return mayHaveHash;
}

Location Lexer::leaveDirective() {
  if (*cursor_ != '\n') skipLine();
  if (!atEnd()) ++cursor_;
  inDirective_ = false;
  flags_ = Token::kStartsLine | Token::kAfterSpace;
  return location();
}

bool Lexer::skipToDirective() {
  for (char first = peek(); !atEnd(); first = peek()) {
    if ((first == '#' || first == '%') && next().is(TokenKind::Hash)) return true;
    skipLine();
  }
  return false;
}

std::optional<std::string> Lexer::headerName() {
  char open = peek();
  if (open != '<' && open != '"') return std::nullopt;
  std::string name(1, open);
  for (const char* p = cursor_; p = skipSplices(p + 1), *p != '\n' && *p != '\0';) {
    name += *p;
    if (*p == (open == '<' ? '>' : '"')) {
      cursor_ = p + 1;
      return name;
    }
  }
  return std::nullopt;
}

}  // namespace minicc::c
