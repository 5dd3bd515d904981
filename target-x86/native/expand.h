// Expansion turns MIR into native code. Most instructions become one native instruction; a fused
// compare becomes two or three, and a jump to the next block none.
#pragma once

#include "mir/ir/function.h"
#include "target-x86/native/native.h"

namespace minicc::x86 {

/// Replaces the contents of `code` by a Framed function's, which must outlive them.
void expandFunction(const Function& function, NativeCode& code);

/// Replaces the contents of `code` by what one Selected instruction is likely to become, with
/// made-up registers, for the sake of estimating its cost.
void expandSample(const Function& function, const Instruction& instruction, NativeCode& code);

/// Where a slot of a Framed function is, between prologue and epilogue.
NativeOperand slotAddress(const Function& function, SlotId slot);

/// Appends what an opcode of instructions.h becomes. `operands` are in the order of its form.
void expandRow(Opcode opcode, Type type, bool hasAvx, std::span<const NativeOperand> operands,
               const Instruction* origin, std::vector<NativeInstruction>& code);

}  // namespace minicc::x86
