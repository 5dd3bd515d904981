// A depth-first search of the control-flow graph from the entry.
#pragma once

#include <span>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

class DepthFirstOrder {
 public:
  void compute(const Function& function);

  /// Where it has the choice, this puts a block's first successor before its second.
  std::span<const BlockId> reversePostOrder() const { return reversePostOrder_; }
  std::span<const BlockId> preOrder() const { return preOrder_; }

  bool isReachable(BlockId block) const {
    return nodes_.contains(block) && nodes_[block].preOrder != kUnreached;
  }
  /// A reachable block's index in reversePostOrder().
  uint32_t position(BlockId block) const { return nodes_[block].position; }
  uint32_t preOrderNumber(BlockId block) const { return nodes_[block].preOrder; }
  /// The block from which the search came; none for the entry.
  BlockId parent(BlockId block) const { return nodes_[block].parent; }
  /// Whether the search was within `ancestor` when it came to `block`, or they are the same.
  bool isAncestor(BlockId ancestor, BlockId block) const {
    return isReachable(block) && preOrderNumber(ancestor) <= preOrderNumber(block) &&
           position(ancestor) <= position(block);
  }
  bool hasCycles() const { return hasCycles_; }

 private:
  static constexpr uint32_t kUnreached = UINT32_MAX;
  struct Node {
    uint32_t preOrder = kUnreached;
    uint32_t position = kUnreached;
    uint32_t successorsLeft = 0;
    BlockId parent;
  };

  IdVector<BlockId, Node> nodes_;
  std::vector<BlockId> preOrder_;
  std::vector<BlockId> reversePostOrder_;
  bool hasCycles_ = false;
};

}  // namespace minicc
