// Which value each variable of the source has, once variables no longer live in slots.
//
// A state lists the variables' values at one point of the program as it was written. It rides in
// the Location of the instructions there, so it goes wherever a pass moves, copies or rewrites
// them:
//
//     %2 = add %1, 1      at sum.c:4  with  i = %1, sum = %7
//     %3 = load [%2]      at sum.c:5  with  i = %2, sum = %7
//
// There is no instruction for it and it is nobody's use, so it cannot sway a pass; and no edit of
// the code can leave a stale value behind, because an instruction never depends on another's state.
// What can happen is that a value is gone, and the debugger then says so.
//
// Three things keep the names in states meaningful: Forwarding and Function::erase report what a
// vanished value was equal to, SsaUpdater repairs states as it repairs uses, and the inliner joins
// the callee's states to that of the call.
#pragma once

#include <span>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

using PieceId = Id<struct PieceTag>;
using StateId = Id<struct StateTag>;

/// Some bytes of a variable, which one value holds.
struct VariablePiece {
  VariableInstance variable;
  uint8_t offset;
  uint8_t size;
};

struct Binding {
  PieceId piece;
  /// A constant, Undef, or a Value plus `number`. It may be wider than the piece.
  Operand value;

  bool operator==(const Binding&) const = default;
};

class VariableStates {
 public:
  /// No state lists more pieces, which keeps the cost linear in functions with thousands.
  static constexpr size_t kMostBindings = 64;

  /// That of an instruction that runs at another time than the source says. It has no bindings, and
  /// an instruction never loses it.
  static constexpr StateId kDisplaced{0};

  VariableStates() { states_.add({}); }
  /// Those of `function`, which gets some if it has none.
  static VariableStates& of(Function& function);

  /// A variable's pieces are added together, in order of offset.
  IdVector<PieceId, VariablePiece> pieces;
  /// A front end may name, for a variable's slot, the first slot that it made after the variable's
  /// scope. Once that or a later one is assigned, states need not list the variable any more.
  IdVector<SlotId, SlotId> scopeEnds;

  /// The state of `first` and then `second`, whose pieces are all in ascending order.
  StateId addState(std::span<const Binding> first, std::span<const Binding> second = {});
  /// None has no bindings.
  std::span<Binding> bindingsOf(StateId state) const {
    return state ? states_[state] : std::span<Binding>();
  }
  /// Drops bindings beyond the limit. The first and the latest variables are the ones that stay.
  static void trim(std::vector<Binding>& bindings);

  /// The same place as `location`, with this state in place of any that it has.
  Location withState(Location location, StateId state);
  Location placeOf(Location location) const {
    return Function::hasState(location) ? pointAt(location).location : location;
  }
  StateId stateAt(Location location) const {
    return Function::hasState(location) ? pointAt(location).state : StateId();
  }

  void noteReplaced(ValueId value, Operand replacement);
  void noteErased(const Function& function, const Instruction& instruction);
  void noteInserted(const Instruction& instruction);
  /// Register allocation turns a phi into moves on the edges before its block, where states still
  /// mean its older value. So call this first.
  void notePhis(const Function& function);
  /// The block of which `value` was a phi then, if any.
  BlockId phiBlockOf(ValueId value) const {
    return phiBlocks_.contains(value) ? phiBlocks_[value] : BlockId();
  }
  /// Follows a value that was replaced or erased to what it equals now, but not past a Value for
  /// which `stopsAt` holds.
  Operand resolved(Operand value, auto stopsAt) const {
    for (unsigned step = 0; value.isValue() && !stopsAt(value); ++step) {
      if (!fates_.contains(value.value()) || !fates_[value.value()].successor) break;
      if (step == kLongestChain) return Operand::undef(value.type);
      value = plus(fates_[value.value()].successor, value.number);
    }
    return value;
  }
  Operand resolved(Operand value) const {
    return resolved(value, [](const Operand&) { return false; });
  }

 private:
  /// Values that are no longer reached may have been replaced by one another in a circle.
  static constexpr unsigned kLongestChain = 64;

  struct Point {
    Location location;
    StateId state;
  };
  struct Fate {
    Operand successor = {};
    bool isReplaced = false;
  };

  static Operand plus(Operand value, int64_t offset) {
    value.number = int64_t(uint64_t(value.number) + uint64_t(offset));
    return value;
  }
  const Point& pointAt(Location location) const {
    return points_[location.index() - Function::kFirstWithState];
  }

  Arena arena_;
  IdVector<StateId, std::span<Binding>> states_;
  std::vector<Point> points_;
  IdVector<ValueId, Fate> fates_;
  IdVector<ValueId, BlockId> phiBlocks_;
};

/// Moves an instruction out of the order of the source. A debugger then takes it for a part of the
/// statement that it joins, so that a breakpoint on its own line is not hit too early or too
/// seldom.
void displace(Function& function, Instruction& instruction, Instruction& before);

}  // namespace minicc
