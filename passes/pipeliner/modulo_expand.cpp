// Replaces each loop that has a schedule by pipelined code. The loop itself stays, for the runs
// that are too short or whose arrays overlap.
//
//     guards ------.
//     prolog       |
//     kernel <-.  loop <-.
//       | `----'   | `---'
//     epilog       |
//       `-- exit --'
//
// The epilog redefines the values that are used after the loop, and the SSA updater merges the two.
// Free for a function with no schedule; otherwise linear in its size and in the code made.

#include <algorithm>

#include "mir/ir/edges.h"
#include "mir/ir/forwarding.h"
#include "mir/support/error.h"
#include "mir/text/printer.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/loop_versioning.h"
#include "passes/pipeliner/expand/expander.h"
#include "passes/pipeliner/pipeliner.h"
#include "passes/pipeliner/schedule/cost.h"
#include "passes/pipeliner/verdict.h"

namespace minicc {

namespace {

class ScheduleExpander {
 public:
  ScheduleExpander(Function& function, PassContext& context)
      : function_(function), context_(context), ssa_(function), cloner_(function, ssa_) {}

  void run() {
    separateLoops();
    findUsesInOtherBlocks();
    for (BlockId block : function_.blocks()) {
      if (function_.block(block).initiationInterval) checkAndExpand(block);
    }
    function_.placements.clear();
    removeUnreachableBlocks(function_);
    ssa_.repairUses();
    Forwarding forwarding(function_);
    for (Instruction* copy : copies_) {
      if (!copy->isErased()) forwarding.replaceAndErase(*copy, copy->use(0));
    }
    forwarding.apply();
    function_.target().select(function_);  // the guards; it also deletes what is not used
  }

 private:
  /// An expanded loop has several ways out, which must not be ways into the next.
  void separateLoops() {
    for (BlockId id : function_.blocks()) {
      const Block& block = function_.block(id);
      for (uint32_t i = 0; block.initiationInterval && i < block.successors.size(); ++i) {
        if (block.successor(i) != id && function_.block(block.successor(i)).initiationInterval)
          splitEdge(function_, id, i);
      }
    }
  }

  void findUsesInOtherBlocks() {
    isUsedElsewhere_.assign(function_.valueCount());
    for (BlockId block : function_.blocks()) {
      for (const Instruction& instruction : function_.block(block).instructions()) {
        for (const Operand& use : instruction.uses()) {
          const Instruction* definition = function_.definition(use);
          if (definition && definition->block != block) isUsedElsewhere_[use.value()] = true;
        }
      }
    }
  }

  [[noreturn]] void refuse(BlockId block, std::string_view reason) const {
    throw CompileError{function_.sourceOf(function_.block(block).terminator().location),
                       concat("block ", FunctionPrinter(function_).block(block),
                              " cannot have a schedule: ", reason)};
  }

  void checkAndExpand(BlockId block) {
    if (!CountedLoop::isOwnSuccessor(function_, block)) refuse(block, "it is not a loop by itself");
    if (auto obstacle = CountedLoop::findObstacle(function_, block))
      refuse(block, obstacle->reason);
    CountedLoop loop(function_, block);
    if (!loop.trips) refuse(block, CountedLoop::kNotCounted);

    DependenceGraph graph(loop, *context_.machine);
    ModuloSchedule schedule;
    std::vector<Fault> faults = checkSchedule(graph, schedule);
    if (!faults.empty())
      throw Rejection{std::move(faults),
                      concat("in a modulo schedule for -mtune=", context_.machine->name), true};
    if (context_.explanations) explainIfGiven(graph, schedule);
    if (int32_t least = context_.remarks.areOn() ? findBounds(graph).minimum() : 0;
        least > schedule.initiationInterval) {
      context_.remarks.missed(
          *loop.body.back(), "the kernel will take ", least,
          " cycles, which is more than II, because a folded load waits for a store");
    }
    function_.block(block).initiationInterval = 0;
    expand(graph, schedule);
  }

