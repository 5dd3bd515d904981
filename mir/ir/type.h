// The types of values, and the conditions that compare them.
#pragma once

#include <cstdint>
#include <string_view>

namespace minicc {

/// An address is an I64. F80 is never the type of a value: it describes memory, for the `f80`
/// opcodes and for aggregates. A vector's type is only its width: each `v` opcode says what lanes
/// it sees.
enum class Type : uint8_t { None, I8, I16, I32, I64, F32, F64, F80, V128, V256 };
constexpr unsigned kTypeCount = 10;

constexpr bool isInteger(Type type) { return type >= Type::I8 && type <= Type::I64; }
constexpr bool isFloat(Type type) { return type == Type::F32 || type == Type::F64; }
constexpr bool isVector(Type type) { return type >= Type::V128; }

inline constexpr uint8_t kTypeSizes[kTypeCount] = {0, 1, 2, 4, 8, 4, 8, 16, 16, 32};
constexpr unsigned sizeOf(Type type) { return kTypeSizes[unsigned(type)]; }
constexpr unsigned bitsOf(Type type) { return 8 * sizeOf(type); }
constexpr uint64_t signBitOf(Type type) { return uint64_t{1} << (bitsOf(type) - 1); }

/// The integer type of 1, 2, 4 or 8 bytes.
constexpr Type integerOfSize(uint64_t bytes) {
  return bytes == 1 ? Type::I8 : bytes == 2 ? Type::I16 : bytes == 4 ? Type::I32 : Type::I64;
}

/// The low bits of `number` that fit in `type`, read as signed or as unsigned. A vector keeps all.
constexpr int64_t signExtend(int64_t number, Type type) {
  unsigned unused = -bitsOf(type) % 64;
  return int64_t(uint64_t(number) << unused) >> unused;
}
constexpr uint64_t zeroExtend(int64_t number, Type type) {
  unsigned unused = -bitsOf(type) % 64;
  return uint64_t(number) << unused >> unused;
}
constexpr bool fitsIn32Bits(int64_t number) { return number == int32_t(number); }

std::string_view nameOf(Type type);

class TypeSet {
 public:
  constexpr TypeSet() = default;
  template <class... More>
  constexpr TypeSet(Type first, More... more)
      : bits_(((1U << unsigned(first)) | ... | (1U << unsigned(more)))) {}

  constexpr bool contains(Type type) const { return bits_ >> unsigned(type) & 1; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }
  constexpr bool operator==(const TypeSet&) const = default;

 private:
  uint16_t bits_ = 0;
};

constexpr TypeSet kIntegers{Type::I8, Type::I16, Type::I32, Type::I64};
constexpr TypeSet kWideIntegers{Type::I32, Type::I64};
constexpr TypeSet kFloats{Type::F32, Type::F64};
constexpr TypeSet kScalars = kIntegers | kFloats;
constexpr TypeSet kVectors{Type::V128, Type::V256};
constexpr TypeSet kRegisterTypes = kScalars | kVectors;

/// Each condition stands beside its negation. A comparison with a NaN satisfies FNe, the FNot
/// conditions and Unordered, and no other.
// clang-format off
enum class Condition : uint8_t {
  Eq, Ne,   SLt, SGe,   SGt, SLe,   ULt, UGe,   UGt, ULe,
  FEq, FNe,   FLt, FNotLt,   FGt, FNotGt,   FLe, FNotLe,   FGe, FNotGe,   Ordered, Unordered,
};
// clang-format on
constexpr unsigned kConditionCount = 22;

constexpr Condition negated(Condition condition) { return Condition(unsigned(condition) ^ 1); }
constexpr bool comparesFloats(Condition condition) { return condition >= Condition::FEq; }
/// Whether a comparison with a NaN raises the exception "invalid".
constexpr bool signalsOnNan(Condition condition) {
  return condition >= Condition::FLt && condition <= Condition::FNotGe;
}
constexpr bool isEquality(Condition condition) { return condition <= Condition::Ne; }
constexpr bool isSignedOrder(Condition condition) {
  return condition >= Condition::SLt && condition <= Condition::SLe;
}
constexpr bool isUnsignedOrder(Condition condition) {
  return condition >= Condition::ULt && condition <= Condition::ULe;
}

/// The condition that gives the same answer with the operands exchanged: `a < b` is `b > a`.
Condition mirrored(Condition condition);
std::string_view nameOf(Condition condition);

}  // namespace minicc
