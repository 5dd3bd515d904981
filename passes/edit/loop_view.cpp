#include "passes/edit/loop_view.h"

#include <algorithm>

#include "passes/edit/preheader.h"

namespace minicc {

namespace {

constexpr uint32_t kTallestNest = 8;

}  // namespace

std::vector<LoopView> prepareLoops(Function& function, PassContext& context) {
  if (!context.analyses.depthFirstOrder().hasCycles()) return {};
  const LoopForest& forest = context.analyses.loops();
  IdVector<BlockId, BlockId> preheaders(function.blockCount());
  std::vector<uint32_t> heights(forest.size());
  std::vector<BlockId> latches;
  for (const Loop& loop : forest.all()) {
    uint32_t height = heights[loop.id.index()];
    if (loop.parent)
      heights[loop.parent.index()] = std::max(heights[loop.parent.index()], height + 1);
    if (height >= kTallestNest) continue;
    latches.clear();
    for (Edge edge : function.block(loop.header).predecessors) {
      if (forest.contains(loop, edge.block)) latches.push_back(edge.block);
    }
    preheaders[loop.header] = makePreheader(function, loop.header, latches);
  }

  std::vector<LoopView> views;
  for (const Loop& loop : context.analyses.loops().all()) {
    if (preheaders[loop.header])
      views.emplace_back(function, forest, loop, preheaders[loop.header]);
  }
  return views;
}

bool LoopView::startsInnerCycle(BlockId block) const {
  return block != loop_->header &&
         std::ranges::any_of(function_->block(block).predecessors, [&](Edge edge) {
           return contains(edge.block) && forest_->position(edge.block) >= forest_->position(block);
         });
}

std::optional<Counter> LoopView::counterAt(Instruction& phi) const {
  uint32_t entry = function_->block(preheader_).successors[0].index;
  Operand next = phi.use(entry == 0);
  for (uint32_t i = 0; i < phi.useCount(); ++i) {
    if (i != entry && phi.use(i) != next) return std::nullopt;
  }
  Instruction* increment = function_->definition(next);
  if (!increment || (increment->opcode != Opcode::Add && increment->opcode != Opcode::PointerAdd))
    return std::nullopt;
  for (uint32_t side = 0; side < (increment->opcode == Opcode::Add ? 2 : 1); ++side) {
    if (increment->use(side) == phi.result() && isInvariant(increment->use(1 - side))) {
      return Counter{&phi, increment, phi.use(entry), increment->use(1 - side)};
    }
  }
  return std::nullopt;
}

std::optional<ExitTest> LoopView::exitTest() const {
  if (header().predecessors.size() != 2) return std::nullopt;
  Edge back = header().predecessors[header().predecessor(0) == preheader_];
  const Block& latch = function_->block(back.block);
  Instruction& branch = latch.terminator();
  if (branch.opcode != Opcode::Branch || contains(latch.successor(1 - back.index)))
    return std::nullopt;

  Condition condition = back.index == 0 ? branch.condition : negated(branch.condition);
  for (uint32_t side = 0; side < 2; ++side) {
    Instruction* tested = function_->definition(branch.use(side));
    if (!tested || !isInvariant(branch.use(1 - side))) continue;
    Instruction* phi =
        tested->isPhi() || tested->useCount() == 0 ? tested : function_->definition(tested->use(0));
    if (!phi || !phi->isPhi() || phi->block != loop_->header) continue;
    std::optional<Counter> counter = counterAt(*phi);
    if (!counter || (tested != phi && tested != counter->increment)) continue;
    return ExitTest{&branch,
                    *counter,
                    tested != phi,
                    side == 0 ? condition : mirrored(condition),
                    branch.use(1 - side),
                    back.index};
  }
  return std::nullopt;
}

bool LoopView::endsOnlyAtTest() const {
  uint32_t exits = 0;
  for (BlockId block : blocks()) {
    for (Edge edge : function_->block(block).successors) exits += !contains(edge.block);
    for (const Instruction& instruction : function_->block(block).instructions()) {
      if (function_->has(instruction, Trait::Opaque)) return false;
    }
  }
  return exits == 1;
}

Operand LoopView::emitTripCount(const ExitTest& test) const {
  using enum Condition;
  const Counter& counter = test.counter;
  bool rises = counter.step.isImmediate(1);
  if (!rises && !counter.step.isImmediate(-1)) return {};
  Builder builder = beforeLoop();
  auto distance = [&] {
    return builder.binary(Opcode::Sub, rises ? test.limit : counter.start,
                          rises ? counter.start : test.limit);
  };
  auto plusOne = [&](Operand x) {
    return builder.binary(Opcode::Add, builder.resizeInteger(Type::I64, x, false), 1);
  };
  // A counter that starts at its limit goes all the way round.
  if (test.condition == Ne)
    return plusOne(test.testsIncrement ? builder.binary(Opcode::Add, distance(), -1) : distance());

  bool staysInRange = isSignedOrder(test.condition)
                          ? counter.increment->is(InstructionFlag::NoSignedWrap)
                          : counter.start.isImmediate() && counter.start.number > -rises;
  bool isStrict = rises ? test.condition == SLt || test.condition == ULt
                        : test.condition == SGt || test.condition == UGt;
  bool isInclusive = test.condition == (rises ? SLe : SGe);
  if (!test.testsIncrement || !staysInRange || !(isStrict || isInclusive)) return {};
  // The body runs once before the first test. A guard before the loop usually decides this select.
  Operand count = builder.select(test.condition, counter.start, test.limit, distance(),
                                 Operand::ofInteger(counter.start.type, isStrict));
  return isStrict ? builder.resizeInteger(Type::I64, count, false) : plusOne(count);
}

Counter LoopView::addCounter(Opcode increment, Operand start, Operand step,
                             Instruction& before) const {
  Builder builder(*function_, before);
  Instruction& phi = builder.phi(loop_->header, start.type);
  Operand next = builder.binary(increment, phi.result(), step);
  for (uint32_t i = 0; i < phi.useCount(); ++i)
    phi.use(i) = header().predecessor(i) == preheader_ ? start : next;
  return {&phi, &builder.last(), start, step};
}

}  // namespace minicc
