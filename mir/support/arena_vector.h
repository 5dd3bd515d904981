// A growable array whose storage lives in an arena, for the many short lists of the IR.
#pragma once

#include <cassert>
#include <cstdint>

#include "mir/support/arena.h"

namespace minicc {

template <class T>
class ArenaVector {
 public:
  void push(Arena& arena, const T& item) {
    if (size_ == capacity_) {
      capacity_ = capacity_ ? 2 * capacity_ : 2;
      T* larger = arena.allocate<T>(capacity_);
      for (uint32_t i = 0; i < size_; ++i) larger[i] = items_[i];
      items_ = larger;
    }
    items_[size_++] = item;
  }
  void pop() { --size_; }

  T& operator[](uint32_t index) const {
    assert(index < size_);
    return items_[index];
  }
  T& back() const { return (*this)[size_ - 1]; }
  uint32_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }

 private:
  T* items_ = nullptr;
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
};

}  // namespace minicc
