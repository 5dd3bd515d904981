// Follows the variables that have become values through a function's code.
#pragma once

#include <vector>

#include "target-x86/emit/debug/trace.h"
#include "target-x86/emit/debug/value_places.h"

namespace minicc::x86 {

class LocationListBuilder {
 public:
  /// `slotPlaces` has nothing for a slot that has no room in the frame.
  LocationListBuilder(const Function& function, const IdVector<SlotId, Place>& slotPlaces,
                      Trace& trace);

  /// Finds where the variables of a location's state are just before `instruction`, or else all
  /// through it. Returns whether anything has changed; then `commit` must follow.
  bool look(const Instruction& instruction, Location location, bool isThroughout);
  /// What was found holds from `point` on.
  void commit(CodePoint point);
  void finish();

 private:
  /// The places of the pieces that have one, in the order of the pieces.
  using View = std::vector<std::pair<PieceId, Place>>;

  /// The oldest register that has a value, and the oldest slot if that is older still.
  struct Holders {
    SlotId slot = {};
    Register reg = Register::None;
  };

  Place placeOf(const Binding& binding) const;
  /// Takes the pieces of one variable off the front of a view.
  std::span<const View::value_type> take(std::span<const View::value_type>& view,
                                         uint32_t list) const;

  const Function& function_;
  const VariableStates& states_;
  const IdVector<SlotId, Place>& slotPlaces_;
  Trace& trace_;
  ValuePlaces places_;
  IdVector<ValueId, Holders> holders_;  ///< Filled in only during `look`.
  IdVector<PieceId, uint32_t> listOf_;
  // What `view_` was made of.
  StateId lastState_;
  Holdings lastHoldings_;
  View view_;
  View found_;
};

}  // namespace minicc::x86
