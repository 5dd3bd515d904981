// A set of the members of an enum whose values are single bits.
#pragma once

#include <type_traits>

namespace minicc {

template <class Enum>
class Flags {
 public:
  constexpr Flags() = default;
  template <class... More>
  constexpr Flags(Enum first, More... more) : bits_((Bits(first) | ... | Bits(more))) {}

  /// Whether any of `flags` is in the set.
  constexpr bool has(Flags flags) const { return (bits_ & flags.bits_) != 0; }
  constexpr bool hasAll(Flags flags) const { return (bits_ & flags.bits_) == flags.bits_; }
  constexpr void set(Flags flags, bool on = true) {
    bits_ = on ? bits_ | flags.bits_ : bits_ & ~flags.bits_;
  }
  constexpr void clear(Flags flags) { set(flags, false); }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr Flags operator|(Flags other) const {
    other.set(*this);
    return other;
  }
  constexpr Flags operator&(Flags other) const {
    other.bits_ &= bits_;
    return other;
  }
  constexpr bool operator==(const Flags&) const = default;

 private:
  using Bits = std::underlying_type_t<Enum>;
  Bits bits_ = 0;
};

}  // namespace minicc
