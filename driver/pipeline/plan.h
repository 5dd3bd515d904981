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
  uint8_t cleanUps = 0;  ///< How many of the next steps run only if this one changes something.
  bool isPrinted = false;
  bool showsRemarks = false;
};

struct Plan {
  std::vector<Step> steps;  ///< In order of stage.
  /// Whether the passes use the whole module. Otherwise each function is compiled on its own.
  bool usesModuleFacts = false;
  bool dropsUnreferenced = false;
  std::optional<Form> resumedForm;  ///< What --start-after expects of the input.
};

/// Throws a CompileError if the options name a pass that does not exist, cannot be left out, or
/// cannot run where they put it.
Plan makePlan(const PipelineOptions& options);

/// Throws a CompileError if the options do not suit a module whose least compiled function has the
/// form `earliest`.
void checkInputForm(const Plan& plan, const PipelineOptions& options, Form earliest);

std::string purposeOf(const Pass& pass);

}  // namespace minicc
