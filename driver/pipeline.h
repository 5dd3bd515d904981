// The pipeline takes a module's functions through the pass table, on several threads, and returns
// the output. Whatever the number of threads, the output and the report are the same.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "driver/pipeline_options.h"
#include "mir/ir/module.h"
#include "mir/support/error.h"

namespace minicc {

struct FunctionReport;
class MachineModel;
class SourceManager;

struct PipelineResult {
  std::string output;
  /// Dumps, remarks, statistics and times, for standard error.
  std::string report;
  bool hasOnlyFunction = false;  ///< Whether the module defines what `onlyFunction` names.
  std::vector<Warning> warnings = {};
};

class Pipeline {
 public:
  /// Throws a CompileError if the options name a pass that does not exist.
  Pipeline(Module& module, const SourceManager& sources, const PipelineOptions& options);
  /// Abandons any work that is left.
  ~Pipeline();

  /// The one that -mtune names.
  const MachineModel& machine() const;
  /// Once it has finished, if `reportsFunctions`: one for each function, in order.
  std::span<const FunctionReport> functionReports() const;

  /// Hands over the next function. Work on it may begin at once, while the module still grows.
  void add(std::unique_ptr<Function> function);

  /// Takes the module's own list of functions too. Throws the first CompileError or InternalError
  /// in the order of the functions; an InternalError's message names the pass and the function.
  PipelineResult finish();

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

/// The text of --list-passes.
std::string describePasses();

}  // namespace minicc
