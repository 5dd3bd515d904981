// Takes one function through the steps of a plan, and checks, prints and times them as asked.
#pragma once

#include <exception>
#include <memory>

#include "driver/function_report.h"
#include "driver/pipeline/plan.h"
#include "driver/pipeline/tally.h"
#include "mir/verifier/verifier.h"
#include "target-x86/emit/emitter.h"

namespace minicc {

class Validator;

/// One function on its way, and all that comes of it. One thread at a time works on a job.
struct Job {
  std::unique_ptr<Function> function;  ///< Freed once it has become `code` or `mir`.
  x86::PreparedPointer code = {};
  std::string mir = {};
  std::string report = {};
  std::unique_ptr<FunctionReport> findings = {};  ///< If they are wanted.
  std::vector<Warning> warnings = {};
  std::exception_ptr failure = {};
  bool mayInline = false;  ///< It waits for the rest of the module, at any level.

  static constexpr uint32_t kInstructionsInCache = 10'000;
  /// The function is next compacted when this many instructions have been made in all.
  uint32_t compactAt = kInstructionsInCache;
};

x86::EmitOptions emitOptionsFor(const PipelineOptions& options);

class Runner {
 public:
  Runner(const Plan& plan, const PipelineOptions& options, const SourceManager& sources,
         Tally& tally, Validator* validator);

  /// Does nothing to a job that has failed, and throws nothing. The Local stage includes checking
  /// the input, and the Late stage making the output.
  void run(Job& job, Stage stage, const ModuleFacts* facts) const;
  /// Throws the job's failure, if any, as a CompileError or InternalError. Describing one needs the
  /// sources, so the front end must be done.
  void throwIfFailed(const Job& job) const;
  const MachineModel& machine() const { return *machine_; }

 private:
  void admit(Function& function) const;
  void compact(Job& job) const;
  Changed runStep(Job& job, const Step& step, PassContext& context) const;
  void validate(const Function& function, const Step& step, const ModuleFacts* facts) const;
  void makeOutput(Job& job) const;
  void check(const Function& function, Thoroughness thoroughness, std::string_view when,
             std::string_view label = {}) const;
  std::string describe(const Remark& remark) const;
  std::string print(const Function& function) const;

  const Plan& plan_;
  const PipelineOptions& options_;
  const x86::EmitOptions emission_;
  const SourceManager& sources_;
  Tally& tally_;
  Tally* timer_;          ///< Null unless passes are timed.
  Validator* validator_;  ///< Null without --validate.
  std::shared_ptr<const MachineModel> machine_;
};

}  // namespace minicc
