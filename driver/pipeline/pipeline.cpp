// When each function goes through each stage, and on which thread.
//
//     front end ──► Local ─┐                        ┌─► Late ──► code ─┐
//     front end ──► Local ─┼─► Early, callees first ┼─► Late ──► code ─┼─► one file
//     front end ──► Local ─┘                        └─► dropped        ┘
//
// At -O0 no pass looks beyond its function, so each becomes code while the front end reads on.
// Only from the first use of an always_inline function on do they wait, for it to be inlined.

#include "driver/pipeline.h"

#include <algorithm>
#include <deque>

#include "driver/pipeline/runner.h"
#include "driver/pipeline/workers.h"
#include "mir/text/printer.h"
#include "mir/validator/validator.h"
#include "passes/analysis/module_facts.h"
#include "target-x86/meaning.h"

namespace minicc {

namespace {

/// Waking a thread costs about as much as compiling a few dozen instructions, so work goes to the
/// helpers in batches of this many.
constexpr uint32_t kBatchInstructions = 1500;

}  // namespace

class Pipeline::Implementation {
 public:
  Implementation(Module& module, const SourceManager& sources, const PipelineOptions& options)
      : module_(module),
        sources_(sources),
        options_(options),
        plan_(makePlan(options)),
        validator_(options.validate ? std::make_unique<Validator>(module, x86::processor())
                                    : nullptr),
        runner_(plan_, options_, sources, tally_, validator_.get()),
        workers_(options.isSerial() ? 1 : options.threads) {
    // Text needs the sources and the symbols' attributes, which the front end is still changing.
    startsEarly_ = options.printAfter.empty() && options.remarks.empty() &&
                   !options.reportsFunctions && !options.isSerial();
    finishesEarly_ = startsEarly_ && !plan_.usesModuleFacts && options.output != Output::Mir;
  }

  void add(std::unique_ptr<Function> function) {
    batchSize_ += function->instructionCount();
    addJob(std::move(function));
    if (!startsEarly_ || (options_.threads > 1 && batchSize_ < kBatchInstructions)) return;
    auto start = now();
    workers_.submit([this, batch = std::exchange(batch_, {})] {
      for (Job* job : batch) begin(*job);
    });
    batchSize_ = 0;
    frontEndStart_ += now() - start;
  }

  PipelineResult finish() {
    if (options_.timePasses) tally_.addTime("frontend", now() - frontEndStart_);

    if (!module_.functions.empty()) {
      checkInputForm(plan_, options_,
                     (*std::ranges::min_element(module_.functions, {}, &Function::form))->form);
    }
    for (std::unique_ptr<Function>& function : std::exchange(module_.functions, {})) {
      addJob(std::move(function));
    }
    runAll(batch_, [&](Job& job) { begin(job); });
    throwFirstFailure();

    if (plan_.usesModuleFacts) {
      settleSymbols();
      compileTogether(allJobs());
    } else {
      Jobs alone = allJobs();
      auto firstWaiting = std::ranges::find(alone, true, &Job::mayInline);
      if (firstWaiting != alone.end()) compileTogether(Jobs(firstWaiting, alone.end()));
      alone.erase(firstWaiting, alone.end());
      if (!finishesEarly_) runAll(alone, [&](Job& job) { end(job, nullptr); });
    }
    throwFirstFailure();
    PipelineResult result{
        .output = writeOutput(), .report = writeReport(), .hasOnlyFunction = hasOnlyFunction_};
    for (Job& job : jobs_) {
      result.warnings.insert(result.warnings.end(), job.warnings.begin(), job.warnings.end());
      if (job.findings) functionReports.push_back(std::move(*job.findings));
      if (options_.keepsFunctions && job.function->form == Form::Framed)
        module_.functions.push_back(std::move(job.function));
    }
    return result;
  }

  const MachineModel& machine() const { return runner_.machine(); }
  std::vector<FunctionReport> functionReports;

 private:
  using Jobs = std::vector<Job*>;

  Tally::Clock::time_point now() const {
    return options_.timePasses ? Tally::Clock::now() : Tally::Clock::time_point();
  }
  Tally* timer() { return options_.timePasses ? &tally_ : nullptr; }

  void addJob(std::unique_ptr<Function> function) {
    hasOnlyFunction_ |= function->name() == options_.onlyFunction;
    Job& job = jobs_.emplace_back(Job{std::move(function)});
    job.mayInline = module_.hasAlwaysInline;
    batch_.push_back(&job);
  }

  void begin(Job& job) const {
    runner_.run(job, Stage::Local, nullptr);
    if (finishesEarly_ && !job.mayInline) end(job, nullptr);
  }

  void end(Job& job, const ModuleFacts* facts) const {
    if (job.function->is(FunctionFlag::InlineOnly) && options_.output != Output::Mir) return;
    runner_.run(job, Stage::Late, facts);
  }