  /// A schedule that came with the input has had no verdict yet.
  void explainIfGiven(const DependenceGraph& graph, const ModuloSchedule& schedule) {
    std::vector<LoopExplanation>& loops = context_.explanations->loops;
    if (std::ranges::count(loops, graph.loop.block, &LoopExplanation::header) != 0) return;
    LoopExplanation& explanation = loops.emplace_back();
    explanation.header = graph.loop.block;
    explanation.location = graph.loop.location();
    explanation.wasPipelined = true;
    explanation.verdict = "pipelined by the schedule in the input";
    explainVerdict(context_, graph, findBounds(graph), &schedule);
  }

  void expand(const DependenceGraph& graph, const ModuloSchedule& schedule) {
    const CountedLoop& loop = graph.loop;
    std::vector<ValueId> liveOut;
    for (const LoopValue& value : loop.values) {
      if (isUsedElsewhere_[value.id]) liveOut.push_back(value.id);
    }
    Expansion expansion(loop, schedule);
    runExpander(expansion, schedule, liveOut);
    std::vector<OverlapCheck> checks = findOverlapChecks(graph, schedule);
    LoopVersion version{expansion.prolog, expansion.epilog, uint32_t(expansion.stageCount), checks};
    for (size_t i = 0; i < liveOut.size(); ++i)
      version.results.emplace_back(Operand::ofValue(liveOut[i], function_.typeOf(liveOut[i])),
                                   expansion.results[i]);
    for (Instruction* copy : versionLoop(loop.view, *loop.trips, version, ssa_))
      copies_.push_back(copy);

    uint32_t unrollFactor = chooseUnrollFactor(graph, schedule);
    if (unrollFactor > 1) {
      unroll(expansion, unrollFactor);
      context_.remarks.done(*loop.body.back(), "unrolled the kernel ", unrollFactor,
                            " times, so that values stay in their registers");
      context_.count("kernels unrolled");
    }
    for (const OverlapCheck& check : checks) {
      context_.remarks.done(*loop.body.back(), "a test at run time keeps the access at ",
                            LineOf{check.first.location}, " apart from the one at ",
                            LineOf{check.second.location});
    }
    context_.count("loops pipelined");
    context_.count("overlap tests", checks.size());
  }

  void runExpander(Expansion& expansion, const ModuloSchedule& schedule,
                   std::span<const ValueId> liveOut) {
    if (context_.options.pipeliner == Pipeliner::Peeling)
      return expandByPeeling(expansion, liveOut);
    expandClassically(expansion, liveOut);
    if (context_.options.pipeliner != Pipeliner::Validate) return;

    Expansion peeled(expansion.loop, schedule);
    expandByPeeling(peeled, liveOut);
    std::string difference = findDifference(expansion, peeled);
    if (!difference.empty())
      internalError(concat("the two expanders' kernels differ in ", difference));
    peeled.discard();
    context_.count("kernels validated");
  }

  /// A value that lives for several turns must move on to another register in each. In a row of
  /// kernels it need not: each copy uses the next register. Every copy keeps its exit.
  void unroll(const Expansion& expansion, uint32_t factor) {
    std::vector<BlockId> kernels = cloner_.repeatLoop(
        {&expansion.kernel, 1}, {expansion.kernel, expansion.loop.backSuccessor}, factor);
    for (BlockId kernel : std::span(kernels).subspan(1)) {
      function_.block(kernel).name = "kernel";
      for (Instruction& phi : function_.block(kernel).phis()) copies_.push_back(&phi);
    }
  }

  Function& function_;
  PassContext& context_;
  SsaUpdater ssa_;
  BlockCloner cloner_;
  IdVector<ValueId, uint8_t> isUsedElsewhere_;
  /// Copies, and phis of one operand, that are there only until SSA form is repaired.
  std::vector<Instruction*> copies_;
};

}  // namespace

void expandSchedules(Function& function, PassContext& context) {
  if (!function.placements.empty()) ScheduleExpander(function, context).run();
}

}  // namespace minicc
