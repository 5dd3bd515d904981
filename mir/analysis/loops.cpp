// Finds loops from the inside out (Tarjan, 1974). A loop grows backwards from the blocks that jump
// to its header; an inner loop met on the way is crossed in one step, so the cost is near-linear
// however deep the nest.

#include "mir/analysis/loops.h"

namespace minicc {

void LoopForest::find(const Function& function, const DepthFirstOrder& order,
                      const Dominators* dominators) {
  loops_.clear();
  growth_.clear();
  places_.assign(function.blockCount());
  isIrreducible_ = false;

  std::span<const BlockId> candidates = order.preOrder();
  for (size_t i = order.hasCycles() ? candidates.size() : 0; i-- > 0;) {
    BlockId header = candidates[i];
    for (Edge edge : function.block(header).predecessors) {
      if (!order.isAncestor(header, edge.block)) continue;
      if (!dominators || dominators->dominates(header, edge.block)) {
        pending_.push_back(edge.block);
      } else {
        isIrreducible_ = true;
      }
    }
    if (!pending_.empty()) addLoop(function, order, header);
  }
  arrangeBlocks(order.reversePostOrder());
}

// `pending_` holds the latches.
void LoopForest::addLoop(const Function& function, const DepthFirstOrder& order, BlockId header) {
  LoopId id = growth_.add({LoopId(loops_.size()), 1, 0});
  Loop& loop = loops_.emplace_back();
  loop.id = id;
  loop.header = header;
  places_[header].loop = id;

  while (!pending_.empty()) {
    BlockId block = pending_.back();
    pending_.pop_back();
    if (!places_[block].loop) {
      places_[block].loop = id;
      ++growth_[id].size;
    } else {
      LoopId inner = outermostAround(places_[block].loop);
      if (inner == id) continue;
      loops_[inner.index()].parent = growth_[inner].outermost = id;
      growth_[id].size += growth_[inner].size;
      loop.isInnermost = false;
      block = loops_[inner.index()].header;
    }
    for (Edge edge : function.block(block).predecessors) {
      if (order.isAncestor(header, edge.block)) {
        pending_.push_back(edge.block);
      } else if (order.isReachable(edge.block)) {
        isIrreducible_ = true;  // a way in that avoids the header
      }
    }
  }
}

LoopId LoopForest::outermostAround(LoopId loop) {
  while (growth_[loop].outermost != loop) {
    LoopId& link = growth_[loop].outermost;
    loop = link = growth_[link].outermost;
  }
  return loop;
}

// A header comes before the rest of its loop, and then reserves room for all of it.
void LoopForest::arrangeBlocks(std::span<const BlockId> reversePostOrder) {
  blockOrder_.resize(reversePostOrder.size());
  uint32_t nextOutside = 0;
  auto reserve = [&](LoopId within, uint32_t count) {
    uint32_t& next = within ? growth_[within].nextPosition : nextOutside;
    return std::exchange(next, next + count);
  };
  for (BlockId block : reversePostOrder) {
    Place& place = places_[block];
    if (isHeader(block)) {
      Loop& loop = loops_[place.loop.index()];
      Growth& growth = growth_[place.loop];
      growth.nextPosition = reserve(loop.parent, growth.size);
      loop.blocks = {&blockOrder_[growth.nextPosition], growth.size};
      loop.depth = loop.parent ? (*this)[loop.parent].depth + 1 : 1;
    }
    place.position = reserve(place.loop, 1);
    blockOrder_[place.position] = block;
  }
}

}  // namespace minicc
