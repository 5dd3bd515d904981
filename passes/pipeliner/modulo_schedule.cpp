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

constexpr std::string_view kTooManyStages = "there would be too many stages";
constexpr const char* kOverlapsAsItIs = "its chains are so short that the processor overlaps them";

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
        cyclesBefore_(cyclesAsItIs(graph_.machine, bounds_)) {}

  void run() {
    bool isAccepted = false;
    if (isForced_ || cyclesBefore_ >= kLeastGain * float(bounds_.minimum())) {
      isAccepted = search();
    } else {
      refusal_ = explainBound();
    }
    if (isAccepted) {
      giveVerdict(context_, loop_.block, true, "II ", schedule_->initiationInterval, ", ",
                  schedule_->stageCount(), " stages (bounds: ", bounds_.byResources, " by ",
                  bounds_.busiestResource, ", ", bounds_.byRecurrences, " by recurrences); about ",
                  rounded(cyclesPipelined(graph_.machine, bounds_, *schedule_)),
                  " cycles an iteration instead of ", rounded(cyclesBefore_));
    } else {
      giveVerdict(context_, loop_.block, false, refusal_);
    }
    explainVerdict(context_, graph_, bounds_, schedule_ ? &*schedule_ : nullptr);
    if (context_.explanations) context_.explanations->loops.back().whyNotShorter = whyNotShorter_;
    if (isAccepted) commit();
  }

 private:
  /// Leaves in `schedule_` the last schedule that it found, and returns whether that one will do.
  bool search() {
    int32_t interval =
        std::max(bounds_.minimum(), (bounds_.criticalPath + kMostStages - 1) / kMostStages);
    refusal_ = "no schedule was found";
    whyNotShorter_ = kTooManyStages;
    for (uint32_t attempt = 0; attempt < kMostAttempts && interval <= kLargestInterval;
         ++attempt, interval += 1 + interval / 10) {
      std::optional<ModuloSchedule> found = scheduleAt(graph_, interval);
      if (!found || found->stageCount() > kMostStages) {
        whyNotShorter_ = found ? kTooManyStages : "the scheduler found no place for everything";
        continue;
      }
      schedule_ = std::move(found);
      if (schedule_->stageCount() == 1 || !gainsEnough(*schedule_)) {
        if (!isShortOfRegisters_) refusal_ = explainBound();
        return false;  // a longer interval overlaps even less
      }
      if (isForced_) return true;
      if (!fitsInRegisters(*schedule_)) {
        whyNotShorter_ = "the values would not fit in registers";
        continue;
      }
      refusal_ = "too many arrays may overlap; `restrict` would help";
      return findOverlapChecks(graph_, *schedule_).size() <= kMostOverlapChecks;
    }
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

  bool fitsInRegisters(const ModuloSchedule& schedule) {
    RegisterNeeds needs = findRegisterNeeds(loop_, schedule);
    const Function& function = loop_.function;
    for (RegisterClass each : {RegisterClass::Integer, RegisterClass::Float}) {
      uint32_t available =
          (function.target().registersOf(each) - function.reservedRegisters()).size();
      if (uint32_t limit = context_.options.registerLimit) available = std::min(available, limit);
      // One is kept free, for copies and for operands that are overwritten.
      uint32_t needed = needs.pressure[unsigned(each)] + 1;
      if (needed <= available) continue;
      isShortOfRegisters_ = true;
      refusal_ = concat("at II ", schedule.initiationInterval, " it needs ", needed,
                        each == RegisterClass::Float ? " floating-point" : " integer",
                        " registers, and there are ", available);
      return false;
    }
    return true;
  }

  /// Why the loop cannot get much faster than it is.
  std::string explainBound() const {
    if (bounds_.byResources >= bounds_.byRecurrences) {
      return concat("it takes about ", rounded(cyclesBefore_),
                    " cycles an iteration as it is, and '", bounds_.busiestResource,
                    "' alone needs ", bounds_.byResources);
    }
    auto lineOf = [&](NodeId node) {
      return context_.remarks.spell(LineOf{loop_.body[node]->location});
    };
    auto accessAt = [&](NodeId node) {
      return concat(
          loop_.function.writesMemory(*loop_.body[node]) ? "the store at " : "the load at ",
          lineOf(node));
    };
    for (const Dependence* step : bounds_.slowestRecurrence) {
      if (step->kind != DependenceKind::MaybeMemory || step->distance == 0) continue;
      return concat(accessAt(step->from), " may alias ", accessAt(step->to));
    }
    return concat("each iteration waits ", bounds_.byRecurrences, " cycles for the last, through ",
                  lineOf(bounds_.slowestRecurrence.front()->from));
  }

  const CountedLoop& loop_;
  PassContext& context_;
  DependenceGraph graph_;
  Bounds bounds_;
  bool isForced_;
  float cyclesBefore_;
  std::optional<ModuloSchedule> schedule_;
  bool isShortOfRegisters_ = false;
  std::string refusal_;
  std::string_view whyNotShorter_;
};

/// Whether the processor is sure to be limited by how fast it issues instructions. It judges by
/// twice the textbook's latencies, since the model of a real processor takes a millisecond to
/// start.
bool hasOnlyShortChains(const CountedLoop& loop, const MachineModel& machine) {
  if (machine.window == 0) return false;
  int32_t longestChain = 2 * findCriticalPath(DependenceGraph(loop, textbookMachine()));
  return float(longestChain * machine.issueWidth) <
         kLeastGain * float(loop.size() + machine.window);
}

void consider(Function& function, BlockId block, PassContext& context) {
  auto refuse = [&](Obstacle obstacle) {
    if (!obstacle.location) return giveVerdict(context, block, false, obstacle.reason);
    giveVerdict(context, block, false, obstacle.reason, " at ", LineOf{obstacle.location});
  };
  if (function.block(block).loopFacts.role != LoopRole::Main)
    return refuse({"it only does what a faster version of it leaves"});
  bool isForced = context.options.pipelineAll;
  bool isShort = codeSize(function, block, kShortestPipelinedLoop) < kShortestPipelinedLoop;
  if (isShort && !isForced && context.machine->window > 0) {
    return refuse({kOverlapsAsItIs});
  }
  if (function.block(block).predecessors.size() > 2) makePreheader(function, block, {block});
  if (std::optional<Obstacle> obstacle = CountedLoop::findObstacle(function, block))
    return refuse(*obstacle);
  CountedLoop loop(function, block);
  if (!loop.trips) return refuse({CountedLoop::kNotCounted});
  if (!isForced && loop.trips->greatest < kLeastTripCount)
    return refuse({"it has too few iterations"});
  if (!isForced && hasOnlyShortChains(loop, *context.machine)) return refuse({kOverlapsAsItIs});
  LoopScheduler(loop, context).run();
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
