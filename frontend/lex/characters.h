// Character-level scanning, sixteen bytes at a time where runs are long. The text must be followed
// by SourceFile::kPadding zero bytes.
#pragma once

#include <emmintrin.h>

#include <bit>
#include <cstdint>
#include <string>

namespace minicc::c {

constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isLetter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
constexpr bool isAscii(char c) { return (c & 0x80) == 0; }
/// White space within a line. A carriage return counts, which takes care of CRLF.
constexpr bool isBlank(char c) { return c == ' ' || (c >= '\t' && c <= '\r' && c != '\n'); }

constexpr int kNotADigit = 16;
constexpr int digitValue(char c) {
  if (isDigit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : kNotADigit;
}

inline __m128i loadSixteen(const char* p) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(p));
}

/// The first byte from `p` on that is zero or one of `Wanted`.
template <char... Wanted>
const char* findAny(const char* p) {
  for (;; p += 16) {
    __m128i bytes = loadSixteen(p);
    __m128i found = _mm_cmpeq_epi8(bytes, _mm_setzero_si128());
    ((found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(Wanted)))), ...);
    if (unsigned mask = _mm_movemask_epi8(found)) return p + std::countr_zero(mask);
  }
}

/// The first byte from `p` on that is not an ASCII letter, a digit or an underscore.
inline const char* skipWord(const char* p) {
  // SSE2 compares signed bytes only, so move the range to the bottom of theirs.
  auto inRange = [](__m128i bytes, char first, char last) {
    __m128i moved = _mm_add_epi8(bytes, _mm_set1_epi8(static_cast<char>(0x80 - first)));
    return _mm_cmplt_epi8(moved, _mm_set1_epi8(static_cast<char>(0x80 + (last - first) + 1)));
  };
  for (;; p += 16) {
    __m128i bytes = loadSixteen(p);
    __m128i letters = inRange(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
    __m128i word = _mm_or_si128(_mm_or_si128(letters, inRange(bytes, '0', '9')),
                                _mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')));
    if (unsigned mask = _mm_movemask_epi8(word) ^ 0xffff) return p + std::countr_zero(mask);
  }
}

/// A run of white space, up to sixteen bytes long.
struct WhiteSpace {
  unsigned length;
  bool hasNewline;
};

inline WhiteSpace whiteSpaceAt(const char* p, bool stopsAtNewline) {
  __m128i bytes = loadSixteen(p);
  auto placesOf = [&](char c) -> unsigned {
    return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(c)));
  };
  unsigned newlines = stopsAtNewline ? 0 : placesOf('\n');
  unsigned length = std::countr_one(placesOf(' ') | placesOf('\t') | newlines);
  return {length, (newlines & ((1U << length) - 1)) != 0};
}

/// Skips any line splices at `p`. As in gcc, blanks may follow the backslash.
inline const char* skipSplices(const char* p) {
  while (*p == '\\') {
    const char* after = p + 1;
    while (isBlank(*after)) ++after;
    if (*after != '\n') break;
    p = after + 1;
  }
  return p;
}

struct DecodedCharacter {
  uint32_t codePoint = 0;
  uint32_t length = 0;  ///< In bytes; 0 if the input is malformed.
};

/// Decodes a character of two to four bytes.
DecodedCharacter decodeUtf8(const char* p);
/// Decodes \uXXXX or \UXXXXXXXX.
DecodedCharacter decodeUniversalName(const char* p);
void appendUtf8(std::string& text, uint32_t codePoint);
bool isUnicodeScalar(uint32_t codePoint);
/// Whether a character beyond ASCII may be part of an identifier (C17 annex D.1).
bool isAllowedInIdentifier(uint32_t codePoint);

}  // namespace minicc::c
