// Constants that only the linker can finish, and static data made of constants.
//
// Arithmetic is folded while the tree is built (see TreeBuilder), so a constant number is always a
// leaf. What remains here are addresses, and the step from leaves to bytes and back.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "frontend/ast/tree.h"

namespace minicc::c {

/// `value` cut to `bits` bits, then sign- or zero-extended.
inline Int128 wrapToBits(Int128 value, unsigned bits, bool isSigned) {
  unsigned spare = 128 - bits;
  UInt128 shifted = static_cast<UInt128>(value) << spare;
  return isSigned ? static_cast<Int128>(shifted) >> spare : static_cast<Int128>(shifted >> spare);
}

/// The bytes of a floating-point value in the format of `type`; and back, unless that is _Float128.
UInt128 encodeReal(long double value, const Type* type);
long double decodeReal(UInt128 bits, const Type* type);

/// The value of a pointer or integer expression, if the linker can compute it.
std::optional<AddressConstant> evaluateAddress(const Expr* expr);
/// The same for the address of an lvalue.
std::optional<AddressConstant> evaluateLvalue(const Expr* lvalue);

/// The scalar that `lvalue` holds for good, being part of a constant with a known initializer.
struct StoredConstant {
  UInt128 bits = 0;
  const AddressConstant* address = nullptr;  ///< instead of the bits
};
std::optional<StoredConstant> readConstant(const Expr* lvalue);

/// The characters from `pointer` up to a zero, if they are part of such a constant.
std::optional<std::string_view> readConstantString(const Expr* pointer);

/// Turns the entries of an initializer into bytes and addresses.
class DataWriter {
 public:
  /// Returns false if the entry's value is not a constant.
  bool write(const InitializerEntry& entry);
  size_t addressCount() const { return addresses_.size(); }
  StaticData finish(Arena& arena) const;

 private:
  bool writeValue(uint64_t offset, uint64_t size, const Expr* value);
  void writeBits(uint64_t offset, uint64_t size, UInt128 bits);
  void writeBitField(uint64_t offset, const Member& member, UInt128 bits);
  void writeAddress(const StaticData::Address& address);
  bool copyObject(uint64_t offset, uint64_t size, const Expr* source);
  void clear(uint64_t offset, uint64_t size);
  char* reserve(uint64_t offset, uint64_t size);

  std::vector<char> bytes_;
  std::map<uint64_t, StaticData::Address> addresses_;  ///< by where they end
  uint64_t usedBytes_ = 0;                             ///< bytes_ grows ahead of need
  uint64_t extent_ = 0;
};

}  // namespace minicc::c
