// The lower half of the preprocessor: the tokens of the main file and its headers, with the
// directives obeyed and the macros not yet expanded.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "frontend/lex/lexer.h"
#include "frontend/preprocess/files/header_search.h"
#include "frontend/preprocess/macros/macro.h"
#include "frontend/preprocess/preprocessor.h"
#include "mir/ir/debug_info.h"

namespace minicc::c {

class MacroExpander;

/// Something other than a token that -E prints.
struct ReaderEvent {
  enum Kind : uint8_t { EnterFile, ReturnToFile, Renumber, Directive, Comment } kind;
  Location location;
  std::string text;  ///< Of a Directive or a Comment.
};

class FileReader {
 public:
  /// Some directives expand macros, so the two halves know each other.
  FileReader(LexerContext& context, SourceManager& sources, MacroParser& macros,
             MacroExpander& expander);

  void start(const SourceFile& mainFile);

  Token next() {
    Token token = lexer_.next();
    if (token.is(TokenKind::Hash) || token.is(TokenKind::EndOfFile)) [[unlikely]] {
      return obeyDirectives(token);
    }
    return token;
  }

  Lexer& lexer() { return lexer_; }
  size_t includeDepth() const { return files_.size() - 1; }
  const SourceFile& currentFile() const { return *files_.back().found.header->file; }
  const SourceFile& mainFile() const { return *files_.front().found.header->file; }
  const std::vector<Dependency>& dependencies() const { return dependencies_; }

  const std::string& includeTree() const { return includeTree_; }

  /// Reads the operand of __has_include or #include, with its delimiters.
  std::optional<std::string> readHeaderName(Location location);
  bool hasHeader(std::string_view name, bool isIncludeNext, Location location);
  /// Reads the operand of __has_embed with its `)`, and returns one of the __STDC_EMBED_ values.
  int hasResource(Location location);
  /// Obeys the text of a _Pragma.
  void obeyPragmaOperator(std::string_view text, Location location);

  /// For -E: record events from now on, and pass on every pragma that is not the reader's own.
  void recordEvents(bool withDefinitions);
  std::vector<ReaderEvent>& events() { return events_; }
  std::vector<DebugMacro>& macroHistory() { return macroHistory_; }

 private:
  enum class Directive : uint8_t;

  struct OpenFile {
    FoundHeader found;
    Lexer suspended;  ///< Where to go on, while another file is on top.
    Location firstToken;
    size_t outerConditionals = 0;
  };
  struct Conditional {
    Location location;
    Identifier* guard = nullptr;  ///< Set while this may turn out to be an include guard.
    bool wasTaken = false;
    bool sawElse = false;
  };
  struct PushedMacro {
    Identifier* name;
    Macro* macro;
  };

  // file_reader.cpp
  Token obeyDirectives(Token token);
  bool obeyDirective(Location hash);
  static Directive directiveOf(const Token& token);
  void enterFile(const FoundHeader& found, Location includedFrom);
  void enterText(std::string_view name, std::string_view text);
  bool leaveFile();
  void include(Location location, Directive directive);
  void includeHeader(const FoundHeader& found, std::string_view name, Location location);
  void define();
  void undefine();
  void recordDefinition(Location location, std::string directive);
  void renumber(const Token& number, bool isLineMarker);
  std::optional<Token> readMacroName();
  std::vector<Token> readRestOfLine();
  void endDirective();
  void record(ReaderEvent::Kind kind, Location location, std::string text = {});

  // conditionals.cpp
  void openConditional(Location hash, Directive directive);
  bool testCondition(Directive directive, Identifier** absentMacro = nullptr);
  bool startAlternative(Location hash, Directive directive);
  void closeConditional(Location hash);
  void skipGroups();

  // embed.cpp
  struct Resource;
  Resource readResource(Location location, TokenKind end);
  void embed(Location location);

  // pragmas.cpp
  void obeyPragma(std::vector<Token> words, Location location);
  bool obeyOwnPragma(std::span<const Token> words, Location location);
  void obeyGccPragma(std::span<const Token> words, Location location);
  void pushOrPopMacro(std::span<const Token> words, Location location);

  Lexer lexer_;
  LexerContext& context_;
  Diagnostics& diagnostics_;
  SourceManager& sources_;
  MacroParser& macros_;
  MacroExpander& expander_;
  HeaderSearch headers_;
  std::vector<OpenFile> files_;
  std::vector<Conditional> conditionals_;
  std::vector<PushedMacro> pushedMacros_;
  std::vector<Dependency> dependencies_;
  std::vector<ReaderEvent> events_;
  std::vector<DebugMacro> macroHistory_;
  std::string includeTree_;
  size_t inclusions_ = 0;
  bool wantsLibraryMacros_ = context_.options.language.hosted &&
                             context_.options.preprocessor.standardDirectories &&
                             !context_.options.preprocessor.preprocessed;
  size_t forcedFilesRead_ = 0;  ///< Those of -imacros, and then those of -include.
  bool discardsText_ = false;   ///< In a file of -imacros.
  bool isSkipping_ = false;
  bool recordsEvents_ = false;
  bool recordsDefinitions_ = context_.options.language.describesMacros;
};

// clang-format off
enum class FileReader::Directive : uint8_t {
  None,
  If, Ifdef, Ifndef, Elif, Elifdef, Elifndef, Else, Endif,
  Define, Undef, Include, IncludeNext, Import, Line, Error, Warning, Pragma, Ident, Sccs, Embed,
};
// clang-format on

inline FileReader::Directive FileReader::directiveOf(const Token& token) {
  return token.isName() ? static_cast<Directive>(token.identifier->directive) : Directive::None;
}

}  // namespace minicc::c
