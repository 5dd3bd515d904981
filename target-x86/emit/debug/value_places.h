// Which registers and spill slots hold the values that variables have, at each instruction of a
// Framed function.
#pragma once

#include <vector>

#include "mir/ir/variable_states.h"

namespace minicc::x86 {

/// A register or a spill slot.
struct Holder {
  Register reg = Register::None;
  SlotId slot = {};

  bool operator==(const Holder&) const = default;
};

struct Holding {
  ValueId value;
  Holder holder;
  /// It is a phi's next value, put in place before the phi's block is reached.
  bool isEarly = false;

  bool operator==(const Holding&) const = default;
};
using Holdings = std::vector<Holding>;

class ValuePlaces {
 public:
  /// The function must have variable states.
  explicit ValuePlaces(const Function& function);

  /// Makes this the current instruction. It is fast if that comes soon after the last.
  void moveTo(const Instruction& instruction);
  const Holdings& before() const { return before_; }
  /// What is in place before the instruction, and after it too.
  const Holdings& throughout();

 private:
  void findWantedValues();
  void propagate();
  bool meet(BlockId block, const Holdings& incoming);
  void noteUses(Holdings& holdings, const Instruction& instruction) const;
  void step(Holdings& holdings, const Instruction& instruction) const;
  void removeDestroyed(Holdings& holdings, const Instruction& instruction) const;

  const Function& function_;
  const VariableStates& states_;
  IdVector<ValueId, uint8_t> isWanted_;
  IdVector<BlockId, Holdings> onEntry_;
  IdVector<BlockId, uint8_t> isReached_;
  const Instruction* current_ = nullptr;
  Holdings before_;
  Holdings throughout_;
  mutable Holdings moved_;
};

}  // namespace minicc::x86
