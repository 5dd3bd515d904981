#include "frontend/frontend.h"

#include "frontend/lower/unit_lowering.h"
#include "frontend/parse/parser.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/warnings/warnings.h"

namespace minicc::c {

Abilities parserAbilities() { return {isBuiltinName, isSupportedAttribute}; }

void compile(Preprocessor& preprocessor, const LanguageOptions& language, Diagnostics& diagnostics,
             Module& module, const FunctionSink& sink) {
  Unit unit(language);
  Context context(unit, language, preprocessor.identifiers(), diagnostics);
  UnitLowering lowering(unit, language, diagnostics, module, sink);
  Parser parser(preprocessor, context, [&](const FunctionDefinition& definition) {
    warnAboutFunction(context, definition);
    if (!diagnostics.hasErrors()) lowering.define(definition);
  });
  parser.parseTranslationUnit();
  if (!diagnostics.hasFaults()) warnAboutUnusedGlobals(context);
  if (!diagnostics.hasErrors()) lowering.finish();
  if (module.debugInfo) module.debugInfo->macros = preprocessor.takeMacroHistory();
}

}  // namespace minicc::c
