// Which passes one compilation runs, worked out once from the table and the options.
#pragma once

#include <string>
#include <vector>

#include "driver/pass_table.h"
#include "driver/pipeline_options.h"

namespace minicc {

struct Step {
  const Pass* pass;
  /// The pass's name; with ".2", ".3" and so on where the level runs it again.
  std::string label;
  Stage stage;
  bool isPrinted = false;
  bool showsRemarks = false;
};

struct Plan {
  std::vector<Step> steps;  ///< In order of stage.
  /// Whether the passes use the whole module. Otherwise each function is compiled on its own.
  bool usesModuleFacts = false;
  bool dropsUnreferenced = false;
};

/// Throws a CompileError if the options name a pass that does not exist, or cannot be left out.
Plan makePlan(const PipelineOptions& options);

}  // namespace minicc
