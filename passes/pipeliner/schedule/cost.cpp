// A processor that runs out of order overlaps iterations by itself, as far as its window reaches.
// If w iterations fit in the window and the longest chain takes L cycles, it finishes one every
// L / (1 + w) cycles. A kernel of S stages holds S iterations to begin with, which makes that
// L / (S + w). So pipelining pays where the chain is long and the window short; neither figure can
// fall below the lower bounds on the interval.
//
// A machine that runs in order needs no estimate: a kernel takes II cycles, and the plain loop what
// its list schedule takes.

#include "passes/pipeliner/schedule/cost.h"

#include <algorithm>

#include "passes/pipeliner/schedule/list_scheduler.h"

namespace minicc {

namespace {

/// Instructions in an unrolled kernel. More would crowd the processor's cache of decoded code.
constexpr uint32_t kLargestUnrolledKernel = 256;

/// From a definition to its last use, counted in instructions as the kernel repeats.
struct Lifetime {
  int32_t begin = 0;
  int32_t end = 0;
};

/// Finds lifetimes, and counts what holds a register throughout.
class LifetimeFinder {
 public:
  LifetimeFinder(const CountedLoop& loop, const ModuloSchedule& schedule)
      : loop_(loop), kernel_(arrangeKernel(loop, schedule)), lifetimes(loop.values.size()) {
    forEachInOrder([&](const KernelInstruction& placed, int32_t position) {
      int32_t time = position + placed.stage * length();
      for (const Operand& def : loop.body[placed.node]->defs()) lifetimeOf(def) = {time, time + 1};
    });
    forEachInOrder([&](const KernelInstruction& placed, int32_t position) {
      for (uint32_t i = 0; i < placed.uses.size(); ++i) noteUse(placed, i, position);
    });
  }

  /// An instruction that overwrites its tied operand carries on that operand's lifetime.
  void joinTiedLifetimes() {
    for (NodeId node = 0; node < loop_.size(); ++node) {
      for (const Operand& use : loop_.body[node]->uses()) {
        const LoopValue* value = loop_.find(use);
        if (!use.is(OperandFlag::Tied) || !value || value->node == kNoNode) continue;
        Lifetime& result = lifetimeOf(loop_.body[node]->def());
        if (lifetimeOf(use).end == result.begin)
          result.begin = std::exchange(lifetimeOf(use), {}).begin;
      }
    }
  }

 private:
  int32_t length() const { return int32_t(kernel_.size()); }
  Lifetime& lifetimeOf(const Operand& value) {
    return lifetimes[loop_.find(value) - loop_.values.data()];
  }

  template <class Action>
  void forEachInOrder(Action action) const {
    for (int32_t position = 0; position < length(); ++position) action(kernel_[position], position);
  }

  void noteUse(const KernelInstruction& placed, uint32_t index, int32_t position) {
    const Operand& use = placed.uses[index];
    if (!use.isValue()) return;
    Producer origin = loop_.producerOf(use);
    if (origin.node != kNoNode) {
      int32_t age = placed.stageOfUse(index) + int32_t(origin.distance);
      int32_t& end = lifetimeOf(Operand::ofValue(origin.value, use.type)).end;
      end = std::max(end, position + age * length());
    } else if (loop_.find(use) || !mayStayInMemory(*loop_.body[placed.node], index)) {
      if (std::ranges::count(permanent, use.value()) == 0) permanent.push_back(use.value());
    }
  }

  bool mayStayInMemory(const Instruction& instruction, uint32_t index) const {
    const OperandRules& rules = loop_.function.info(instruction).uses;
    return !instruction.address() && index < rules.count &&
           rules[index].accepts.has(Accept::SpilledValue);
  }

  const CountedLoop& loop_;
  std::vector<KernelInstruction> kernel_;

