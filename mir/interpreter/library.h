// The part of the C library that interpreted programs may use. It works on the interpreter's
// memory, so its accesses are checked like the program's own.
#pragma once

#include "mir/interpreter/machine.h"

namespace minicc::interpreter {

/// Throws a Failure if there is no function of that name.
Transfer callLibrary(Machine& machine, std::string_view name, const Transfer& arguments);

/// glibc's `isdigit` and its kin are macros, which ask a function for a table. This gives what that
/// function returns, or 0 if it is another.
uint64_t placeCharacterTable(Memory& memory, std::string_view function);

/// The address of data that the module only declares, such as `stdout`.
uint64_t placeLibraryData(Memory& memory, std::string_view name);

/// What printf would print.
std::string format(Memory& memory, std::string_view pattern, ArgumentCursor arguments);

}  // namespace minicc::interpreter
