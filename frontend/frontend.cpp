#include "frontend/frontend.h"

#include "frontend/lower/unit_lowering.h"
#include "frontend/parse/parser.h"
#include "frontend/sema/builtins/builtins.h"

namespace minicc::c {

Abilities parserAbilities() { return {isBuiltinName, isSupportedAttribute}; }

void compile(Preprocessor& preprocessor, const LanguageOptions& language, Diagnostics& diagnostics,
             Module& module, const FunctionSink& sink) {
  Unit unit(language);
  Context context(unit, language, preprocessor.identifiers(), diagnostics);
  UnitLowering lowering(unit, language, diagnostics, module, sink);
  Parser parser(preprocessor, context,
                [&](const FunctionDefinition& definition) { lowering.define(definition); });
  parser.parseTranslationUnit();
  if (!diagnostics.hasErrors()) lowering.finish();
}

}  // namespace minicc::c
