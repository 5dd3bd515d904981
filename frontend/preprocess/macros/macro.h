// Macro definitions.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "frontend/lex/lexer.h"

namespace minicc::c {

/// Macros whose expansion is computed.
enum class BuiltinMacro : uint8_t {
  None,
  File,
  FileName,
  BaseFile,
  Line,
  Counter,
  IncludeLevel,
  Date,
  Time,
  Timestamp,
  Pragma,
  HasInclude,
  HasIncludeNext,
  HasEmbed,
  HasAttribute,
  HasCAttribute,
  HasBuiltin,
  Poisoned,  ///< By #pragma GCC poison: any use is an error.
};

/// Most macros of most headers are never used, so a body is lexed only when it is first needed.
struct Macro {
  Lexer source;  ///< At the start of the body.
  std::span<Identifier*> parameters;
  /// In it, # and ## have become flags of their operands.
  std::span<Token> body;
  Location location;  ///< Of the name.
  BuiltinMacro builtin = BuiltinMacro::None;
  bool isFunctionLike = false;
  bool isVariadic = false;
  bool bodyIsLexed = false;
  bool pastes = false;
  bool isExpanding = false;  ///< While it is, its name is not replaced.
};

/// Reads macro definitions.
class MacroParser {
 public:
  explicit MacroParser(LexerContext& context);

  /// Reads what follows the name in a #define. Returns null after an error.
  Macro* parse(Lexer& lexer, Location location);
  /// Fills in `body`, unless that is done already.
  void ensureBody(Macro& macro) {
    if (!macro.bodyIsLexed) lexBody(macro);
  }
  /// "#define NAME(a,b) body". Two definitions are the same exactly if these texts are.
  std::string print(const Identifier& name, const Macro& macro) const;

 private:
  bool parseParameters(Lexer& lexer, Macro& macro);
  bool lexBody(Macro& macro);
  bool lexReplacement(Lexer& lexer, const Macro& macro, bool insideOptional);
  bool lexOperand(Lexer& lexer, Token token, const Macro& macro, bool insideOptional);
  bool fail(Location location, std::string_view message);

  LexerContext& context_;
  Identifier* variadicName_;
  Identifier* optionalName_;
  std::vector<Identifier*> parameters_;
  std::vector<Token> body_;
};

/// The spellings of `tokens`, with one space wherever the source had any.
std::string spell(std::span<const Token> tokens);

}  // namespace minicc::c
