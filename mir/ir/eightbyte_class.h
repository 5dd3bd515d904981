// The System V psABI (3.2.3) passes a small aggregate by giving each 8 bytes of it a class. A front
// end merges the classes of nested types, and the target those of the flat fields of a signature.
#pragma once

#include <cstdint>

namespace minicc {

/// Memory in either eightbyte puts the whole aggregate there.
enum class EightbyteClass : uint8_t { None, SseUp, Sse, Integer, X87, X87Up, Memory };

/// The class of an eightbyte that two fields share.
constexpr EightbyteClass merge(EightbyteClass a, EightbyteClass b) {
  using enum EightbyteClass;
  if (a == b || b == None) return a;
  if (a == None) return b;
  if (a == Memory || b == Memory) return Memory;
  if (a <= Sse && b <= Sse) return Sse;
  return a == Integer || b == Integer ? Integer : Memory;
}

}  // namespace minicc
