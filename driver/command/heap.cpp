#include "driver/command/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "mir/support/large_stack.h"

namespace minicc {

namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kHugePageSize = 2 * kMegabyte;
/// What glibc reserves for a thread's heap at a time.
constexpr size_t kHeapSize = 64 * kMegabyte;
/// Larger blocks are mapped on their own, so that freeing them gives the memory back.
constexpr size_t kLargestBlockInHeap = 16 * kMegabyte;
/// A heap for each thread spares them waiting for each other, but reserves address space.
constexpr size_t kMostHeaps = 8;
constexpr size_t kAddressSpaceForHeap = 16 * kHeapSize;

bool hasHeapsForThreads() { return addressSpaceLimit() >= 2 * kAddressSpaceForHeap; }

}  // namespace

void tuneHeap() {
  mallopt(M_TOP_PAD, hasHeapsForThreads() ? kHeapSize : kMegabyte);
  mallopt(M_MMAP_THRESHOLD, kLargestBlockInHeap);
  mallopt(M_ARENA_MAX,
          std::clamp<size_t>(addressSpaceLimit() / kAddressSpaceForHeap, 1, kMostHeaps));
}

void preferHugePages() {
  if (!hasHeapsForThreads()) return;
  // A new thread's first block is near the start of its heap. The rest of that huge page is left
  // out, since clearing a whole one takes longer than all the faults of a small compilation.
  auto* first = static_cast<char*>(std::malloc(1));
  size_t offset = reinterpret_cast<uintptr_t>(first) % kHugePageSize;
  madvise(first + (kHugePageSize - offset), kHeapSize - kHugePageSize, MADV_HUGEPAGE);
  std::free(first);
}

}  // namespace minicc
