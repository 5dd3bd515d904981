#include "mir/analysis/depth_first.h"

#include <algorithm>

namespace minicc {

// The parent links are the stack, so the search needs no recursion and no memory of its own.
void DepthFirstOrder::compute(const Function& function) {
  nodes_.assign(function.blockCount());
  preOrder_.clear();
  preOrder_.reserve(function.blockCount());
  reversePostOrder_.clear();
  reversePostOrder_.reserve(function.blockCount());
  hasCycles_ = false;

  BlockId current;
  auto enter = [&](BlockId block) {
    nodes_[block] = {.preOrder = uint32_t(preOrder_.size()),
                     .successorsLeft = function.block(block).successors.size(),
                     .parent = current};
    preOrder_.push_back(block);
    current = block;
  };
  for (enter(function.entry()); current;) {
    Node& node = nodes_[current];
    if (node.successorsLeft == 0) {
      node.position = reversePostOrder_.size();
      reversePostOrder_.push_back(std::exchange(current, node.parent));
      continue;
    }
    BlockId successor = function.block(current).successor(--node.successorsLeft);
    if (nodes_[successor].preOrder == kUnreached) {
      enter(successor);
    } else if (nodes_[successor].position == kUnreached) {
      hasCycles_ = true;
    }
  }

  std::reverse(reversePostOrder_.begin(), reversePostOrder_.end());
  uint32_t position = 0;
  for (BlockId block : reversePostOrder_) nodes_[block].position = position++;
}

}  // namespace minicc
