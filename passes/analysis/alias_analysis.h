// Whether two accesses to memory may touch the same bytes. They cannot if
//
//  - they are at different offsets from one pointer;
//  - their pointers come from different objects or `restrict` parameters;
//  - one is in an object whose address never escapes, and the other's pointer comes from elsewhere;
//  - or their alias types differ.
//
// The answers stay right while a pass moves, merges and adds instructions.
#pragma once

#include <vector>

#include "passes/analysis/library.h"
#include "passes/pass.h"

namespace minicc {

/// What a pointer is derived from.
struct Origin {
  enum Kind : uint8_t {
    Unset,      ///< Nothing has reached it yet.
    Anywhere,   ///< A value that is newer than the analysis.
    Outside,    ///< Memory, a call or an integer: anything that has escaped.
    Parameter,  ///< The same, except for what this call of the function made.
    // Each of these is apart from all the others.
    Restrict,
    Allocation,
    Slot,
    Symbol,
  };
  Kind kind = Unset;
  uint32_t id = 0;  ///< Of the value, slot or symbol.

  bool isIdentified() const { return kind >= Restrict; }
  bool operator==(const Origin&) const = default;
};

/// Call this on dropping or delaying a store. A variable whose slot may be out of date must read
/// as optimized out.
inline void hideFromDebuggers(Function& function, Origin written) {
  if (written.kind != Origin::Slot) return;
  Slot& slot = function.slots[SlotId(written.id)];
  slot.variable = {};
  // The slots that were merged into one are chained from it.
  for (SlotId next = slot.nextMerged; next; next = function.slots[next].nextMerged)
    function.slots[next].variable = {};
}

/// `size` bytes from `address`.
struct Place {
  /// Somewhere before or after the address, in the same object.
  static constexpr int64_t kUnknownSize = -1;

  Operand address;
  int64_t size = kUnknownSize;
  Origin origin;
  uint32_t aliasType = 0;

  bool sharesPointerWith(const Place& other) const {
    return address.kind == other.address.kind && address.id == other.address.id &&
           size != kUnknownSize && other.size != kUnknownSize;
  }
  bool covers(const Place& other) const {
    uint64_t start = uint64_t(other.address.number) - address.number;
    return sharesPointerWith(other) && other.size <= size && start <= uint64_t(size - other.size);
  }
};

class AliasAnalysis {
 public:
  /// Linear in the size of the function.
  AliasAnalysis(const Function& function, PassContext& context);

  Origin originOf(const Operand& pointer) const;
  /// Whether anything but pointers of that very origin can reach the memory.
  bool escapes(Origin origin) const;
  /// What one of an instruction's Address operands names.
  Place placeOf(const Instruction& instruction, const Operand& address) const;
  Place placeOf(const Instruction& instruction) const {
    return placeOf(instruction, *instruction.address());
  }

  bool mayOverlap(const Place& a, const Place& b) const;
  bool mayWrite(const Instruction& instruction, const Place& place) const;
  bool mayRead(const Instruction& instruction, const Place& place) const;
  /// Whether reading the place cannot fault, wherever in the function that is done.
  bool isAlwaysReadable(const Place& place) const;

 private:
  LibraryFunction libraryFunctionOf(const Instruction& instruction) const;
  std::span<const Operand> pointerInputs(const Instruction& instruction) const;
  void findOrigins(std::span<const BlockId> order);
  bool dropMixedRestricts(std::span<const BlockId> order);
  bool updateOrigin(const Instruction& instruction);
  bool mayBeNull(const Operand& pointer) const;
  bool isDistance(const Instruction& instruction) const;
  void noteEscapes(const Instruction& instruction);
  bool mayAccessOpaquely(const Instruction& instruction, const Place& place, bool writes) const;
  bool isConstant(const Place& place) const;

  const Function& function_;
  const ModuleFacts* facts_;
  IdVector<ValueId, Origin> origins_;
  IdVector<ValueId, uint8_t> mayBeNull_;  ///< A null that joins a pointer leaves its origin alone.
  IdVector<ValueId, uint8_t> escapedValues_;
  IdVector<SlotId, uint8_t> escapedSlots_;
  std::vector<uint32_t> escapedSymbols_;  ///< Sorted. Only those that the module keeps to itself.
};

}  // namespace minicc