  /// A symbol that was defined after its first use can now be reached directly too.
  void settleSymbols() {
    for (uint32_t i = 0; i < module_.symbolCount(); ++i) {
      Symbol& symbol = module_.symbol(SymbolId(i));
      symbol.isDirect = module_.canBeDirect(symbol);
    }
  }

  /// Unless the plan uses facts, `jobs` may be only some of the module's.
  void compileTogether(const Jobs& jobs) {
    bool isWhole = plan_.usesModuleFacts;
    auto jobsAt = [&](const std::vector<uint32_t>& positions) {
      Jobs some;
      for (uint32_t position : positions) some.push_back(jobs[position]);
      return some;
    };
    std::vector<Function*> functions;
    functions.reserve(jobs.size());
    for (Job* job : jobs) functions.push_back(job->function.get());
    ModuleFacts facts = [&] {
      Stopwatch stopwatch(timer(), "call-graph");
      return ModuleFacts(module_, functions, options_.passes.assumesLibrary, isWhole);
    }();

    Jobs unreferenced = jobs;
    for (const std::vector<uint32_t>& wave : facts.waves()) {
      runAll(jobsAt(wave), [&](Job& job) {
        runner_.run(job, Stage::Early, &facts);
        Stopwatch stopwatch(timer(), "call-graph");
        if (!job.failure) facts.noteFinished(*job.function);
      });
      throwFirstFailure(jobsAt(wave));
      for (uint32_t position : wave) unreferenced[position] = nullptr;
    }
    if (!plan_.dropsUnreferenced) {
      std::erase(unreferenced, nullptr);
      runAll(unreferenced, [&](Job& job) { runner_.run(job, Stage::Early, &facts); });
    }
    runAll(plan_.dropsUnreferenced ? jobsAt(facts.dropUnreferenced()) : jobs,
           [&](Job& job) { end(job, isWhole ? &facts : nullptr); });
  }

  /// Large functions go first, so that no thread is left with one at the end.
  template <class Work>
  void runAll(Jobs jobs, Work work) {
    auto size = [](const Job* job) { return job->function->instructionCount(); };
    uint64_t total = 0;
    for (const Job* job : jobs) total += size(job);
    if (total < kBatchInstructions || options_.isSerial()) {
      for (Job* job : jobs) work(*job);
      return workers_.wait();
    }
    std::partition(jobs.begin(), jobs.end(),
                   [&](Job* job) { return size(job) > kBatchInstructions; });
    workers_.forEach(jobs.size(), [&](size_t i) { work(*jobs[i]); });
  }

  Jobs allJobs() {
    Jobs all;
    for (Job& job : jobs_) all.push_back(&job);
    return all;
  }

  void throwFirstFailure(const Jobs& jobs) const {
    for (const Job* job : jobs) runner_.throwIfFailed(*job);
  }
  void throwFirstFailure() { throwFirstFailure(allJobs()); }

  std::string writeOutput() {
    Stopwatch stopwatch(timer(), "write");
    if (options_.output == Output::Mir) {
      std::string text = printModuleHeader(module_);
      for (const Job& job : jobs_) text += job.mir;
      return text;
    }
    std::vector<x86::PreparedPointer> code;
    for (Job& job : jobs_) {
      if (job.code) code.push_back(std::move(job.code));
    }
    return x86::emitModule(module_, code, {}, sources_, emitOptionsFor(options_));
  }

  std::string writeReport() const {
    std::string report;
    for (const Job& job : jobs_) report += job.report;
    if (validator_) {
      append(report, "minicc: ", module_.sourceName, ": validation ",
             validator_->counts().describe(), '\n');
    }
    if (options_.statistics) report += tally_.describeCounts();
    if (options_.timePasses) report += tally_.describeTimes(now() - start_);
    return report;
  }

  Module& module_;
  const SourceManager& sources_;
  const PipelineOptions options_;
  const Plan plan_;
  Tally tally_;
  const std::unique_ptr<Validator> validator_;
  const Runner runner_;
  bool startsEarly_;    ///< The Local stage runs while the front end does.
  bool finishesEarly_;  ///< And so does the Late stage.
  bool hasOnlyFunction_ = false;

  const Tally::Clock::time_point start_ = now();
  /// Moves forward by whatever time the front end's thread spends on passes.
  Tally::Clock::time_point frontEndStart_ = start_;

  std::deque<Job> jobs_;
  Jobs batch_;  ///< Jobs that have not begun.
  uint32_t batchSize_ = 0;
  Workers workers_;  // last, so that its threads stop before the rest goes
};

Pipeline::Pipeline(Module& module, const SourceManager& sources, const PipelineOptions& options)
    : implementation_(std::make_unique<Implementation>(module, sources, options)) {}

Pipeline::~Pipeline() = default;

const MachineModel& Pipeline::machine() const { return implementation_->machine(); }

std::span<const FunctionReport> Pipeline::functionReports() const {
  return implementation_->functionReports;
}

void Pipeline::add(std::unique_ptr<Function> function) {
  implementation_->add(std::move(function));
}

PipelineResult Pipeline::finish() { return implementation_->finish(); }

}  // namespace minicc
