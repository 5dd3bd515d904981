// Iterative modulo scheduling, after Rau (1994).
//
// Take the unscheduled instruction with the longest path after it, and put it in the first cycle
// after its predecessors that has room. Only II cycles are worth trying, as the table then repeats.
// If none has room, take one by force. Whatever is in the way, or now depends on the instruction
// too early, is evicted and waits to be scheduled again. A budget ends the attempt.
//
// Starting everything as early as possible would keep loaded values in registers for long, so
// afterwards the instructions that nothing forces to be early sink towards their users.

#include "passes/pipeliner/schedule/scheduler.h"

#include <algorithm>
#include <numeric>

#include "passes/pipeliner/schedule/bounds.h"
#include "passes/pipeliner/schedule/reservation_table.h"

namespace minicc {

namespace {

/// Placements allowed for each instruction. Rau found that more than a few seldom help.
constexpr uint32_t kBudgetRatio = 4;
constexpr int32_t kUnscheduled = -1;

class Scheduler {
 public:
  Scheduler(const DependenceGraph& graph, int32_t initiationInterval)
      : graph_(graph),
        interval_(initiationInterval),
        table_(graph.machine, initiationInterval),
        times_(graph.size(), kUnscheduled),
        previousTimes_(graph.size(), kUnscheduled) {}

  std::optional<ModuloSchedule> run() {
    if (!placeControl()) return {};
    std::vector<int32_t> heights = findHeights(graph_, interval_);
    std::vector<NodeId> byPriority(graph_.size());
    std::iota(byPriority.begin(), byPriority.end(), 0);
    std::ranges::stable_sort(byPriority,
                             [&](NodeId a, NodeId b) { return heights[a] > heights[b]; });

    for (uint32_t budget = kBudgetRatio * graph_.size(); budget > 0; --budget) {
      auto next = std::ranges::find_if(byPriority, [&](NodeId node) { return !isPlaced(node); });
      if (next == byPriority.end()) {
        sinkSources();
        return ModuloSchedule{interval_, std::move(times_)};
      }
      if (!schedule(*next)) break;
    }
    return {};
  }

 private:
  bool isPlaced(NodeId node) const { return times_[node] != kUnscheduled; }
  void place(NodeId node, int32_t time) {
    table_.reserve(graph_.timings[node], time);
    times_[node] = previousTimes_[node] = time;
  }
  void evict(NodeId node) {
    table_.release(graph_.timings[node], std::exchange(times_[node], kUnscheduled));
  }
  bool hasRoom(NodeId node, int32_t time) {
    return !table_.findConflict(graph_.timings[node], time);
  }

  int32_t earliestTime(NodeId node) const {
    int32_t time = 0;
    for (const Dependence* dependence : graph_.into(node)) {
      if (!isPlaced(dependence->from) || dependence->from == node) continue;
      time = std::max(time, times_[dependence->from] + dependence->delay(interval_));
    }
    return time;
  }

  /// The loop's control goes into stage 0 first, and is never evicted.
  bool placeControl() {
    NodeId branch = graph_.loop.branch();
    if (!hasRoom(branch, interval_ - 1)) return false;
    place(branch, interval_ - 1);
    for (NodeId node = 0; node < branch; ++node) {
      if (!graph_.isControl[node]) continue;
      int32_t time = earliestTime(node);
      while (time < interval_ && !hasRoom(node, time)) ++time;
      if (time >= interval_) return false;
      place(node, time);
    }
    for (NodeId node = 0; node <= branch; ++node) {
      if (graph_.isControl[node] && times_[node] < earliestTime(node)) return false;
    }
    return true;
  }

  bool schedule(NodeId node) {
    int32_t earliest = earliestTime(node);
    int32_t time = earliest;
    while (time < earliest + interval_ && !hasRoom(node, time)) ++time;
    if (time == earliest + interval_) {
      // Never the same cycle as last time, or two instructions could evict each other for ever.
      time = std::max(earliest, previousTimes_[node] + 1);
      if (!makeRoom(node, time)) return false;
    }
    place(node, time);
    for (const Dependence& dependence : graph_.from(node)) {
      if (isPlaced(dependence.to) && times_[dependence.to] < time + dependence.delay(interval_)) {
        evict(dependence.to);
      }
    }
    return true;
  }

  bool makeRoom(NodeId node, int32_t time) {
    while (auto conflict = table_.findConflict(graph_.timings[node], time)) {
      NodeId victim = 0;
      while (victim < graph_.size() && !canFree(victim, *conflict)) ++victim;
      if (victim == graph_.size()) return false;
      evict(victim);
    }
    return true;
  }

  bool canFree(NodeId node, ReservationTable::Cell wanted) const {
    if (!isPlaced(node) || graph_.isControl[node]) return false;
    bool holds = false;
    table_.forEachCell(graph_.timings[node], times_[node],
                       [&](auto cell) { holds |= cell == wanted; });
    return holds;
  }

  /// A source uses no value of the loop, except from other sources that serve it alone.
  void sinkSources() {
    std::vector<uint8_t> isSource(graph_.size());
    auto isRegister = [](const Dependence& each) { return each.kind == DependenceKind::Register; };
    for (NodeId node = 0; node < graph_.size(); ++node) {
      isSource[node] =
          !graph_.isControl[node] && std::ranges::any_of(graph_.from(node), isRegister);
      for (const Dependence* input : graph_.into(node)) {
        if (!isRegister(*input)) continue;
        isSource[node] &= input->from < node && isSource[input->from] &&
                          std::ranges::count_if(graph_.from(input->from), isRegister) == 1;
      }
    }
    for (NodeId node = graph_.size(); node-- > 0;) {
      if (isSource[node]) sink(node);
    }
  }

  void sink(NodeId node) {
    int32_t time = *std::ranges::max_element(times_);
    for (const Dependence& dependence : graph_.from(node)) {
      time = std::min(time, times_[dependence.to] - dependence.delay(interval_));
    }
    evict(node);
    while (!hasRoom(node, time)) --time;  // at worst back to where it was
    place(node, time);
  }

  const DependenceGraph& graph_;
  int32_t interval_;
  ReservationTable table_;
  std::vector<int32_t> times_;
  std::vector<int32_t> previousTimes_;
};

}  // namespace

std::optional<ModuloSchedule> scheduleAt(const DependenceGraph& graph, int32_t initiationInterval) {
  return Scheduler(graph, initiationInterval).run();
}

}  // namespace minicc
