// The code is in SSA form, so registers give only true dependences: from a definition to a use, at
// a distance of one iteration for each phi in between.
//
// Those through memory come from analysis/dependence.h, for each pair of accesses. That is
// quadratic in their number, which the size of the loop bounds.

#include "passes/pipeliner/dependence_graph.h"

#include <algorithm>
#include "mir/ir/alias_type.h"

namespace minicc {

namespace {

/// No schedule overlaps iterations that are this far apart.
constexpr int64_t kLargestDistance = 64;

}  // namespace

DependenceGraph::DependenceGraph(const CountedLoop& loop, const MachineModel& machine)
    : loop(loop), machine(machine) {
  for (const Instruction* instruction : loop.body) {
    timings.push_back(machine.timing(loop.function, *instruction));
  }
  for (NodeId node = 0; node < size(); ++node) {
    addRegisterDependences(node);
    const Instruction& instruction = *loop.body[node];
    std::optional<Access>& access = accesses.emplace_back();
    if (!loop.function.writesMemory(instruction) && !loop.function.readsMemory(instruction))
      continue;
    if (instruction.address()->kind != OperandKind::Literal) access.emplace(loop.view, instruction);
  }
  for (NodeId later = 0; later < size(); ++later) {
    for (NodeId earlier = 0; accesses[later] && earlier < later; ++earlier) {
      if (accesses[earlier]) addMemoryDependences(earlier, later);
    }
  }
  index();
  markControl();
}

void DependenceGraph::addRegisterDependences(NodeId user) {
  for (const Operand& use : loop.body[user]->uses()) {
    Producer origin = loop.producerOf(use);
    if (origin.node == kNoNode || loop.rebasableInduction(user, use)) continue;
    int32_t latency = timings[origin.node].resultLatency();
    if (use.is({OperandFlag::Address, OperandFlag::Index}))
      latency += timings[user].foldedLoadLatency();
    dependences.push_back(
        {origin.node, user, latency, int32_t(origin.distance), DependenceKind::Register});
  }
}

void DependenceGraph::addMemoryDependences(NodeId earlier, NodeId later) {
  const Access& first = *accesses[earlier];
  const Access& second = *accesses[later];
  MemoryDependence forward = findDependence(first, second, 0, *loop.trips, nullptr);
  if (forward.kind == MemoryDependence::Independent ||
      forward.kind == MemoryDependence::AtDistance) {
    MemoryDependence back = findDependence(second, first, 1, *loop.trips, nullptr);
    if (forward.kind == MemoryDependence::AtDistance)
      addOrder(earlier, later, forward.distance, DependenceKind::Memory);
    if (back.kind == MemoryDependence::AtDistance)
      addOrder(later, earlier, back.distance, DependenceKind::Memory);
    return;
  }
  // A load never reads what a store of another type wrote. But that store may reuse the memory.
  bool differInType = first.writes != second.writes &&
                      areDisjointAliasTypes(first.instruction->access().aliasType,
                                            second.instruction->access().aliasType);
  if (!differInType || second.writes) addOrder(earlier, later, 0, DependenceKind::MaybeMemory);
  if (differInType && second.writes) return;

  // A loop that has had its checks gets no more. Either they cover every schedule, or limit it.
  int64_t safeDistance = loop.view.header().loopFacts.safeDistance;
  if (forward.kind == MemoryDependence::NeedsCheck && !differInType &&
      (safeDistance == 0 || safeDistance >= kMostStages)) {
    assumptions.emplace_back(earlier, later);
  } else {
    addOrder(later, earlier, differInType ? 1 : std::max<int64_t>(safeDistance, 1),
             DependenceKind::MaybeMemory);
  }
}

/// A store may share its cycle with an earlier load, but what follows a store waits for it.
void DependenceGraph::addOrder(NodeId from, NodeId to, int64_t distance, DependenceKind kind) {
  int32_t latency = accesses[from]->writes ? machine.cyclesAfterStore(timings[to]) : 0;
  if (distance < kLargestDistance)
    dependences.push_back({from, to, latency, int32_t(distance), kind});
}

void DependenceGraph::index() {
  std::ranges::stable_sort(dependences, {}, &Dependence::from);
  firstFrom_.assign(size() + 1, 0);
  into_.resize(size());
  for (const Dependence& dependence : dependences) {
    ++firstFrom_[dependence.from + 1];
    into_[dependence.to].push_back(&dependence);
  }
  for (NodeId node = 0; node < size(); ++node) firstFrom_[node + 1] += firstFrom_[node];
}

void DependenceGraph::markControl() {
  isControl.assign(size(), false);
  std::vector<NodeId> pending{loop.branch()};
  for (NodeId node = 0; node < size(); ++node) {
    if (loop.isIncrement(node)) pending.push_back(node);
  }
  while (!pending.empty()) {
    NodeId node = pending.back();
    pending.pop_back();
    if (std::exchange(isControl[node], true)) continue;
    for (const Dependence* dependence : into(node)) pending.push_back(dependence->from);
  }
}

}  // namespace minicc
