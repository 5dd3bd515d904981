// Tokens, and the interned identifiers that they point to.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "mir/support/location.h"

namespace minicc::c {

// clang-format off
enum class TokenKind : uint8_t {
  EndOfFile,
  EndOfLine,  ///< Ends a directive or a pragma.
  Pragma,     ///< For the parser: the pragma's own tokens follow, up to an EndOfLine.
  Number, Character, String,  ///< Still in source form: see literals.h.
  Other,        ///< A character that starts no token. The parser never sees one.
  Parameter,    ///< In the body of a macro.
  Optional,     ///< In the body of a macro: __VA_OPT__, which governs the next `length` tokens.
  Placemarker,  ///< An empty operand of ##.

  LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace,
  Dot, Arrow, Ellipsis, Comma, Semicolon, Colon, Question, Hash, HashHash,
  PlusPlus, MinusMinus, Tilde, Bang,
  Star, Slash, Percent, Plus, Minus, LessLess, GreaterGreater, Amp, Caret, Pipe,
  Less, Greater, LessEqual, GreaterEqual, EqualEqual, BangEqual, AmpAmp, PipePipe,
  Equal,
  // In the order of Star to Pipe.
  StarEqual, SlashEqual, PercentEqual, PlusEqual, MinusEqual, LessLessEqual, GreaterGreaterEqual,
  AmpEqual, CaretEqual, PipeEqual,

  Identifier,
  // Keywords. Each stands for all of its spellings: KwConst is also __const and __const__.
  // From KwTypedef to KwAutoType they start a declaration, from KwConst on also a type name.
  KwTypedef, KwExtern, KwStatic, KwAuto, KwRegister, KwConstexpr, KwThreadLocal, KwInline, KwNoreturn,
  KwConst, KwVolatile, KwRestrict, KwAtomic, KwAlignas, KwAttribute,
  KwVoid, KwBool, KwChar, KwShort, KwInt, KwLong, KwInt128, KwFloat, KwDouble, KwFloat128,
  KwSigned, KwUnsigned, KwComplex, KwImaginary, KwStruct, KwUnion, KwEnum, KwTypeof,
  KwTypeofUnqual, KwAutoType,
  KwIf, KwElse, KwSwitch, KwCase, KwDefault, KwWhile, KwDo, KwFor, KwGoto, KwContinue, KwBreak,
  KwReturn, KwAsm, KwLabel, KwStaticAssert,
  KwTrue, KwFalse, KwNullptr, KwSizeof, KwAlignof, KwGeneric, KwExtension, KwReal, KwImag,
};
// clang-format on

/// The usual spelling of a punctuator or keyword; for other kinds, a description.
std::string_view spelling(TokenKind kind);

/// How tightly a binary operator binds, from 1 for || to 10 for *. Other tokens have 0.
int binaryPrecedence(TokenKind kind);

/// `__packed__` is another spelling of `packed`.
std::string_view withoutUnderscores(std::string_view name);

struct Macro;
struct Binding;  // The parser's.

/// One for each distinct name, so names compare by address. What a name means at present is kept
/// here, and neither the preprocessor nor the parser looks anything up.
struct Identifier {
  Macro* macro = nullptr;
  Binding* ordinary = nullptr;
  Binding* tag = nullptr;
  Binding* label = nullptr;
  uint32_t length = 0;
  TokenKind kind = TokenKind::Identifier;  ///< Or the keyword that it is.
  uint8_t directive = 0;                   ///< The preprocessor's.
  uint16_t builtin = 0;                    ///< The parser's.

  /// The characters follow the object, and end with a zero byte.
  std::string_view name() const { return {reinterpret_cast<const char*>(this + 1), length}; }
};

/// Sixteen bytes. What a token points to lives as long as its Preprocessor.
struct Token {
  enum Flag : uint8_t {
    kStartsLine = 1,
    kAfterSpace = 2,
    kNeverExpand = 4,  ///< A macro's name that was met inside that macro's own expansion.
    kStringize = 8,    ///< In a macro's body: the operand of #.
    kPasteNext = 16,   ///< In a macro's body: the left operand of ##.
  };
  /// A `length` which says that the real one is in the four bytes before `text`.
  static constexpr uint16_t kLongText = UINT16_MAX;

  TokenKind kind = TokenKind::EndOfFile;
  uint8_t flags = 0;
  uint16_t length = 0;  ///< Of `text`. For a Parameter, its index.
  Location location;
  union {
    Identifier* identifier = nullptr;  ///< If isName().
    const char* text;
  };

  bool is(TokenKind other) const { return kind == other; }
  /// An identifier or a keyword.
  bool isName() const { return kind >= TokenKind::Identifier; }
  bool has(Flag flag) const { return flags & flag; }

  /// The token as it was written. Empty for the end of a file or line.
  std::string_view spelling() const {
    if (isName()) return identifier->name();
    uint32_t size = length;
    if (length == kLongText) std::memcpy(&size, text - sizeof size, sizeof size);
    return {text, size};
  }
};

}  // namespace minicc::c
