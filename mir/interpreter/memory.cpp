#include "mir/interpreter/memory.h"

#include <algorithm>
#include <cstring>

#include "mir/support/text.h"

namespace minicc::interpreter {

namespace {

constexpr uint64_t kWord = sizeof(uint64_t);

// Were objects neighbours, an index of 2^30 into one array would land on the start of another. So
// their order is shuffled, by a multiplication and an xorshift that can both be undone.
constexpr uint32_t kShuffle = 0x9e3779b1;
constexpr uint32_t kUnshuffle = 0x0e8b2f51;
static_assert(kShuffle * kUnshuffle == 1);

}  // namespace

void Scalar::failAsUndefined(std::string_view role) {
  throw Failure{concat(role, " depends on an undefined value")};
}

uint64_t Memory::startOf(uint32_t index) {
  uint32_t product = index * kShuffle & INT32_MAX;
  return uint64_t{product ^ product >> 16} << 32;
}

uint32_t Memory::indexOf(uint64_t address) {
  uint32_t number = (address + kLargestObject) >> 32;
  return number > INT32_MAX ? number : (number ^ number >> 16) * kUnshuffle & INT32_MAX;
}

void Memory::reset(ForeignMemory* foreign, uint32_t firstIndex) {
  objects_.clear();
  foreign_ = foreign;
  first_ = latest_ = firstIndex;
}

uint64_t Memory::allocate(uint64_t size, Storage storage, std::string_view kind,
                          std::string_view name) {
  if (size >= kLargestObject) {
    throw Failure{concat("an object of ", size, " bytes exceeds the interpreter's limit of 2 GiB"),
                  true};
  }
  if (++latest_ == kFirstForeign) throw Failure{"the interpreter has run out of addresses", true};
  objects_.emplace(latest_, Object{size, storage, kind, name});
  return startOf(latest_);
}

void Memory::release(uint64_t address) {
  if (address) objects_.erase(indexOf(address));
}

Memory::Object* Memory::objectAt(uint64_t address) {
  if (!wasAllocated(address)) return nullptr;
  auto entry = objects_.find(indexOf(address));
  return entry == objects_.end() ? nullptr : &entry->second;
}

uint64_t Memory::heapSize(uint64_t address) {
  const Object* object = objectAt(address);
  if (!object || object->storage != Storage::Heap || offsetOf(address) != 0) {
    throw Failure{"the pointer does not come from malloc, or has been freed already"};
  }
  return object->size;
}

void Memory::spend(uint64_t size) {
  if (size > allowance) throw Failure{"the program uses too much memory", true};
  allowance -= size;
}

Memory::Byte* Memory::locate(uint64_t& address, uint64_t size, Access access) {
  Object* object = objectAt(address);
  if (!object && foreign_ && foreign_->owns(indexOf(address))) return nullptr;
  auto offset = uint64_t(offsetOf(address));
  if (!object || offset > object->size || size > object->size - offset ||
      (object->storage == Storage::Constant && access == Access::Write)) {
    failToLocate(address, size, access);
  }
  if (object->movedTo) {
    address = object->movedTo + offset;
    return nullptr;
  }
  if (offset + size > object->bytes.size()) {
    uint64_t grown = std::min(object->size, std::bit_ceil(offset + size) + 8 * kWord);
    spend(grown - object->bytes.size());
    object->bytes.resize(grown);
  }
  return object->bytes.data() + offset;
}

void Memory::failToLocate(uint64_t address, uint64_t size, Access access) {
  auto failure = [&](const auto&... reason) {
    return Failure{concat(access == Access::Read ? "a read of " : "a write of ", size,
                          size == 1 ? " byte " : " bytes ", reason...)};
  };
  const Object* object = objectAt(address);
  if (!object) {
    if (indexOf(address) == 0) throw failure("goes through a null pointer");
    if (!wasAllocated(address)) throw failure("goes through a pointer to no object");
    throw failure("is in memory that was freed, or whose scope has ended");
  }
  std::string name = concat(object->kind, object->name);
  if (object->storage == Storage::Elsewhere) {
    throw failure("is in ", name, ", which is not data that this file defines");
  }
  auto offset = uint64_t(offsetOf(address));
  if (offset <= object->size && size <= object->size - offset) {
    throw failure("is in ", name, ", which is constant");
  }
  throw failure("at offset ", int64_t(offset), " is out of the bounds of ", name,
                ", whose size is ", object->size);
}

Scalar Memory::load(uint64_t address, uint64_t size) {
  if (journal) journal->push_back({address, size, false});
  const Byte* bytes = locate(address, size, Access::Read);
  if (!bytes) return foreign_->load(address, size);
  Scalar scalar;
  for (uint64_t i = 0; i < size; ++i) {
    scalar.bits |= uint64_t{bytes[i].bits} << 8 * i;
    scalar.undefined |= uint64_t{bytes[i].undefined} << 8 * i;
  }
  return scalar;
}

void Memory::store(uint64_t address, uint64_t size, Scalar scalar) {
  if (journal) journal->push_back({address, size, true});
  Byte* bytes = locate(address, size, Access::Write);
  if (!bytes) return foreign_->store(address, size, scalar);
  for (uint64_t i = 0; i < size; ++i) {
    bytes[i] = {uint8_t(scalar.bits >> 8 * i), uint8_t(scalar.undefined >> 8 * i)};
  }
}

void Memory::copy(uint64_t to, uint64_t from, uint64_t size) {
  if (to != from && std::min(to - from, from - to) < size) {
    throw Failure{"the two ranges of the copy overlap"};
  }
  move(to, from, size);
}

void Memory::move(uint64_t to, uint64_t from, uint64_t size) {
  if (size == 0) return;
  auto find = [&](uint64_t address, Access access) { return locate(address, size, access); };
  // Finding the second range may move the first.
  bool isSourceHere = find(from, Access::Read);
  Byte* destination = find(to, Access::Write);
  spend(size);
  if (isSourceHere && destination) {
    std::memmove(destination, find(from, Access::Read), size * sizeof(Byte));
    return;
  }
  std::vector<Scalar> words;
  for (uint64_t i = 0; i < size; i += kWord) {
    words.push_back(load(from + i, std::min(kWord, size - i)));
  }
  for (uint64_t i = 0; i < size; i += kWord) {
    store(to + i, std::min(kWord, size - i), words[i / kWord]);
  }
}

void Memory::fill(uint64_t to, Scalar byte, uint64_t size) {
  if (size == 0) return;
  Byte* bytes = locate(to, size, Access::Write);
  spend(size);
  if (bytes) {
    std::fill_n(bytes, size, Byte{uint8_t(byte.bits), uint8_t(byte.undefined)});
    return;
  }
  constexpr uint64_t kEachByte = 0x0101010101010101;
  Scalar word = {uint8_t(byte.bits) * kEachByte, uint8_t(byte.undefined) * kEachByte};
  for (uint64_t i = 0; i < size; i += kWord)
    foreign_->store(to + i, std::min(kWord, size - i), word);
}

void Memory::probe(uint64_t address, uint64_t size) {
  spend(size);
  for (uint64_t i = 0; i < size; ++i) load(address + i, 1);
}

std::string Memory::read(uint64_t address, uint64_t size) {
  spend(size);
  std::string text;
  for (uint64_t i = 0; i < size; ++i)
    text += char(load(address + i, 1).defined("a byte that is read"));
  return text;
}

std::string Memory::readString(uint64_t address, uint64_t limit) {
  std::string text;
  while (text.size() < limit) {
    char next = read(address + text.size(), 1)[0];
    if (next == '\0') break;
    text += next;
  }
  return text;
}

void Memory::write(uint64_t address, std::string_view text) {
  fill(address, {}, text.size());  // reports the range as a whole
  for (char each : text) store(address++, 1, {uint8_t(each)});
}

}  // namespace minicc::interpreter
