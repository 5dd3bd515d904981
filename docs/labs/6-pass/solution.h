// Replaces arithmetic by a power of two with cheaper operations on bits.
//
//     %y = mul %x, 8     =>    %y = shl %x, 3
//     %y = udiv %x, 8    =>    %y = lshr %x, 3
//     %y = urem %x, 8    =>    %y = and %x, 7
#pragma once

#include <bit>

#include "passes/pass.h"

namespace minicc {

inline void cheapen(Function& function, PassContext& context) {
  for (BlockId block : function.blocks()) {
    for (Instruction& instruction : function.block(block).body()) {
      if (instruction.useCount() != 2 || !instruction.use(1).isImmediate()) continue;
      uint64_t constant = instruction.use(1).unsignedNumber();
      if (!std::has_single_bit(constant)) continue;

      Operand x = instruction.use(0);
      Operand exponent = Operand::ofInteger(instruction.type, std::countr_zero(constant));
      if (instruction.opcode == Opcode::Mul) {
        function.rewrite(instruction, Opcode::Shl, {x, exponent});
        context.remarks.done(instruction.location, "a product by ", constant, " is a shift");
      } else if (instruction.opcode == Opcode::UDiv) {
        function.rewrite(instruction, Opcode::LShr, {x, exponent});
        context.remarks.done(instruction.location, "a quotient by ", constant, " is a shift");
      } else if (instruction.opcode == Opcode::URem) {
        Operand mask = Operand::ofBits(instruction.type, constant - 1);
        function.rewrite(instruction, Opcode::And, {x, mask});
        context.remarks.done(instruction.location, "a remainder by ", constant, " is a mask");
      } else if (instruction.opcode == Opcode::SDiv) {
        context.remarks.missed(instruction.location, "a shift would round negative numbers down");
      }
    }
  }
}

}  // namespace minicc
