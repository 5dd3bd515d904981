#include "passes/pipeliner/schedule/list_scheduler.h"

#include <algorithm>
#include <utility>

namespace minicc {

ListScheduler::ListScheduler(const MachineModel& machine, std::span<const Timing> timings,
                             std::span<const Dependence> dependences)
    : timings_(timings), issuer_(machine), nodes_(timings.size()) {
  for (const Dependence& dependence : dependences) {
    if (dependence.distance != 0) continue;
    nodes_[dependence.from].successors.push_back(&dependence);
    ++nodes_[dependence.to].unplacedPredecessors;
  }
  for (size_t i = nodes_.size(); i-- > 0;) {
    for (const Dependence* step : nodes_[i].successors)
      nodes_[i].height = std::max(nodes_[i].height, step->latency + nodes_[step->to].height);
  }
}

NodeId ListScheduler::findBest() const {
  auto rank = [&](NodeId node) {
    return std::pair(issuer_.findStart(timings_[node], nodes_[node].ready).cycle,
                     -nodes_[node].height);
  };
  NodeId best = findFirst();
  for (NodeId node = best + 1; node + 1 < nodes_.size(); ++node) {
    bool isCandidate = !nodes_[node].isPlaced && nodes_[node].unplacedPredecessors == 0;
    if (isCandidate && rank(node) < rank(best)) best = node;
  }
  return best;
}

NodeId ListScheduler::findFirst() const {
  return std::ranges::find(nodes_, false, &Node::isPlaced) - nodes_.begin();
}

void ListScheduler::place(NodeId node) {
  int64_t start = issuer_.issue(timings_[node], nodes_[node].ready).cycle;
  for (const Dependence* step : nodes_[node].successors) {
    Node& successor = nodes_[step->to];
    successor.ready = std::max(successor.ready, start + step->latency);
    --successor.unplacedPredecessors;
  }
  nodes_[node].isPlaced = true;
  order.push_back(node);
  length = start + 1;
}

}  // namespace minicc
