// The interpreter's values and memory, in which each bit is known to be defined or not.
//
// Objects lie 4 GiB apart in an imaginary address space, and no address is used twice. So an
// address shows which object it was derived from, even well out of bounds or after that object has
// gone, and every run of a program sees the same addresses.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "mir/ir/operand.h"

namespace minicc::interpreter {

/// The program cannot go on. The interpreter adds where it was.
struct Failure {
  std::string message;
};

struct Scalar {
  uint64_t bits = 0;       ///< Zero above the width of its type.
  uint64_t undefined = 0;  ///< Which of the bits mean nothing.

  static Scalar arbitrary(Type type) { return {0, zeroExtend(-1, type)}; }
  Scalar as(Type type) const {
    return {zeroExtend(int64_t(bits), type), zeroExtend(int64_t(undefined), type)};
  }
  /// The bits, if all are defined. `role` is "the divisor", say.
  uint64_t defined(std::string_view role) const;
};

enum class Storage : uint8_t { Static, Constant, Stack, Heap, Elsewhere };

class Memory {
 public:
  /// So is the reach of an address, to either side of its object's start.
  static constexpr uint64_t kLargestObject = 1U << 31;

  /// A new object, all undefined. Messages call it `kind` and `name`, which must outlive it.
  uint64_t allocate(uint64_t size, Storage storage, std::string_view kind,
                    std::string_view name = {});
  void release(uint64_t address) { objects_.erase(numberOf(address)); }
  void makeConstant(uint64_t address) {
    objects_.at(numberOf(address)).storage = Storage::Constant;
  }
  /// The size of the heap object that starts at `address`.
  uint64_t heapSize(uint64_t address) const;

  Scalar load(uint64_t address, uint64_t size);
  void store(uint64_t address, uint64_t size, Scalar scalar);
  /// The two ranges are apart, or the same.
  void copy(uint64_t to, uint64_t from, uint64_t size);
  /// The two ranges may overlap.
  void move(uint64_t to, uint64_t from, uint64_t size);
  void fill(uint64_t to, Scalar byte, uint64_t size);

  // These are for library functions, and fail on an undefined bit.
  std::string read(uint64_t address, uint64_t size);
  /// Up to, and without, the first zero byte.
  std::string readString(uint64_t address, uint64_t limit = UINT64_MAX);
  void write(uint64_t address, std::string_view bytes);

 private:
  struct Byte {
    uint8_t bits = 0;
    uint8_t undefined = UINT8_MAX;
  };
  struct Object {
    std::vector<Byte> bytes;
    Storage storage;
    std::string_view kind;
    std::string_view name;
  };
  enum class Access : uint8_t { Read, Write };

  static uint32_t numberOf(uint64_t address) { return (address + kLargestObject) >> 32; }
  static uint64_t startOf(uint32_t number) { return uint64_t{number} << 32; }
  Byte* locate(uint64_t address, uint64_t size, Access access);

  std::unordered_map<uint32_t, Object> objects_;
  uint32_t latest_ = 0;
};

}  // namespace minicc::interpreter
