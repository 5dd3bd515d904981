// Vectorization runs several iterations of a loop at once, each in one lane of a vector register.
//
//     for (i = 0; i < n; i++)            if (n >= 4 && a and b do not overlap)
//       a[i] += k * b[i];         =>       for (; i + 4 <= n; i += 4) a[i..i+3] += k * b[i..i+3];
//                                        for (; i < n; i++) a[i] += k * b[i];
//
// The original loop stays, for the iterations that are left over and for arrays that overlap. Each
// lane does just what the scalar code did, so floating-point results are the same, unless the
// function allows sums to be regrouped.
//
// vector_plan.cpp decides whether that is legal, and lane_widths.cpp how wide each lane is.
// widener.cpp and lane_memory.cpp translate the instructions, and outer_loop.cpp takes nests. This
// file makes the new loop, drops it if it does not pay, and otherwise joins it up. Only short loops
// are considered, so the pass is linear.

#include "passes/vector/vectorize.h"

#include <algorithm>
#include <set>

#include "mir/ir/edges.h"
#include "mir/support/text.h"
#include "passes/analysis/use_counts.h"
#include "passes/edit/loop_code.h"
#include "passes/edit/loop_versioning.h"
#include "passes/edit/preheader.h"
#include "passes/edit/tail_copier.h"
#include "passes/vector/lane_memory.h"
#include "passes/vector/outer_loop.h"
#include "passes/vector/vector_cost.h"

namespace minicc {

namespace {

constexpr uint32_t kLongestBody = 100;
constexpr size_t kMostBlocks = 12;
/// The tests before the loop and the iterations after it take some of the gain.
constexpr float kLeastGain = 1.3F;
/// The widest values of a body up to this long may take four registers each, and otherwise two.
constexpr size_t kLongestWithFourParts = 32;
/// In a body up to this long the loop's own test counts, so each value takes two registers, as long
/// as that leaves few iterations over.
constexpr size_t kLongestDoubled = 5;
constexpr unsigned kMostLanesDoubled = 8;

/// How many iterations are to run at once.
struct LaneCounts {
  unsigned least = 2;
  unsigned best;

  LaneCounts(const Function& function, const VectorPlan& plan, const LaneWidths& widths) {
    constexpr unsigned kVector = sizeOf(Type::V128), kSmallestAccess = sizeOf(Type::I32);
    unsigned narrowest = sizeOf(Type::I64);
    unsigned widest = 1;
    size_t length = 0;
    for (const Instruction* each : plan.instructions) {
      // Spare lanes of floats could raise exceptions.
      if (isFloat(each->type)) least = std::max(least, kVector / sizeOf(each->type));
      if (each->opcode != Opcode::Store && !widths.isNeeded(*each)) continue;
      Type type = each->defCount ? widths.typeOf(*each) : each->type;
      if (isFloat(type)) least = std::max(least, kVector / sizeOf(type));
      if (each->address()) narrowest = std::min(narrowest, sizeOf(type));
      widest = std::max(widest, sizeOf(type));
      ++length;
    }
    for (const Access& access : plan.accesses) {
      least = std::max<unsigned>(least,
                                 (isInterleaved(access) ? kVector : kSmallestAccess) / access.size);
    }
    for (const Reduction& total : plan.reductions)
      least = std::max(least, kVector / sizeOf(total.phi->type));

    unsigned bytes = sizeOf(widestUsefulVector(function));
    best = std::min(bytes / narrowest, bytes * (length <= kLongestWithFourParts ? 4 : 2) / widest);
    if (length <= kLongestDoubled && best <= kMostLanesDoubled && narrowest == widest) best *= 2;
    best = std::max(best, least);
    // What is left over of a short loop would be a good part of it.
    auto isTooMany = [&] {
      uint64_t trips = plan.trips.greatest;
      return best > plan.dependenceDistance || (trips < uint64_t{4} * best && trips % best != 0);
    };
    while (best > least && isTooMany()) best /= 2;
  }
};

/// What an iteration costs. One of its branches is taken to be as likely as the other.
float scalarCostOf(const LoopView& loop) {
  float cost = 0;
  for (BlockId id : loop.blocks()) {
    float share = alwaysRuns(loop, id) ? 1 : 0.5F;
    for (const Instruction& each : loop.function().block(id).instructions())
      cost += share * float(each.opcode == Opcode::Jump ? 0 : weightOf(each) * codeSizeOf(each));
  }
  return cost;
}

class Vectorizer {
 public:
  Vectorizer(const LoopView& loop, const VectorPlan& plan, const LaneWidths& widths, unsigned count)
      : function_(loop.function()),
        loop_(loop),
        plan_(plan),
        widths_(widths),
        count_(count),
        setup_(function_.newBlock(loop.preheader())),
        body_(function_.newBlock(setup_)),
        finish_(function_.newBlock(body_)),
        lanes_(function_, setup_, body_, count, widestUsefulVector(function_)),
        widener_(loop, plan, widths, lanes_) {}

