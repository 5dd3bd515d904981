// The code is in SSA form, so registers give only true dependences: from a definition to a use, at
// a distance of one iteration for each phi in between.
//
// Two accesses to memory, of which one writes, depend on each other at every distance until that
// is disproved. In turn:
//
//   1. They are to different objects, or through a `restrict` pointer, or of different types.
//   2. Their addresses differ by a constant and move in step, which gives the exact distances:
//      a[i + 2] = a[i] depends at distance 2.
//   3. Their addresses are progressions, so that a test before the loop can show them apart.
//
// Quadratic in the number of accesses, which the size of the loop bounds.

#include "passes/pipeliner/dependence_graph.h"

#include <algorithm>
#include "mir/ir/alias_type.h"

namespace minicc {

namespace {

/// Keeps all arithmetic on offsets and strides far from overflow.
constexpr int64_t kLargestOffset = int64_t{1} << 30;
/// No schedule overlaps iterations that are this far apart.
constexpr int64_t kLargestDistance = 64;

bool areDisjointObjects(MemoryAccess a, MemoryAccess b) {
  if (a.baseKind == BaseKind::Unknown || b.baseKind == BaseKind::Unknown) return false;
  if (a.baseKind == b.baseKind && a.base == b.base) return false;
  return a.baseKind == BaseKind::Restrict || b.baseKind == BaseKind::Restrict ||
         (a.baseKind == BaseKind::Object && b.baseKind == BaseKind::Object);
}

/// The least distance, from `least` up, at which `to` touches what `from` did.
std::optional<int64_t> firstOverlap(const Access& from, const Access& to, int64_t least) {
  for (int64_t distance = least; distance < kLargestDistance; ++distance) {
    int64_t gap = to.address->constant + distance * to.address->stride - from.address->constant;
    if (gap > -to.size && gap < from.size) return distance;
  }
  return {};
}

std::optional<Access> accessOf(const CountedLoop& loop, NodeId node) {
  const Instruction& instruction = *loop.body[node];
  bool writes = loop.function.writesMemory(instruction);
  if (!writes && !loop.function.readsMemory(instruction)) return {};
  if (instruction.address()->kind == OperandKind::Literal) return {};

  Access access{node, instruction.location, writes, sizeOf(instruction.type),
                loop.addressOf(instruction)};
  if (loop.function.has(instruction, Trait::Conditional) && instruction.useCount() > 3) {
    // A select may load either what it compares or what it chooses.
    access.size = std::max<int64_t>(access.size, sizeOf(instruction.def().type));
  }
  auto isHuge = [](int64_t number) { return number < -kLargestOffset || number > kLargestOffset; };
  if (access.address && (isHuge(access.address->constant) || isHuge(access.address->stride))) {
    access.address = {};
  }
  return access;
}

}  // namespace

DependenceGraph::DependenceGraph(const CountedLoop& loop, const MachineModel& machine)
    : loop(loop), machine(machine) {
  for (const Instruction* instruction : loop.body) {
    timings.push_back(machine.timing(loop.function, *instruction));
  }
  for (NodeId node = 0; node < size(); ++node) {
    addRegisterDependences(node);
    if (std::optional<Access> access = accessOf(loop, node)) accesses_.push_back(*access);
  }
  for (const Access& later : accesses_) {
    for (const Access& earlier : std::span(accesses_).first(&later - accesses_.data())) {
      if (earlier.writes || later.writes) addMemoryDependences(earlier, later);
    }
  }
  index();
  markControl();
}

// An instruction with a folded load is scheduled when it operates, so the load counts against what
// supplies its address.
int32_t DependenceGraph::latencyOf(NodeId node) const {
  return timings[node].latency ? timings[node].latency : timings[node].loadLatency;
}

void DependenceGraph::addRegisterDependences(NodeId user) {
  for (const Operand& use : loop.body[user]->uses()) {
    Producer origin = loop.producerOf(use);
    if (origin.node == kNoNode || loop.rebasableInduction(user, use)) continue;
    int32_t latency = latencyOf(origin.node);
    if (use.is({OperandFlag::Address, OperandFlag::Index}) && timings[user].latency) {
      latency += timings[user].loadLatency;
    }
    dependences.push_back(
        {origin.node, user, latency, int32_t(origin.distance), DependenceKind::Register});
  }
}

void DependenceGraph::addMemoryDependences(const Access& earlier, const Access& later) {
  MemoryAccess first = loop.body[earlier.node]->access();
  MemoryAccess second = loop.body[later.node]->access();
  if (areDisjointObjects(first, second)) return;
  // A load never reads what a store of another type wrote. But that store may reuse the memory.
  if (earlier.writes != later.writes && areDisjointAliasTypes(first.aliasType, second.aliasType)) {
    return later.writes ? addOrder(earlier, later, 0, DependenceKind::MaybeMemory)
                        : addOrder(later, earlier, 1, DependenceKind::MaybeMemory);
  }

  bool areProgressions = earlier.address && later.address;
  bool moveInStep = areProgressions && earlier.address->stride == later.address->stride;
  if (moveInStep && earlier.address->terms == later.address->terms) {
    if (auto distance = firstOverlap(earlier, later, 0))
      addOrder(earlier, later, *distance, DependenceKind::Memory);
    if (auto distance = firstOverlap(later, earlier, 1))
      addOrder(later, earlier, *distance, DependenceKind::Memory);
    return;
  }

  addOrder(earlier, later, 0, DependenceKind::MaybeMemory);
  if (moveInStep || (areProgressions && loop.hasTripCount())) {
    assumptions.push_back({&earlier, &later});
  } else {
    addOrder(later, earlier, 1, DependenceKind::MaybeMemory);
  }
}

/// A store may share its cycle with an earlier load, but what follows a store waits for it.
void DependenceGraph::addOrder(const Access& from, const Access& to, int64_t distance,
                               DependenceKind kind) {
  dependences.push_back({from.node, to.node, from.writes, int32_t(distance), kind});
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
