#include "passes/pipeliner/verdict.h"

#include <algorithm>

#include "mir/text/printer.h"
#include "passes/pipeliner/schedule/cost.h"

namespace minicc {

void recordVerdict(PassContext& context, BlockId header, bool wasPipelined, std::string text) {
  const Function& function = context.analyses.function();
  const Instruction& branch = function.block(header).terminator();
  text.insert(0, wasPipelined ? "pipelined: " : "not pipelined: ");
  if (wasPipelined) {
    context.remarks.done(branch, text);
  } else {
    context.remarks.missed(branch, text);
  }
  if (!context.explanations) return;
  LoopExplanation& explanation = context.explanations->loops.emplace_back();
  explanation.header = header;
  explanation.location = branch.location;
  explanation.wasPipelined = wasPipelined;
  explanation.verdict = std::move(text);
}

void explainVerdict(PassContext& context, const DependenceGraph& graph, const Bounds& bounds,
                    const ModuloSchedule* schedule) {
  if (!context.explanations) return;
  LoopExplanation& explanation = context.explanations->loops.back();
  FunctionPrinter printer(graph.loop.function);
  PlainRun plain = runAsItIs(graph, bounds);
  for (NodeId node = 0; node < graph.size(); ++node) {
    const Instruction& instruction = *graph.loop.body[node];
    explanation.nodes.push_back({printer.instruction(instruction), instruction.location,
                                 graph.timings[node], schedule ? schedule->times[node] : -1,
                                 plain.times[node]});
  }
  for (const Dependence& each : graph.dependences) {
    explanation.dependences.push_back({each.from, each.to, each.latency, uint32_t(each.distance),
                                       each.kind != DependenceKind::Register,
                                       std::ranges::count(bounds.slowestRecurrence, &each) != 0});
  }
  explanation.resourceBound = bounds.byResources;
  explanation.recurrenceBound = bounds.byRecurrences;
  explanation.busiestUnits = graph.machine.describe(bounds.busiestResource);
  explanation.cyclesAsItIs = plain.cycles;
  if (!schedule) return;
  explanation.initiationInterval = schedule->initiationInterval;
  explanation.stageCount = schedule->stageCount();
  explanation.cyclesPipelined = cyclesPipelined(graph.machine, bounds, *schedule);
}

}  // namespace minicc
