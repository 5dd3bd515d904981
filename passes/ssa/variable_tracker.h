// Records which values variables have, for debuggers, while their slots are being promoted.
#pragma once

#include <vector>

#include "mir/ir/variable_states.h"
#include "passes/edit/ssa_updater.h"
#include "passes/ssa/slot_pieces.h"

namespace minicc {

/// Variable i of the updater must be piece i of the cut.
class VariableTracker {
 public:
  /// Whether any slot that is to be promoted holds a variable.
  static bool isNeeded(const Function& function, const SlotPieces& cut);

  VariableTracker(Function& function, const SlotPieces& cut);

  /// What is assigned, and what is added, from now until the next call belongs to this access.
  void beginAccess(const Instruction& access);
  void noteAssignment(VariableId variable, Operand value);
  /// Gives each instruction the state of the variables before it.
  void finish(std::span<const AddedPhi> phis, std::span<const BlockId> reversePostOrder);

 private:
  using State = std::vector<Binding>;  ///< In order of piece.
  struct Assignment {
    uint32_t position;
    Binding binding;
  };
  struct BlockFacts {
    std::vector<Assignment> assignments;  ///< In order; phis have position 0.
    State onEntry;
    State onExit;
    bool isReached = false;
  };

  void apply(State& state, const Binding& binding) const;
  bool propagate(BlockId block);
  void label(BlockId block);

  Function& function_;
  VariableStates& states_;
  IdVector<VariableId, PieceId> pieces_;
  struct Scope {
    SlotId slot;
    SlotId end;  ///< See VariableStates::scopeEnds.
  };
  IdVector<PieceId, Scope> scopes_;
  /// The order of instructions before any was erased, from 1.
  IdVector<InstructionId, uint32_t> positions_;
  IdVector<BlockId, BlockFacts> blocks_;
  BlockId block_;
  uint32_t position_ = 0;
};

}  // namespace minicc
