// Pragmas. Those about files, macros and warnings are obeyed here. Those that change the meaning of
// declarations go on to the parser as tokens, and under -E so do all that a later compilation may
// need. The rest are ignored, as the standard requires.
#include <algorithm>

#include "frontend/lex/literals.h"
#include "frontend/preprocess/files/file_reader.h"
#include "frontend/preprocess/macros/macro_expander.h"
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

bool isForParser(std::span<const Token> words) {
  std::string_view first = wordAt(words, 0);
  return first == "pack" || first == "weak" || first == "redefine_extname" ||
         (first == "GCC" && (wordAt(words, 1) == "visibility" || wordAt(words, 1) == "optimize"));
}

/// #pragma GCC diagnostic, given the words after those.
void changeDiagnostics(std::span<const Token> words, Location location, Diagnostics& diagnostics) {
  std::string_view action = wordAt(words, 0);
  if (action == "push" || action == "pop") diagnostics.addPragma(location, std::string(action));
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
  if (wordAt(words, 0) == "scalar_storage_order" && wordAt(words, 1) == "big" && !recordsEvents_) {
    diagnostics_.error(location, "#pragma scalar_storage_order is not supported");
  }
  if (!recordsEvents_ && !isForParser(words)) return;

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
