#include "frontend/lex/literals.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "frontend/lex/characters.h"
#include "mir/support/text.h"

// glibc declares it only for the compilers that it knows to have the type.
extern "C" __float128 strtof128(const char* text, char** end) noexcept;

namespace minicc::c {

namespace {

// Numbers

/// Removes `prefix`, which is in lower case, from the front of `text` if it is there in any case.
bool consume(std::string_view& text, std::string_view prefix) {
  auto sameLetter = [](char wanted, char c) { return wanted == (isLetter(c) ? c | 0x20 : c); };
  if (text.size() < prefix.size()) return false;
  if (!std::equal(prefix.begin(), prefix.end(), text.begin(), sameLetter)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool consumeImaginary(std::string_view& text) { return consume(text, "i") || consume(text, "j"); }

struct IntegerSuffix {
  bool isUnsigned = false;
  bool imaginary = false;
  int longs = 0;
};

/// Leaves in `text` what is not part of a valid suffix.
IntegerSuffix consumeIntegerSuffix(std::string_view& text) {
  IntegerSuffix suffix;
  while (!text.empty()) {
    if (!suffix.isUnsigned && consume(text, "u")) {
      suffix.isUnsigned = true;
    } else if (!suffix.imaginary && consumeImaginary(text)) {
      suffix.imaginary = true;
    } else if (suffix.longs == 0 && (text[0] | 0x20) == 'l') {
      suffix.longs = text.starts_with("ll") || text.starts_with("LL") ? 2 : 1;
      text.remove_prefix(suffix.longs);
    } else {
      break;
    }
  }
  return suffix;
}

NumberType integerType(uint64_t value, IntegerSuffix suffix, bool isDecimal) {
  if (suffix.longs == 0 && value <= UINT32_MAX) {
    if (!suffix.isUnsigned && value <= INT32_MAX) return NumberType::Int;
    if (suffix.isUnsigned || !isDecimal) return NumberType::UnsignedInt;
  }
  bool isUnsigned = suffix.isUnsigned || value > INT64_MAX;
  if (suffix.longs == 2) return isUnsigned ? NumberType::UnsignedLongLong : NumberType::LongLong;
  return isUnsigned ? NumberType::UnsignedLong : NumberType::Long;
}

NumberLiteral decodeInteger(std::string_view digits, std::string_view suffixText, int base,
                            Location location, Diagnostics& diagnostics) {
  uint64_t value = 0;
  bool overflows = false;
  for (char digit : digits) {
    if (digitValue(digit) >= base) {
      diagnostics.error(location, concat("invalid digit '", digit, "' in ",
                                         base == 8 ? "octal" : "binary", " constant"));
      return {};
    }
    overflows |= __builtin_mul_overflow(value, base, &value);
    overflows |= __builtin_add_overflow(value, digitValue(digit), &value);
  }
  std::string_view rest = suffixText;
  IntegerSuffix suffix = consumeIntegerSuffix(rest);
  if (!rest.empty()) {
    diagnostics.error(location, concat("invalid suffix '", suffixText, "' on integer constant"));
  } else if (overflows) {
    diagnostics.warning("overflow", location, "integer constant is too large for its type");
  } else if (base == 10 && !suffix.isUnsigned && value > INT64_MAX) {
    diagnostics.warning("overflow", location, "integer constant is so large that it is unsigned");
  }
  return {integerType(value, suffix, base == 10), suffix.imaginary, value};
}

NumberType consumeFloatingType(std::string_view& suffix) {
  using enum NumberType;
  constexpr std::pair<std::string_view, NumberType> kSuffixes[] = {
      {"f16", Float16},  {"f32x", Float32x}, {"f32", Float32}, {"f64x", Float64x},
      {"f64", Float64},  {"f128", Float128}, {"f", Float},     {"l", LongDouble},
      {"w", LongDouble}, {"q", Float128}};
  for (auto [text, type] : kSuffixes) {
    if (consume(suffix, text)) return type;
  }
  return Double;
}

NumberLiteral decodeFloating(const std::string& text, bool isHexadecimal, Location location,
                             Diagnostics& diagnostics) {
  char* end = nullptr;
  double asDouble = std::strtod(text.c_str(), &end);
  std::string_view suffix = end;
  std::string_view rest = suffix;
  NumberLiteral literal;
  literal.imaginary = consumeImaginary(rest);
  literal.type = consumeFloatingType(rest);
  literal.imaginary = literal.imaginary || consumeImaginary(rest);
  switch (literal.type) {
    using enum NumberType;
    case Float:
    case Float32: literal.floating = std::strtof(text.c_str(), nullptr); break;
    case Float16:
    case LongDouble:
    case Float64x: literal.floating = std::strtold(text.c_str(), nullptr); break;
    case Float128: literal.quadruple = strtof128(text.c_str(), nullptr); break;
    default: literal.floating = asDouble;
  }
  if (consume(suffix, isHexadecimal ? "p" : "e")) {
    diagnostics.error(location, "exponent has no digits");
  } else if (isHexadecimal && text.find_first_of("pP") == std::string::npos) {
    diagnostics.error(location, "hexadecimal floating constant needs an exponent");
  } else if (!rest.empty()) {
    diagnostics.error(location, concat("invalid suffix '", suffix, "' on floating constant"));
  } else if (std::isinf(literal.floating)) {
    diagnostics.warning("overflow", location, "floating constant exceeds the range of its type");
  }
  return literal;
}

NumberLiteral decodeNumber(std::string_view text, Location location, Diagnostics& diagnostics) {
  std::string_view rest = text;
  int base = text[0] == '0' ? 8 : 10;
  if (base == 8 && text.size() > 2) {
    if ((digitValue(text[2]) < 16 || text[2] == '.') && consume(rest, "0x")) base = 16;
    if (base == 8 && digitValue(text[2]) < 2 && consume(rest, "0b")) base = 2;
  }
  size_t count = 0;
  while (count < rest.size() && digitValue(rest[count]) < std::max(base, 10)) ++count;
  std::string_view suffix = rest.substr(count);

  if (!suffix.empty()) {
    if (suffix[0] == '.' || (suffix[0] | 0x20) == (base == 16 ? 'p' : 'e') || suffix[0] == '\'') {
      std::string withoutSeparators(text);
      if (std::erase(withoutSeparators, '\'') != 0) {
        return decodeNumber(withoutSeparators, location, diagnostics);
      }
      return decodeFloating(withoutSeparators, base == 16, location, diagnostics);
    }
  }
  return decodeInteger(rest.substr(0, count), suffix, base, location, diagnostics);
}

// Characters and strings

Encoding encodingOf(const Token& token) {
  switch (token.text[0]) {
    case 'L': return Encoding::Wide;
    case 'U': return Encoding::Utf32;
    case 'u': return token.text[1] == '8' ? Encoding::Utf8 : Encoding::Utf16;
    default: return Encoding::Plain;
  }
}

/// Appends what lies between a token's quotes to a literal, in that literal's encoding.
class QuotedDecoder {
 public:
  QuotedDecoder(StringLiteral& literal, const Token& token, Diagnostics& diagnostics)
      : bytes_(literal.bytes),
        unitSize_(unitSize(literal.encoding)),
        token_(token),
        diagnostics_(diagnostics) {}

  void decode() {
    std::string_view text = token_.spelling();
    const char* end = &text.back();
    const char* p = text.data() + text.find(*end) + 1;
    while (p < end) {
      if (*p == '\\') {
        p = decodeEscape(p);
      } else if (unitSize_ == 1) {
        const char* escape = std::find(p, end, '\\');
        bytes_.append(p, escape - p);
        p = escape;
      } else {
        p = decodeWide(p);
      }
    }
  }

 private:
  const char* decodeWide(const char* p) {
    DecodedCharacter character =
        isAscii(*p) ? DecodedCharacter{static_cast<uint32_t>(*p), 1} : decodeUtf8(p);
    if (character.length == 0) {
      diagnostics_.error(token_.location, "a wide literal must be valid UTF-8");
      return p + 1;
    }
    appendCodePoint(character.codePoint);
    return p + character.length;
  }

  const char* decodeEscape(const char* backslash) {
    constexpr std::string_view kLetters = "abfnrtveE\\'\"?";
    constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\33\33\\'\"?";
    const char* p = backslash + 1;
    if (size_t index = kLetters.find(*p); index != std::string_view::npos) {
      appendUnit(kMeanings[index]);
      return p + 1;
    }
    if (digitValue(*p) < 8) return decodeDigits(p, 8, 3);
    if (*p == 'x') return decodeDigits(p + 1, 16, SIZE_MAX);
    if (*p == 'u' || *p == 'U') return decodeUniversal(backslash);
    diagnostics_.warning("unknown-escape-sequence", token_.location,
                         concat("unknown escape sequence '\\", *p, "'"));
    return p;
  }

  const char* decodeDigits(const char* first, int base, size_t maxCount) {
    uint64_t value = 0;
    bool overflows = false;
    size_t count = 0;
    for (; count < maxCount && digitValue(first[count]) < base; ++count) {
      value = value * base + digitValue(first[count]);
      overflows |= value >> (8 * unitSize_) != 0;
    }
    if (count == 0) diagnostics_.error(token_.location, "\\x is not followed by hex digits");
    if (overflows)
      diagnostics_.warning("overflow", token_.location, "escape sequence out of range");
    appendUnit(value);
    return first + count;
  }

  const char* decodeUniversal(const char* backslash) {
    auto [codePoint, length] = decodeUniversalName(backslash);
    bool isBasic = codePoint < 0xa0 && codePoint != '$' && codePoint != '@' && codePoint != '`';
    if (length == 0 || isBasic || !isUnicodeScalar(codePoint)) {
      diagnostics_.error(token_.location, "invalid universal character name");
      codePoint = '?';
    }
    appendCodePoint(codePoint);
    return backslash + std::max(length, 2u);
  }

  void appendCodePoint(uint32_t codePoint) {
    if (unitSize_ == 1) {
      appendUtf8(bytes_, codePoint);
    } else if (unitSize_ == 2 && codePoint > 0xffff) {
      appendUnit(0xd800 | (codePoint - 0x10000) >> 10);
      appendUnit(0xdc00 | (codePoint & 0x3ff));
    } else {
      appendUnit(codePoint);
    }
  }

  void appendUnit(uint32_t unit) {
    for (uint32_t i = 0; i < unitSize_; ++i) bytes_ += static_cast<char>(unit >> (8 * i));
  }

  std::string& bytes_;
  uint32_t unitSize_;
  const Token& token_;
  Diagnostics& diagnostics_;
};

}  // namespace

NumberLiteral decodeNumber(const Token& token, Diagnostics& diagnostics) {
  // Most numbers are short and decimal, and nine digits always fit an int.
  std::string_view text = token.spelling();
  if (text.size() <= 9 && (text[0] != '0' || text.size() == 1)) {
    uint64_t value = 0;
    size_t count = 0;
    for (; count < text.size() && isDigit(text[count]); ++count)
      value = value * 10 + (text[count] - '0');
    if (count == text.size()) return {NumberType::Int, false, value};
  }
  return decodeNumber(text, token.location, diagnostics);
}

CharacterLiteral decodeCharacter(const Token& token, bool unsignedChar, Diagnostics& diagnostics) {
  auto [encoding, bytes] = decodeStrings({&token, 1}, diagnostics);
  uint32_t size = unitSize(encoding);
  if (bytes.empty()) {
    diagnostics.error(token.location, "empty character constant");
    return {encoding, 0};
  }
  if (bytes.size() > size) {
    diagnostics.warning("multichar", token.location, "multi-character character constant");
  }
  // As in gcc, 'ab' is 'a' << 8 | 'b', and L'ab' is L'b'.
  uint32_t value = 0;
  if (size == 1) {
    if (bytes.size() == 1 && !unsignedChar) return {encoding, static_cast<int8_t>(bytes[0])};
    for (char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
  } else {
    std::memcpy(&value, &bytes[bytes.size() - size], size);
  }
  if (encoding == Encoding::Utf32) return {encoding, value};
  return {encoding, static_cast<int32_t>(value)};
}

StringLiteral decodeStrings(std::span<const Token> tokens, Diagnostics& diagnostics) {
  StringLiteral literal;
  for (const Token& token : tokens) {
    Encoding encoding = encodingOf(token);
    if (literal.encoding == Encoding::Plain) literal.encoding = encoding;
    if (encoding != Encoding::Plain && encoding != literal.encoding) {
      diagnostics.error(token.location, "cannot join string literals of different encodings");
    }
  }
  for (const Token& token : tokens) QuotedDecoder(literal, token, diagnostics).decode();
  return literal;
}

std::string quoteString(std::string_view text) {
  std::string quoted = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c;
  }
  return quoted + '"';
}

}  // namespace minicc::c
