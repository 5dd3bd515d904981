#include "driver/command/original.h"

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "mir/validator/validator.h"
#include "mir/verifier/original.h"
#include "target-x86/meaning.h"

namespace minicc {

std::string checkEdit(const Module& original, const Module& edited, Diagnostics& diagnostics) {
  auto refuse = [&](Location location, const auto&... parts) {
    diagnostics.report(CompileError{location, concat(parts...)});
  };
  IdVector<SymbolId, const Function*> bodies(edited.symbolCount());
  for (const std::unique_ptr<Function>& function : edited.functions) {
    bodies[function->symbol] = function.get();
  }

  ModuleComparer comparer(original, edited, x86::processor());
  if (const Symbol* data = comparer.findChangedData()) {
    refuse(data->location, "'", data->name, "' has other contents in the original");
  }
  for (const std::unique_ptr<Function>& model : original.functions) {
    SymbolId symbol = edited.find(model->name());
    const Function* function = symbol ? bodies[symbol] : nullptr;
    if (!function) {
      // One that only this file could call may have been inlined away.
      bool isPrivate = original.symbol(model->symbol).isLocal() && !symbol;
      if (isPrivate || model->is(FunctionFlag::InlineOnly)) continue;
      refuse(model->location, "the input does not define '", model->name(),
             "', as the original does");
    } else if (function->form == Form::Allocated && model->form == Form::Selected) {
      reportFaults(*function, checkAgainstOriginal(*function, *model), diagnostics);
    } else if (std::optional<Difference> difference = comparer.compare(*model, *function)) {
      refuse(function->location, "'", function->name(), "' differs from its original",
             difference->describe("the original", "this one"));
    }
  }
  if (comparer.counts().comparisons == 0 || diagnostics.hasErrors()) return {};
  return concat("minicc: no difference found; ", comparer.counts().describe(), '\n');
}

}  // namespace minicc
