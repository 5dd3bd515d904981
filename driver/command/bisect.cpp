// A build is a sequence of steps, each of them one pass on one function. A trial optimizes in the
// first N steps only, and a binary search finds the N at which the test begins to fail.
//
//     N = 0                   passes │ fails                    N = all
//     ├──────────────────────────────┼────────────────────────────────┤
//                                    └ the culprit
//
// Beyond N, a pass that no build can do without runs as at -O0. So the optimizations within
// selection, allocation and frame layout can be blamed too.
#include "driver/command/bisect.h"

#include <cstdio>
#include <limits>

#include "driver/command/build.h"
#include "driver/command/compilation.h"
#include "driver/command/flags/arguments.h"
#include "driver/pipeline/observer.h"
#include "mir/text/printer.h"

namespace minicc {

namespace {

constexpr size_t kAllSteps = std::numeric_limits<size_t>::max();

void runUnoptimized(const Step& step, Function& function, const PassContext& optimizing) {
  PassOptions options;
  options.level = 0;
  options.registerLimit = optimizing.options.registerLimit;
  PassContext context(function, options);
  step.pass->run(function, context);
}

/// Lets the first `limit` steps optimize, and describes the last of them.
class StepLimiter final : public PassObserver {
 public:
  explicit StepLimiter(size_t limit) : limit_(limit) {}

  size_t stepCount() const { return stepCount_; }
  const std::string& lastStep() const { return lastStep_; }
  const std::string& itsEffect() const { return itsEffect_; }

  Changed runStep(const Step& step, Function& function, PassContext& context,
                  const std::vector<Remark>& remarks) override {
    if (++stepCount_ < limit_) return step.pass->run(function, context);
    if (stepCount_ > limit_) {
      if (step.pass->level == 0) runUnoptimized(step, function, context);
      return Changed::No;
    }
    lastStep_ = concat(step.label, " in '", function.name(), "' of ", function.module().sourceName);
    itsEffect_ = concat("\n; before ", step.label, printFunction(function));
    Changed changed = step.pass->run(function, context);
    append(itsEffect_, "\n; after ", step.label, printFunction(function));
    for (const Remark& remark : remarks) {
      if (remark.wasDone) append(itsEffect_, "; ", remark.text, '\n');
    }
    return changed;
  }

 private:
  size_t limit_;
  size_t stepCount_ = 0;
  std::string lastStep_;
  std::string itsEffect_;
};

struct Trial {
  StepLimiter steps;
  bool isInputRefused = false;
  std::string failure = {};  ///< Empty if the test passes.
};

Trial runTrial(Invocation invocation, size_t limit) {
  Trial trial = {StepLimiter(limit)};
  invocation.pipeline.observer = &trial.steps;
  invocation.diagnostics.noWarnings |= limit != kAllSteps;  // Once is enough.
  try {
    int status = build(invocation);
    trial.isInputRefused = status == kFailure;
    if (status == kSuccess) {
      runProgram(invocation.bisectTest, Streams::Discarded);
    } else {
      trial.failure = "the compilation failed";
    }
  } catch (const CompileError& error) {
    if (trial.steps.stepCount() == 0) throw;
    trial.failure = error.message;
  }
  return trial;
}

void checkInvocation(const Invocation& invocation) {
  if (invocation.goal != Goal::Link && invocation.goal != Goal::Compile) {
    usageError("'--bisect' needs an output file for its test to try; name one with -o");
  }
  if (!invocation.explorerPage.empty()) usageError("'--bisect' and '--explore' do not go together");
  for (std::string_view word : invocation.bisectTest) {
    for (std::string_view shellWord : {"|", "||", "&&", ";", "<", ">", "2>&1"}) {
      if (word != shellWord) continue;
      usageError(concat("no shell runs the test of '--bisect', so '", word,
                        "' would be a plain argument; write --bisect='sh -c \"COMMAND\"'"));
    }
  }
}

}  // namespace

int bisect(const Invocation& invocation) {
  checkInvocation(invocation);
  Trial whole = runTrial(invocation, kAllSteps);
  if (whole.isInputRefused) return kFailure;
  if (whole.failure.empty()) usageError("the test passes, so there is nothing to bisect");
  if (Trial plain = runTrial(invocation, 0); !plain.failure.empty()) {
    usageError(
        concat("the test fails with no optimization too, so no pass is to blame: ", plain.failure));
  }

  size_t total = whole.steps.stepCount();
  size_t passing = 0;
  size_t failing = total;
  while (failing - passing > 1) {
    size_t middle = passing + (failing - passing) / 2;
    bool passes = runTrial(invocation, middle).failure.empty();
    (passes ? passing : failing) = middle;
    std::fprintf(stderr, "minicc: with %zu of %zu steps the test %s\n", middle, total,
                 passes ? "passes" : "fails");
  }

  Trial culprit = runTrial(invocation, failing);
  if (culprit.failure.empty()) usageError("the test both passes and fails on the same build");
  OutputFile verdict = {"-", concat("; the test first fails after ", culprit.steps.lastStep(),
                                    "\n; ", culprit.failure, '\n', culprit.steps.itsEffect())};
  writeFiles({&verdict, 1});
  return kSuccess;
}

}  // namespace minicc
