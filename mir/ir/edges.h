// Every edit of the control-flow graph goes through these, which keep the two ends of each edge and
// the operands of phis in step. Removing an edge moves the target's last predecessor into its
// place.
#pragma once

#include "mir/ir/function.h"

namespace minicc {

/// Appends a successor to `from`. The phis of `to` get an undef operand, whose index is returned.
uint32_t addEdge(Function& function, BlockId from, BlockId to);

/// Points a successor of `from` at `to` instead. Returns as addEdge does.
uint32_t redirectEdge(Function& function, BlockId from, uint32_t successor, BlockId to);

/// Removes all of a block's successors, but not its terminator.
void removeSuccessors(Function& function, BlockId block);

/// Turns a block's terminator into a jump along one of its edges, and removes the others.
void replaceWithJump(Function& function, BlockId block, uint32_t keptSuccessor);

/// Negates the condition of a block's branch and exchanges its successors.
void invertBranch(Function& function, BlockId block);

/// Puts a new block, which only jumps, on an edge, and places it after `from`. On an edge of an
/// indirect jump the new block takes over the target's label.
BlockId splitEdge(Function& function, BlockId from, uint32_t successor);

/// Moves `first`, what follows it and its block's successors to a new block, which is returned. The
/// old block is left without a terminator.
BlockId splitBlock(Function& function, Instruction& first);

/// Appends to `block`, in place of its jump, the successor of which it is the only predecessor.
/// That block's phis become copies.
void mergeSuccessor(Function& function, BlockId block);

/// Removes a block that has no predecessor but itself.
void removeBlock(Function& function, BlockId block);

/// Returns whether there were any.
bool removeUnreachableBlocks(Function& function);

inline bool isCriticalEdge(const Function& function, BlockId from, uint32_t successor) {
  const Block& source = function.block(from);
  return source.successors.size() > 1 &&
         function.block(source.successor(successor)).predecessors.size() > 1;
}

}  // namespace minicc
