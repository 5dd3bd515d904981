// The loops of a function, and how they nest.
//
// A natural loop is a header with the blocks that it dominates and that can get back to it, so it
// is entered only through the header. A cycle with several entries is not a natural loop; it makes
// the graph irreducible.
#pragma once

#include <span>
#include <vector>

#include "mir/analysis/dominators.h"

namespace minicc {

using LoopId = Id<struct LoopTag>;

struct Loop {
  LoopId id;
  LoopId parent;  ///< None for an outermost loop.
  BlockId header;
  uint32_t depth = 0;  ///< 1 for an outermost loop.
  bool isInnermost = true;
  /// The header first, with the blocks of inner loops; a part of LoopForest::blockOrder().
  std::span<const BlockId> blocks;
};

class LoopForest {
 public:
  void findNaturalLoops(const Function& function, const DepthFirstOrder& order,
                        const Dominators& dominators) {
    find(function, order, &dominators);
  }
  /// Takes cycles with several entries for loops too, which is good enough for estimates.
  void findCycles(const Function& function, const DepthFirstOrder& order) {
    find(function, order, nullptr);
  }

  /// Every loop, inner ones before those around them. A loop's id is its index here.
  std::span<const Loop> all() const { return loops_; }
  bool empty() const { return loops_.empty(); }
  uint32_t size() const { return loops_.size(); }
  const Loop& operator[](LoopId loop) const { return loops_[loop.index()]; }
  bool isIrreducible() const { return isIrreducible_; }
  /// A reverse post-order in which the blocks of each loop are together.
  std::span<const BlockId> blockOrder() const { return blockOrder_; }

  // A block that is unreachable, or newer than the analysis, is in no loop.

  /// The innermost loop around `block`, or none.
  LoopId loopOf(BlockId block) const {
    return places_.contains(block) ? places_[block].loop : LoopId();
  }
  uint32_t depth(BlockId block) const { return loopOf(block) ? (*this)[loopOf(block)].depth : 0; }
  bool isHeader(BlockId block) const {
    return loopOf(block) && (*this)[loopOf(block)].header == block;
  }
  /// In constant time. Inner loops count as part of `loop`.
  bool contains(const Loop& loop, BlockId block) const {
    return loopOf(block) && position(block) - position(loop.header) < loop.blocks.size();
  }
  /// A reachable block's index in blockOrder().
  uint32_t position(BlockId block) const { return places_[block].position; }

 private:
  struct Place {
    LoopId loop;
    uint32_t position = 0;
  };
  /// What is known of a loop while the forest is being built.
  struct Growth {
    LoopId outermost;
    uint32_t size;
    uint32_t nextPosition;
  };

  void find(const Function& function, const DepthFirstOrder& order, const Dominators* dominators);
  void addLoop(const Function& function, const DepthFirstOrder& order, BlockId header);
  LoopId outermostAround(LoopId loop);
  void arrangeBlocks(std::span<const BlockId> reversePostOrder);

  std::vector<Loop> loops_;
  IdVector<BlockId, Place> places_;
  std::vector<BlockId> blockOrder_;
  bool isIrreducible_ = false;

  IdVector<LoopId, Growth> growth_;
  std::vector<BlockId> pending_;
};

}  // namespace minicc
