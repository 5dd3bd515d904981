// An interval is feasible if no cycle of dependences has a positive sum of `latency - distance *
// II`. Bellman and Ford's search for longest paths either settles or finds such a cycle, which says
// how far the interval must rise.

#include "passes/pipeliner/schedule/bounds.h"

#include <algorithm>

#include "passes/pipeliner/schedule/reservation_table.h"

namespace minicc {

namespace {

int32_t divideRoundingUp(int32_t a, int32_t b) { return (a + b - 1) / b; }

struct LongestPaths {
  std::vector<int32_t> heights;
  std::vector<const Dependence*> firstSteps;
  /// An instruction whose path has no end, if the interval is too short.
  NodeId unsettled = kNoNode;
};

LongestPaths findLongestPaths(const DependenceGraph& graph, int32_t initiationInterval) {
  LongestPaths paths{std::vector<int32_t>(graph.size()),
                     std::vector<const Dependence*>(graph.size())};
  // A round follows any number of forward dependences, and one that leads back.
  uint32_t rounds = 2;
  for (NodeId node = 0; node < graph.size(); ++node) {
    rounds += std::ranges::any_of(graph.from(node),
                                  [](const Dependence& each) { return each.to <= each.from; });
  }
  do {
    paths.unsettled = kNoNode;
    for (NodeId node = graph.size(); node-- > 0;) {
      for (const Dependence& step : graph.from(node)) {
        int32_t height = paths.heights[step.to] + step.delay(initiationInterval);
        if (height <= paths.heights[node]) continue;
        paths.heights[node] = height;
        paths.firstSteps[node] = &step;
        paths.unsettled = node;
      }
    }
  } while (paths.unsettled != kNoNode && --rounds > 0);
  return paths;
}

std::vector<const Dependence*> cycleOf(const LongestPaths& paths) {
  NodeId start = paths.unsettled;
  for (size_t i = 0; i < paths.heights.size(); ++i) start = paths.firstSteps[start]->to;
  std::vector<const Dependence*> cycle{paths.firstSteps[start]};
  while (cycle.back()->to != start) cycle.push_back(paths.firstSteps[cycle.back()->to]);
  std::ranges::rotate(cycle, std::ranges::min_element(cycle, {}, &Dependence::from));
  return cycle;
}

void boundByRecurrences(const DependenceGraph& graph, Bounds& bounds) {
  for (LongestPaths paths;
       (paths = findLongestPaths(graph, bounds.byRecurrences)).unsettled != kNoNode;) {
    bounds.slowestRecurrence = cycleOf(paths);
    int32_t latency = 0;
    int32_t distance = 0;
    for (const Dependence* step : bounds.slowestRecurrence) {
      latency += step->latency;
      distance += step->distance;
    }
    bounds.byRecurrences = divideRoundingUp(latency, distance);
  }
}

void boundByResources(const DependenceGraph& graph, Bounds& bounds) {
  std::vector<Resource> resources = resourcesOf(graph.machine);
  std::vector<int32_t> demands(resources.size());
  for (const Timing& timing : graph.timings) {
    forEachReservation(graph.machine, timing,
                       [&](uint32_t resource, int32_t) { ++demands[resource]; });
  }
  bounds.issueSlots = demands.back();
  uint32_t& busiest = bounds.busiestResource;
  for (uint32_t i = 0; i < resources.size(); ++i) {
    if (demands[i] * resources[busiest].units > demands[busiest] * resources[i].units) busiest = i;
  }
  bounds.byResources =
      std::max(divideRoundingUp(demands[busiest], int32_t(resources[busiest].units)), 1);
}

}  // namespace

std::vector<int32_t> findEarliestStarts(const DependenceGraph& graph) {
  std::vector<int32_t> starts(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node) {
    for (const Dependence& step : graph.from(node)) {
      if (step.distance == 0)
        starts[step.to] = std::max(starts[step.to], starts[node] + step.latency);
    }
  }
  return starts;
}

int32_t findCriticalPath(const DependenceGraph& graph) {
  return std::ranges::max(findEarliestStarts(graph)) + 1;
}

Bounds findBounds(const DependenceGraph& graph) {
  Bounds bounds;
  boundByResources(graph, bounds);
  boundByRecurrences(graph, bounds);
  bounds.criticalPath = findCriticalPath(graph);
  return bounds;
}

std::vector<int32_t> findHeights(const DependenceGraph& graph, int32_t initiationInterval) {
  return findLongestPaths(graph, initiationInterval).heights;
}

}  // namespace minicc
