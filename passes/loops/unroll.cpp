// A loop that runs a small, known number of times becomes that many copies of its body. The counter
// is then a constant in each, so indexes fold, and small arrays can become values.
//
//     for (i = 0; i < 3; i++) s += a[i];      =>      s += a[0];  s += a[1];  s += a[2];
//
// A longer loop with a tiny body gets a few copies for each test, if their number divides the
// count.
//
// The number of iterations is found by running the counter. Growth is bounded for each loop and for
// the function, so the pass is linear.

#include "passes/loops/unroll.h"

#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "passes/analysis/summary.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/loop_view.h"
#include "passes/edit/simplify_cfg.h"

namespace minicc {

namespace {

constexpr uint32_t kMostIterations = 17;
// Sizes are in the units of codeSizeOf, for all the copies together.
constexpr uint32_t kLargestStraightResult = 160;
/// Branches and calls in the body leave less to gain.
constexpr uint32_t kLargestBranchingResult = 64;
constexpr uint32_t kGrowthLimit = 2000;
/// In a body this small, counting and branching are a good part of the work.
constexpr uint32_t kLargestTinyBody = 9;
constexpr uint32_t kTinyCopies = 4;

std::optional<uint32_t> countIterations(const ExitTest& test) {
  const Counter& counter = test.counter;
  Operand value = counter.start;
  Operand limit = test.limit;
  // A pointer that runs through one array counts like its offset.
  if (value.isConstant() && !value.isImmediate() && value.kind == limit.kind &&
      value.id == limit.id) {
    value = Operand::ofInteger(Type::I64, value.number);
    limit = Operand::ofInteger(Type::I64, limit.number);
    if (value.number < 0 || limit.number < 0 || counter.step.number < 0) return std::nullopt;
  }
  if (!value.isImmediate() || !limit.isImmediate() || !counter.step.isImmediate())
    return std::nullopt;
  for (uint32_t count = 1; count <= kMostIterations; ++count) {
    Operand next = *evaluate(Opcode::Add, value.type, value, counter.step);
    if (!holds(test.condition, test.testsIncrement ? next : value, limit)) return count;
    value = next;
  }
  return std::nullopt;
}

/// Whether the loop runs a known multiple of `factor` times.
bool runsMultipleOf(const ExitTest& test, uint32_t factor) {
  const Counter& counter = test.counter;
  if (!test.testsIncrement || !counter.start.isImmediate() || !test.limit.isImmediate() ||
      !counter.step.isImmediate() || counter.start.number < 0 ||
      test.limit.number <= counter.start.number || counter.step.number <= 0) {
    return false;
  }
  int64_t distance = test.limit.number - counter.start.number;
  bool stopsAtLimit = test.condition == Condition::Ne || test.condition == Condition::SLt ||
                      test.condition == Condition::ULt;
  return stopsAtLimit && distance % counter.step.number == 0 &&
         distance / counter.step.number % factor == 0;
}

/// Chains `count` copies of the loop's body. The last goes back to the first if `keepsTest`.
void repeatBody(Function& function, const LoopView& loop, const ExitTest& test, uint32_t count,
                bool keepsTest, BlockCloner& cloner) {
  struct Copy {
    BlockId header;
    BlockId latch;
  };
  Copy original{loop.loop().header, test.branch->block};
  std::vector<Copy> copies{original};
  for (BlockId last = original.latch; copies.size() < count;) {
    last = cloner.clone(loop.blocks(), last);
    copies.push_back({cloner.copyOf(original.header), cloner.copyOf(original.latch)});
  }
  for (uint32_t i = 0; i + 1 < count; ++i) {
    redirectToCopy(function, copies[i].latch, test.backEdge, copies[i + 1].header);
    replaceWithJump(function, copies[i].latch, test.backEdge);
  }
  if (keepsTest) {
    redirectToCopy(function, copies.back().latch, test.backEdge, original.header);
  } else {
    replaceWithJump(function, copies.back().latch, 1 - test.backEdge);
  }
}

bool isTiny(const LoopView& loop) {
  uint32_t size = 0;
  for (const Instruction& instruction : loop.header().body()) {
    const OpcodeInfo& info = genericInfo(instruction.opcode);
    bool isSlow = instruction.opcode != Opcode::Load && instruction.opcode != Opcode::Store &&
                  (!info.is(Trait::Speculatable) || info.family == Family::Vector);
    size += isSlow ? kLargestTinyBody + 1 : codeSizeOf(instruction);
  }
  return loop.blocks().size() == 1 && size <= kLargestTinyBody;
}

class Unroller {
 public:
  Unroller(Function& function, PassContext& context) : function_(function), context_(context) {}

  /// Returns whether it unrolled any loop.
  bool unrollInnermost() {
    SsaUpdater ssa(function_);
    BlockCloner cloner(function_, ssa);
    bool hasChanged = false;
    for (const LoopView& loop : prepareLoops(function_, context_)) {
      std::optional<ExitTest> test = loop.loop().isInnermost ? loop.exitTest() : std::nullopt;
      std::optional<uint32_t> iterations = test ? countIterations(*test) : std::nullopt;
      if (!iterations || !fits(loop, *iterations)) continue;
      context_.remarks.done(loop.location(), "loop unrolled: it runs ", *iterations, " times");
      context_.count("loops unrolled");
      repeatBody(function_, loop, *test, *iterations, false, cloner);
      hasChanged = true;
    }
    if (hasChanged) ssa.repairUses();
    return hasChanged;
  }

 private:
  bool fits(const LoopView& loop, uint32_t iterations) {
    uint32_t size = 0;
    bool isStraight = loop.blocks().size() == 1;
    for (BlockId block : loop.blocks()) {
      if (!canClone(function_, block)) return false;
      for (const Instruction& instruction : function_.block(block).instructions()) {
        size += codeSizeOf(instruction);
        isStraight &= instruction.opcode != Opcode::Call;
      }
    }
    constexpr uint32_t kIncrementAndTest = 3;
    uint32_t total = (size - std::min(size, kIncrementAndTest)) * iterations;
    if (iterations > 1 &&
        (total > (isStraight ? kLargestStraightResult : kLargestBranchingResult) ||
         growth_ + total > kGrowthLimit)) {
      context_.remarks.missed(loop.location(), "loop not unrolled: ", iterations,
                              " copies would be too large");
      return false;
    }
    growth_ += total;
    return true;
  }

  Function& function_;
  PassContext& context_;
  uint32_t growth_ = 0;
};

}  // namespace

Changed unrollLoops(Function& function, PassContext& context) {
  return Changed(Unroller(function, context).unrollInnermost());
}

void unrollTinyLoops(Function& function, PassContext& context) {
  SsaUpdater ssa(function);
  BlockCloner cloner(function, ssa);
  uint32_t count = 0;
  for (const LoopView& loop : prepareLoops(function, context)) {
    std::optional<ExitTest> test = isTiny(loop) ? loop.exitTest() : std::nullopt;
    if (!test || !runsMultipleOf(*test, kTinyCopies)) continue;
    context.remarks.done(loop.location(), "loop unrolled: ", kTinyCopies,
                         " iterations for each test");
    repeatBody(function, loop, *test, kTinyCopies, true, cloner);
    ++count;
  }
  context.count("loops unrolled in part", count);
  if (count == 0) return;
  ssa.repairUses();
  simplifyCfg(function, context);
}

}  // namespace minicc
