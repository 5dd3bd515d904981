#include "mir/support/diagnostics.h"

#include <algorithm>
#include <cctype>

#include "mir/support/text.h"

namespace minicc {

namespace {

// Terminal styles, the same as gcc's.
constexpr std::string_view kBold = "\33[1m";
constexpr std::string_view kRed = "\33[1;31m";
constexpr std::string_view kGreen = "\33[1;32m";
constexpr std::string_view kMagenta = "\33[1;35m";
constexpr std::string_view kCyan = "\33[1;36m";
constexpr std::string_view kPlain = "\33[0m";

// Generated code has lines of megabytes and chains of hundreds: show what a reader can take in.
constexpr size_t kBytesShownAroundCaret = 160;
constexpr size_t kLongestChainShown = 10;
constexpr size_t kLineNumberWidth = 5;
constexpr size_t kTabWidth = 8;

bool isContinuationByte(char c) { return (c & 0xc0) == 0x80; }

/// The name or number that `text` starts with, or else its first character.
std::string_view firstWord(std::string_view text) {
  auto endsWord = [](unsigned char c) { return !std::isalnum(c) && c != '_' && c < 0x80; };
  size_t length = std::find_if(text.begin(), text.end(), endsWord) - text.begin();
  return text.substr(0, std::max<size_t>(length, 1));
}

/// Appends `text` with tabs expanded and control characters blanked, and advances `column`.
void appendVisible(std::string& line, size_t& column, std::string_view text) {
  for (unsigned char c : text) {
    size_t width = c == '\t' ? kTabWidth - column % kTabWidth : 1;
    line.append(width, c < ' ' || c == 0x7f ? ' ' : c);
    if (!isContinuationByte(c)) column += width;
  }
}

/// What the flags read so far say about one warning.
struct WarningState {
  bool enabled = true;
  bool allAreErrors = false;
  enum { Unsaid, Yes, No } isError = Unsaid;

  void apply(std::string_view flag, std::string_view warning) {
    bool positive = !flag.starts_with("no-");
    if (!positive) flag.remove_prefix(3);
    if (flag == "error") {
      allAreErrors = positive;
    } else if (flag.starts_with("error=") && names(flag.substr(6), warning)) {
      isError = positive ? Yes : No;
      enabled |= positive;
    } else if (names(flag, warning)) {
      enabled = positive;
    }
  }

