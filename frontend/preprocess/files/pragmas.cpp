// Pragmas. Those about files, macros and warnings are obeyed here. Those that change the meaning of
// declarations go on to the parser as tokens, and under -E so do all that a later compilation may
// need. The rest are ignored, as the standard requires.
#include <algorithm>

#include "frontend/frontend.h"
#include "frontend/lex/literals.h"
#include "frontend/preprocess/files/file_reader.h"
#include "frontend/preprocess/macros/macro_expander.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

std::string_view wordAt(std::span<const Token> words, size_t index) {
  return index < words.size() ? words[index].spelling() : std::string_view();
}

/// The value of the first string among `words`.
std::optional<std::string> stringOperand(std::span<const Token> words, Diagnostics& diagnostics) {
  for (const Token& word : words) {
    if (word.is(TokenKind::String)) return decodeStrings({&word, 1}, diagnostics).bytes;
  }
  return std::nullopt;
}

struct PragmaRow {
  Accepted entry;  ///< Its names are between commas, and each is the start of a pragma.
  bool isForParser = false;
};

using enum Treatment;
// clang-format off
constexpr PragmaRow kPragmas[] = {
  {{"", Heading, "Pragmas"}},
  {{"once,push_macro,pop_macro,GCC poison,GCC system_header", Obeyed, "as in gcc"}},
  {{"GCC diagnostic,GCC warning,GCC error", Obeyed, "controls or gives a message"}},
  {{"pack,weak,redefine_extname,GCC visibility", Obeyed, "changes declarations, as in gcc"}, true},
  {{"GCC optimize,GCC target,GCC push_options,GCC pop_options,GCC reset_options", Obeyed,
    "gives flags to the functions after it"}, true},
  {{"STDC FENV_ACCESS ON", Obeyed, "implies `-frounding-math` to the end of the file"}, true},
  {{"STDC FP_CONTRACT OFF", Obeyed, "implies `-ffp-contract=off` to the end of the file"}, true},
  {{"STDC CX_LIMITED_RANGE,GCC ivdep,GCC unroll,GCC dependency,message", Harmless,
    "it is a licence, a hint or a message. So is any other pragma, which gcc ignores too"}},
  {{"scalar_storage_order big,STDC FENV_ROUND,STDC FLOAT_CONST_DECIMAL64 ON,GCC pch_preprocess",
    Refused, "minicc does not have it"}},
};
// clang-format on

/// The row of a pragma, and its name there.
std::pair<const PragmaRow*, std::string_view> findPragma(std::span<const Token> words) {
  std::string text = concat(wordAt(words, 0), ' ', wordAt(words, 1), ' ', wordAt(words, 2), ' ');
  for (const PragmaRow& row : std::span(kPragmas).subspan(1)) {
    for (std::string_view name : split(row.entry.names, ',')) {
      if (text.starts_with(name) && text[name.size()] == ' ') return {&row, name};
    }
  }
  return {};
}

/// #pragma GCC diagnostic, given the words after those.
void changeDiagnostics(std::span<const Token> words, Location location, Diagnostics& diagnostics) {
  std::string_view action = wordAt(words, 0);
  if (action == "push" || action == "pop") diagnostics.addPragma(location, action);
  std::string flag = stringOperand(words, diagnostics).value_or("");
  if (!flag.starts_with("-W")) return;
  std::string name = flag.substr(2);
  if (action == "ignored") diagnostics.addPragma(location, "no-" + name);
  if (action == "error") diagnostics.addPragma(location, "error=" + name);
  if (action == "warning") {
    diagnostics.addPragma(location, name);
    diagnostics.addPragma(location, "no-error=" + name);
  }
}

}  // namespace

void listPragmas(const std::function<void(const Accepted&)>& visit) {
  for (const PragmaRow& row : kPragmas) visit(row.entry);
}

