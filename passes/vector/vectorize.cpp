// Vectorization runs several iterations of a loop at once, each in one lane of a 16-byte register.
//
//     for (i = 0; i < n; i++)            if (n >= 4 && a and b do not overlap)
//       a[i] += k * b[i];         =>       for (; i + 4 <= n; i += 4) a[i..i+3] += k * b[i..i+3];
//                                        for (; i < n; i++) a[i] += k * b[i];
//
// The original loop stays, for the iterations that are left over and for arrays that overlap. Each
// lane does just what the scalar code did, so floating-point results are the same.
//
// vector_plan.cpp decides whether that is legal, and lane_builder.cpp translates the instructions.
// This file makes the new loop, drops it if it does not pay, and otherwise joins it up. Only short
// loops of one block are considered, so the pass is linear.

#include "passes/vector/vectorize.h"

#include <algorithm>

#include "mir/ir/edges.h"
#include "passes/analysis/summary.h"
#include "passes/analysis/use_counts.h"
#include "passes/edit/loop_code.h"
#include "passes/edit/loop_versioning.h"
#include "passes/edit/preheader.h"
#include "passes/edit/tail_copier.h"
#include "passes/vector/lane_builder.h"
#include "passes/vector/vector_plan.h"

namespace minicc {

namespace {

constexpr uint32_t kLongestBody = 100;
/// A scalar instruction can take a constant from memory, but a vector one needs it in a register.
constexpr unsigned kMostInvariants = 10;
/// The tests before the loop and the iterations after it take some of the gain.
constexpr float kLeastGain = 1.3F;

/// About how many machine instructions the body of a block takes.
uint32_t costOf(const Block& block) {
  uint32_t cost = 0;
  for (const Instruction& instruction : block.body()) cost += codeSizeOf(instruction);
  return cost;
}

class Vectorizer {
 public:
  Vectorizer(Function& function, const LoopView& loop, const VectorPlan& plan)
      : function_(function),
        loop_(loop),
        plan_(plan),
        setup_(function.newBlock(loop.preheader())),
        body_(function.newBlock(setup_)),
        finish_(function.newBlock(body_)),
        lanes_(function, setup_, body_, plan.laneSize) {}

  /// Fills the new blocks, which no edge leads to yet. Returns why they should go again, or null.
  const char* build(bool pipelinesAll) {
    lanes_.setup.location = lanes_.body.location = loop_.location();
    covered_ = lanes_.setup.binary(Opcode::And, emitTripCount(lanes_.setup, plan_.trips),
                                   -plan_.laneCount());
    end_ = lanes_.setup.binary(Opcode::Mul, covered_, plan_.direction);
    index_ = addPhi(Operand::ofInteger(Type::I64, 0));
    for (Instruction* instruction : plan_.work) translate(*instruction);
    closeLoop();
    if (lanes_.hasFailed()) return "it has an operation that no vector instruction does";
    if (lanes_.invariantCount() > kMostInvariants)
      return "its constants would not fit in registers";
    uint32_t cost = costOf(function_.block(body_));
    if (float(costOf(loop_.header()) * plan_.laneCount()) < kLeastGain * float(cost))
      return "it would gain too little";

    // The checks cover all the iterations that the pipeliner may overlap, so that it needs none.
    safeDistance_ =
        std::min<int64_t>(pipelinesAll || cost >= kShortestPipelinedLoop ? kMostStages : 1,
                          plan_.dependenceDistance / plan_.laneCount());
    for (auto [earlier, later] : plan_.mayOverlap)
      requireApart(checks_, *later, *earlier, safeDistance_ * plan_.laneCount() - 1);
    return checks_.size() > kMostOverlapChecks
               ? "too many arrays may overlap; `restrict` would help"
               : nullptr;
  }

  void discard() {
    for (BlockId block : {setup_, body_, finish_}) removeSuccessors(function_, block);
    for (BlockId block : {setup_, body_, finish_}) function_.discardBlock(block);
  }