  /// Fills the new blocks, which no edge leads to yet. Returns why they should go again, if so.
  std::string build(const AliasAnalysis& aliases, bool pipelinesAll) {
    lanes_.setup.location = lanes_.body.location = loop_.location();
    covered_ = lanes_.setup.binary(Opcode::And, emitTripCount(lanes_.setup, plan_.trips), -count_);
    end_ = lanes_.setup.binary(Opcode::Mul, covered_, plan_.direction);
    index_ = addPhi(Operand::ofInteger(Type::I64, 0));
    for (const InductionVariable& counter : plan_.counters) startCounter(counter);
    for (const Reduction& total : plan_.reductions) startTotal(total);
    translateAccesses(aliases);
    closeLoop();
    if (const Instruction* failure = widener_.failure())
      return concat("no vector instruction does its '", function_.info(*failure).name, "'");
    uint32_t cost = costOfBody();
    if (float scalar = scalarCostOf(loop_) * float(count_); scalar < kLeastGain * float(cost)) {
      return concat("it would gain too little: ", count_, " iterations would take ", cost,
                    " instructions instead of ", unsigned(scalar));
    }

    // The checks cover all the iterations that the pipeliner may overlap, so that it needs none.
    safeDistance_ =
        std::min<int64_t>(pipelinesAll || cost >= kShortestPipelinedLoop ? kMostStages : 1,
                          plan_.dependenceDistance / count_);
    for (auto [earlier, later] : plan_.mayOverlap)
      requireApart(checks_, *later, *earlier, safeDistance_ * count_ - 1);
    return checks_.size() > kMostOverlapChecks
               ? "too many arrays may overlap; `restrict` would help"
               : "";
  }

