// Compiles one C file to generic MIR.
//
//     Preprocessor ──tokens──► parse/ ──calls──► sema/ ──typed tree (ast/)──► lower/ ──► Function
//
// There is one pass over the input. Each function is lowered and handed over as soon as its closing
// brace has been read, so the back end can work while parsing goes on.
#pragma once

#include <functional>
#include <memory>

#include "frontend/options.h"
#include "frontend/preprocess/preprocessor.h"
#include "frontend/treatment.h"
#include "mir/ir/module.h"

namespace minicc::c {

/// What to construct a Preprocessor with.
Abilities parserAbilities();

/// The rows of the front end's tables, for the manual.
void listAttributes(const std::function<void(const Accepted&)>& visit);
void listPragmas(const std::function<void(const Accepted&)>& visit);
void listBuiltins(const std::function<void(const Accepted&)>& visit);

using FunctionSink = std::function<void(std::unique_ptr<Function>)>;

/// Reads all of `preprocessor`'s tokens, adds the symbols and data to `module`, and gives each
/// function to `sink`. The caller has set the module's `sourceName` and `isShared`.
///
/// Faults in the input go to `diagnostics`; after the first, `sink` gets nothing more and the
/// module is to be thrown away. A CompileError is thrown for one that ends the compilation at once.
/// Deeply nested input needs the stack that runWithLargeStack gives.
void compile(Preprocessor& preprocessor, const LanguageOptions& language, Diagnostics& diagnostics,
             Module& module, const FunctionSink& sink);

}  // namespace minicc::c
