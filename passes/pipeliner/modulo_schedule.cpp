// Modulo scheduling finds one schedule for an iteration that can be started again every II cycles,
// with no dependence broken and no unit of the processor asked for twice.
//
//     load  mul  add  store                 a chain: each waits for the one before
//           load mul  add  store
//                load mul  add  store       a column: four that can run at once
//                     load mul  add  store
//
// This file decides. It builds the dependence graph, bounds II from below, and raises II until the
// scheduler finds a schedule whose values fit in registers. It keeps that schedule if the model of
// the processor predicts a gain.
//
// It only annotates; modulo_expand.cpp makes the code. A loop that is not one counted block costs a
// walk over its instructions at most.

#include <algorithm>
#include <cmath>

#include "mir/machine/description.h"
#include "passes/edit/preheader.h"
#include "passes/edit/tail_copier.h"
#include "passes/pipeliner/pipeliner.h"
#include "passes/pipeliner/schedule/cost.h"
#include "passes/pipeliner/schedule/scheduler.h"
#include "passes/pipeliner/verdict.h"

namespace minicc {

namespace {

/// The model is rough, and guards, prolog and epilog are not free.
constexpr float kLeastGain = 1.3F;
constexpr uint32_t kMostAttempts = 16;
constexpr int32_t kLargestInterval = 4096;
/// A loop that is known to be shorter than this spends most of its time in the prolog and epilog.
constexpr uint64_t kLeastTripCount = uint64_t{3} * kMostStages;

constexpr std::string_view kTooLittle = ": too little to gain";

int32_t rounded(float cycles) { return int32_t(std::lround(cycles)); }

/// The decision about one loop.
class LoopScheduler {
 public:
  LoopScheduler(const CountedLoop& loop, PassContext& context)
      : loop_(loop),
        context_(context),
        graph_(loop, *context.machine),
        bounds_(findBounds(graph_)),
        isForced_(context.options.pipelineAll),
        cyclesBefore_(runAsItIs(graph_, bounds_).cycles) {}

  void run() {
    if (!isForced_ && !mayGain()) return refuse(explainBound());
    if (!search()) return refuse(refusal_);
    if (wantsVerdicts(context_)) giveVerdict(context_, loop_.block, true, describeSchedule());
    explain();
    commit();
  }

  /// For a loop that another test has ruled out. What the model says of it is added.
  void refuseUntried(const std::string& reason) {
    refuse(mayGain() ? reason : concat(reason, "; besides, ", explainBound()));
  }

  /// hasOnlyShortChains is a shortcut to the answer of mayGain, which has the better reason.
  void refuseShortChains() {
    refuse(mayGain() ? "by a quick estimate, its chains of dependences are so short that the "
                       "processor overlaps iterations by itself"
                     : explainBound());
  }

 private:
  bool mayGain() const { return cyclesBefore_ >= kLeastGain * float(bounds_.minimum()); }

  void refuse(const std::string& reason) {
    giveVerdict(context_, loop_.block, false, reason);
    explain();
  }

  void explain() {
    explainVerdict(context_, graph_, bounds_, schedule_ ? &*schedule_ : nullptr);
    if (context_.explanations) context_.explanations->loops.back().whyNotShorter = whyNotShorter_;
  }

  /// Leaves in `schedule_` the last schedule that it found, and returns whether that one will do.
  bool search() {
    int32_t interval =
        std::max(bounds_.minimum(), (bounds_.criticalPath + kMostStages - 1) / kMostStages);
    auto tooManyStages = [](int32_t at) {
      return concat("at II ", at, " it would have more than ", kMostStages, " stages");
    };
    std::string lastFailure = interval > bounds_.minimum() ? tooManyStages(interval - 1) : "";
    for (uint32_t attempt = 0; attempt < kMostAttempts && interval <= kLargestInterval;
         ++attempt, interval += 1 + interval / 10) {
      std::optional<ModuloSchedule> found = scheduleAt(graph_, interval);
      if (!found || found->stageCount() > kMostStages) {
        lastFailure = found ? tooManyStages(interval)
                            : concat("at II ", interval,
                                     " the scheduler found no cycle for some instruction");
        continue;
      }
      schedule_ = std::move(found);
      whyNotShorter_ = lastFailure;
      if (schedule_->stageCount() == 1 || !gainsEnough(*schedule_)) {
        refusal_ = explainSmallGain();
        return false;  // a longer interval overlaps even less
      }
      if (isForced_) return true;
      lastFailure = findShortageOfRegisters(*schedule_);
      if (!lastFailure.empty()) continue;
      size_t checks = findOverlapChecks(graph_, *schedule_).size();
      refusal_ = concat("its arrays would need ", checks, " tests for overlap, and the limit is ",
                        kMostOverlapChecks, "; `restrict` would help");
      return checks <= kMostOverlapChecks;
    }
    refusal_ = concat("no schedule was found", lastFailure.empty() ? "" : ": ", lastFailure);
    return false;
  }

