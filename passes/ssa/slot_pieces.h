// Decides which stack slots can become values, and into which pieces each is cut.
#pragma once

#include <vector>

#include "mir/ir/function.h"

namespace minicc {

/// Some bytes of a slot, which become one variable.
struct Piece {
  uint8_t offset;
  Type type;

  int64_t end() const { return offset + sizeOf(type); }
};

/// Every write to a promoted slot covers whole pieces, or a lane or half of a vector. A read may
/// cover parts of several.
struct SlotPieces {
  struct Range {
    uint32_t first = 0;
    uint32_t count = 0;              ///< 0 for a slot that stays in memory, or is not used.
    const char* obstacle = nullptr;  ///< Why it stays in memory.
    Location location = {};
  };
  IdVector<SlotId, Range> ranges;
  /// Each slot's in order of offset.
  std::vector<Piece> pieces;
  /// The instructions that name a slot as an address, block by block and in order.
  std::vector<Instruction*> accesses;
  std::vector<SlotId> vectorArrays;  ///< Those that hold vectors but are too large, with repeats.
};

/// Turns arrays of vectors into slots that are small enough to cut. Returns whether it did.
bool splitVectorArrays(Function& function, const SlotPieces& cut);
SlotPieces cutSlots(Function& function);

}  // namespace minicc
