// An access's alias type is two small numbers in one. For C, the kind tells an `int` from a
// `double`, and the part tells `p->count` from `q->limit`. Zero in either says nothing.
#pragma once

#include <cstdint>

namespace minicc {

constexpr uint32_t kAliasKinds = 16;
constexpr uint32_t kAliasParts = 128;

constexpr uint32_t makeAliasType(uint32_t kind, uint32_t part) { return kind + kAliasKinds * part; }

constexpr bool areDisjointAliasTypes(uint32_t a, uint32_t b) {
  auto differ = [](uint32_t x, uint32_t y) { return x != y && x != 0 && y != 0; };
  return differ(a % kAliasKinds, b % kAliasKinds) || differ(a / kAliasKinds, b / kAliasKinds);
}

}  // namespace minicc
