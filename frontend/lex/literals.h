// Turns the spelling of a number, a character or a string into its value. Faults are reported to
// the Diagnostics, and give a value that lets compilation go on.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "frontend/lex/token.h"
#include "mir/support/diagnostics.h"

namespace minicc::c {

enum class NumberType : uint8_t {
  Int,
  UnsignedInt,
  Long,
  UnsignedLong,
  LongLong,
  UnsignedLongLong,
  Float,
  Double,
  LongDouble,
  Float16,
  Float128,
  Float32x,
  Float64x,
  Float32,
  Float64,
};

struct NumberLiteral {
  NumberType type = NumberType::Int;  ///< The first that fits, as in C17 6.4.4.1.
  bool imaginary = false;             ///< GNU's suffix i or j.
  uint64_t integer = 0;
  long double floating = 0;  ///< Rounded once, to `type`; but not yet to Float16.
  __float128 quadruple = 0;  ///< Instead, for Float128.
  bool isFloating() const { return type >= NumberType::Float; }
};

NumberLiteral decodeNumber(const Token& token, Diagnostics& diagnostics);

/// The prefixes none, u8, u, U and L.
enum class Encoding : uint8_t { Plain, Utf8, Utf16, Utf32, Wide };

constexpr uint32_t unitSize(Encoding encoding) {
  return encoding <= Encoding::Utf8 ? 1 : encoding == Encoding::Utf16 ? 2 : 4;
}

struct CharacterLiteral {
  Encoding encoding = Encoding::Plain;
  int64_t value = 0;  ///< Extended as its type requires.
};

CharacterLiteral decodeCharacter(const Token& token, bool unsignedChar, Diagnostics& diagnostics);

struct StringLiteral {
  Encoding encoding = Encoding::Plain;
  std::string bytes;  ///< Little-endian units, without the final zero.
};

/// Decodes adjacent String tokens, and joins them.
StringLiteral decodeStrings(std::span<const Token> tokens, Diagnostics& diagnostics);

/// The String token that denotes `text`, quotes included.
std::string quoteString(std::string_view text);

}  // namespace minicc::c