  void commit() {
    annotate(loop_, *schedule_);
    if (!context_.options.verifyEach) return;
    std::vector<Fault> faults = checkSchedule(graph_, *schedule_);
    if (!faults.empty()) throw Rejection{std::move(faults), "after modulo-schedule"};
  }

  bool gainsEnough(const ModuloSchedule& schedule) const {
    return isForced_ ||
           cyclesBefore_ >= kLeastGain * cyclesPipelined(graph_.machine, bounds_, schedule);
  }

  /// In words; empty if there is none.
  std::string findShortageOfRegisters(const ModuloSchedule& schedule) const {
    RegisterNeeds needs = findRegisterNeeds(loop_, schedule);
    for (RegisterClass each : {RegisterClass::Integer, RegisterClass::Float}) {
      uint32_t available = countRegisters(loop_.function, each, context_.options.registerLimit);
      // One is kept free, for copies and for operands that are overwritten.
      uint32_t needed = needs.pressure[unsigned(each)] + 1;
      if (needed <= available) continue;
      return concat("at II ", schedule.initiationInterval, " it needs ", needed,
                    each == RegisterClass::Float ? " floating-point" : " integer",
                    " registers, and there are ", available);
    }
    return "";
  }

  std::string describeSchedule() const {
    int32_t cycles = rounded(cyclesPipelined(graph_.machine, bounds_, *schedule_));
    return concat(
        "II ", schedule_->initiationInterval, ", ", schedule_->stageCount(),
        " stages (bounds: ", bounds_.byResources, " by ",
        graph_.machine.describe(bounds_.busiestResource), ", ", bounds_.byRecurrences,
        " by recurrences", whyNotShorter_.empty() ? "" : "; but ", whyNotShorter_, "); about ",
        cycles, " cycles an iteration instead of ", rounded(cyclesBefore_),
        cycles < schedule_->initiationInterval
            ? ", fewer than II because the processor runs out of order and overlaps the kernel too"
            : "");
  }

  /// Why the schedule that was found is not worth having.
  std::string explainSmallGain() const {
    std::string gain =
        schedule_->stageCount() == 1
            ? "has one stage, so no iterations would overlap"
            : concat("would take about ",
                     rounded(cyclesPipelined(graph_.machine, bounds_, *schedule_)),
                     " cycles an iteration instead of ", rounded(cyclesBefore_), kTooLittle);
    return concat(whyNotShorter_, whyNotShorter_.empty() ? "" : "; ", "the schedule for II ",
                  schedule_->initiationInterval, ' ', gain);
  }

  /// Why no schedule could be much faster than the loop is.
  std::string explainBound() const {
    if (!wantsVerdicts(context_)) return "";
    std::string bound =
        bounds_.byResources >= bounds_.byRecurrences
            ? concat(graph_.machine.describe(bounds_.busiestResource), " must spend ")
            : describeRecurrence() + " takes ";
    return concat(bound, bounds_.minimum(), bounds_.minimum() == 1 ? " cycle" : " cycles",
                  " on each iteration, and the loop takes about ", rounded(cyclesBefore_),
                  " as it is", kTooLittle);
  }

  std::string describeRecurrence() const {
    auto name = [&](NodeId node, std::string_view what) {
      return concat("the ", what, " at ",
                    context_.remarks.spell(LineOf{loop_.body[node]->location}));
    };
    auto access = [&](NodeId node) {
      return name(node, graph_.accesses[node]->writes ? "store" : "load");
    };
    for (const Dependence* step : bounds_.slowestRecurrence) {
      if (step->kind != DependenceKind::MaybeMemory || step->distance == 0) continue;
      return concat(access(step->from), " may alias ", access(step->to), ", so a recurrence");
    }
    NodeId slowest = std::ranges::max(bounds_.slowestRecurrence, {}, &Dependence::latency)->from;
    return concat("the recurrence through ",
                  name(slowest, loop_.function.info(*loop_.body[slowest]).name));
  }

