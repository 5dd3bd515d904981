// The mechanics of inlining: a copy of one function's body inside another, or inside itself.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "mir/ir/variable_states.h"
#include "passes/analysis/summary.h"

namespace minicc {

/// Whether a call passes and expects what `callee` takes and gives. In C it need not.
bool matchesCallee(const Function& caller, const Instruction& call, const Function& callee);

class BodyCopy {
 public:
  /// Copies `blocks`, the body of `callee`, with the arguments of `call` for its parameters, as far
  /// as they plainly let it run. No edge leads to the copy yet.
  BodyCopy(Function& caller, Instruction& call, const Function& callee,
           std::span<const BlockId> blocks);

  /// Runs the copy instead of the call.
  void replaceCall();
  /// The calls in the copy that got a constant from a parameter.
  const std::vector<Instruction*>& specializedCalls() const { return specializedCalls_; }

 private:
  void bindParameters();
  std::vector<BlockId> reachedAmong(std::span<const BlockId> blocks);
  std::span<const Edge> edgesToCopy(BlockId original) const;
  void copyBlock(BlockId original);
  void copyInstruction(const Instruction& original, BlockId into);
  void copyEdges(BlockId original);
  void translate(Operand& operand);
  SlotId translate(SlotId slot);
  SlotId translateCleanup(SlotId cleanup);
  std::span<const SlotId> translateRoots(std::span<const SlotId> roots);
  Location translate(Location location);
  void translate(VariableInstance& variable);
  IdVector<PieceId, PieceId> copyPieces(std::span<const BlockId> blocks);
  void joinVariableStates(std::span<const BlockId> blocks);

  Function& caller_;
  Instruction& call_;
  const Function& callee_;
  InliningDepths depths_;
  bool isTail_;  ///< The copy returns from the caller, and so its tail calls remain.
  BlockId entry_;
  BlockId last_;
  IdVector<BlockId, BlockId> blocks_;
  IdVector<BlockId, std::optional<uint32_t>> taken_;  ///< The successor that the arguments choose.
  IdVector<ValueId, Operand> values_;
  IdVector<SlotId, SlotId> slots_;
  std::vector<Location> callSites_;  ///< For the callee's own inlined locations.
  std::unordered_map<uint32_t, Location> outermostSites_;  ///< For the calls where those begin.
  std::pair<Location, Location> lastLocation_;
  std::vector<Instruction*> returns_;
  std::vector<Instruction*> specializedCalls_;
};

}  // namespace minicc
