#include "driver/command/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <utility>

#include "mir/support/large_stack.h"

namespace minicc {

namespace {

constexpr size_t kPageSize = 4096;
constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kHugePageSize = 2 * kMegabyte;
/// What glibc reserves for a thread's heap at a time.
constexpr size_t kHeapSize = 64 * kMegabyte;
/// Larger blocks are mapped on their own, so that freeing them gives the memory back.
constexpr size_t kLargestBlockInHeap = 16 * kMegabyte;
/// A heap for each thread spares them waiting for each other, but reserves address space.
constexpr size_t kMostHeaps = 8;
constexpr size_t kHeapsRemembered = 64;
constexpr size_t kAddressSpaceForHeap = 16 * kHeapSize;

bool hasHeapsForThreads() { return addressSpaceLimit() >= 2 * kAddressSpaceForHeap; }

}  // namespace

void tuneHeap() {
  mallopt(M_TOP_PAD, hasHeapsForThreads() ? kHeapSize : kMegabyte);
  mallopt(M_MMAP_THRESHOLD, kLargestBlockInHeap);
  mallopt(M_ARENA_MAX,
          std::clamp<size_t>(addressSpaceLimit() / kAddressSpaceForHeap, 1, kMostHeaps));
}

void skipSmallPages() {
  if (!hasHeapsForThreads()) return;
  // A heap begins with a page that is in use already, so it cannot be huge. A block that nothing
  // touches takes up the room as far as the first page that can.
  thread_local std::unique_ptr<void, decltype(&std::free)> filler(
      allocateOnHugePages(kHugePageSize), &std::free);
}

void* allocateOnHugePages(size_t bytes) {
  auto* block = static_cast<char*>(std::malloc(bytes));
  if (!block) throw std::bad_alloc();
  auto address = reinterpret_cast<uintptr_t>(block);
  if (bytes < kLargestBlockInHeap) {
    // Advice for the rest of the heap serves all the blocks to come.
    constinit thread_local std::array<uintptr_t, kHeapsRemembered> advised = {};
    uintptr_t heap = address / kHeapSize;
    if (std::exchange(advised[heap % advised.size()], heap) == heap) return block;
    bytes = kHeapSize - address % kHeapSize;
  }
  size_t offset = address % kPageSize;
  int error = errno;  // which a caller may be about to report
  madvise(block - offset, offset + bytes, MADV_HUGEPAGE);
  errno = error;
  return block;
}

}  // namespace minicc
