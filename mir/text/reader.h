// Reads the text that docs/mir.md describes.
#pragma once

#include "mir/ir/module.h"
#include "mir/support/source_manager.h"

namespace minicc {

/// Adds the file's symbols and data to an empty module, and its functions to `module.functions`.
/// Throws a CompileError at the first mistake. Text that reads well may still break the verifier's
/// rules, so verify each function in full before any pass sees it.
///
/// An instruction that names no location of its own gets its place in `file`.
void readModule(Module& module, SourceManager& sources, const SourceFile& file);

}  // namespace minicc
