// A loop that runs a small, known number of times becomes that many copies of its body. The counter
// is then a constant in each, so indexes fold, and small arrays can become values.
//
//     for (i = 0; i < 3; i++) s += a[i];      =>      s += a[0];  s += a[1];  s += a[2];
//
// The number of iterations is found by running the counter. Growth is bounded for each loop and for
// the function, so the pass is linear.

#include "passes/induction/unroll.h"

#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "passes/fold/fold.h"
#include "passes/induction/loop_view.h"
#include "passes/inline/summary.h"
#include "passes/loops/block_cloner.h"
#include "passes/ssa/build_ssa.h"

namespace minicc {

namespace {

constexpr uint32_t kMostIterations = 17;
// Sizes are in the units of codeSizeOf, for all the copies together.
constexpr uint32_t kLargestStraightResult = 160;
/// Branches and calls in the body leave less to gain.
constexpr uint32_t kLargestBranchingResult = 64;
constexpr uint32_t kGrowthLimit = 2000;
/// Unrolling an inner loop may make the one around it small enough too.
constexpr unsigned kRounds = 3;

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
      unroll(loop, *test, *iterations, cloner);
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

  void unroll(const LoopView& loop, const ExitTest& test, uint32_t iterations,
              BlockCloner& cloner) {
    struct Copy {
      BlockId header;
      BlockId latch;
    };
    Copy original{loop.loop().header, test.branch->block};
    std::vector<Copy> copies{original};
    for (BlockId last = original.latch; copies.size() < iterations;) {
      last = cloner.clone(loop.blocks(), last);
      copies.push_back({cloner.copyOf(original.header), cloner.copyOf(original.latch)});
    }
    for (uint32_t i = 0; i + 1 < iterations; ++i) {
      redirectToCopy(function_, copies[i].latch, test.backEdge, copies[i + 1].header);
      replaceWithJump(function_, copies[i].latch, test.backEdge);
    }
    replaceWithJump(function_, copies.back().latch, 1 - test.backEdge);
  }

  Function& function_;
  PassContext& context_;
  uint32_t growth_ = 0;
};

}  // namespace

void unrollLoops(Function& function, PassContext& context) {
  Unroller unroller(function, context);
  unsigned rounds = 0;
  for (; rounds < kRounds && unroller.unrollInnermost(); ++rounds) fold(function, context);
  if (rounds != 0 && !function.slots.empty()) buildSsa(function, context);
}

}  // namespace minicc
