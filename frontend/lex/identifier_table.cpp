#include "frontend/lex/identifier_table.h"

#include <string>

namespace minicc::c {

namespace {

// Room for the names of a few system headers.
constexpr uint32_t kFirstSizeLog2 = 12;

struct OtherSpelling {
  std::string_view name;
  TokenKind kind;
};

constexpr OtherSpelling kOtherSpellings[] = {
    {"__thread", TokenKind::KwThreadLocal},
    {"__inline", TokenKind::KwInline},
    {"__inline__", TokenKind::KwInline},
    {"__const", TokenKind::KwConst},
    {"__const__", TokenKind::KwConst},
    {"__volatile", TokenKind::KwVolatile},
    {"__volatile__", TokenKind::KwVolatile},
    {"__restrict", TokenKind::KwRestrict},
    {"__restrict__", TokenKind::KwRestrict},
    {"__attribute", TokenKind::KwAttribute},
    {"__signed", TokenKind::KwSigned},
    {"__signed__", TokenKind::KwSigned},
    {"__complex", TokenKind::KwComplex},
    {"__complex__", TokenKind::KwComplex},
    {"__typeof", TokenKind::KwTypeof},
    {"__typeof__", TokenKind::KwTypeof},
    {"__asm", TokenKind::KwAsm},
    {"__asm__", TokenKind::KwAsm},
    {"__alignof", TokenKind::KwAlignof},
    {"__alignof__", TokenKind::KwAlignof},
    {"__real", TokenKind::KwReal},
    {"__imag", TokenKind::KwImag},
    {"__int128__", TokenKind::KwInt128},
    {"_BitInt", TokenKind::KwImaginary},  // Both are refused.
    {"__typeof_unqual", TokenKind::KwTypeofUnqual},
    {"__typeof_unqual__", TokenKind::KwTypeofUnqual},
};

constexpr OtherSpelling kSpellingsOfC23[] = {
    {"bool", TokenKind::KwBool},       {"static_assert", TokenKind::KwStaticAssert},
    {"alignas", TokenKind::KwAlignas}, {"thread_local", TokenKind::KwThreadLocal},
    {"alignof", TokenKind::KwAlignof},
};

/// Whether `language` reserves the usual spelling of a keyword.
bool isReserved(TokenKind keyword, const LanguageOptions& language) {
  switch (keyword) {
    case TokenKind::KwAsm: return language.gnu;
    case TokenKind::KwTypeof: return language.gnu || language.standard >= Standard::C23;
    case TokenKind::KwInline: return language.gnu || language.standard >= Standard::C99;
    case TokenKind::KwRestrict: return language.standard >= Standard::C99;
    case TokenKind::KwConstexpr:
    case TokenKind::KwTypeofUnqual:
    case TokenKind::KwTrue:
    case TokenKind::KwFalse:
    case TokenKind::KwNullptr: return language.standard >= Standard::C23;
    default: return true;
  }
}

}  // namespace

IdentifierTable::IdentifierTable(const LanguageOptions& language)
    : slots_(1 << kFirstSizeLog2), indexMask_(slots_.size() - 1) {
  for (auto i = static_cast<int>(TokenKind::KwTypedef); i <= static_cast<int>(TokenKind::KwImag);
       ++i) {
    auto keyword = static_cast<TokenKind>(i);
    if (isReserved(keyword, language)) intern(spelling(keyword))->kind = keyword;
  }
  for (auto [name, kind] : kOtherSpellings) intern(name)->kind = kind;
  if (language.standard < Standard::C23) return;
  for (auto [name, kind] : kSpellingsOfC23) intern(name)->kind = kind;
}

Identifier* IdentifierTable::intern(std::string_view name) {
  std::string padded(name.size() + kChunkSize, '\0');
  name.copy(padded.data(), name.size());
  return internPadded({padded.data(), name.size()});
}

std::vector<const Identifier*> IdentifierTable::all() const {
  std::vector<const Identifier*> identifiers;
  for (const Slot& slot : slots_) {
    if (slot.identifier) identifiers.push_back(slot.identifier);
  }
  return identifiers;
}

Identifier* IdentifierTable::internPadded(std::string_view name) {
  auto [slot, hash] = probe(name);
  if (slot.identifier) return slot.identifier;

  size_t whole = name.size() / kChunkSize * kChunkSize;
  char* memory = arena_.allocate<char>(sizeof(Identifier) + whole + kChunkSize);
  auto* identifier = new (memory) Identifier;
  identifier->length = name.size();
  char* text = memory + sizeof(Identifier);
  std::memset(text + whole, 0, kChunkSize);
  name.copy(text, name.size());

  slot = {identifier, hash, identifier->length};
  if (++count_ > slots_.size() / 2) grow();
  return identifier;
}

void IdentifierTable::grow() {
  std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
  indexMask_ = slots_.size() - 1;
  for (const Slot& slot : old) {
    if (!slot.identifier) continue;
    size_t index = slot.hash & indexMask_;
    while (slots_[index].identifier) index = (index + 1) & indexMask_;
    slots_[index] = slot;
  }
}

}  // namespace minicc::c
