#include "driver/explorer/recorder.h"

#include <algorithm>

#include "driver/explorer/allocation.h"
#include "driver/explorer/interference.h"
#include "mir/ir/duplicate.h"
#include "mir/support/error.h"
#include "mir/text/printer.h"
#include "target-x86/emit/emitter.h"

namespace minicc {

namespace {

constexpr std::pair<Allocator, std::string_view> kAllocators[] = {
    {Allocator::Fast, "fast"},
    {Allocator::TopDown, "top-down"},
    {Allocator::Global, "global"},
    {Allocator::BottomUp, "bottom-up"}};

record::Loop describeLoop(const LoopExplanation& explained, std::string header,
                          const Function& function, const MachineModel& machine, Lister& lister) {
  record::Loop loop = {.header = std::move(header),
                       .line = lister.lineOf(function.sourceOf(explained.location)),
                       .wasPipelined = explained.wasPipelined,
                       .verdict = explained.verdict,
                       .resourceBound = explained.resourceBound,
                       .recurrenceBound = explained.recurrenceBound,
                       .initiationInterval = explained.initiationInterval,
                       .whyNotShorter = explained.whyNotShorter,
                       .isInOrder = machine.isInOrder(),
                       .cyclesAsItIs = explained.cyclesAsItIs};
  if (explained.nodes.empty()) return loop;

  loop.machine = machine.name;
  for (uint32_t i = 0; i < machine.resources.size(); ++i)
    loop.resources.push_back({machine.describeUnit(i), machine.resources[i].units});
  uint32_t issue = loop.resources.size();
  loop.resources.push_back({"issue slot", machine.issueWidth});
  for (const LoopExplanation::Node& node : explained.nodes) {
    const Timing& timing = node.timing;
    std::vector<record::ResourceUse> uses = {{issue, 1, timing.issueSlots}};
    for (ResourceUse use : timing.uses) uses.push_back({use.resource, use.cycles});
    loop.operations.push_back({node.text, lister.lineOf(function.sourceOf(node.location)),
                               uint32_t(timing.resultLatency()), node.start, node.plainStart,
                               uses});
  }
  for (const LoopExplanation::Dependence& each : explained.dependences) {
    loop.dependences.push_back(
        {each.from, each.to, each.latency, each.distance, each.isThroughMemory, each.isCritical});
  }
  return loop;
}

}  // namespace

FunctionRecorder::FunctionRecorder(const Function& function, const SourceManager& sources,
                                   record::Function& record)
    : sources_(sources),
      record_(record),
      lister_(sources, record),
      latest_(lister_.list(function)) {
  record.stages.push_back({"input", "the MIR before any pass", latest_});
  record.whyNoAssembly = "No code is emitted: every call was inlined, or nothing calls it.";
}

Changed FunctionRecorder::runStep(const Step& step, Function& function, PassContext& context,
                                  const std::vector<Remark>& remarks) {
  bool allocates = step.pass->name == "regalloc";
  if (allocates) {
    if (record_.loops.empty()) addUnscheduledLoops(function);
    record_.interference = findInterference(function);
    addOtherAllocations(step, function, context);
  }

  FunctionPrinter namesBefore(function);
  const Explanations& explanations = *context.explanations;
  size_t knownLoops = explanations.loops.size();
  Changed changed = step.pass->run(function, context);

  addStage(step, function, remarks);
  for (const LoopExplanation& loop : std::span(explanations.loops).subspan(knownLoops)) {
    record_.loops.push_back(
        describeLoop(loop, namesBefore.block(loop.header), function, *context.machine, lister_));
  }
  if (allocates) {
    auto& chosen = *std::ranges::find(record_.allocations, true, &record::Allocation::isChosen);
    describeAllocation(function, context.options, explanations, lister_, chosen);
  }
  return changed;
}

void FunctionRecorder::addStage(const Step& step, const Function& function,
                                const std::vector<Remark>& remarks) {
  record::Stage stage = {step.label, purposeOf(*step.pass), {}};
  if (record::Listing listing = lister_.list(function); listing != latest_) {
    stage.listing = latest_ = std::move(listing);
  }
  for (const Remark& remark : remarks) {
    stage.remarks.push_back(
        {remark.wasDone, lister_.lineOf(remark.location), lister_.placeOf(remark.location),
         remark.instruction ? keyOf(remark.instruction) : record::kNone, remark.text});
  }
  record_.stages.push_back(std::move(stage));
}

void FunctionRecorder::addOtherAllocations(const Step& step, const Function& function,
                                           const PassContext& context) {
  for (auto [allocator, name] : kAllocators) {
    record::Allocation& allocation = record_.allocations.emplace_back(
        record::Allocation{std::string(name), allocator == context.options.chosenAllocator()});
    if (allocation.isChosen) continue;

    std::unique_ptr<Function> copy = duplicate(function);
    PassOptions options = context.options;
    options.allocator = allocator;
    Explanations explanations;
    std::vector<Remark> unshown;
    PassContext ownContext(*copy, options);
    ownContext.explanations = &explanations;
    ownContext.remarks.direct(&unshown, step.pass->name, &sources_);
    try {
      step.pass->run(*copy, ownContext);
      describeAllocation(*copy, options, explanations, lister_, allocation);
    } catch (const CompileError& error) {
      allocation.failure = error.message;
    }
  }
}

void FunctionRecorder::addUnscheduledLoops(const Function& function) {
  FunctionPrinter printer(function);
  Analyses analyses(function);
  for (const Loop& loop : analyses.loops().all()) {
    Location location = function.sourceOf(function.block(loop.header).terminator().location);
    record_.loops.push_back(
        {.header = printer.block(loop.header),
         .line = lister_.lineOf(location),
         .verdict = function.isLeftUnoptimized()
                        ? "not pipelined: this function is not optimized"
                        : "not pipelined: modulo-schedule does not run with these options"});
  }
}

void FunctionRecorder::end(const Function& function) {
  if (function.form != Form::Framed) {
    record_.whyNoAssembly = "The compilation stopped before the frame was laid out.";
    return;
  }
  record_.whyNoAssembly.clear();
  for (x86::ListedLine& line : x86::listFunction(function)) {
    record_.assembly.push_back(
        {std::move(line.text), line.origin ? keyOf(line.origin->id) : record::kNone});
  }
}

}  // namespace minicc