  /// After the vector loop, the original goes on from where that stopped, unless nothing is left.
  void join(SsaUpdater& ssa) {
    LoopVersion version{setup_, finish_, uint32_t(plan_.laneCount()), checks_};
    version.iterationsDone = covered_;
    auto carry = [&](Instruction* phi, const Instruction* last, const Operand& value) {
      version.resumed.emplace_back(phi, value);
      version.results.emplace_back(last->def(), value);
    };
    Sum done = Sum::of(covered_);
    for (const InductionVariable& counter : plan_.counters) {
      carry(counter.phi, counter.increment, emitValueAfter(lanes_.body, counter, done));
      version.results.emplace_back(counter.phi->def(),
                                   emitValueAfter(lanes_.body, counter, done.plus({-1})));
    }
    for (size_t i = 0; i < totals_.size(); ++i)
      carry(plan_.reductions[i].phi, plan_.reductions[i].last, totals_[i]);
    versionLoop(loop_, plan_.trips, version, ssa);
    function_.block(body_).loopFacts.safeDistance = safeDistance_;
  }

 private:
  /// A phi of the vector loop, which gets its operands once the edges are there.
  struct Carried {
    Instruction* phi;
    Operand first;
    Operand next = {};
  };

  Operand addPhi(const Operand& first) {
    return carried_.emplace_back(Carried{&lanes_.body.phi(body_, first.type), first}).phi->result();
  }
  void setNext(const Operand& phi, const Operand& next) {
    std::ranges::find(carried_, phi, [](const Carried& each) { return each.phi->result(); })->next =
        next;
  }

  void translate(const Instruction& instruction) {
    if (instruction.isPhi()) return translatePhi(instruction);
    lanes_.body.location = instruction.location;
    if (!instruction.address())
      return lanes_.bind(instruction.result(), lanes_.compute(instruction));

    const Access& each = *std::ranges::find(plan_.accesses, &instruction, &Access::instruction);
    if (loop_.isInvariant(*instruction.address())) {
      Operand scalar =
          lanes_.setup.load(instruction.type, instruction.use(0), instruction.access());
      return lanes_.bind(instruction.result(), lanes_.vectorOf(scalar));
    }
    Operand start = emitPointer(lanes_.setup, each.address->base, each.address->start);
    Operand offset = lanes_.body.binary(Opcode::Mul, index_, each.size);
    Operand address = lanes_.body.binary(Opcode::PointerAdd, start, offset)
                          .at(plan_.direction > 0 ? 0 : (1 - plan_.laneCount()) * each.size);
    Instruction model = instruction;
    MemoryAccess access = model.access();
    access.alignmentLog2 = 0;
    model.setAccess(access);
    if (each.writes) return lanes_.store(model, address);
    lanes_.bind(instruction.result(), lanes_.load(model, address));
  }

  void translatePhi(const Instruction& phi) {
    auto counter = std::ranges::find(plan_.counters, &phi, &InductionVariable::phi);
    if (counter == plan_.counters.end()) {
      // The first value counts once in a sum, and does no harm in every lane of the others.
      Operand first = phi.use(loop_.entryIndex());
      Opcode operation = std::ranges::find(plan_.reductions, &phi, &Reduction::phi)->operation;
      if (operation == Opcode::Add || operation == Opcode::Xor) {
        Type word = integerOfSize(plan_.laneSize);
        first = lanes_.setup.compute(Opcode::VectorFrom, word, Type::V128,
                                     {lanes_.setup.resizeInteger(word, first, false)});
      } else {
        first = lanes_.vectorOf(first);
      }
      return lanes_.bind(phi.result(), addPhi(first));
    }
    // Going down, the lowest lane is the last of its iterations.
    Operand step = counter->step;
    if (!step.isImmediate() || counter->addition != Opcode::Add)
      return lanes_.bind(phi.result(), lanes_.compute(phi));
    Operand lowest =
        emitValueAfter(lanes_.setup, *counter, {plan_.direction > 0 ? 0 : plan_.laneCount() - 1});
    Operand vector =
        addPhi(lanes_.progression(lowest, int64_t(uint64_t(step.number) * plan_.direction)));
    Operand stride =
        lanes_.vectorOf(Operand::ofBits(step.type, step.unsignedNumber() * plan_.laneCount()));
    lanes_.bind(phi.result(), vector);
    strides_.emplace_back(vector, stride);
  }

