// Typed 32-bit ids, and side tables indexed by them.
#pragma once

#include <cassert>
#include <compare>
#include <cstdint>
#include <utility>
#include <vector>

namespace minicc {

/// An index into the table that `Tag` names. A default-constructed id refers to nothing.
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(uint32_t index) : index_(index) {}

  constexpr uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != kNone; }
  constexpr auto operator<=>(const Id&) const = default;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  uint32_t index_ = kNone;
};

/// A vector that only `Key` ids can index.
template <class Key, class T>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(uint32_t size, const T& fill = T()) : items_(size, fill) {}

  decltype(auto) operator[](Key key) {
    assert(contains(key));
    return items_[key.index()];
  }
  decltype(auto) operator[](Key key) const {
    assert(contains(key));
    return items_[key.index()];
  }

  Key add(T item) {
    items_.push_back(std::move(item));
    return Key(size() - 1);
  }
  bool contains(Key key) const { return key.index() < items_.size(); }
  uint32_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  void assign(uint32_t size, const T& fill = T()) { items_.assign(size, fill); }
  /// Makes room for ids below `size`, and keeps what is there.
  void grow(uint32_t size, const T& fill = T()) {
    if (size > items_.size()) items_.resize(size, fill);
  }
  void reserve(uint32_t size) { items_.reserve(size); }
  void clear() { items_.clear(); }

  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }

 private:
  std::vector<T> items_;
};

}  // namespace minicc
