// Runs MIR of any form directly, as a second opinion beside native execution.
#pragma once

#include <span>
#include <string>

#include "mir/ir/module.h"

namespace minicc {

namespace interpreter {
class Processor;
class Watcher;
}  // namespace interpreter

/// Runs `main` of a module whose `functions` are verified, and returns its exit status. `arguments`
/// start with the program's name. The program uses this process's standard streams.
///
/// Throws a CompileError at the instruction that does something undefined, such as an access out of
/// bounds, or that the interpreter does not support.
int interpret(const Module& module, const interpreter::Processor& processor,
              std::span<const std::string> arguments, interpreter::Watcher* watcher = nullptr);

}  // namespace minicc
