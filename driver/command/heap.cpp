#include "driver/command/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>
#include <cstdlib>

namespace minicc {

namespace {

constexpr size_t kMegabyte = 1 << 20;
constexpr size_t kHugePageSize = 2 * kMegabyte;
/// What glibc reserves for a thread's heap at a time.
constexpr size_t kHeapSize = 64 * kMegabyte;
/// Larger blocks are mapped on their own, so that freeing them gives the memory back.
constexpr size_t kLargestBlockInHeap = 16 * kMegabyte;
/// Bounds the address space, which `ulimit -v` counts, on a machine with many cores.
constexpr int kMaxHeaps = 8;

}  // namespace

void tuneHeap() {
  mallopt(M_TOP_PAD, kHeapSize);
  mallopt(M_MMAP_THRESHOLD, kLargestBlockInHeap);
  mallopt(M_ARENA_MAX, kMaxHeaps);
}

void preferHugePages() {
  // A new thread's first block is near the start of its heap. The rest of that huge page is left
  // out, since clearing a whole one takes longer than all the faults of a small compilation.
  auto* first = static_cast<char*>(std::malloc(1));
  size_t offset = reinterpret_cast<uintptr_t>(first) % kHugePageSize;
  madvise(first + (kHugePageSize - offset), kHeapSize - kHugePageSize, MADV_HUGEPAGE);
  std::free(first);
}

}  // namespace minicc
