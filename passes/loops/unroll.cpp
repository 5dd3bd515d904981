// A loop that runs a small, known number of times becomes that many copies of its body. The counter
// is then a constant in each, so indexes fold, and small arrays can become values.
//
//     for (i = 0; i < 3; i++) s += a[i];      =>      s += a[0];  s += a[1];  s += a[2];
//
// One that would do better in vectors waits until the vectorizer has seen it.
//
// A longer loop with a tiny body gets a few copies for each test, if their number divides the
// count.
//
// Growth is bounded for each loop and for the function, so the pass is linear.

#include "passes/loops/unroll.h"

#include "mir/ir/edges.h"
#include "mir/ir/module.h"
#include "passes/analysis/code_size.h"
#include "passes/analysis/dependence.h"
#include "passes/analysis/speculation.h"
#include "passes/analysis/summary.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/preheader.h"
#include "passes/edit/simplify_cfg.h"

namespace minicc {

namespace {

constexpr uint32_t kMostIterations = 17;
/// -O1 takes a longer loop than this only if that may free an array from memory.
constexpr uint32_t kMostCheapIterations = 4;
/// With fewer lanes, straight code is as fast.
constexpr uint32_t kFewestLanes = 8;
// Sizes are in the units of codeSizeOf, for all the copies together.
constexpr uint32_t kLargestStraightResult = 160;
/// Branches and calls in the body leave less to gain.
constexpr uint32_t kLargestBranchingResult = 64;
constexpr uint32_t kGrowthLimit = 2000;
/// In a body this small, counting and branching are a good part of the work.
constexpr uint32_t kLargestTinyBody = 9;
constexpr uint32_t kTinyCopies = 4;

/// The count of a main loop, if it is a constant.
std::optional<TripCount> findConstantCount(const LoopView& loop) {
  std::optional<ExitTest> test = loop.exitTest();
  if (!test || !test->limit.isConstant() || loop.header().loopFacts.role != LoopRole::Main)
    return std::nullopt;
  std::optional<TripCount> trips = findTripCount(loop);
  return trips && trips->constant ? trips : std::nullopt;
}

/// Chains `count` copies of the loop's body, of which only the last tests. Returns that one's
/// latch.
BlockId repeatBody(const LoopView& loop, const ExitTest& test, uint32_t count,
                   BlockCloner& cloner) {
  std::vector<BlockId> latches =
      cloner.repeatLoop(loop.blocks(), {test.branch->block, test.backEdge}, count);
  for (uint32_t i = 0; i + 1 < count; ++i)
    replaceWithJump(loop.function(), latches[i], test.backEdge);
  return latches.back();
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

/// Adds the size of the copies to `growth`, if they are small enough.
bool fits(const LoopView& loop, uint32_t iterations, uint32_t& growth, Remarks& remarks) {
  uint32_t size = 0;
  bool isStraight = loop.blocks().size() == 1;
  for (BlockId block : loop.blocks()) {
    if (!canClone(loop.function(), block)) return false;
    for (const Instruction& instruction : loop.function().block(block).instructions()) {
      size += codeSizeOf(instruction);
      isStraight &= instruction.opcode != Opcode::Call;
    }
  }
  constexpr uint32_t kIncrementAndTest = 3;
  uint32_t total = (size - std::min(size, kIncrementAndTest)) * iterations;
  uint32_t largest = isStraight ? kLargestStraightResult : kLargestBranchingResult;
  if (loop.function().is(FunctionFlag::Small)) largest = size + kIncrementAndTest;
  if (iterations > 1 && (total > largest || growth + total > kGrowthLimit)) {
    remarks.missed(loop.location(), "loop not unrolled: ", iterations,
                   " copies would be too large");
    return false;
  }
  growth += total;
  return true;
}

Operand baseOf(const Access& access) { return access.address ? access.address->base : Operand(); }

/// With constant indexes, such an array can become values.
bool isInSmallSlot(const Function& function, const Access& access) {
  Operand base = baseOf(access);
  return base.isSlot() && function.slots[base.slot()].size <= kLargestPromotedSlot;
}

bool isInConstant(const Function& function, const Access& access) {
  Operand base = baseOf(access);
  return base.isSymbol() && function.module().symbol(base.symbol()).isConstant;
}

bool indexesSmallSlot(const LoopView& loop) {
  for (const Instruction& each : loop.header().body()) {
    if (isLoadOrStore(each) && isInSmallSlot(loop.function(), {loop, each})) return true;
  }
  return false;
}

/// Whether it goes through arrays element by element, and does what `slp-vectorize` could not put
/// together again: it gathers a total, chooses, or computes with narrow or converted numbers.
bool suitsLanes(const LoopView& loop, uint32_t iterations) {
  const Function& function = loop.function();
  if (loop.blocks().size() != 1 || iterations % kFewestLanes != 0) return false;
  bool isBeyondSlp = false;
  for (Instruction& phi : loop.header().phis()) {
    if (inductionVariableAt(loop, phi)) continue;
    const Instruction* next = function.definition(phi.use(1 - loop.entryIndex()));
    if (!next || !isInteger(phi.type) || std::ranges::count(next->uses(), phi.result()) == 0)
      return false;
    isBeyondSlp = true;
  }
  bool hasArray = false;
  for (const Instruction& each : loop.header().body()) {
    if (isLoadOrStore(each)) {
      Access access(loop, each);
      if (!access.address || access.stride() != access.size || isVector(each.type) ||
          isInSmallSlot(function, access) || isInConstant(function, access))
        return false;
      hasArray = true;
      isBeyondSlp |= access.size < sizeOf(Type::I32);
    } else if (!onlyComputes(function, each)) {
      return false;
    }
    isBeyondSlp |= each.opcode == Opcode::Select || each.opcode == Opcode::SignedToFloat ||
                   each.opcode == Opcode::FloatToSigned ||
                   (function.has(each, Trait::MayTrap) && !isLoadOrStore(each));
  }
  return hasArray && isBeyondSlp;
}

Changed unroll(Function& function, PassContext& context, bool awaitsVectorizer) {
  SsaUpdater ssa(function);
  BlockCloner cloner(function, ssa);
  uint32_t growth = 0;
  uint32_t count = 0;
  for (const LoopView& loop : prepareLoops(function, context)) {
    std::optional<TripCount> trips =
        loop.loop().isInnermost ? findConstantCount(loop) : std::nullopt;
    if (!trips || *trips->constant > kMostIterations) continue;
    auto iterations = uint32_t(*trips->constant);
    if (context.options.level < 2 && iterations > kMostCheapIterations && !indexesSmallSlot(loop))
      continue;
    if (awaitsVectorizer && suitsLanes(loop, iterations)) {
      context.remarks.missed(loop.location(), "loop not unrolled yet: it may be vectorized");
      continue;
    }
    if (!fits(loop, iterations, growth, context.remarks)) continue;
    context.remarks.done(loop.location(), "loop unrolled: it runs ", iterations, " times");
    replaceWithJump(function, repeatBody(loop, trips->test, iterations, cloner),
                    1 - trips->test.backEdge);
    ++count;
  }
  context.count("loops unrolled", count);
  if (count != 0) ssa.repairUses();
  return Changed(count != 0);
}

}  // namespace

Changed unrollLoops(Function& function, PassContext& context) {
  bool mayVectorize = context.options.level >= 2 &&
                      !function.is({FunctionFlag::Small, FunctionFlag::GeneralRegistersOnly});
  return unroll(function, context, mayVectorize);
}

Changed unrollRemainingLoops(Function& function, PassContext& context) {
  return unroll(function, context, false);
}

void unrollTinyLoops(Function& function, PassContext& context) {
  SsaUpdater ssa(function);
  BlockCloner cloner(function, ssa);
  uint32_t count = 0;
  for (const LoopView& loop : prepareLoops(function, context)) {
    std::optional<TripCount> trips = isTiny(loop) ? findConstantCount(loop) : std::nullopt;
    if (!trips || *trips->constant % kTinyCopies != 0) continue;
    context.remarks.done(loop.location(), "loop unrolled: ", kTinyCopies,
                         " iterations for each test");
    repeatBody(loop, trips->test, kTinyCopies, cloner);
    ++count;
  }
  context.count("loops unrolled in part", count);
  if (count == 0) return;
  ssa.repairUses();
  simplifyCfg(function, context);
}

}  // namespace minicc
