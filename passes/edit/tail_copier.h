// The mechanics of tail duplication in SSA form, which loop rotation uses too.
#pragma once

#include <optional>
#include <vector>

#include "passes/edit/ssa_updater.h"

namespace minicc {

/// The number of instructions in `block` that emit code. Counting stops soon after `limit`.
uint32_t codeSize(const Function& function, BlockId block, uint32_t limit);

/// An edge is named as in the tail's list of predecessors. The function is not in SSA form again
/// until `finish`.
class TailCopier {
 public:
  explicit TailCopier(Function& function) : function_(function), ssa_(function) {}

  /// The successor to which the tail must go if it is entered along `entry`, if that is known.
  std::optional<uint32_t> predict(Edge entry);
  /// Whether that is known of a bare branch that comes right after the tail.
  bool predictsNext(Edge entry) const;
  /// Gives `entry` its own copy of the tail, in which a predicted branch is a jump.
  void copyOnto(Edge entry);
  /// Deletes dead blocks, repairs SSA form, propagates copies, and joins what is now straight.
  void finish();

 private:
  void findConstants(const Block& tail, uint32_t predecessor);
  Operand simplified(const Operand& use) const;
  std::optional<bool> isImplied(const Instruction& branch, Edge entry) const;
  void resolvePhis(const Block& tail, Instruction& jump, uint32_t predecessor);
  void propagateCopies();
  void straighten(BlockId block);

  Function& function_;
  SsaUpdater ssa_;
  /// The tail's values that are constant along the edge last predicted.
  std::vector<std::pair<ValueId, Operand>> constants_;
  std::vector<Instruction*> copies_;
  std::vector<BlockId> changed_;
};

}  // namespace minicc