  static bool names(std::string_view flag, std::string_view warning) {
    return flag == warning || (flag == "implicit" && warning.starts_with("implicit-"));
  }
};

}  // namespace

Diagnostics::Diagnostics(const SourceManager& sources, DiagnosticOptions options)
    : sources_(sources), options_(std::move(options)) {}

void Diagnostics::error(Location location, std::string_view message) {
  if (options_.errorLimit != 0 && errorCount_ >= options_.errorLimit) {
    throw CompileError{{}, concat("stopping at the limit of ", errorCount_, " errors")};
  }
  print(Severity::Error, location, message);
}

void Diagnostics::report(const CompileError& error) {
  print(Severity::Error, error.location, error.message);
}

void Diagnostics::report(const InternalError& error) {
  ++errorCount_;
  printStyled(kBold, "minicc: ");
  printStyled(kRed, "internal error: ");
  append(text_, error.message, '\n');
}

void Diagnostics::warning(std::string_view name, Location location, std::string_view message) {
  switch (severityOf(name, location)) {
    case Severity::Error: error(location, concat(message, " [-Werror=", name, "]")); break;
    case Severity::Warning:
      print(Severity::Warning, location, concat(message, " [-W", name, "]"));
      break;
    default: latestWasShown_ = false;
  }
}

void Diagnostics::note(Location location, std::string_view message) {
  if (latestWasShown_) print(Severity::Note, location, message);
}

void Diagnostics::addPragma(Location location, std::string flag) {
  pragmas_.push_back({location, std::move(flag)});
}

Diagnostics::Severity Diagnostics::severityOf(std::string_view warning, Location location) const {
  if (options_.noWarnings) return Severity::Ignored;
  // A header's own #warning is meant for its user.
  if (warning != "cpp" && sources_.isInSystemHeader(location)) return Severity::Ignored;

  std::vector<WarningState> stack(1);
  for (const std::string& flag : options_.warningFlags) stack.back().apply(flag, warning);
  // The parser reads ahead, so pragmas that are already known may lie after the warning's place.
  for (const Pragma& pragma : pragmas_) {
    if (sources_.isBefore(location, pragma.location)) break;
    if (pragma.flag == "push") {
      stack.push_back(stack.back());
    } else if (pragma.flag != "pop") {
      stack.back().apply(pragma.flag, warning);
    } else if (stack.size() > 1) {
      stack.pop_back();
    }
  }
  const WarningState& state = stack.back();
  if (!state.enabled) return Severity::Ignored;
  bool isError = state.isError == WarningState::Unsaid ? state.allAreErrors
                                                       : state.isError == WarningState::Yes;
  return isError ? Severity::Error : Severity::Warning;
}

void Diagnostics::print(Severity severity, Location location, std::string_view message) {
  latestWasShown_ = true;
  if (severity == Severity::Error) ++errorCount_;
  printMessage(severity, location, message);
  if (severity != Severity::Note) printExpansionChain(location);
}

void Diagnostics::printMessage(Severity severity, Location location, std::string_view message) {
  if (severity != Severity::Note) printIncludeChain(location);
  std::string place = sources_.describe(location);
  printStyled(kBold, concat(place.empty() ? "minicc" : place, ": "));
  switch (severity) {
    case Severity::Error: printStyled(kRed, "error: "); break;
    case Severity::Warning: printStyled(kMagenta, "warning: "); break;
    default: printStyled(kCyan, "note: ");
  }
  append(text_, message, '\n');
  printSourceLine(location);
}

void Diagnostics::printIncludeChain(Location location) {
  Location include = sources_.includedFrom(location);
  if (std::exchange(latestInclude_, include) == include) return;
  for (size_t shown = 0; include && shown < kLongestChainShown; ++shown) {
    SourcePosition place = sources_.position(include);
    include = sources_.includedFrom(include);
    append(text_, shown == 0 ? "In file included from " : "                 from ", place.file, ':',
           place.line, include ? ",\n" : ":\n");
  }
}

void Diagnostics::printExpansionChain(Location location) {
  std::vector<Location> definitions;
  for (const MacroExpansion* macro; (macro = sources_.expansion(location)); location = macro->use) {
    if (macro->definition) definitions.push_back(macro->definition);
  }
  for (size_t shown = 0; !definitions.empty() && shown < kLongestChainShown; ++shown) {
    Location definition = definitions.back();
    definitions.pop_back();
    std::string_view name =
        firstWord(sources_.lineText(definition).substr(sources_.position(definition).column - 1));
    printMessage(Severity::Note, definition, concat("in expansion of macro '", name, "'"));
  }
}

void Diagnostics::printSourceLine(Location location) {
  std::string_view source = sources_.lineText(location);
  if (source.empty()) return;
  SourcePosition place = sources_.position(location);
  size_t caret = std::min<size_t>(place.column - 1, source.size());
  size_t first = caret - std::min(caret, kBytesShownAroundCaret);
  std::string_view rest = source.substr(caret, kBytesShownAroundCaret);

  std::string number = std::to_string(place.line);
  number.insert(0, kLineNumberWidth - std::min(number.size(), kLineNumberWidth), ' ');
  append(text_, number, " | ");
  size_t column = 0;
  appendVisible(text_, column, source.substr(first, caret - first));
  std::string margin = concat(std::string(number.size(), ' '), " | ", std::string(column, ' '));
  appendVisible(text_, column, rest);
  append(text_, '\n', margin);

  std::string underline = "^";
  std::string_view word = firstWord(rest);
  for (size_t i = 1; i < word.size(); ++i) {
    if (!isContinuationByte(word[i])) underline += '~';
  }
  printStyled(kGreen, underline);
  text_ += '\n';
}

void Diagnostics::printStyled(std::string_view style, std::string_view text) {
  if (options_.color) {
    append(text_, style, text, kPlain);
  } else {
    text_ += text;
  }
}

}  // namespace minicc
