// Interns names: an open-addressed hash table of Identifiers. Names are hashed and compared sixteen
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
  /// The same without a copy, if the sixteen bytes after `name` are readable.
  Identifier* internPadded(std::string_view name);
  /// Null if the name is new.
  Identifier* findPadded(std::string_view name) { return probe(name).slot.identifier; }

  /// In no particular order.
  std::vector<const Identifier*> all() const;

 private:
  static constexpr size_t kChunkSize = 16;

  struct Slot {
    Identifier* identifier = nullptr;
    uint32_t hash = 0;
    uint32_t length = 0;
  };
  struct Probe {
    Slot& slot;  ///< The name's, or the empty one where it belongs.
    uint32_t hash;
  };
  struct Chunk {
    uint64_t low, high;
  };

  static Chunk chunkAt(const char* p) {
    Chunk chunk;
    std::memcpy(&chunk, p, sizeof chunk);
    return chunk;
  }

  /// The first `size` bytes at `p`, and then zeros.
  static Chunk partialChunkAt(const char* p, size_t size) {
    static constexpr uint64_t kOnesThenZeros[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    Chunk mask = chunkAt(reinterpret_cast<const char*>(kOnesThenZeros) + kChunkSize - size);
    Chunk chunk = chunkAt(p);
    return {chunk.low & mask.low, chunk.high & mask.high};
  }

  /// Folds a full product, in which the middle bits depend on every bit of both factors. The
  /// constants are no UTF-8, so no name can cancel them.
  static uint64_t mix(uint64_t seed, Chunk chunk) {
    __uint128_t product =
        __uint128_t{chunk.low ^ 0x9e3779b97f4a7cff} * (chunk.high ^ seed ^ 0xc2b2ae3d27d4ebff);
    return static_cast<uint64_t>(product ^ product >> 64);
  }

  Probe probe(std::string_view name) {
    size_t whole = name.size() / kChunkSize * kChunkSize;
    Chunk tail = partialChunkAt(name.data() + whole, name.size() - whole);
    uint64_t mixed = mix(0, tail);
    for (size_t i = 0; i < whole; i += kChunkSize) mixed = mix(mixed, chunkAt(name.data() + i));
    auto hash = static_cast<uint32_t>(mixed >> 32);

    for (uint32_t index = hash;; ++index) {
      Slot& slot = slots_[index & indexMask_];
      if (!slot.identifier) return {slot, hash};
      if (slot.hash != hash || slot.length != name.size()) continue;
      const char* stored = slot.identifier->name().data();
      auto holds = [&](size_t at, Chunk chunk) {
        Chunk other = chunkAt(stored + at);
        return ((other.low ^ chunk.low) | (other.high ^ chunk.high)) == 0;
      };
      size_t same = 0;
      while (same < whole && holds(same, chunkAt(name.data() + same))) same += kChunkSize;
      if (same == whole && holds(whole, tail)) return {slot, hash};
    }
  }

  void grow();

  Arena arena_;
  std::vector<Slot> slots_;
  uint32_t indexMask_;
  uint32_t count_ = 0;
};

}  // namespace minicc::c
