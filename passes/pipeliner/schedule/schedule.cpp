#include "passes/pipeliner/schedule/schedule.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace minicc {

int32_t ModuloSchedule::stageCount() const {
  return *std::ranges::max_element(times) / initiationInterval + 1;
}

// Within a cycle, the order of the source: older iterations first. So a dependence of no latency
// holds too.
bool ModuloSchedule::precedes(NodeId a, NodeId b) const {
  auto rank = [&](NodeId node) {
    bool isBranch = node + 1 == times.size();
    return std::tuple(isBranch, cycleOf(node), -stageOf(node), node);
  };
  return rank(a) < rank(b);
}

std::vector<KernelInstruction> arrangeKernel(const CountedLoop& loop,
                                             const ModuloSchedule& schedule) {
  std::vector<NodeId> order(loop.size());
  std::iota(order.begin(), order.end(), 0);
  // An increment ends its cycle, or the addresses beside it would wait for the new value.
  auto precedes = [&](NodeId a, NodeId b) {
    bool isExcepted = loop.isIncrement(a) != loop.isIncrement(b) &&
                      schedule.cycleOf(a) == schedule.cycleOf(b) && std::max(a, b) != loop.branch();
    return isExcepted ? loop.isIncrement(b) : schedule.precedes(a, b);
  };
  std::ranges::sort(order, precedes);

  std::vector<KernelInstruction> kernel;
  for (NodeId node : order) {
    std::span<const Operand> uses = loop.body[node]->uses();
    KernelInstruction& placed = kernel.emplace_back(
        KernelInstruction{node, schedule.stageOf(node), {uses.begin(), uses.end()}});
    for (uint32_t i = 0; i < uses.size(); ++i) {
      const Instruction* phi = loop.rebasableInduction(node, uses[i]);
      if (!phi) continue;
      const LoopValue& next = *loop.find(loop.nextValue(*phi));
      bool isAfterIncrement = precedes(next.node, node);
      int64_t stepsAhead = placed.stage + isAfterIncrement - (uses[i].value() == next.id);
      int64_t bytesAhead = stepsAhead * next.step;

      placed.rebasedUses |= 1U << i;
      placed.uses[i].id = isAfterIncrement ? next.id.index() : phi->def().id;
      if (uses[i].isAddress()) {
        placed.uses[i].number -= bytesAhead;
      } else {
        placed.uses[i - 1].number -= bytesAhead * uses[i].number;
      }
    }
  }
  return kernel;
}

std::vector<OverlapCheck> findOverlapChecks(const DependenceGraph& graph,
                                            const ModuloSchedule& schedule) {
  std::vector<OverlapCheck> checks;
  for (auto [earlier, later] : graph.assumptions) {
    int32_t reach = schedule.overtaking(later, earlier);
    if (reach >= graph.loop.view.header().loopFacts.safeDistance)
      requireApart(checks, *graph.accesses[later], *graph.accesses[earlier], reach);
  }
  return checks;
}

void annotate(const CountedLoop& loop, const ModuloSchedule& schedule) {
  Function& function = loop.function;
  function.block(loop.block).initiationInterval = schedule.initiationInterval;
  function.placements.grow(function.instructionCount());
  for (NodeId node = 0; node < loop.size(); ++node) {
    function.placements[loop.body[node]->id] = {int16_t(schedule.stageOf(node)),
                                                int16_t(schedule.cycleOf(node))};
  }
}

}  // namespace minicc
