// Physical registers. A register is one unit whatever width is used: the width is the operand's.
#pragma once

#include <bit>
#include <cstdint>

#include "mir/ir/type.h"

namespace minicc {

/// A target numbers its registers from 0.
enum class Register : uint8_t { None = 255 };
constexpr unsigned kMaxRegisters = 32;
constexpr unsigned indexOf(Register reg) { return unsigned(reg); }

/// A value's type decides its class.
enum class RegisterClass : uint8_t { Integer, Float };
constexpr unsigned kRegisterClassCount = 2;
constexpr RegisterClass classOf(Type type) {
  return type <= Type::I64 ? RegisterClass::Integer : RegisterClass::Float;
}

class RegisterSet {
 public:
  constexpr RegisterSet() = default;
  template <class... More>
  constexpr RegisterSet(Register first, More... more) : bits_((bit(first) | ... | bit(more))) {}
  static constexpr RegisterSet fromBits(uint32_t bits) {
    RegisterSet set;
    set.bits_ = bits;
    return set;
  }

  constexpr bool contains(Register reg) const { return (bits_ & bit(reg)) != 0; }
  constexpr void insert(Register reg) { bits_ |= bit(reg); }
  constexpr void erase(Register reg) { bits_ &= ~bit(reg); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr unsigned size() const { return std::popcount(bits_); }
  constexpr uint32_t bits() const { return bits_; }
  /// The member with the lowest number, or Register::None.
  constexpr Register first() const {
    return empty() ? Register::None : Register(std::countr_zero(bits_));
  }

  constexpr RegisterSet operator|(RegisterSet other) const { return fromBits(bits_ | other.bits_); }
  constexpr RegisterSet operator&(RegisterSet other) const { return fromBits(bits_ & other.bits_); }
  constexpr RegisterSet operator-(RegisterSet other) const {
    return fromBits(bits_ & ~other.bits_);
  }
  constexpr void operator|=(RegisterSet other) { bits_ |= other.bits_; }
  constexpr void operator&=(RegisterSet other) { bits_ &= other.bits_; }
  constexpr void operator-=(RegisterSet other) { bits_ &= ~other.bits_; }
  constexpr bool operator==(const RegisterSet&) const = default;

  struct Iterator {
    uint32_t rest;
    constexpr Register operator*() const { return Register(std::countr_zero(rest)); }
    constexpr void operator++() { rest &= rest - 1; }
    constexpr bool operator==(const Iterator&) const = default;
  };
  constexpr Iterator begin() const { return {bits_}; }
  constexpr Iterator end() const { return {0}; }

 private:
  static constexpr uint32_t bit(Register reg) { return 1U << indexOf(reg); }
  uint32_t bits_ = 0;
};

}  // namespace minicc
