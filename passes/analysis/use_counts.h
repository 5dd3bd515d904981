#pragma once

#include "mir/ir/function.h"

namespace minicc {

inline IdVector<ValueId, int32_t> countUses(const Function& function) {
  IdVector<ValueId, int32_t> counts(function.valueCount());
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (use.isValue()) ++counts[use.value()];
      }
    }
  }
  return counts;
}

}  // namespace minicc