  const CountedLoop& loop_;
  PassContext& context_;
  DependenceGraph graph_;
  Bounds bounds_;
  bool isForced_;
  float cyclesBefore_;
  std::optional<ModuloSchedule> schedule_;
  std::string refusal_;
  std::string whyNotShorter_;
};

/// Whether the processor is sure to be limited by how fast it issues instructions. It judges by
/// twice the textbook's latencies, since the model of a real processor takes a millisecond to
/// start.
bool hasOnlyShortChains(const CountedLoop& loop, const MachineModel& machine) {
  if (machine.isInOrder()) return false;
  int32_t longestChain = 2 * findCriticalPath(DependenceGraph(loop, textbookMachine()));
  return float(longestChain * machine.issueWidth) <
         kLeastGain * float(loop.size() + machine.window);
}

void consider(Function& function, BlockId block, PassContext& context) {
  auto refuse = [&](Obstacle obstacle) {
    if (!obstacle.location) return giveVerdict(context, block, false, obstacle.reason);
    giveVerdict(context, block, false, obstacle.reason, " at ", LineOf{obstacle.location});
  };
  if (LoopRole role = function.block(block).loopFacts.role; role != LoopRole::Main) {
    return refuse({role == LoopRole::Remainder
                       ? "it is the remainder loop of a faster version"
                       : "it is the fallback loop, for what a faster version cannot run"});
  }
  bool isChoosy = !context.options.pipelineAll;
  bool isShort = isChoosy && !context.machine->isInOrder() &&
                 codeSize(function, block, kShortestPipelinedLoop) < kShortestPipelinedLoop;
  if (isShort && !wantsVerdicts(context)) return;
  auto tooShort = [&] {
    return concat("a processor that runs out of order gets no schedule for a loop of under ",
                  kShortestPipelinedLoop, " instructions");
  };

  std::optional<Obstacle> obstacle = CountedLoop::findObstacle(function, block);
  if (obstacle && obstacle->reason == CountedLoop::kSeveralEntries) {
    if (isShort) return refuse({tooShort()});
    if (function.block(block).predecessors.size() > 2) makePreheader(function, block, {block});
    obstacle = CountedLoop::findObstacle(function, block);
  }
  if (obstacle) return refuse(*obstacle);
  CountedLoop loop(function, block);
  if (!loop.trips) return refuse({CountedLoop::kNotCounted});
  if (isChoosy && loop.trips->greatest < kLeastTripCount) {
    return giveVerdict(context, block, false, "its trip count is at most ", loop.trips->greatest,
                       ", and under ", kLeastTripCount, " does not pay for a prolog and an epilog");
  }
  if (isShort) return LoopScheduler(loop, context).refuseUntried(tooShort());
  if (!isChoosy || !hasOnlyShortChains(loop, *context.machine))
    return LoopScheduler(loop, context).run();
  if (wantsVerdicts(context)) LoopScheduler(loop, context).refuseShortChains();
}

void explainOtherLoops(const Function& function, PassContext& context) {
  for (const Loop& loop : context.analyses.loops().all()) {
    if (CountedLoop::isOwnSuccessor(function, loop.header)) continue;
    if (!loop.isInnermost) {
      giveVerdict(context, loop.header, false, "it contains another loop");
    } else if (loop.blocks.size() > 1) {
      giveVerdict(context, loop.header, false, "its body has ", loop.blocks.size(),
                  " blocks, not one");
    } else {
      giveVerdict(context, loop.header, false, CountedLoop::kNotCounted);
    }
  }
}

}  // namespace

void scheduleLoops(Function& function, PassContext& context) {
  if (!context.machine) return;
  if (wantsVerdicts(context)) explainOtherLoops(function, context);
  for (BlockId block : function.blocks()) {
    if (CountedLoop::isOwnSuccessor(function, block) && !function.block(block).initiationInterval) {
      consider(function, block, context);
    }
  }
}

}  // namespace minicc