void FileReader::obeyPragmaOperator(std::string_view text, Location location) {
  const SourceFile& file = sources_.addText("<_Pragma>", text);
  Lexer lexer(file.text, sources_.enter(file, location), context_);
  std::vector<Token> words;
  for (Token word; word = lexer.next(), !word.is(TokenKind::EndOfFile);) {
    word.location = location;
    words.push_back(word);
  }
  obeyPragma(std::move(words), location);
}

void FileReader::obeyPragma(std::vector<Token> words, Location location) {
  if (obeyOwnPragma(words, location)) return;
  if (!recordsEvents_) {
    auto [row, name] = findPragma(words);
    if (row && row->entry.treatment == Refused) {
      diagnostics_.error(location, concat("#pragma ", name, " is not supported"));
    }
    if (!row || !row->isForParser) return;
  }

  // Macros may give the alignment for `pack`, as in clang.
  size_t fixedWords = wordAt(words, 0) == "pack" && !recordsEvents_ ? 1 : words.size();
  for (size_t i = 0; i < words.size(); ++i) {
    words[i].flags &= ~Token::kStartsLine;
    if (i < fixedWords) words[i].flags |= Token::kNeverExpand;
  }
  words.insert(words.begin(), context_.makeToken(TokenKind::Pragma, "#pragma", location));
  words.push_back(context_.makeToken(TokenKind::EndOfLine, "", location));
  expander_.insert(std::move(words));
}

/// Says whether the pragma has had all of its effect.
bool FileReader::obeyOwnPragma(std::span<const Token> words, Location location) {
  std::string_view first = wordAt(words, 0);
  if (first == "once") {
    headers_.markOnce(*files_.back().found.header);
    return true;
  }
  if (first == "push_macro" || first == "pop_macro") {
    pushOrPopMacro(words, location);
    return true;
  }
  if (first != "GCC") return false;
  obeyGccPragma(words.subspan(1), location);
  std::string_view second = wordAt(words, 1);
  return second == "system_header" || second == "poison" || second == "warning";
}

void FileReader::obeyGccPragma(std::span<const Token> words, Location location) {
  std::string_view first = wordAt(words, 0);
  if (first == "diagnostic") {
    changeDiagnostics(words.subspan(1), location, diagnostics_);
  } else if (first == "warning") {
    diagnostics_.warning("pragma-messages", location,
                         stringOperand(words, diagnostics_).value_or(""));
  } else if (first == "error") {
    diagnostics_.error(location, stringOperand(words, diagnostics_).value_or("#pragma GCC error"));
  } else if (first == "poison") {
    Macro* poison = context_.arena.make<Macro>();
    poison->builtin = BuiltinMacro::Poisoned;
    poison->location = location;
    for (const Token& word : words.subspan(1)) {
      if (word.isName()) word.identifier->macro = poison;
    }
  } else if (first == "system_header" && files_.size() > 1) {
    files_.back().found.isSystem = true;
    SourcePosition here = sources_.position(lexer_.location());
    sources_.renumber(lexer_.location(), here.file, here.line, true);
    record(ReaderEvent::Renumber, lexer_.location());
  }
}

void FileReader::pushOrPopMacro(std::span<const Token> words, Location location) {
  std::optional<std::string> text = stringOperand(words, diagnostics_);
  if (!text) {
    diagnostics_.error(location, concat("#pragma ", wordAt(words, 0), " needs a name in quotes"));
    return;
  }
  Identifier* name = context_.identifiers.intern(*text);
  if (wordAt(words, 0) == "push_macro") {
    pushedMacros_.push_back({name, name->macro});
    return;
  }
  auto latest = std::find_if(pushedMacros_.rbegin(), pushedMacros_.rend(),
                             [&](const PushedMacro& pushed) { return pushed.name == name; });
  if (latest == pushedMacros_.rend()) return;
  name->macro = latest->macro;
  pushedMacros_.erase(std::next(latest).base());
}

}  // namespace minicc::c
