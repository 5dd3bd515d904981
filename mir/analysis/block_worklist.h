// The blocks that a data-flow analysis has yet to look at again.
#pragma once

#include <functional>
#include <queue>
#include <span>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

/// They come in rounds, each in the given order. A round costs nothing for the blocks that it
/// skips, which matters since a chain of back edges takes a round for each.
class BlockWorklist {
 public:
  /// It starts with the first block.
  BlockWorklist(const Function& function, std::span<const BlockId> order)
      : order_(order), entries_(function.blockCount()) {
    for (uint32_t i = 0; i < order.size(); ++i) entries_[order[i]].position = i;
    add(order.front());
  }

  void add(BlockId block) {
    Entry& entry = entries_[block];
    if (std::exchange(entry.isListed, true)) return;
    auto [round, position] = latest_;
    turns_.emplace(round + (entry.position <= position), entry.position);
  }

  /// None if the list is empty.
  BlockId take() {
    if (turns_.empty()) return {};
    latest_ = turns_.top();
    turns_.pop();
    BlockId block = order_[latest_.second];
    entries_[block].isListed = false;
    return block;
  }

 private:
  struct Entry {
    uint32_t position = 0;
    bool isListed = false;
  };
  using Turn = std::pair<uint32_t, uint32_t>;  ///< A round, and a position in the order.

  std::span<const BlockId> order_;
  IdVector<BlockId, Entry> entries_;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns_;
  Turn latest_;
};

}  // namespace minicc
