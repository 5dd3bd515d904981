#include "driver/pipeline/runner.h"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "driver/pipeline/observer.h"
#include "mir/ir/edges.h"
#include "mir/machine/description.h"
#include "mir/support/error.h"
#include "mir/support/source_manager.h"
#include "mir/text/printer.h"
#include "mir/validator/validator.h"
#include "passes/analysis/module_facts.h"
#include "target-x86/model/processor_model.h"

namespace minicc {

namespace {

constexpr std::string_view kInInput = "in the input";

/// Runs `work`, and adds where it was to an InternalError that it throws.
template <class Work>
void blame(std::string_view phase, const Function& function, Work work) {
  try {
    work();
  } catch (InternalError& error) {
    error.message = concat("in ", phase, ", in '", function.name(), "': ", error.message);
    throw;
  }
}

std::shared_ptr<const MachineModel> machineFor(const PassOptions& options) {
  if (options.tune == "textbook") return {&textbookMachine(), [](const MachineModel*) {}};
  if (auto processor = x86::makeProcessorModel(options.tune)) return processor;
  SourceManager files;
  if (const SourceFile* file = files.readFile(options.tune))
    return readMachine(options.tune, file->text);
  throw CompileError{{},
                     concat("-mtune names an unknown processor, '", options.tune,
                            "', which cannot be read as a file either: ", std::strerror(errno))};
}

/// Adds what one pass has said. It had `knownLoops` explained to it already.
void collect(FunctionReport& report, const Function& function, Explanations& explanations,
             size_t knownLoops) {
  if (explanations.loops.size() == knownLoops && explanations.spilledValues.empty()) return;
  FunctionPrinter printer(function);
  for (const LoopExplanation& loop : std::span(explanations.loops).subspan(knownLoops)) {
    report.loops.push_back({printer.block(loop.header), loop});
    report.loops.back().explanation.location = function.sourceOf(loop.location);
  }
  for (const auto& [value, location, reason] : std::exchange(explanations.spilledValues, {}))
    report.spills.push_back({printer.value(value), function.sourceOf(location), reason});
}

}  // namespace

x86::EmitOptions emitOptionsFor(const PipelineOptions& options) {
  x86::EmitOptions emission = options.emission;
  emission.format = options.output == Output::Object ? x86::Format::Object
                    : options.output == Output::Nasm ? x86::Format::Nasm
                                                     : x86::Format::Gas;
  emission.isOptimized = options.passes.level > 0;
  emission.debugInfo = options.debugInfo;
  emission.verboseAssembly = options.verboseAssembly;
  return emission;
}

Runner::Runner(const Plan& plan, const PipelineOptions& options, const SourceManager& sources,
               Tally& tally, Validator* validator)
    : plan_(plan),
      options_(options),
      emission_(emitOptionsFor(options)),
      sources_(sources),
      tally_(tally),
      timer_(options.timePasses ? &tally : nullptr),
      validator_(validator),
      machine_(machineFor(options.passes)) {}

void Runner::run(Job& job, Stage stage, const ModuleFacts* facts) const {
  if (job.failure) return;
  try {
    Function& function = *job.function;
    if (stage == Stage::Local) admit(function);
    if (stage == Stage::Local && options_.reportsFunctions) {
      job.findings = std::make_unique<FunctionReport>(
          FunctionReport{std::string(function.name()), function.location});
    }
    PassContext context(function, options_.passes);
    context.moduleFacts = facts;
    context.machine = machine_.get();
    Explanations explanations;
    if (job.findings || options_.observer) context.explanations = &explanations;
    bool isCompact = false;
    auto runIfSuited = [&](const Step& step) {
      if (step.stage != stage || step.pass->form != function.form) return Changed::No;
      if (!step.pass->isRequired() && function.isLeftUnoptimized()) return Changed::No;
      Changed changed = runStep(job, step, context);
      isCompact = function.instructionCount() >= job.compactAt;
      if (isCompact) compact(job);
      return changed;
    };
    for (auto step = plan_.steps.begin(), end = step; step != plan_.steps.end(); step = end) {
      end = step + 1 + step->cleanUps;
      for (unsigned round = 0; round < step->pass->rounds && runIfSuited(*step) == Changed::Yes;
           ++round)
        std::for_each(step + 1, end, runIfSuited);
    }
    job.warnings.insert(job.warnings.end(), context.warnings.begin(), context.warnings.end());
    // The function now waits in memory for the rest of the module.
    if (stage == Stage::Local && plan_.usesModuleFacts && !isCompact) compact(job);
    if (stage == Stage::Late) makeOutput(job);
  } catch (...) {
    job.failure = std::current_exception();
  }
}

/// A function that does not fit in the cache is quick to walk only if it lies in order. What passes
/// add does not, so it is put in order again whenever that has become a good part of it.
void Runner::compact(Job& job) const {
  if (options_.observer) return;  // which may keep references
  Stopwatch stopwatch(timer_, "compact");
  uint32_t size = job.function->compact();
  job.compactAt = job.function->instructionCount() + std::max(size / 8, Job::kInstructionsInCache);
}

void Runner::throwIfFailed(const Job& job) const {
  try {
    if (job.failure) std::rethrow_exception(job.failure);
  } catch (const Rejection& rejection) {
    std::string message =
        describeFaults(*job.function, rejection.faults, rejection.when, &sources_);
    if (rejection.isOfInput) throw CompileError{{}, message};
    internalError(message);
  }
}

void Runner::admit(Function& function) const {
  if (options_.verifyInput) {
    check(function, Thoroughness::Full, kInInput);
  } else if (options_.passes.verifyEach || validator_) {
    check(function, Thoroughness::Full, "after the front end");
  }
  removeUnreachableBlocks(function);
  if (validator_) validator_->begin(function);
  if (options_.observer) options_.observer->begin(function, sources_);
}

Changed Runner::runStep(Job& job, const Step& step, PassContext& context) const {
  Function& function = *job.function;
  std::string_view name = step.pass->name;
  bool isShown = options_.onlyFunction.empty() || options_.onlyFunction == function.name();
  std::vector<Remark> remarks;
  std::vector<Statistic> statistics;
  bool showsRemarks = isShown && step.showsRemarks;
  PassObserver* observer = options_.observer;
  context.remarks.direct(showsRemarks || context.explanations ? &remarks : nullptr, name,
                         &sources_);
  context.statistics = options_.statistics || job.findings ? &statistics : nullptr;
  size_t knownLoops = job.findings ? context.explanations->loops.size() : 0;

  Changed changed = Changed::No;
  blame(step.label, function, [&] {
    Stopwatch stopwatch(timer_, name);
    changed = observer ? observer->runStep(step, function, context, remarks)
                       : step.pass->run(function, context);
  });

  if (!statistics.empty()) tally_.addCounts(name, statistics);
  if (FunctionReport* findings = job.findings.get()) {
    findings->remarks.insert(findings->remarks.end(), remarks.begin(), remarks.end());
    for (const Statistic& each : statistics) findings->counts[name][each.name] += each.count;
    collect(*findings, function, *context.explanations, knownLoops);
  }
  if (showsRemarks) {
    for (const Remark& remark : remarks) job.report += describe(remark);
  }
  if (isShown && step.isPrinted) append(job.report, "; after ", step.label, print(function), '\n');
  if (options_.passes.verifyEach) check(function, Thoroughness::Full, "after ", step.label);
  if (validator_ && isShown) validate(function, step, context.moduleFacts);
  return changed;
}

void Runner::validate(const Function& function, const Step& step, const ModuleFacts* facts) const {
  if (!validator_->hasChanged(function)) return;
  // The interpreter takes the verifier's rules for granted.
  if (!options_.passes.verifyEach) check(function, Thoroughness::Full, "after ", step.label);
  Stopwatch stopwatch(timer_, "validate");
  std::optional<Difference> difference = validator_->check(
      function, [facts](SymbolId data) { return facts && facts->isReadOnly(data); });
  if (!difference) return;
  internalError(concat("in ", step.label, ", in '", function.name(), "' (",
                       sources_.describe(function.location),
                       "): the pass changes what the function does",
                       difference->describe("before, it", "after, it")));
}

void Runner::makeOutput(Job& job) const {
  const Function& function = *job.function;
  if (options_.output == Output::Mir) {
    job.mir = print(function);
  } else {
    check(function, Thoroughness::Quick, "before emission");
    blame("emission", function, [&] {
      Stopwatch stopwatch(timer_, "encode");
      job.code = x86::prepareFunction(function, emission_);
    });
  }
  if (validator_) validator_->end(function);
  if (options_.observer) options_.observer->end(function);
  if (job.findings) job.findings->isEmitted = true;
  if (!options_.keepsFunctions) job.function.reset();
}

void Runner::check(const Function& function, Thoroughness thoroughness, std::string_view when,
                   std::string_view label) const {
  Stopwatch stopwatch(timer_, "verify");
  std::vector<Fault> faults = verify(function, thoroughness);
  if (!faults.empty()) throw Rejection{std::move(faults), concat(when, label), when == kInInput};
}

std::string Runner::describe(const Remark& remark) const {
  std::string place = remark.location ? sources_.describe(remark.location) : "minicc";
  return concat(place, ": remark: ", remark.text, " [", remark.pass, "]\n");
}

std::string Runner::print(const Function& function) const {
  return printFunction(function, {options_.printLocations ? &sources_ : nullptr});
}

}  // namespace minicc
