#include <algorithm>

#include "frontend/preprocess/token_printer.h"

#include "frontend/lex/characters.h"
#include "frontend/lex/literals.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

// A longer gap is shorter as a line marker.
constexpr uint32_t kMostBlankLines = 8;

/// Whether two tokens, written with nothing between them, might be read as something else.
bool mightMerge(const Token& left, const Token& right) {
  char last = left.spelling().back();
  char first = right.spelling().front();
  auto firstIsIn = [&](std::string_view set) { return set.find(first) != std::string_view::npos; };
  bool startsWord = right.isName() || right.is(TokenKind::Number);
  if (left.isName()) {
    bool isQuoted = right.is(TokenKind::String) || right.is(TokenKind::Character);
    return (startsWord && first != '.') || isQuoted;
  }
  switch (left.kind) {
    using enum TokenKind;
    case Number:
      return startsWord || isLetter(first) || firstIsIn(".'") ||
             (firstIsIn("+-") && ((last | 0x20) == 'e' || (last | 0x20) == 'p'));
    case Dot: return first == '.' || isDigit(first);
    case Plus:
    case Amp:
    case Pipe:
    case Greater: return first == last || first == '=';
    case Minus: return firstIsIn("-=>");
    case Slash: return firstIsIn("/*=");
    case Less: return firstIsIn("<=:%");
    case Percent: return firstIsIn("=:>");
    case Colon: return first == '>';
    case Hash: return firstIsIn("#%");
    case Star:
    case Caret:
    case Bang:
    case Equal:
    case LessLess:
    case GreaterGreater: return first == '=';
    default: return false;
  }
}

class TokenPrinter {
 public:
  TokenPrinter(const SourceManager& sources, bool lineMarkers)
      : sources_(sources), lineMarkers_(lineMarkers) {}

  void print(const ReaderEvent& event) {
    if (event.kind == ReaderEvent::Comment) return printComment(event);
    endLine();
    if (event.kind == ReaderEvent::Directive) {
      moveTo(event.location);
      text_ += event.text;
      endLine();
    } else {
      printMarker(event.location, event.kind == ReaderEvent::EnterFile      ? " 1"
                                  : event.kind == ReaderEvent::ReturnToFile ? " 2"
                                                                            : "");
    }
  }

  void print(const Token& token) {
    if (token.is(TokenKind::EndOfLine)) return endLine();
    if (token.is(TokenKind::Pragma) || token.has(Token::kStartsLine) || atLineStart()) {
      endLine();
      uint32_t column = moveTo(token.location).column;
      if (token.has(Token::kStartsLine)) text_.append(column - 1, ' ');
    } else if (token.has(Token::kAfterSpace) || previous_.is(TokenKind::Pragma) ||
               (!followsInSource(token) && mightMerge(previous_, token))) {
      text_ += ' ';
    }
    text_ += token.spelling();
    previous_ = token;
  }

  std::string finish() {
    endLine();
    return std::move(text_);
  }

 private:
  void printComment(const ReaderEvent& comment) {
    SourcePosition place = sources_.position(comment.location);
    if (atLineStart() || place.line != line_ || place.file != file_) {
      endLine();
      moveTo(comment.location);
    }
    append(text_, atLineStart() ? "" : " ", comment.text);
    line_ += std::ranges::count(comment.text, '\n');
    if (comment.text.starts_with("//")) endLine();
  }

  bool atLineStart() const { return text_.empty() || text_.back() == '\n'; }

  bool followsInSource(const Token& token) const {
    return !sources_.expansion(token.location) &&
           previous_.location.index() + previous_.spelling().size() == token.location.index();
  }

  void endLine() {
    if (atLineStart()) return;
    text_ += '\n';
    ++line_;
  }

  SourcePosition moveTo(Location location) {
    SourcePosition place = sources_.position(location);
    if (place.file != file_ || place.line < line_ || place.line - line_ > kMostBlankLines) {
      printMarker(location, "");
    } else if (lineMarkers_) {
      text_.append(place.line - line_, '\n');
    }
    line_ = place.line;
    return place;
  }

  void printMarker(Location location, std::string_view flag) {
    SourcePosition place = sources_.position(location);
    file_ = place.file;
    line_ = place.line;
    if (!lineMarkers_) return;
    append(text_, "# ", line_, ' ', quoteString(file_), flag,
           sources_.isInSystemHeader(location) ? " 3\n" : "\n");
  }

  const SourceManager& sources_;
  bool lineMarkers_;
  std::string text_;
  std::string_view file_;
  uint32_t line_ = 1;
  Token previous_;
};

}  // namespace

std::string printTokens(MacroExpander& expander, FileReader& reader, const SourceManager& sources,
                        bool lineMarkers) {
  TokenPrinter printer(sources, lineMarkers);
  for (;;) {
    Token token = expander.next();
    for (const ReaderEvent& event : reader.events()) printer.print(event);
    reader.events().clear();
    if (token.is(TokenKind::EndOfFile)) return printer.finish();
    printer.print(token);
  }
}

}  // namespace minicc::c
