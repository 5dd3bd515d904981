#pragma once

#include "mir/interpreter/machine.h"

namespace minicc::x86 {

/// Runs an opcode of instructions.h, in code of any form.
void executeRow(interpreter::Machine& machine, const Instruction& instruction);

}  // namespace minicc::x86
