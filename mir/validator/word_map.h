// A hash table from 64-bit keys. It is quick to empty, as it is for each of a million short runs.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace minicc::validator {

/// The finalizer of SplitMix64.
constexpr uint64_t scrambled(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}
constexpr uint64_t combined(uint64_t a, uint64_t b) { return scrambled(a + scrambled(b + 1)); }

template <class T>
class WordMap {
 public:
  /// Adds the key if it is new, and then references to other items go bad.
  T& operator[](uint64_t key) {
    if (2 * items_.size() >= buckets_.size()) grow();
    uint32_t& bucket = buckets_[search(key)];
    if (!bucket) {
      items_.emplace_back(key, T());
      bucket = items_.size();
    }
    return items_[bucket - 1].second;
  }
  const T* find(uint64_t key) const {
    uint32_t bucket = buckets_.empty() ? 0 : buckets_[search(key)];
    return bucket ? &items_[bucket - 1].second : nullptr;
  }
  void clear() {
    items_.clear();
    buckets_.clear();
  }

  // In the order in which they were added.
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  static constexpr size_t kFewestBuckets = 64;

  size_t search(uint64_t key) const {
    size_t mask = buckets_.size() - 1;
    size_t at = scrambled(key) & mask;
    while (buckets_[at] && items_[buckets_[at] - 1].first != key) at = (at + 1) & mask;
    return at;
  }
  void grow() {
    buckets_.assign(buckets_.empty() ? kFewestBuckets : 4 * buckets_.size(), 0);
    for (uint32_t i = 0; i < items_.size(); ++i) buckets_[search(items_[i].first)] = i + 1;
  }

  std::vector<std::pair<uint64_t, T>> items_;
  std::vector<uint32_t> buckets_;  ///< Positions in `items_`, counted from 1.
};

}  // namespace minicc::validator
