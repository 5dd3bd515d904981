#include "frontend/lex/characters.h"

#include <algorithm>

namespace minicc::c {

namespace {

struct Range {
  uint32_t first, last;
};

constexpr Range kIdentifierRanges[] = {
    {0xa8, 0xa8},     {0xaa, 0xaa},     {0xad, 0xad},     {0xaf, 0xaf},     {0xb2, 0xb5},
    {0xb7, 0xba},     {0xbc, 0xbe},     {0xc0, 0xd6},     {0xd8, 0xf6},     {0xf8, 0x167f},
    {0x1681, 0x180d}, {0x180f, 0x1fff}, {0x200b, 0x200d}, {0x202a, 0x202e}, {0x203f, 0x2040},
    {0x2054, 0x2054}, {0x2060, 0x218f}, {0x2460, 0x24ff}, {0x2776, 0x2793}, {0x2c00, 0x2dff},
    {0x2e80, 0x2fff}, {0x3004, 0x3007}, {0x3021, 0x302f}, {0x3031, 0xd7ff}, {0xf900, 0xfd3d},
    {0xfd40, 0xfdcf}, {0xfdf0, 0xfe44}, {0xfe47, 0xfffd},
};

uint32_t utf8Length(uint32_t codePoint) {
  return codePoint < 0x80 ? 1 : codePoint < 0x800 ? 2 : codePoint < 0x10000 ? 3 : 4;
}

}  // namespace

DecodedCharacter decodeUtf8(const char* p) {
  auto lead = static_cast<uint8_t>(*p);
  uint32_t length = std::countl_one(lead);
  if (length < 2 || length > 4) return {};
  uint32_t codePoint = lead & (0x7f >> length);
  for (uint32_t i = 1; i < length; ++i) {
    if ((p[i] & 0xc0) != 0x80) return {};
    codePoint = codePoint << 6 | (p[i] & 0x3f);
  }
  if (utf8Length(codePoint) != length || !isUnicodeScalar(codePoint)) return {};
  return {codePoint, length};
}

DecodedCharacter decodeUniversalName(const char* p) {
  if (p[0] != '\\' || (p[1] != 'u' && p[1] != 'U')) return {};
  DecodedCharacter result{0, p[1] == 'u' ? 6u : 10u};
  for (uint32_t i = 2; i < result.length; ++i) {
    if (digitValue(p[i]) == kNotADigit) return {};
    result.codePoint = result.codePoint << 4 | digitValue(p[i]);
  }
  return result;
}

void appendUtf8(std::string& text, uint32_t codePoint) {
  uint32_t rest = utf8Length(codePoint) - 1;
  uint32_t lengthMark = rest == 0 ? 0 : 0xff80 >> rest;
  text += static_cast<char>(lengthMark | codePoint >> (6 * rest));
  while (rest-- > 0) text += static_cast<char>(0x80 | (codePoint >> (6 * rest) & 0x3f));
}

bool isUnicodeScalar(uint32_t codePoint) {
  return codePoint < 0xd800 || (codePoint > 0xdfff && codePoint <= 0x10ffff);
}

bool isAllowedInIdentifier(uint32_t codePoint) {
  if (codePoint > 0xffff) return codePoint < 0xf0000 && (codePoint & 0xffff) <= 0xfffd;
  return std::any_of(std::begin(kIdentifierRanges), std::end(kIdentifierRanges), [&](Range range) {
    return codePoint >= range.first && codePoint <= range.last;
  });
}

}  // namespace minicc::c
