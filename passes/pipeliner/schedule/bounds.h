// Lower bounds on the initiation interval (II): the cycles from the start of one iteration to the
// start of the next.
#pragma once

#include <vector>

#include "passes/pipeliner/dependence_graph.h"

namespace minicc {

struct Bounds {
  /// The busiest resource needs this many cycles for one iteration.
  int32_t byResources = 1;
  uint32_t busiestResource = 0;  ///< As MachineModel::describe numbers them.
  /// The slowest cycle of dependences needs this many for each iteration that it spans.
  int32_t byRecurrences = 1;
  std::vector<const Dependence*> slowestRecurrence;
  /// The longest chain of dependences within one iteration, in cycles.
  int32_t criticalPath = 0;
  uint32_t issueSlots = 0;

  int32_t minimum() const { return std::max(byResources, byRecurrences); }
};

/// When each instruction of one iteration could start, if no unit were ever busy.
std::vector<int32_t> findEarliestStarts(const DependenceGraph& graph);
int32_t findCriticalPath(const DependenceGraph& graph);
Bounds findBounds(const DependenceGraph& graph);

/// For each instruction, the cycles that must follow its start. The interval must be feasible.
std::vector<int32_t> findHeights(const DependenceGraph& graph, int32_t initiationInterval);

}  // namespace minicc
