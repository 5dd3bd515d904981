// What must happen before what, within an iteration of a loop and between iterations.
#pragma once

#include <vector>

#include "mir/machine/model.h"
#include "passes/analysis/dependence.h"
#include "passes/pipeliner/counted_loop.h"

namespace minicc {

enum class DependenceKind : uint8_t {
  Register,     ///< `to` uses a result of `from`.
  Memory,       ///< They access the same bytes, and one of them writes.
  MaybeMemory,  ///< Nothing shows that they do not.
};

/// `to`, in iteration i + distance, starts at least `latency` cycles after `from` in iteration i.
struct Dependence {
  NodeId from;
  NodeId to;
  int32_t latency;
  int32_t distance;
  DependenceKind kind;

  /// How long after `from` it must be in the schedule of one iteration.
  int32_t delay(int32_t initiationInterval) const {
    return latency - distance * initiationInterval;
  }
};

class DependenceGraph {
 public:
  DependenceGraph(const CountedLoop& loop, const MachineModel& machine);
  DependenceGraph(const DependenceGraph&) = delete;

  const CountedLoop& loop;
  const MachineModel& machine;
  std::vector<Timing> timings;
  std::vector<Dependence> dependences;
  std::vector<std::optional<Access>> accesses;  ///< For each node.
  /// Pairs of accesses, the earlier first, that are taken to be independent between iterations. If
  /// a schedule relies on that, it must be checked before the loop.
  std::vector<std::pair<NodeId, NodeId>> assumptions;
  /// The branch, what it needs, and the increments of induction variables. They must be in stage 0,
  /// so that the kernel knows whether to start another iteration.
  std::vector<uint8_t> isControl;

  NodeId size() const { return loop.size(); }
  std::span<const Dependence> from(NodeId node) const {
    return std::span(dependences)
        .subspan(firstFrom_[node], firstFrom_[node + 1] - firstFrom_[node]);
  }
  const std::vector<const Dependence*>& into(NodeId node) const { return into_[node]; }

 private:
  void addRegisterDependences(NodeId user);
  void addMemoryDependences(NodeId earlier, NodeId later);
  void addOrder(NodeId from, NodeId to, int64_t distance, DependenceKind kind);
  void index();
  void markControl();

  std::vector<uint32_t> firstFrom_;
  std::vector<std::vector<const Dependence*>> into_;
};

}  // namespace minicc
