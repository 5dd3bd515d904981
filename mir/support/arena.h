// A bump allocator: objects keep their address, and are freed all at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace minicc {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Uninitialized room for `count` objects.
  template <class T>
  T* allocate(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
    size_t bytes = (count * sizeof(T) + kAlignment - 1) & ~(kAlignment - 1);
    if (bytes > static_cast<size_t>(end_ - next_)) addChunk(bytes);
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
  }

  template <class T, class... Arguments>
  T* make(Arguments&&... arguments) {
    return new (allocate<T>(1)) T{std::forward<Arguments>(arguments)...};
  }

  template <class T>
  std::span<T> copy(std::span<const T> items) {
    T* first = allocate<T>(items.size());
    for (size_t i = 0; i < items.size(); ++i) new (static_cast<void*>(first + i)) T(items[i]);
    return {first, items.size()};
  }

  std::string_view copy(std::string_view text) {
    return {copy(std::span<const char>(text)).data(), text.size()};
  }

  void swap(Arena& other) noexcept {
    std::swap(newest_, other.newest_);
    std::swap(next_, other.next_);
    std::swap(end_, other.end_);
  }

  /// Frees every object, and keeps the newest chunk for those to come.
  void reset();

 private:
  static constexpr size_t kAlignment = 8;
  struct Chunk {
    Chunk* previous;
    size_t size;
  };

  void addChunk(size_t bytes);
  static void release(Chunk* chunk);

  Chunk* newest_ = nullptr;
  char* next_ = nullptr;
  char* end_ = nullptr;
};

}  // namespace minicc
