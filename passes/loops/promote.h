// Keeps a place in memory in a value for the length of a loop.
#pragma once

#include "passes/analysis/alias_analysis.h"
#include "passes/analysis/loop_view.h"
#include "passes/edit/ssa_updater.h"

namespace minicc {

/// Whether it calls a function such as `sin`, which returns, and touches no memory but errno.
bool isMathCall(const Instruction& instruction, const ModuleFacts* facts);

/// The instructions of a loop that touch memory, and which of them are sure to run once it starts.
class LoopAccesses {
 public:
  LoopAccesses(const LoopView& loop, const Dominators& dominators, const ModuleFacts* facts);

  /// Whether there are few enough writers to check each load against them all.
  bool isManageable() const;
  std::span<Instruction* const> all() const { return all_; }
  std::span<Instruction* const> writers() const { return writers_; }
  /// Whether the first iteration reaches the instruction, whatever happens before.
  bool isSureToRun(const Instruction& instruction) const;

 private:
  std::vector<Instruction*> all_;
  std::vector<Instruction*> writers_;
  std::vector<InstructionId> sureToRun_;  ///< Sorted. Only those that may fault.
};

/// Loops must come outer ones first. Their loads have no values until `ssa.finish()`.
void promoteMemory(Function& function, PassContext& context, const LoopView& loop,
                   const LoopAccesses& accesses, const AliasAnalysis& aliases, SsaUpdater& ssa);

}  // namespace minicc
