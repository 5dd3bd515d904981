// Guesses, without a profile, how likely each edge is and how often each block runs.
#pragma once

#include <vector>

#include "mir/analysis/loops.h"

namespace minicc {

class Frequencies {
 public:
  void compute(const Function& function, const LoopForest& loops);

  /// Runs of `block` for each call of the function: 1 for the entry, 0 if it is unreachable.
  float of(BlockId block) const { return blocks_[block].frequency; }
  /// The chance that a reachable block is left along this one of its edges.
  float probability(BlockId block, uint32_t successor) const {
    return probabilities_[blocks_[block].firstEdge + successor];
  }
  float ofEdge(BlockId block, uint32_t successor) const {
    return of(block) * probability(block, successor);
  }
  /// Whether every path from `block` ends in `unreachable` or `trap`, as error paths do.
  bool isDeadEnd(BlockId block) const { return blocks_[block].isDeadEnd; }

 private:
  struct Estimate {
    float frequency = 0;
    uint32_t firstEdge = 0;
    bool isDeadEnd = false;
  };

  void findDeadEnds(const Function& function, const LoopForest& loops);
  void estimateEdges(const Function& function, const LoopForest& loops, BlockId block);
  std::vector<float> distributeFlow(const Function& function, const LoopForest& loops);

  IdVector<BlockId, Estimate> blocks_;
  std::vector<float> probabilities_;
};

}  // namespace minicc
