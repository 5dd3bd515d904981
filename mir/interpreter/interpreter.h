// Runs generic MIR directly, as a second opinion beside native execution.
#pragma once

#include <span>
#include <string>

#include "mir/ir/module.h"

namespace minicc {

/// Runs `main` of a module whose `functions` are generic and verified, and returns its exit status.
/// `arguments` start with the program's name. The program uses this process's standard streams.
///
/// Throws a CompileError at the instruction that does something undefined, such as an access out of
/// bounds, or that the interpreter does not support.
int interpret(const Module& module, std::span<const std::string> arguments);

}  // namespace minicc
