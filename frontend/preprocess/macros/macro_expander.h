// The upper half of the preprocessor: replaces macros in the tokens that the FileReader delivers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontend/preprocess/files/file_reader.h"
#include "frontend/preprocess/macros/macro.h"

namespace minicc::c {

inline bool endsInput(const Token& token) { return token.kind <= TokenKind::EndOfLine; }

class MacroExpander {
 public:
  MacroExpander(LexerContext& context, SourceManager& sources, MacroParser& macros,
                FileReader& reader, Abilities abilities);

  Token next() {
    Token token = nextUnexpanded();
    return isMacroName(token) ? expandFrom(token) : token;
  }

  Token nextUnexpanded() {
    if (top_.next == top_.end) return readsFromFile() ? reader_.next() : nextAfterContext();
    Token token = *top_.next++;
    if (top_.location) token.location = top_.location;
    return token;
  }

  /// Whether no expansion is under way.
  bool readsFromFile() const { return suspended_.empty(); }
  /// Drops what is left of the expansions under way.
  void discardExpansions();
  /// Makes `tokens` the next to be read.
  void insert(std::vector<Token> tokens);

 private:
  using Tokens = std::vector<Token>;

  /// Tokens that are read before those of the contexts below, and of the file.
  struct Context {
    const Token* next = nullptr;
    const Token* end = nullptr;
    Macro* macro = nullptr;   ///< Whose expansion this is.
    Location location;        ///< If set, stands for that of every token.
    bool isArgument = false;  ///< Its end reads as EndOfFile, and hides what is below.
    bool ownsBuffer = false;  ///< The tokens are those of the last of `contextBuffers_`.
    uint8_t lastSpace = 0;    ///< That before empty operands at its end, for the next token.
  };
  struct Range {
    uint32_t begin = 0, end = 0;
  };
  struct Argument {
    Range raw;
    std::optional<Range> expanded;
  };
  struct Call {
    const Macro& macro;
    Location location;     ///< Of the expansion.
    size_t firstArgument;  ///< In `arguments_`.
    Tokens raw;
    Tokens expanded;
    bool omitsVariadic = false;
  };

  static bool isMacroName(const Token& token) { return token.isName() && token.identifier->macro; }

  // macro_expander.cpp
  Token expandFrom(Token token);
  bool beginExpansion(Token& name);
  Token nextAfterContext();
  bool nextIsLeftParen();
  bool collectArguments(const Token& name, Call& call);
  bool checkArgumentCount(const Token& name, Call& call, Location closing);
  std::span<const Token> rawArgument(const Call& call, size_t index) const;
  std::span<const Token> expandedArgument(Call& call, size_t index);
  void pushContext(const Context& context);
  void pushBuffer(Tokens tokens, Macro* macro);
  void popContext();
  Tokens takeBuffer();
  void recycle(Tokens&& buffer);
  void charge(size_t size, Location location);

  // substitution.cpp
  /// These two return the space that is left over after the last token.
  uint8_t substitute(Call& call, std::span<const Token> body, Tokens& result);
  uint8_t pasteAll(Tokens& tokens, size_t first, Location location);
  void appendOperand(Call& call, const Token& operand, bool followsPaste, Tokens& result);
  bool elideComma(const Call& call, const Token& operand, Tokens& result) const;
  std::optional<Token> paste(const Token& left, const Token& right, Location location);
  Token stringize(std::span<const Token> tokens, Location location);

  // builtin_macros.cpp
  void defineBuiltins();
  bool expandBuiltin(Token& name);
  std::string builtinText(BuiltinMacro builtin, const Token& name);
  int answerQuery(BuiltinMacro builtin, const Token& name);
  bool obeyPragmaOperator(const Token& name);

  Context top_;
  std::vector<Context> suspended_;
  FileReader& reader_;
  LexerContext& context_;
  SourceManager& sources_;
  MacroParser& macros_;
  Abilities abilities_;
  std::vector<Argument> arguments_;
  std::vector<Tokens> contextBuffers_;
  std::vector<Tokens> spareBuffers_;
  size_t argumentDepth_ = 0;
  size_t expansionSize_ = 0;
  uint32_t counter_ = 0;
};

}  // namespace minicc::c
