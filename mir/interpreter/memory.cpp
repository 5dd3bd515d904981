#include "mir/interpreter/memory.h"

#include <algorithm>
#include <cstring>

#include "mir/support/text.h"

namespace minicc::interpreter {

uint64_t Scalar::defined(std::string_view role) const {
  if (undefined) throw Failure{concat(role, " depends on an undefined value")};
  return bits;
}

uint64_t Memory::allocate(uint64_t size, Storage storage, std::string_view kind,
                          std::string_view name) {
  if (size >= kLargestObject) {
    throw Failure{concat("an object of ", size, " bytes exceeds the interpreter's limit of 2 GiB")};
  }
  if (latest_ == INT32_MAX) throw Failure{"the interpreter has run out of addresses"};
  objects_.emplace(++latest_, Object{std::vector<Byte>(size), storage, kind, name});
  return startOf(latest_);
}

uint64_t Memory::heapSize(uint64_t address) const {
  auto entry = objects_.find(numberOf(address));
  if (entry == objects_.end() || entry->second.storage != Storage::Heap ||
      address != startOf(entry->first)) {
    throw Failure{"the pointer does not come from malloc, or has been freed already"};
  }
  return entry->second.bytes.size();
}

Memory::Byte* Memory::locate(uint64_t address, uint64_t size, Access access) {
  if (size == 0) return nullptr;
  auto failure = [&](const auto&... reason) {
    return Failure{concat(access == Access::Read ? "a read of " : "a write of ", size,
                          size == 1 ? " byte " : " bytes ", reason...)};
  };
  uint32_t number = numberOf(address);
  auto entry = objects_.find(number);
  if (entry == objects_.end()) {
    if (number == 0) throw failure("goes through a null pointer");
    if (number > latest_) throw failure("goes through a pointer to no object");
    throw failure("is in memory that was freed, or whose scope has ended");
  }

  auto& [bytes, storage, kind, name] = entry->second;
  uint64_t offset = address - startOf(number);
  if (storage == Storage::Elsewhere) {
    throw failure("is in ", kind, name, ", which is not data that this file defines");
  }
  if (offset > bytes.size() || size > bytes.size() - offset) {
    throw failure("at offset ", int64_t(offset), " is out of the bounds of ", kind, name,
                  ", whose size is ", bytes.size());
  }
  if (storage == Storage::Constant && access == Access::Write) {
    throw failure("is in ", kind, name, ", which is constant");
  }
  return bytes.data() + offset;
}

Scalar Memory::load(uint64_t address, uint64_t size) {
  const Byte* bytes = locate(address, size, Access::Read);
  Scalar scalar;
  for (uint64_t i = 0; i < size; ++i) {
    scalar.bits |= uint64_t{bytes[i].bits} << 8 * i;
    scalar.undefined |= uint64_t{bytes[i].undefined} << 8 * i;
  }
  return scalar;
}

void Memory::store(uint64_t address, uint64_t size, Scalar scalar) {
  Byte* bytes = locate(address, size, Access::Write);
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
  const Byte* source = locate(from, size, Access::Read);
  std::memmove(locate(to, size, Access::Write), source, size * sizeof(Byte));
}

void Memory::fill(uint64_t to, Scalar byte, uint64_t size) {
  std::fill_n(locate(to, size, Access::Write), size,
              Byte{uint8_t(byte.bits), uint8_t(byte.undefined)});
}

std::string Memory::read(uint64_t address, uint64_t size) {
  const Byte* bytes = locate(address, size, Access::Read);
  std::string text;
  for (uint64_t i = 0; i < size; ++i) {
    text += char(Scalar{bytes[i].bits, bytes[i].undefined}.defined("a byte that is read"));
  }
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
  Byte* bytes = locate(address, text.size(), Access::Write);
  for (char each : text) *bytes++ = {uint8_t(each), 0};
}

}  // namespace minicc::interpreter
