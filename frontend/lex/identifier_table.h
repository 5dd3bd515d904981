// Interns names: an open-addressed hash table of Identifiers. Names are hashed and compared eight
// bytes at a time, and stored padded with zeros to make that possible.
#pragma once

#include <cstring>
#include <string_view>
#include <vector>

#include "frontend/lex/token.h"
#include "frontend/options.h"
#include "mir/support/arena.h"

namespace minicc::c {

class IdentifierTable {
 public:
  /// Starts with the keywords of `language`.
  explicit IdentifierTable(const LanguageOptions& language);

  Identifier* intern(std::string_view name);

  /// The same, but faster: the eight bytes after `name` must be readable.
  Identifier* internPadded(std::string_view name) {
    size_t whole = name.size() & ~size_t{7};
    uint64_t tail = wordAt(name.data() + whole) & ((uint64_t{1} << (name.size() & 7) * 8) - 1);
    uint64_t mixed = tail * kMultiplier;
    for (size_t i = 0; i < whole; i += 8) {
      mixed = (mixed ^ (mixed >> 29) ^ wordAt(name.data() + i)) * kMultiplier;
    }
    auto hash = static_cast<uint32_t>(mixed >> 32);

    for (size_t index = hash >> shift_;; index = (index + 1) & (~0u >> shift_)) {
      Slot& slot = slots_[index];
      if (!slot.identifier) return insert(slot, name, hash);
      if (slot.hash != hash || slot.length != name.size()) continue;
      const char* stored = slot.identifier->name().data();
      uint64_t difference = wordAt(stored + whole) ^ tail;
      for (size_t i = 0; i < whole; i += 8) {
        difference |= wordAt(stored + i) ^ wordAt(name.data() + i);
      }
      if (difference == 0) return slot.identifier;
    }
  }

  /// In no particular order.
  std::vector<const Identifier*> all() const;

 private:
  /// 2^64 over the golden ratio: the high bits of a product depend on every bit of the word.
  static constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;

  struct Slot {
    Identifier* identifier = nullptr;
    uint32_t hash = 0;
    uint32_t length = 0;
  };

  static uint64_t wordAt(const char* p) {
    uint64_t word;
    std::memcpy(&word, p, sizeof word);
    return word;
  }

  Identifier* insert(Slot& slot, std::string_view name, uint32_t hash);
  void grow();

  Arena arena_;
  std::vector<Slot> slots_;
  uint32_t shift_;  ///< Leaves the high bits of a hash, which index `slots_`.
  uint32_t count_ = 0;
};

}  // namespace minicc::c
