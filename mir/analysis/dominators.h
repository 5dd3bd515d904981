// The dominator tree: a block dominates another if every path from the entry to the other passes
// through it. Unreachable blocks are not in the tree.
#pragma once

#include <span>
#include <vector>

#include "mir/analysis/depth_first.h"

namespace minicc {

class Dominators {
 public:
  void compute(const Function& function, const DepthFirstOrder& order);

  /// In constant time. A block dominates itself; the answer is no if either is unreachable.
  bool dominates(BlockId dominator, BlockId block) const {
    return nodes_[block].number - nodes_[dominator].number < nodes_[dominator].subtreeSize;
  }
  bool strictlyDominates(BlockId dominator, BlockId block) const {
    return dominator != block && dominates(dominator, block);
  }
  /// None for the entry.
  BlockId immediateDominator(BlockId block) const { return nodes_[block].parent; }
  /// The blocks that `block` immediately dominates, in reverse post-order.
  std::span<const BlockId> children(BlockId block) const {
    return {children_.data() + nodes_[block].firstChild, nodes_[block].childCount};
  }
  /// 0 for the entry.
  uint32_t depth(BlockId block) const { return nodes_[block].depth; }
  /// A walk of the tree, parents first, for passes that keep a scoped table without recursion.
  std::span<const BlockId> preOrder() const { return preOrder_; }
  /// The deepest block that dominates both. Costs the distance from `a` up to it.
  BlockId commonDominator(BlockId a, BlockId b) const {
    while (!dominates(a, b)) a = immediateDominator(a);
    return a;
  }

 private:
  struct Node {
    BlockId parent;
    uint32_t number = UINT32_MAX;  ///< In preOrder_, where a subtree is one run.
    uint32_t subtreeSize = 0;
    uint32_t depth = 0;
    uint32_t firstChild = 0;
    uint32_t childCount = 0;
  };

  void findParents(const Function& function, const DepthFirstOrder& order);
  void numberTree(std::span<const BlockId> reversePostOrder);

  IdVector<BlockId, Node> nodes_;
  std::vector<BlockId> children_;
  std::vector<BlockId> preOrder_;
};

}  // namespace minicc
