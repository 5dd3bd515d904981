// The command's `new` and `delete`. Every pass makes and frees a few small side tables for every
// function, and malloc would spend a twelfth of a compilation on them. Here a freed block waits on
// a list of the thread's own, for the next request of its size.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

#include "driver/command/heap.h"

namespace {

constexpr size_t kAlignment = 16;
constexpr size_t kSizes = 64;  ///< In steps of the alignment. Larger blocks are malloc's.
constexpr size_t kChunkSize = size_t{32} * 1024;

/// A block begins with its size, or with 0 if it is malloc's. What follows that is aligned.
struct Block {
  size_t size;
  Block* nextFree;
};
constexpr size_t kHeader = offsetof(Block, nextFree);

struct Pool {
  std::array<Block*, kSizes> firstFree;
  char* next;
  char* end;
};
constinit thread_local Pool pool = {};

char* allocate(size_t bytes) { return static_cast<char*>(minicc::allocateOnHugePages(bytes)); }

/// A thread leaves its pool to a later one, or a run with many sources would keep growing.
class Bequest {
 public:
  Bequest() {
    std::scoped_lock lock(mutex);
    if (count > 0) pool = spare[--count];
  }
  ~Bequest() {
    std::scoped_lock lock(mutex);
    if (count < spare.size()) spare[count++] = std::exchange(pool, {});
  }

 private:
  static constexpr size_t kMostSpare = 64;
  static inline std::mutex mutex;
  static inline std::array<Pool, kMostSpare> spare;
  static inline size_t count = 0;
};

[[gnu::noinline]] void* newBlock(size_t size, size_t bytes) {
  char* start = nullptr;
  if (size >= kSizes) {
    if (bytes > SIZE_MAX - kAlignment) throw std::bad_alloc();
    start = allocate(bytes + kAlignment) + (kAlignment - kHeader);
    size = 0;
  } else {
    thread_local Bequest bequest;
    if (size_t(pool.end - pool.next) < size * kAlignment) {
      char* chunk = allocate(kChunkSize);
      pool.next = chunk + (kAlignment - kHeader);
      pool.end = chunk + kChunkSize;
    }
    start = std::exchange(pool.next, pool.next + size * kAlignment);
  }
  reinterpret_cast<Block*>(start)->size = size;
  return start + kHeader;
}

}  // namespace

void* operator new(size_t bytes) {
  size_t size =
      bytes < kSizes * kAlignment ? (bytes + kHeader + kAlignment - 1) / kAlignment : kSizes;
  Block* block = size < kSizes ? pool.firstFree[size] : nullptr;
  if (!block) return newBlock(size, bytes);
  __builtin_prefetch(pool.firstFree[size] = block->nextFree);
  return reinterpret_cast<char*>(block) + kHeader;
}

void operator delete(void* memory) noexcept {
  if (!memory) return;
  auto* block = reinterpret_cast<Block*>(static_cast<char*>(memory) - kHeader);
  if (block->size == 0) return std::free(static_cast<char*>(memory) - kAlignment);
  block->nextFree = std::exchange(pool.firstFree[block->size], block);
}

void operator delete(void* memory, size_t) noexcept { operator delete(memory); }
