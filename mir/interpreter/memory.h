// The interpreter's values and memory, in which each bit is known to be defined or not.
//
// Objects are scattered over an imaginary address space, at multiples of 4 GiB, and no address is
// used twice. So an address shows which object it was derived from, even well out of bounds or
// after that object has gone, and every run of a program sees the same addresses.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "mir/ir/operand.h"

namespace minicc::interpreter {

/// The program cannot go on. The interpreter adds where it was.
struct Failure {
  std::string message;
  bool isLimit = false;  ///< The program may be right, but asks too much of the interpreter.
};

struct Scalar {
  uint64_t bits = 0;       ///< Zero above the width of its type.
  uint64_t undefined = 0;  ///< Which of the bits mean nothing.

  static Scalar arbitrary(Type type) { return {0, zeroExtend(-1, type)}; }
  Scalar as(Type type) const {
    return {zeroExtend(int64_t(bits), type), zeroExtend(int64_t(undefined), type)};
  }
  /// As a register holds a value of `type`: the bits above it are arbitrary.
  Scalar inRegister(Type type) const {
    return {zeroExtend(int64_t(bits), type), undefined | ~zeroExtend(-1, type)};
  }
  /// The bits, if all are defined. `role` is "the divisor", say.
  uint64_t defined(std::string_view role) const {
    if (undefined) failAsUndefined(role);
    return bits;
  }
  [[noreturn]] static void failAsUndefined(std::string_view role);
};

enum class Storage : uint8_t { Static, Constant, Stack, Heap, Elsewhere };

/// Memory whose contents are made up when they are needed.
class ForeignMemory {
 public:
  virtual ~ForeignMemory() = default;
  /// Whether the program may reach the object of this index.
  virtual bool owns(uint32_t index) const = 0;
  virtual Scalar load(uint64_t address, uint64_t size) = 0;
  virtual void store(uint64_t address, uint64_t size, Scalar scalar) = 0;
};

class Memory {
 public:
  /// So is the reach of an address, to either side of its object's start.
  static constexpr uint64_t kLargestObject = 1U << 31;
  /// `allocate` counts up to here, and the indexes of foreign objects go on to twice this.
  static constexpr uint32_t kFirstForeign = 1U << 30;
  /// Each object has an index, from which its address follows. The null pointer's is 0.
  static uint64_t startOf(uint32_t index);
  static uint32_t indexOf(uint64_t address);
  static int64_t offsetOf(uint64_t address) { return int32_t(address); }

  struct Byte {
    uint8_t bits = 0;
    uint8_t undefined = UINT8_MAX;
  };
  struct Object {
    uint64_t size;
    Storage storage;
    std::string_view kind;
    std::string_view name;
    std::vector<Byte> bytes = {};  ///< As far as they have been accessed.
    uint64_t movedTo = 0;          ///< Foreign memory that holds the contents instead.
  };

  /// Forgets every object. The next one gets the index after `firstIndex`.
  void reset(ForeignMemory* foreign, uint32_t firstIndex);
  /// How many more bytes may be put to use, copied or filled.
  uint64_t allowance = UINT64_MAX;
  struct Touch {
    uint64_t address;
    uint64_t size;
    bool writes;
  };
  /// If set, `load` and `store` add to it.
  std::vector<Touch>* journal = nullptr;

  /// A new object, all undefined. Messages call it `kind` and `name`, which must outlive it.
  uint64_t allocate(uint64_t size, Storage storage, std::string_view kind,
                    std::string_view name = {});
  void release(uint64_t address);
  /// Null if the object has gone, is foreign, or never was.
  Object* objectAt(uint64_t address);
  /// Whether the address is in the reach of something that `allocate` gave.
  bool wasAllocated(uint64_t address) const {
    return indexOf(address) > first_ && indexOf(address) <= latest_;
  }
  void makeConstant(uint64_t address) { objectAt(address)->storage = Storage::Constant; }
  /// The size of the heap object that starts at `address`.
  uint64_t heapSize(uint64_t address);

  Scalar load(uint64_t address, uint64_t size);
  void store(uint64_t address, uint64_t size, Scalar scalar);
  /// The two ranges are apart, or the same.
  void copy(uint64_t to, uint64_t from, uint64_t size);
  /// The two ranges may overlap.
  void move(uint64_t to, uint64_t from, uint64_t size);
  void fill(uint64_t to, Scalar byte, uint64_t size);
  /// Reads the range, only to see that it exists.
  void probe(uint64_t address, uint64_t size);

  // These are for library functions, and fail on an undefined bit.
  std::string read(uint64_t address, uint64_t size);
  /// Up to, and without, the first zero byte.
  std::string readString(uint64_t address, uint64_t limit = UINT64_MAX);
  void write(uint64_t address, std::string_view bytes);

 private:
  enum class Access : uint8_t { Read, Write };

  /// Null for foreign memory, and `address` then says where in that.
  Byte* locate(uint64_t& address, uint64_t size, Access access);
  [[noreturn]] void failToLocate(uint64_t address, uint64_t size, Access access);
  void spend(uint64_t size);

  std::unordered_map<uint32_t, Object> objects_;
  ForeignMemory* foreign_ = nullptr;
  uint32_t first_ = 0;
  uint32_t latest_ = 0;
};

}  // namespace minicc::interpreter
