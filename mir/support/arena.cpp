#include "mir/support/arena.h"

#include <algorithm>

namespace minicc {

namespace {

// Chunks start small, since most functions are, and double up to a size that bounds the waste.
constexpr size_t kFirstChunkSize = 2048;
constexpr size_t kLargestChunkSize = 32768;

}  // namespace

Arena::~Arena() { release(newest_); }

void Arena::reset() {
  if (!newest_) return;
  release(std::exchange(newest_->previous, nullptr));
  next_ = reinterpret_cast<char*>(newest_ + 1);
}

void Arena::addChunk(size_t bytes) {
  size_t size = newest_ ? std::min(newest_->size * 2, kLargestChunkSize) : kFirstChunkSize;
  size = std::max(size, bytes + sizeof(Chunk));
  newest_ = new (::operator new(size)) Chunk{newest_, size};
  next_ = reinterpret_cast<char*>(newest_ + 1);
  end_ = reinterpret_cast<char*>(newest_) + size;
}

void Arena::release(Chunk* chunk) {
  while (chunk) ::operator delete(std::exchange(chunk, chunk->previous));
}

}  // namespace minicc