 public:
  std::vector<Lifetime> lifetimes;  ///< For each of the loop's values. A phi's is empty.
  std::vector<ValueId> permanent;
};

float iterationsInWindow(const MachineModel& machine, const Bounds& bounds) {
  return float(machine.window) / float(std::max(bounds.issueSlots, 1U));
}

/// Runs the loop's list schedule until it has settled, and then measures it.
PlainRun runInOrder(const DependenceGraph& graph) {
  constexpr int32_t kMeasured = 12, kIterations = 2 * kMeasured;
  ListScheduler scheduler(graph.machine, graph.timings, graph.dependences);
  while (!scheduler.isDone()) scheduler.place(scheduler.findBest());

  Issuer issuer(graph.machine);
  std::vector<std::vector<int32_t>> starts(kIterations, std::vector<int32_t>(graph.size()));
  for (int32_t iteration = 0; iteration < kIterations; ++iteration) {
    for (NodeId node : scheduler.order) {
      int32_t ready = 0;
      for (const Dependence* each : graph.into(node)) {
        if (each->distance > iteration) continue;
        ready = std::max(ready, starts[iteration - each->distance][each->from] + each->latency);
      }
      starts[iteration][node] = int32_t(issuer.issue(graph.timings[node], ready).cycle);
    }
    issuer.endCycle();
  }
  int32_t cycles = starts.back().back() - starts[kIterations - 1 - kMeasured].back();
  PlainRun run{float(cycles) / kMeasured, starts.back()};
  for (int32_t& time : run.times) time -= starts.back()[scheduler.order[0]];
  return run;
}

}  // namespace

RegisterNeeds findRegisterNeeds(const CountedLoop& loop, const ModuloSchedule& schedule) {
  LifetimeFinder finder(loop, schedule);
  finder.joinTiedLifetimes();
  auto classOfValue = [&](ValueId value) { return unsigned(classOf(loop.function.typeOf(value))); };

  RegisterNeeds needs;
  int32_t length = int32_t(loop.size());
  std::vector<std::array<uint32_t, kRegisterClassCount>> liveAfter(length);
  for (size_t i = 0; i < loop.values.size(); ++i) {
    auto [begin, end] = finder.lifetimes[i];
    for (int32_t time = begin; time < end; ++time)
      ++liveAfter[time % length][classOfValue(loop.values[i].id)];
    if (end - begin <= length) continue;
    needs.copies += end / length - begin / length;
    needs.unrollFactor =
        std::max<uint32_t>(needs.unrollFactor, (end - begin + length - 1) / length);
  }
  for (const auto& live : liveAfter) {
    for (unsigned k = 0; k < kRegisterClassCount; ++k)
      needs.pressure[k] = std::max(needs.pressure[k], live[k]);
  }
  for (ValueId value : finder.permanent) ++needs.pressure[classOfValue(value)];
  return needs;
}

uint32_t countRegisters(const Function& function, RegisterClass registerClass, uint32_t limit) {
  uint32_t count =
      (function.target().registersOf(registerClass) - function.reservedRegisters()).size();
  return limit ? std::min(count, limit) : count;
}

PlainRun runAsItIs(const DependenceGraph& graph, const Bounds& bounds) {
  if (graph.machine.isInOrder()) return runInOrder(graph);
  float overlap = 1 + iterationsInWindow(graph.machine, bounds);
  return {std::max(float(bounds.minimum()), float(bounds.criticalPath) / overlap),
          findEarliestStarts(graph)};
}

float cyclesPipelined(const MachineModel& machine, const Bounds& bounds,
                      const ModuloSchedule& schedule) {
  float interval = float(schedule.initiationInterval);
  if (machine.isInOrder()) return std::max(interval, float(bounds.minimum()));
  float overlap = float(bounds.criticalPath) / interval + iterationsInWindow(machine, bounds);
  return std::max(float(bounds.minimum()), float(bounds.criticalPath) / overlap);
}

uint32_t chooseUnrollFactor(const DependenceGraph& graph, const ModuloSchedule& schedule) {
  RegisterNeeds needs = findRegisterNeeds(graph.loop, schedule);
  if (needs.unrollFactor * graph.size() > kLargestUnrolledKernel) return 1;
  // In order, the copies hold up what follows them. Out of order they only take issue slots.
  Bounds bounds = findBounds(graph);
  float issueCycles = float(bounds.issueSlots + needs.copies) / float(graph.machine.issueWidth);
  bool areFree =
      !graph.machine.isInOrder() && issueCycles <= cyclesPipelined(graph.machine, bounds, schedule);
  return areFree ? 1 : needs.unrollFactor;
}

}  // namespace minicc