  /// After the vector loop, the original goes on from where that stopped, unless nothing is left.
  void join(SsaUpdater& ssa) {
    LoopVersion version{setup_, finish_, uint32_t(count_), checks_, results_};
    version.iterationsDone = covered_;
    for (size_t i = 0; i < plan_.reductions.size(); ++i)
      version.resumed.emplace_back(plan_.reductions[i].phi, results_[i].second);
    for (Instruction* phi : plan_.delays) {
      auto last = std::ranges::find(results_, phi->use(1 - loop_.entryIndex()),
                                    &std::pair<Operand, Operand>::first);
      version.resumed.emplace_back(phi, last->second);
    }
    resumeCounters(lanes_.body, plan_.counters, version);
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

  void startCounter(const InductionVariable& counter) {
    if (!widths_.isNeeded(*counter.phi)) return;
    Builder& setup = lanes_.setup;
    Type type = widths_.typeOf(*counter.phi);
    auto everywhere = [&](const Operand& x) {
      return lanes_.splat(setup, setup.resizeInteger(type, x, false)).parts[0];
    };
    auto steps = [&](int64_t count) {
      return everywhere(
          emitSum(setup, Sum().plus(Sum::of(counter.step), count), counter.phi->type));
    };
    // Going down, the lowest lane is the last of its iterations.
    Operand lowest = emitValueAfter(setup, counter, {plan_.direction > 0 ? 0 : count_ - 1});
    int64_t size = laneCount(lanes_.partType(type), type);
    std::vector<Operand> places(size);
    for (int64_t k = 0; k < size; ++k) places[k] = Operand::ofInteger(type, k * plan_.direction);
    Operand offsets =
        lanewise(setup, Opcode::VectorMul, type, {buildVector(setup, places), steps(1)});
    Operand phi = addPhi(lanewise(setup, Opcode::VectorAdd, type, {offsets, everywhere(lowest)}));
    Lanes ahead{type};
    for (int64_t i = 0; i < lanes_.partCount(type); ++i)
      ahead.parts.push_back(steps(i * size * plan_.direction));
    widener_.bind(
        counter.phi->result(),
        lanes_.apply(Opcode::VectorAdd, {type, std::vector(ahead.parts.size(), phi)}, ahead));
    strides_.push_back({type, {phi, steps(count_)}});
  }

  /// A minimum or a maximum starts from its first value in every lane. The others start from what
  /// changes nothing, and take the first value in at the end.
  void startTotal(const Reduction& total) {
    using enum Opcode;
    Type type = total.phi->type;
    Opcode operation = total.operation;
    Operand first = operation == Select ? total.phi->use(loop_.entryIndex())
                    : isFloat(type)     ? Operand::ofFloat(type, operation == FMul ? 1 : -0.0)
                    : operation == And  ? Operand::ofInteger(type, -1)
                                        : Operand::ofInteger(type, operation == Mul);
    Lanes lanes = widener_.lanesOf(first);
    for (Operand& part : lanes.parts) part = addPhi(part);
    widener_.bind(total.phi->result(), lanes);
  }

  /// Each lane takes the value of its neighbour, and the earliest one that of the last time round.
  void delay(const Instruction& phi) {
    if (!widths_.isNeeded(phi)) return;
    Lanes next = widener_.lanesOf(phi.use(1 - loop_.entryIndex()));
    Operand earlier = addPhi(widener_.lanesOf(phi.use(loop_.entryIndex())).parts[0]);
    setNext(earlier, plan_.direction > 0 ? next.parts.back() : next.parts[0]);
    widener_.bind(phi.result(), lanes_.slide(next, earlier, plan_.direction));
  }

  void translateAccesses(const AliasAnalysis& aliases) {
    LaneMemory memory(loop_, plan_, aliases, lanes_, widener_, index_);
    auto translate = [&](const Access& access) {
      const Instruction& scalar = *access.instruction;
      lanes_.body.location = scalar.location;
      if (access.writes) {
        memory.store(access);
      } else if (widths_.isNeeded(scalar)) {
        widener_.bind(scalar.result(), memory.load(access));
      }
    };
    auto firstStore = std::ranges::find_if(plan_.accesses, &Access::writes);
    std::for_each(plan_.accesses.begin(), firstStore, translate);
    for (const Instruction* phi : plan_.delays) delay(*phi);
    std::for_each(firstStore, plan_.accesses.end(), translate);
  }

  void closeLoop() {
    lanes_.body.location = plan_.trips.test.branch->location;
    std::vector<Lanes> totals;
    for (const Reduction& total : plan_.reductions) {
      Lanes phis = widener_.lanesOf(total.phi->result());
      const Lanes& next = totals.emplace_back(widener_.lanesOf(total.last->result()));
      for (size_t i = 0; i < next.parts.size(); ++i) setNext(phis.parts[i], next.parts[i]);
    }
    std::vector<Lanes> lasts;
    lasts.reserve(plan_.lastValues.size());
    for (const Operand& value : plan_.lastValues) lasts.push_back(widener_.lanesOf(value));
    for (const auto& [type, pair] : strides_)
      setNext(pair[0], lanewise(lanes_.body, Opcode::VectorAdd, type, {pair[0], pair[1]}));
    Operand next = lanes_.body.binary(Opcode::Add, index_, plan_.direction * count_);
    setNext(index_, next);
    lanes_.body.branch(Condition::Ne, next, end_, body_, finish_);
    lanes_.setup.jump(body_);
    for (const Carried& each : carried_) {
      each.phi->use(0) = each.next;
      each.phi->use(1) = each.first;
    }

    lanes_.body.moveToEnd(finish_);
    for (size_t i = 0; i < totals.size(); ++i)
      results_.emplace_back(plan_.reductions[i].last->def(),
                            reduce(plan_.reductions[i], totals[i]));
    for (size_t i = 0; i < totals.size(); ++i) {
      if (const Instruction* narrowed = plan_.reductions[i].narrowed)
        results_.emplace_back(
            narrowed->def(),
            lanes_.body.resizeInteger(narrowed->def().type, results_[i].second, false));
    }
    for (size_t i = 0; i < lasts.size(); ++i) {
      unsigned lane = plan_.direction > 0 ? count_ - 1 : 0;
      unsigned size = laneCount(lasts[i].parts[0].type, lasts[i].type);
      results_.emplace_back(
          plan_.lastValues[i],
          extractLane(lanes_.body, lasts[i].type, lasts[i].parts[lane / size], lane % size));
    }
  }

  /// Combines the parts, and then the halves of what is left until that is one lane.
  Operand reduce(const Reduction& total, const Lanes& lanes) {
    const Instruction& link = *total.last;
    Type type = lanes.type;
    Builder& body = lanes_.body;
    auto combine = [&](const Operand& a, const Operand& b) {
      if (total.operation != Opcode::Select)
        return lanewise(body, vectorOpcodeFor(total.operation), type, {a, b});
      Operand mask = compareLanes(body, link.condition, type, a, b);
      bool picksFirst = link.use(2) == link.use(0);
      return lanewise(body, Opcode::VectorSelect, type,
                      {mask, picksFirst ? a : b, picksFirst ? b : a});
    };
    Operand all = lanes.parts[0];
    for (const Operand& part : std::span(lanes.parts).subspan(1)) all = combine(all, part);
    if (all.type == Type::V256) {
      Operand low = halfOf(body, all, 0);
      all = combine(low, halfOf(body, all, 1));
    }
    int size = int(laneCount(Type::V128, type));
    for (int half = size / 2; half > 0; half /= 2) {
      LaneOrder order = laneSequence(size, 0);
      for (int k = 0; k < size; ++k)
        order[k] = isFloat(type) ? k ^ half : k < half ? k + half : kAnyLane;
      all = combine(all, permute(body, type, all, all, order));
    }
    Operand result = extractLane(body, type, all, 0);
    if (total.operation == Opcode::Select) return result;
    return body.binary(total.operation, result, total.phi->use(loop_.entryIndex()));
  }

  /// Without the instructions that turned out not to be needed.
  uint32_t costOfBody() const {
    std::set<uint32_t> used;
    auto noteUses = [&](const Instruction& instruction) {
      for (const Operand& use : instruction.uses()) {
        if (use.isValue()) used.insert(use.id);
      }
    };
    for (const Instruction& phi : function_.block(body_).phis()) noteUses(phi);
    for (const Instruction& each : function_.block(finish_).instructions()) noteUses(each);
    uint32_t cost = 0;
    for (const Instruction& each : function_.block(body_).reversed()) {
      if (each.defCount != 0 && !used.contains(each.def().id)) continue;
      noteUses(each);
      cost += weightOf(each) * costOf(function_, each);
    }
    return cost;
  }

  Function& function_;
  const LoopView& loop_;
  const VectorPlan& plan_;
  const LaneWidths& widths_;
  int64_t count_;
  BlockId setup_;
  BlockId body_;
  BlockId finish_;
  LaneBuilder lanes_;
  Widener widener_;
  Operand covered_;  ///< How many iterations the vector loop does.
  Operand index_;    ///< Of the first of the current elements, against that of the first iteration.
  Operand end_;
  int64_t safeDistance_ = 0;
  std::vector<OverlapCheck> checks_;
  std::vector<Carried> carried_;
  std::vector<Lanes> strides_;  ///< For each counter in lanes, its phi and what is added to that.
  std::vector<std::pair<Operand, Operand>> results_;  ///< Those of the reductions come first.
};

/// The tests that need no analysis of the whole function. Returns why the loop fails them, or null.
const char* findObstacle(const LoopView& loop) {
  if (loop.header().loopFacts.role != LoopRole::Main) return "it has a faster version already";
  if (loop.blocks().size() > kMostBlocks)
    return loop.loop().isInnermost ? "it has too many branches" : "it contains another loop";
  uint32_t size = 0;
  for (BlockId block : loop.blocks()) {
    if (loop.loop().isInnermost && loop.startsInnerCycle(block)) return "it contains another loop";
    size += codeSize(loop.function(), block, kLongestBody);
  }
  if (size > kLongestBody) return "it is too long";
  if (!loop.loop().isInnermost && !innerWalkOfColumns(loop)) return "it contains another loop";
  return loop.endsOnlyAtTest() ? nullptr : "it makes a call, or can end in the middle";
}

/// Returns why it did not, if so.
std::string vectorize(const LoopView& loop, TripCount trips, PassContext& context,
                      const AliasAnalysis& aliases, const IdVector<ValueId, int32_t>& useCounts,
                      SsaUpdater& ssa) {
  VectorPlan plan{std::move(trips)};
  if (loop.header().loopFacts.role != LoopRole::Main) return "the loop around it is vectorized";
  if (!loop.loop().isInnermost) {
    const char* obstacle = vectorizeOuterLoop(loop, *innerWalkOfColumns(loop), std::move(plan),
                                              aliases, useCounts, ssa);
    if (!obstacle) context.remarks.done(loop.location(), "outer loop vectorized");
    return obstacle ? obstacle : "";
  }
  if (const char* obstacle = planVectors(loop, aliases, useCounts, plan)) return obstacle;
  LaneWidths widths(loop, plan);
  for (const InductionVariable& counter : plan.counters) {
    if (counter.addition == Opcode::PointerAdd && widths.isNeeded(*counter.phi))
      return "it computes with a pointer that it steps";
  }
  unsigned count = LaneCounts(loop.function(), plan, widths).best;
  if (plan.dependenceDistance < count)
    return "an iteration depends on what one of the last few left in memory";
  if (plan.trips.greatest < count) return "it has too few iterations";

  Vectorizer vectorizer(loop, plan, widths, count);
  if (std::string obstacle = vectorizer.build(aliases, context.options.pipelineAll);
      !obstacle.empty())
    return obstacle;
  vectorizer.join(ssa);
  context.remarks.done(loop.location(), "loop vectorized: ", count, " iterations at once",
                       plan.mayOverlap.empty() ? "" : ", if its arrays do not overlap");
  return {};
}

}  // namespace

Changed vectorizeLoops(Function& function, PassContext& context) {
  if (function.is(FunctionFlag::GeneralRegistersOnly)) return Changed::No;
  std::vector<std::pair<LoopView, TripCount>> loops;
  for (const LoopView& loop : prepareLoops(function, context)) {
    const char* obstacle = findObstacle(loop);
    std::optional<TripCount> trips = obstacle ? std::nullopt : findTripCount(loop);
    if (trips && trips->hasFormula) {
      loops.emplace_back(loop, std::move(*trips));
    } else {
      context.remarks.missed(
          loop.location(), "loop not vectorized: ",
          obstacle ? obstacle : "its number of iterations is not known when it starts");
    }
  }
  if (loops.empty()) return Changed::No;
  AliasAnalysis aliases(function, context);
  IdVector<ValueId, int32_t> useCounts = countUses(function);
  SsaUpdater ssa(function);
  uint32_t count = 0;
  std::ranges::stable_partition(loops, [](auto& each) { return !each.first.loop().isInnermost; });
  for (auto& [loop, trips] : loops) {
    std::string obstacle = vectorize(loop, std::move(trips), context, aliases, useCounts, ssa);
    if (!obstacle.empty())
      context.remarks.missed(loop.location(), "loop not vectorized: ", obstacle);
    count += obstacle.empty();
  }
  context.count("loops vectorized", count);
  removeUnreachableBlocks(function);
  if (count == 0) return Changed::No;
  ssa.repairUses();
  return Changed::Yes;
}

}  // namespace minicc
