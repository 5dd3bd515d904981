// The schedule checker against a simulation. Random loops over one array are scheduled, the
// schedules are corrupted, and each corruption that changes what the loop computes must be caught.

#include <gtest/gtest.h>

#include <map>
#include <random>

#include "mir/ir/builder.h"
#include "mir/ir/module.h"
#include "mir/machine/description.h"
#include "passes/pipeliner/schedule/bounds.h"
#include "passes/pipeliner/schedule/scheduler.h"
#include "target-x86/target.h"

namespace minicc {
namespace {

constexpr int32_t kIterations = 12;

/// Loads, arithmetic and stores around a moving pointer, and a value carried by a phi.
BlockId buildRandomLoop(Function& function, std::mt19937& random) {
  Builder builder = Builder::startFunction(function);
  BlockId loop = function.newBlock();
  BlockId exit = function.newBlock();
  builder.jump(loop);
  builder.moveToEnd(loop);
  Instruction& pointer = builder.phi(loop, Type::I64);
  Instruction& carried = builder.phi(loop, Type::I64);

  std::vector<Operand> values{carried.result()};
  auto place = [&] { return pointer.result().at(8 * int64_t(random() % 4)); };
  auto recent = [&] {
    return values[values.size() - 1 - random() % std::min<size_t>(values.size(), 3)];
  };
  for (uint32_t count = 4 + random() % 10; count > 0; --count) {
    uint32_t kind = random() % 6;
    Operand x = recent();
    if (kind == 0) {
      builder.store(x, place());
    } else {
      values.push_back(kind == 1
                           ? builder.load(Type::I64, place())
                           : builder.binary(kind == 2 ? Opcode::Xor : Opcode::Mul, x, recent()));
    }
  }
  builder.store(values.back(), place());
  Operand next = builder.binary(Opcode::PointerAdd, pointer.result(), 8);
  builder.branch(Condition::Ne, next, function.parameters().def(1), loop, exit);
  pointer.use(0) = function.parameters().def(0);
  pointer.use(1) = next;
  carried.use(0) = function.parameters().def(1);
  carried.use(1) = values[random() % values.size()];
  builder.moveToEnd(exit);
  builder.returnValues({});
  x86::selectInstructions(function, nullptr);
  return loop;
}

/// Runs a loop's instructions in any order. A result is a hash of all that went into it.
class Simulation {
 public:
  explicit Simulation(const CountedLoop& loop) : loop_(loop) {}

  void run(NodeId node, int32_t iteration) {
    const Instruction& instruction = *loop_.body[node];
    const Operand* address = instruction.address();
    int64_t cell = address ? address->number + 8 * int64_t{iteration} : 0;
    uint64_t hash = node + 1;
    auto mix = [&](uint64_t input) { hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + input; };
    for (const Operand& use : instruction.uses()) {
      Producer origin = loop_.producerOf(use);
      if (use.isAddress() || origin.node == kNoNode) continue;
      mix(results[{origin.node, iteration - origin.distance}]);
    }
    if (loop_.function.readsMemory(instruction)) mix(memory.try_emplace(cell, cell).first->second);
    if (loop_.function.writesMemory(instruction)) memory[cell] = hash;
    results[{node, iteration}] = hash;
  }

  std::map<std::pair<NodeId, int32_t>, uint64_t> results;
  std::map<int64_t, uint64_t> memory;

 private:
  const CountedLoop& loop_;
};

bool keepsResults(const CountedLoop& loop, const ModuloSchedule& schedule) {
  Simulation plain(loop);
  for (int32_t iteration = 0; iteration < kIterations; ++iteration) {
    for (NodeId node = 0; node < loop.branch(); ++node) plain.run(node, iteration);
  }
  Simulation pipelined(loop);
  std::vector<KernelInstruction> kernel = arrangeKernel(loop, schedule);
  kernel.pop_back();
  for (int32_t step = 0; step < kIterations + schedule.stageCount(); ++step) {
    for (const KernelInstruction& placed : kernel) {
      int32_t iteration = step - placed.stage;
      if (iteration >= 0 && iteration < kIterations) pipelined.run(placed.node, iteration);
    }
  }
  return plain.memory == pipelined.memory && plain.results == pipelined.results;
}

bool isAccepted(const DependenceGraph& graph, const ModuloSchedule& schedule) {
  annotate(graph.loop, schedule);
  ModuloSchedule read;
  return checkSchedule(graph, read).empty();
}

TEST(ScheduleChecker, AcceptsSchedulesAndCatchesHarmfulCorruptions) {
  Module module(x86::target());
  const Parameter parameters[2];
  Signature signature{parameters};
  uint32_t harmful = 0;
  uint32_t overlapped = 0;
  for (uint32_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    Function function(module, module.intern("f", SymbolKind::Function), signature);
    CountedLoop loop(function, buildRandomLoop(function, random));
    DependenceGraph graph(loop, textbookMachine());
    std::optional<ModuloSchedule> schedule;
    for (int32_t interval = findBounds(graph).minimum(); !schedule; ++interval) {
      schedule = scheduleAt(graph, interval);
    }
    ASSERT_TRUE(isAccepted(graph, *schedule));
    ASSERT_TRUE(keepsResults(loop, *schedule));
    overlapped += schedule->stageCount() > 1;

    for (uint32_t attempt = 0; attempt < 8; ++attempt) {
      ModuloSchedule corrupted = *schedule;
      NodeId victim = random() % loop.branch();
      corrupted.times[victim] = int32_t(
          random() % ((schedule->stageCount() + int64_t{1}) * schedule->initiationInterval));
      if (keepsResults(loop, corrupted)) continue;
      ++harmful;
      ASSERT_FALSE(isAccepted(graph, corrupted));
    }
  }
  EXPECT_GT(overlapped, 200U);
  EXPECT_GT(harmful, 1000U);
}

}  // namespace
}  // namespace minicc
