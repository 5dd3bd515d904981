// How much machine code a piece of MIR becomes.
#pragma once

#include "mir/ir/function.h"

namespace minicc {

/// `build-ssa` turns no larger slot into values.
constexpr int64_t kLargestPromotedSlot = 64;

/// Offsets from a symbol or a pointer stay this small, so that any target can encode them.
constexpr bool isSmallOffset(int64_t offset) { return offset > -(1 << 23) && offset < 1 << 23; }

/// Whether a block only renames values and jumps. Jumps to it go straight to its successor.
inline bool emitsNothing(const Function& function, BlockId id) {
  const Block& block = function.block(id);
  const Instruction* code = block.first;
  while (function.has(*code, Trait::NoCode)) code = code->next;
  return code->opcode == Opcode::Jump && !code->is(InstructionFlag::Through) && !block.label;
}

}  // namespace minicc
