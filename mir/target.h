// All that target-independent code knows of a machine: mostly data, and a few hooks.
#pragma once

#include <span>
#include <string_view>

#include "mir/ir/opcode.h"

namespace minicc {

class Function;
struct Instruction;

/// What a released version called vector opcodes.
struct OldSpelling {
  std::string_view name;  ///< With its condition, if it has one.
  std::string_view now;   ///< A word for each type from i8 to f64; "-" if it did not take that.
};

struct Target {
  std::string_view name;
  /// Indexed by opcode. See withGenericOpcodes.
  std::span<const OpcodeInfo> opcodes;
  /// Indexed by register.
  std::span<const std::string_view> registerNames;
  RegisterSet classes[kRegisterClassCount];
  /// Every register that a value may get, the cheapest first.
  std::span<const Register> allocationOrder;
  /// Registers that a function must restore if it uses them. The frame layout sees to that.
  RegisterSet calleeSaved;
  Register stackPointer;
  Register framePointer;
  /// What the stack pointer is a multiple of at a call, and what the call then pushes.
  uint32_t stackAlignment;
  uint32_t returnAddressSize;

  /// The registers that scalars take in turn, for each class. The verifier holds calls, returns and
  /// parameters to them, unless the lists are empty.
  std::span<const Register> argumentRegisters[kRegisterClassCount] = {};
  std::span<const Register> resultRegisters[kRegisterClassCount] = {};
  /// A variadic call may pass one more operand, last, in this register.
  Register variadicRegister = Register::None;

  /// Replaces generic instructions by the target's, and leaves those that already are. So a pass
  /// over selected code can add generic arithmetic and branches, then call this.
  void (*select)(Function& function);
  /// Why a generic call, whose results are returned at once, cannot be a jump; empty if it can.
  std::string_view (*findTailCallObstacle)(const Function& function, const Instruction& call) = {};
  /// About how many instructions a generic vector instruction becomes. It need be in no block.
  unsigned (*vectorCost)(const Function& function, const Instruction& instruction) = nullptr;
  /// Stands for `opcodes` in a function with AVX, whose results need not replace an operand.
  std::span<const OpcodeInfo> threeAddressOpcodes = opcodes;
  std::span<const OldSpelling> oldSpellings = {};

  RegisterSet registersOf(RegisterClass registerClass) const {
    return classes[unsigned(registerClass)];
  }
  std::string_view nameOf(Register reg) const { return registerNames[indexOf(reg)]; }
};

}  // namespace minicc
