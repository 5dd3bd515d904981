#include "mir/support/diagnostics.h"

#include <algorithm>
#include <cctype>
#include <span>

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

/// How far the arguments of a macro that holds pragmas are taken to reach.
constexpr uint32_t kLinesOfMacroCall = 10;

/// The group of each warning; for one that has none, the number of rows.
constexpr auto kGroups = [] {
  std::array<size_t, std::size(kWarnings)> groups{};
  for (size_t i = 0; i < groups.size(); ++i) groups[i] = findWarning(kWarnings[i].group);
  return groups;
}();

/// What is said of a warning, or else of the nearest group around it.
std::optional<bool> inherited(std::span<const std::optional<bool>> said, size_t warning) {
  while (!said[warning] && kGroups[warning] < said.size()) warning = kGroups[warning];
  return said[warning];
}

}  // namespace

/// gcc has many warnings that minicc lacks, and flags about those change nothing.
void Diagnostics::WarningState::apply(std::string_view flag) {
  auto take = [&](std::string_view prefix) {
    return flag.starts_with(prefix) && (flag.remove_prefix(prefix.size()), true);
  };
  bool isPositive = !take("no-");
  if (flag == "error") allAreErrors = isPositive;
  if (flag == "pedantic-errors") violationsAreErrors = true, flag = "pedantic";
  bool isAboutErrors = take("error=") || take("error-");
  size_t equals = std::min(flag.find('='), flag.size());
  std::string_view name = flag.empty() ? "extra" : flag.substr(0, equals);
  std::string_view level = flag.substr(equals);
  size_t warning = findWarning(name);
  if (warning == isOn.size()) return;
  if (isAboutErrors) isError[warning] = isPositive;
  if (isAboutErrors && !isPositive) return;
  // At the first level of implicit-fallthrough any comment excuses, and `shadow=local` asks less.
  bool isLess = level == "=0" || (name == "implicit-fallthrough" && level == "=1") ||
                (name == "shadow" && level.ends_with("local"));
  if (isLess && level != "=0" && name == "shadow") return;
  isOn[warning] = isPositive && !isLess;
  if (name != "format" || level != "=2") return;
  for (size_t stricter : {findWarning("format-security"), findWarning("format-nonliteral")}) {
    if (!isOn[stricter]) isOn[stricter] = isPositive;
  }
}

bool Diagnostics::WarningState::enables(size_t warning) const {
  if (isOn[warning]) return *isOn[warning];
  // These three have a second group.
  if (warning == WarningName("unused-parameter").index && !enables(WarningName("unused").index))
    return false;
  if (warning == WarningName("pointer-sign").index && enables(WarningName("pedantic").index))
    return true;
  if (warning == WarningName("uninitialized").index && enables(WarningName("extra").index))
    return true;
  return kGroups[warning] < isOn.size() ? enables(kGroups[warning])
                                        : kWarnings[warning].group == WarningRow::kOn;
}

Diagnostics::Severity Diagnostics::WarningState::severityOf(size_t warning) const {
  if (!enables(warning)) return Severity::Ignored;
  bool byDefault = allAreErrors || (violationsAreErrors && kWarnings[warning].isViolation);
  return inherited(isError, warning).value_or(byDefault) ? Severity::Error : Severity::Warning;
}

Diagnostics::Diagnostics(const SourceManager& sources, DiagnosticOptions options)
    : sources_(sources), options_(std::move(options)) {
  WarningState state;
  for (const std::string& flag : options_.warningFlags) state.apply(flag);
  addState({}, state);
}

void Diagnostics::addState(Location location, const WarningState& state) {
  states_.push_back({location, state});
  for (size_t i = 0; i < mayWarn_.size() && !options_.noWarnings; ++i) {
    if (mayWarn_[i] || !states_.back().state.enables(i)) continue;
    mayWarn_[i] = true;
    mayWarnOfMore_ |= !WarningState().enables(i);
  }
}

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

void Diagnostics::warning(WarningName warning, Location location, std::string_view message) {
  std::string_view name = warning.name;
  switch (severityOf(warning, location)) {
    case Severity::Error:
      error(location, concat(message, " [-Werror=", name, "]"));
      ++promotedCount_;
      break;
    case Severity::Warning:
      print(Severity::Warning, location, concat(message, " [-W", name, "]"));
      break;
    default: latestWasShown_ = false;
  }
}

void Diagnostics::note(Location location, std::string_view message) {
  if (latestWasShown_) print(Severity::Note, location, message);
}

void Diagnostics::addPragma(Location location, std::string_view flag) {
  if (flag == "push") return pushedStates_.push_back(states_.size() - 1);
  WarningState state = states_.back().state;
  if (flag == "pop") {
    state = states_[pushedStates_.empty() ? 0 : pushedStates_.back()].state;
    if (!pushedStates_.empty()) pushedStates_.pop_back();
  } else {
    state.apply(flag);
  }
  addState(location, state);
}

Diagnostics::Severity Diagnostics::severityOf(WarningName warning, Location location) const {
  if (!mayWarn(warning)) return Severity::Ignored;
  // A header's own #warning is meant for its user.
  if (warning.name != "cpp" && sources_.isInSystemHeader(location)) return Severity::Ignored;

  // Nor is it the program's fault what their macros do.
  if (const MacroExpansion* macro = sources_.expansion(location);
      macro && sources_.isInSystemHeader(macro->definition) &&
      !WarningState().enables(warning.index)) {
    return Severity::Ignored;
  }

  // The parser reads ahead, so pragmas that are already known may lie after the warning's place.
  auto latest = std::partition_point(states_.begin() + 1, states_.end(),
                                     [&](const Change& change) {
                                       return !sources_.isBefore(location, change.location);
                                     }) -
                1;
  Severity severity = latest->state.severityOf(warning.index);

  // All the pragmas of one macro call have one place, so the mildest of them counts in that call.
  Location call = sources_.fileLocation(latest->location);
  if (call == latest->location ||
      sources_.position(location).line - sources_.position(call).line > kLinesOfMacroCall) {
    return severity;
  }
  for (; severity != Severity::Ignored && sources_.fileLocation(latest->location) == call; --latest)
    severity = std::min(severity, latest->state.severityOf(warning.index));
  return severity;
}

bool Diagnostics::ignores(WarningName warning, Location location) const {
  return !mayWarn(warning) || severityOf(warning, location) == Severity::Ignored;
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
