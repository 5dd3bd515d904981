// Copies a region of blocks, such as a loop.
#pragma once

#include <span>
#include <vector>

#include "passes/edit/ssa_updater.h"

namespace minicc {

/// A copy of `original`, in no block yet, whose results redefine the original's.
Instruction& cloneAndRedefine(Function& function, const Instruction& original, SsaUpdater& ssa);

/// Gives `copy` an edge to `target`, whose phis get what those of `model.block` get along `model`.
/// The two targets are the same block, or one is a copy of the other.
void addEdgeLike(Function& function, BlockId copy, BlockId target, Edge model);

/// Points an edge at `copy`, a copy of its target or its original, and keeps the phis' operands.
void redirectToCopy(Function& function, BlockId from, uint32_t successor, BlockId copy);

/// Whether a block may exist twice. One that holds inline assembly or an indirect jump may not.
bool canClone(const Function& function, BlockId block);

/// The copies use the originals' values by name until `ssa.repairUses()`. So a pass clones as much
/// as it likes, joins the copies up with redirectToCopy, and repairs once.
class BlockCloner {
 public:
  BlockCloner(Function& function, SsaUpdater& ssa) : function_(&function), ssa_(&ssa) {}

  /// Puts copies of `blocks` after `after`, and returns the last. Edges within the region lead to
  /// the copies, and edges out of it to the same blocks. No edge leads into the copies yet.
  BlockId clone(std::span<const BlockId> blocks, BlockId after);
  /// Makes a loop go through `count` copies of its blocks in turn, and returns their latches. The
  /// first is the original. Each keeps its exits.
  std::vector<BlockId> repeatLoop(std::span<const BlockId> blocks, Edge backEdge, uint32_t count);
  /// The copy made by the latest `clone`. A block outside its region stands for itself.
  BlockId copyOf(BlockId block) const {
    bool isCopied = copies_.contains(block) && copies_[block] && copies_[block] >= firstCopy_;
    return isCopied ? copies_[block] : block;
  }

 private:
  Function* function_;
  SsaUpdater* ssa_;
  IdVector<BlockId, BlockId> copies_;
  BlockId firstCopy_;
};

}  // namespace minicc
