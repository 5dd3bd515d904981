// The stack of open files, and the directives other than conditionals and pragmas.
#include "frontend/preprocess/files/file_reader.h"

#include <algorithm>
#include <charconv>

#include "frontend/lex/literals.h"
#include "frontend/preprocess/limits.h"
#include "frontend/preprocess/macros/macro_expander.h"
#include "frontend/preprocess/macros/predefined.h"

namespace minicc::c {

namespace {

// In the order of FileReader::Directive, from 1.
constexpr std::string_view kDirectiveNames[] = {
    "if",    "ifdef",   "ifndef", "elif",    "elifdef",      "elifndef", "else",
    "endif", "define",  "undef",  "include", "include_next", "import",   "line",
    "error", "warning", "pragma", "ident",   "sccs",         "embed"};

std::string missingHeaderMessage(std::string_view name) {
  if (name.ends_with("intrin.h"))
    return concat("'", name, "' not found: the intrinsics that minicc has are in <immintrin.h>");
  return concat("'", name, "' not found: no such file in the include path");
}

}  // namespace

FileReader::FileReader(LexerContext& context, SourceManager& sources, MacroParser& macros,
                       MacroExpander& expander)
    : context_(context),
      diagnostics_(context.diagnostics),
      sources_(sources),
      macros_(macros),
      expander_(expander),
      headers_(context.options.preprocessor, sources) {
  uint8_t directive = 0;
  for (std::string_view name : kDirectiveNames) {
    context.identifiers.intern(name)->directive = ++directive;
  }
  if (!context.options.preprocessor.keepsComments) return;
  context.onComment = [this](std::string_view text, Location location) {
    if (!isSkipping_ && !discardsText_ && !files_.back().found.header->isEmbedded)
      record(ReaderEvent::Comment, location, std::string(text));
  };
}

void FileReader::start(const SourceFile& mainFile) {
  enterFile(headers_.addMainFile(mainFile), {});
  if (context_.options.preprocessor.preprocessed) return;
  enterText("<command-line>", commandLineMacros(context_.options.preprocessor));
  enterText("<built-in>", predefinedMacros(context_.options));
}

void FileReader::recordEvents(bool withDefinitions) {
  recordsEvents_ = true;
  recordsDefinitions_ |= withDefinitions;
  record(ReaderEvent::Renumber, files_.front().firstToken);
}

void FileReader::record(ReaderEvent::Kind kind, Location location, std::string text) {
  if (recordsEvents_) events_.push_back({kind, location, std::move(text)});
}

/// Goes on from `token` to the first token that is not part of a directive.
Token FileReader::obeyDirectives(Token token) {
  for (;; token = lexer_.next()) {
    if (token.is(TokenKind::EndOfFile)) {
      if (!leaveFile()) return token;
    } else if (!token.is(TokenKind::Hash) || !token.has(Token::kStartsLine) ||
               !obeyDirective(token.location)) {
      if (!discardsText_) return token;
    } else if (discardsText_) {
      expander_.discardExpansions();
    } else if (!expander_.readsFromFile()) {
      return expander_.nextUnexpanded();  // A pragma or a resource, on its way to the parser.
    }
  }
}

/// False if the line is not a directive after all, but a comment in assembly.
bool FileReader::obeyDirective(Location hash) {
  Lexer afterHash = lexer_;
  lexer_.enterDirective();
  Token name = lexer_.next();
  switch (Directive directive = directiveOf(name)) {
    using enum Directive;
    case If:
    case Ifdef:
    case Ifndef: openConditional(hash, directive); break;
    case Elif:
    case Elifdef:
    case Elifndef:
    case Else:
      if (!startAlternative(hash, directive)) skipGroups();
      break;
    case Endif: closeConditional(hash); break;
    case Define: define(); break;
    case Undef: undefine(); break;
    case Include:
    case IncludeNext:
    case Import: include(name.location, directive); break;
    case Line: renumber(expander_.next(), false); break;
    case Error:
      diagnostics_.error(name.location, concat("#error ", spell(readRestOfLine())));
      break;
    case Warning:
      diagnostics_.warning("cpp", name.location, concat("#warning ", spell(readRestOfLine())));
      break;
    case Pragma: obeyPragma(readRestOfLine(), hash); break;
    case Embed: embed(name.location); break;
    case Ident:
    case Sccs: lexer_.leaveDirective(); break;
    case None:
      if (context_.options.preprocessor.assembly) {
        lexer_ = afterHash;
        return false;
      }
      if (name.is(TokenKind::Number)) {
        renumber(name, true);
        break;
      }
      if (!name.is(TokenKind::EndOfLine)) {
        diagnostics_.error(name.location,
                           concat("invalid preprocessing directive #", name.spelling()));
      }
      lexer_.leaveDirective();
  }
  return true;
}

std::vector<Token> FileReader::readRestOfLine() {
  std::vector<Token> tokens;
  for (Token token; token = lexer_.next(), !token.is(TokenKind::EndOfLine);) {
    tokens.push_back(token);
  }
  lexer_.leaveDirective();
  return tokens;
}

/// Ends a directive that should have nothing more on its line.
void FileReader::endDirective() {
  Token extra = expander_.nextUnexpanded();
  if (!extra.is(TokenKind::EndOfLine)) {
    diagnostics_.warning("endif-labels", extra.location, "extra tokens at the end of a directive");
    expander_.discardExpansions();
  }
  lexer_.leaveDirective();
}

// Files

void FileReader::enterFile(const FoundHeader& found, Location includedFrom) {
  if (files_.size() > kMaxIncludeDepth) {
    exceedLimit(includedFrom, kMaxIncludeDepth, "nested #include directives");
  }
  if (++inclusions_ > kMaxInclusions) exceedLimit(includedFrom, kMaxInclusions, "included files");
  if (!files_.empty()) files_.back().suspended = lexer_;
  const SourceFile& file = *found.header->file;
  Location start = sources_.enter(file, includedFrom, found.isSystem);
  record(ReaderEvent::EnterFile, start);
  found.header->wasEntered = true;
  lexer_ = Lexer(file.text, start, context_);
  if (context_.options.preprocessor.listsHeaders && includedFrom)
    append(includeTree_, std::string(files_.size(), '.'), ' ', file.name, '\n');
  if (!context_.onComment) lexer_.peek();
  files_.push_back({found, {}, lexer_.location(), conditionals_.size()});
}

void FileReader::enterText(std::string_view name, std::string_view text) {
  Header* header = context_.arena.make<Header>(&sources_.addText(name, text));
  header->isEmbedded = true;
  enterFile({header, 0, name == "<built-in>"}, {});
}

/// False at the end of the main file.
bool FileReader::leaveFile() {
  for (; conditionals_.size() > files_.back().outerConditionals; conditionals_.pop_back()) {
    diagnostics_.error(conditionals_.back().location, "unterminated #if: #endif is missing");
  }
  if (files_.size() == 1) return false;
  bool wasIncluded = static_cast<bool>(sources_.includedFrom(lexer_.location()));
  files_.pop_back();
  lexer_ = files_.back().suspended;
  record(wasIncluded ? ReaderEvent::ReturnToFile : ReaderEvent::Renumber, lexer_.location());

  // The C library has predefined macros of its own, which must hold from the first line on.
  if (files_.size() == 1 && std::exchange(wantsLibraryMacros_, false)) {
    FoundHeader found = headers_.find("<stdc-predef.h>", files_.back().found, false, {});
    if (found.header) includeHeader(found, "stdc-predef.h", {});
  }
  const PreprocessorOptions& options = context_.options.preprocessor;
  while (files_.size() == 1) {
    size_t index = forcedFilesRead_++;
    discardsText_ = index < options.macroFiles.size();
    if (!discardsText_) index -= options.macroFiles.size();
    if (!discardsText_ && index >= options.forcedIncludes.size()) break;
    const std::string& path = (discardsText_ ? options.macroFiles : options.forcedIncludes)[index];
    includeHeader(headers_.findForced(path), path, {});
  }
  return true;
}

std::optional<std::string> FileReader::readHeaderName(Location location) {
  std::optional<std::string> name = expander_.readsFromFile() ? lexer_.headerName() : std::nullopt;
  if (!name) {
    std::vector<Token> tokens = {expander_.next()};
    if (tokens[0].is(TokenKind::Less)) {
      while (!tokens.back().is(TokenKind::Greater) && !endsInput(tokens.back())) {
        tokens.push_back(expander_.next());
      }
    }
    if (tokens.size() > 1 ? tokens.back().is(TokenKind::Greater)
                          : tokens[0].is(TokenKind::String) && tokens[0].text[0] == '"') {
      name = spell(tokens);
    }
  }
  if (name && name->size() > 2) return name;
  diagnostics_.error(location, "expected a header's name, as \"FILE\" or <FILE>");
  return std::nullopt;
}

bool FileReader::hasHeader(std::string_view name, bool isIncludeNext, Location location) {
  return headers_.find(name, files_.back().found, isIncludeNext, location).header != nullptr;
}

void FileReader::include(Location location, Directive directive) {
  if (expander_.readsFromFile() && lexer_.peek() != '\n') location = lexer_.location();
  std::optional<std::string> name = readHeaderName(location);
  endDirective();
  if (!name) return;
  bool isNext = directive == Directive::IncludeNext && files_.size() > 1;
  FoundHeader found = headers_.find(*name, files_.back().found, isNext, location);
  bool isImport = found.header && directive == Directive::Import;
  if (!isImport || !found.header->wasEntered) {
    includeHeader(found, name->substr(1, name->size() - 2), location);
  }
  if (isImport) headers_.markOnce(*found.header);
}

void FileReader::includeHeader(const FoundHeader& found, std::string_view name, Location location) {
  const Header* header = found.header;
  if (!header) {
    if (!context_.options.preprocessor.missingHeadersAreGenerated) {
      throw CompileError{location, missingHeaderMessage(name)};
    }
    dependencies_.push_back({std::string(name), false});
    return;
  }
  if (header->isOnce || (header->guard && header->guard->macro)) return;
  // A header that a system header includes is a system header, wherever it is found.
  bool isSystem = found.isSystem || files_.back().found.isSystem;
  if (!header->wasEntered && !header->isEmbedded) {
    dependencies_.push_back({std::string(header->file->name), isSystem, header->file->identity});
  }
  enterFile({found.header, found.nextDirectory, isSystem}, location);
}

/// #line 12 "name", or the line marker # 12 "name" flags of preprocessed text.
void FileReader::renumber(const Token& number, bool isLineMarker) {
  std::string_view digits = number.spelling();
  uint32_t line = 0;
  auto [end, status] = std::from_chars(digits.begin(), digits.end(), line);
  bool isValid = status == std::errc() && end == digits.end();
  if (!isValid) diagnostics_.error(number.location, "#line needs a decimal line number");

  std::string file(sources_.position(number.location).file);
  bool isSystem = sources_.isInSystemHeader(number.location);
  Token token = expander_.next();
  if (token.is(TokenKind::String) && token.text[0] == '"') {
    file = decodeStrings({&token, 1}, diagnostics_).bytes;
    if (isLineMarker) isSystem = false;
    while (token = expander_.next(), !endsInput(token)) {
      isSystem |= isLineMarker && token.spelling() == "3";
    }
  } else if (isValid && !endsInput(token)) {
    diagnostics_.error(token.location, "#line needs a string for the file's name");
  }
  expander_.discardExpansions();
  Location nextLine = lexer_.leaveDirective();
  if (!isValid) return;
  sources_.renumber(nextLine, file, line, isSystem);
  record(ReaderEvent::Renumber, nextLine);
}

// Macros

std::optional<Token> FileReader::readMacroName() {
  Token name = lexer_.next();
  if (name.isName()) return name;
  diagnostics_.error(name.location, name.is(TokenKind::EndOfLine)
                                        ? "the macro's name is missing"
                                        : "a macro's name must be an identifier");
  return std::nullopt;
}

void FileReader::define() {
  std::optional<Token> name = readMacroName();
  Macro* macro = name ? macros_.parse(lexer_, name->location) : nullptr;
  lexer_.leaveDirective();
  if (!macro) return;
  Identifier& identifier = *name->identifier;
  if (identifier.name() == "defined") {
    diagnostics_.error(name->location, "'defined' cannot be the name of a macro");
    return;
  }
  if (recordsDefinitions_) recordDefinition(name->location, macros_.print(identifier, *macro));
  if (context_.options.preprocessor.preprocessed) return;  // Its uses are expanded already.
  const Macro* old = std::exchange(identifier.macro, macro);
  if (old && old->builtin != BuiltinMacro::None) {
    diagnostics_.warning("builtin-macro-redefined", name->location,
                         concat("built-in macro '", identifier.name(), "' redefined"));
  } else if (old && !files_.back().found.isSystem &&
             macros_.print(identifier, *old) != macros_.print(identifier, *macro)) {
    diagnostics_.warning("macro-redefined", name->location,
                         concat("macro '", identifier.name(), "' redefined"));
    diagnostics_.note(old->location, "the previous definition is here");
  }
}

void FileReader::undefine() {
  std::optional<Token> name = readMacroName();
  endDirective();
  if (!name) return;
  name->identifier->macro = nullptr;
  if (recordsDefinitions_) recordDefinition(name->location, concat("#undef ", name->spelling()));
}

void FileReader::recordDefinition(Location location, std::string directive) {
  if (recordsEvents_) return record(ReaderEvent::Directive, location, std::move(directive));
  bool isBeforeSource = files_.size() > 1 && !sources_.includedFrom(files_[1].firstToken);
  macroHistory_.push_back(
      {isBeforeSource ? Location() : location, directive.substr(directive.find(' ') + 1)});
}

}  // namespace minicc::c
