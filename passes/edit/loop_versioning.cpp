#include "passes/edit/loop_versioning.h"

#include <algorithm>
#include <bit>

#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/loop_code.h"

namespace minicc {

namespace {

/// Writes a row of tests, each of which branches to `fallback` if it fails.
struct CheckWriter {
  Builder builder;
  const TripCount& trips;
  BlockId fallback;
  Operand count = {};

  Sum tripCount() { return Sum::of(count = count ? count : emitTripCount(builder, trips)); }

  void require(Condition condition, const Sum& left, const Sum& right, Type type = Type::I64) {
    Operand a = emitSum(builder, left, type);
    Operand b = emitSum(builder, right, type);
    if (a.isImmediate() && b.isImmediate() && holds(condition, a, b)) return;
    BlockId passed = builder.function().newBlock(builder.block());
    builder.branch(condition, a, b, passed, fallback).flags.set(InstructionFlag::Likely);
    builder.moveToEnd(passed);
  }

  /// Without a cheap formula, the loop's own test is made ahead of time for each iteration. That is
  /// exact whatever the condition, and even if the counter wraps.
  void requireIterations(uint32_t least) {
    if (count || (trips.hasFormula && std::has_single_bit(trips.stepSize())))
      return require(Condition::UGe, tripCount(), {least});
    const Recurrence& counter = trips.counter;
    for (uint32_t i = 0; i + 1 < least; ++i)
      require(trips.test.continues, counter.start.plus(counter.step, i), trips.limit, counter.type);
  }

  void requireApart(const OverlapCheck& check) {
    const auto& [first, second, low, high] = check;
    Sum gap = second.start.plus(first.start, -1);
    if (first.stride == second.stride)
      return require(Condition::UGt, gap.plus({-low}), {high - low});
    // With both swept over the whole loop, the second must start above the first or end below it.
    int64_t fall = std::max<int64_t>(second.stride, 0) - std::min<int64_t>(first.stride, 0);
    int64_t rise = std::max<int64_t>(first.stride, 0) - std::min<int64_t>(second.stride, 0);
    int64_t lowest = first.low - second.high + 1;
    int64_t highest = first.high - second.low - 1;
    Sum last = tripCount().plus({-1});
    require(Condition::UGt, gap.plus({-lowest}).plus(last, fall),
            Sum{highest - lowest}.plus(last, fall + rise));
  }
};

}  // namespace

void resumeCounters(Builder& builder, std::span<const InductionVariable> counters,
                    LoopVersion& version) {
  Sum done = Sum::of(version.iterationsDone);
  for (const InductionVariable& counter : counters) {
    Operand next = emitValueAfter(builder, counter, done);
    version.resumed.emplace_back(counter.phi, next);
    version.results.emplace_back(counter.increment->def(), next);
    version.results.emplace_back(counter.phi->def(),
                                 emitValueAfter(builder, counter, done.plus({-1})));
  }
}

std::vector<Instruction*> versionLoop(const LoopView& loop, const TripCount& trips,
                                      const LoopVersion& version, SsaUpdater& ssa) {
  Function& function = loop.function();
  Location location = trips.test.branch->location;
  BlockId checks = splitEdge(function, loop.entry().block, loop.entry().index);
  BlockId fallback = splitEdge(function, checks, 0);
  function.moveBlock(checks, function.block(version.entry).previous);
  function.moveBlock(fallback, version.exit);
  removeSuccessors(function, checks);
  function.erase(function.block(checks).terminator());

  CheckWriter writer{{function, checks, location}, trips, fallback};
  if (version.iterationsDone) writer.tripCount();
  writer.requireIterations(version.leastTripCount);
  for (const OverlapCheck& check : version.checks) writer.requireApart(check);
  for (const auto& [above, below] : version.inequalities)
    writer.require(Condition::UGt, above, below);
  writer.builder.jump(version.entry);
  function.block(writer.builder.block()).name = function.block(version.entry).name;
  mergeSuccessor(function, writer.builder.block());

  Builder builder(function, version.exit, location);
  std::vector<Instruction*> copies;
  copies.reserve(version.results.size());
  for (auto [value, result] : version.results) {
    copies.push_back(&builder.add(Opcode::Copy, value.type, {ssa.redefine(value)},
                                  {result.withType(value.type)}));
  }
  Edge exit = function.blockOf(*trips.test.branch).successors[1 - trips.test.backEdge];
  addEdgeLike(function, version.exit, exit.block, exit);
  if (version.iterationsDone) {
    builder.add(Opcode::Branch, Type::I64, {}, {version.iterationsDone, writer.count}).condition =
        Condition::Eq;
    uint32_t index = addEdge(function, version.exit, loop.blocks().front());
    for (auto [phi, value] : version.resumed) phi->use(index) = value;
  } else {
    builder.add(Opcode::Jump, Type::None, {}, {});
  }

  LoopFacts& facts = loop.header().loopFacts;
  bool isUnchecked = version.checks.empty() && version.inequalities.empty();
  facts.role = version.iterationsDone && isUnchecked ? LoopRole::Remainder : LoopRole::Fallback;
  if (isUnchecked && loop.blocks().size() == 1)
    facts.greatestTripCount = version.leastTripCount - 1;
  return copies;
}

}  // namespace minicc