  void closeLoop() {
    lanes_.body.location = plan_.trips.test.branch->location;
    for (auto [vector, stride] : strides_)
      setNext(vector, lanes_.binary(Opcode::VectorAdd, vector, stride));
    for (const Reduction& reduction : plan_.reductions) {
      setNext(lanes_.vectorOf(reduction.phi->result()), lanes_.vectorOf(reduction.last->result()));
    }
    Operand next = lanes_.body.binary(Opcode::Add, index_, plan_.direction * plan_.laneCount());
    setNext(index_, next);
    lanes_.body.branch(Condition::Ne, next, end_, body_, finish_);

    lanes_.body.moveToEnd(finish_);
    for (const Reduction& reduction : plan_.reductions) {
      totals_.push_back(lanes_.reduce(reduction.operation, *reduction.last,
                                      lanes_.vectorOf(reduction.last->result())));
    }
    lanes_.setup.jump(body_);
    for (const Carried& each : carried_) {
      each.phi->use(0) = each.next;
      each.phi->use(1) = each.first;
    }
  }

  Function& function_;
  const LoopView& loop_;
  const VectorPlan& plan_;
  BlockId setup_;
  BlockId body_;
  BlockId finish_;
  LaneBuilder lanes_;
  Operand covered_;  ///< How many iterations the vector loop does.
  Operand index_;    ///< Of the first of the current elements, against that of the first iteration.
  Operand end_;
  int64_t safeDistance_ = 0;
  std::vector<OverlapCheck> checks_;
  std::vector<Carried> carried_;
  std::vector<std::pair<Operand, Operand>> strides_;  ///< Of the counters that are vectors.
  std::vector<Operand> totals_;                       ///< One for each reduction.
};

/// The tests that need no analysis of the whole function. Returns why the loop fails them, or null.
const char* findObstacle(const LoopView& loop, const std::optional<TripCount>& trips) {
  if (loop.blocks().size() != 1)
    return loop.loop().isInnermost ? "it branches" : "it contains another loop";
  if (loop.header().loopFacts.role != LoopRole::Main) return "it has a faster version already";
  if (!trips || !trips->hasFormula) return "its number of iterations is not known when it starts";
  bool isLong = codeSize(loop.function(), loop.loop().header, kLongestBody) > kLongestBody;
  return isLong ? "it is too long" : nullptr;
}

/// Returns why it did not, or null.
const char* vectorize(const LoopView& loop, TripCount trips, PassContext& context,
                      const AliasAnalysis& aliases, const IdVector<ValueId, int32_t>& useCounts,
                      SsaUpdater& ssa) {
  Function& function = loop.function();
  VectorPlan plan{std::move(trips)};
  if (const char* obstacle = planVectors(function, loop, aliases, useCounts, plan)) return obstacle;
  if (plan.trips.greatest < uint64_t(plan.laneCount())) return "it has too few iterations";

  Vectorizer vectorizer(function, loop, plan);
  if (const char* obstacle = vectorizer.build(context.options.pipelineAll)) {
    vectorizer.discard();
    return obstacle;
  }
  vectorizer.join(ssa);
  context.remarks.done(loop.location(), "loop vectorized: ", plan.laneCount(),
                       " iterations at once",
                       plan.mayOverlap.empty() ? "" : ", if its arrays do not overlap");
  return nullptr;
}

}  // namespace

Changed vectorizeLoops(Function& function, PassContext& context) {
  if (function.is(FunctionFlag::GeneralRegistersOnly)) return Changed::No;
  std::vector<std::pair<LoopView, TripCount>> loops;
  for (const LoopView& loop : prepareLoops(function, context)) {
    std::optional<TripCount> trips = loop.blocks().size() == 1 ? findTripCount(loop) : std::nullopt;
    if (const char* obstacle = findObstacle(loop, trips)) {
      context.remarks.missed(loop.location(), "loop not vectorized: ", obstacle);
    } else {
      loops.emplace_back(loop, std::move(*trips));
    }
  }
  if (loops.empty()) return Changed::No;
  AliasAnalysis aliases(function, context);
  IdVector<ValueId, int32_t> useCounts = countUses(function);
  SsaUpdater ssa(function);
  uint32_t count = 0;
  for (auto& [loop, trips] : loops) {
    const char* obstacle = vectorize(loop, std::move(trips), context, aliases, useCounts, ssa);
    if (obstacle) context.remarks.missed(loop.location(), "loop not vectorized: ", obstacle);
    count += !obstacle;
  }
  context.count("loops vectorized", count);
  if (count == 0) return Changed::No;
  removeUnreachableBlocks(function);
  ssa.repairUses();
  return Changed::Yes;
}

}  // namespace minicc
