// List scheduling orders straight code for a machine that runs in order. Of the instructions whose
// predecessors have been placed, it takes the one that can start soonest; and of those, the one
// with the longest chain of dependences after it.
#pragma once

#include <span>
#include <vector>

#include "mir/machine/issuer.h"
#include "passes/pipeliner/dependence_graph.h"

namespace minicc {

class ListScheduler {
 public:
  /// Only dependences of distance 0 count, and each must lead forwards. The last node stays last.
  ListScheduler(const MachineModel& machine, std::span<const Timing> timings,
                std::span<const Dependence> dependences);

  bool isDone() const { return order.size() == timings_.size(); }
  NodeId findBest() const;
  /// The first of the original order that is left.
  NodeId findFirst() const;
  void place(NodeId node);

  std::vector<NodeId> order;
  int64_t length = 0;  ///< The cycles up to the start of the latest node, with its own.

 private:
  struct Node {
    std::vector<const Dependence*> successors;
    uint32_t unplacedPredecessors = 0;
    int64_t ready = 0;
    int32_t height = 0;
    bool isPlaced = false;
  };

  std::span<const Timing> timings_;
  Issuer issuer_;
  std::vector<Node> nodes_;
};

}  // namespace minicc
