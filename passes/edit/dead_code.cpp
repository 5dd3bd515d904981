// Mark and sweep. An instruction is live if it has a side effect, or if a live one uses its result.
// Unlike counting uses, this also removes a cycle of phis and sums that only feed each other.
// Linear in the size of the function.

#include "passes/edit/dead_code.h"

#include <vector>

namespace minicc {

void removeDeadCode(Function& function, PassContext& context) {
  IdVector<InstructionId, uint8_t> isLive(function.instructionCount());
  std::vector<const Instruction*> pending;
  auto mark = [&](const Instruction* instruction) {
    if (instruction && !std::exchange(isLive[instruction->id], true))
      pending.push_back(instruction);
  };

  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (function.hasSideEffects(instruction)) mark(&instruction);
    }
  }
  while (!pending.empty()) {
    const Instruction& user = *pending.back();
    pending.pop_back();
    for (const Operand& use : user.uses()) mark(function.definition(use));
  }

  uint32_t removed = 0;
  for (BlockId block : function.blocks()) {
    for (Instruction& instruction : function.block(block).instructions()) {
      if (isLive[instruction.id]) continue;
      function.erase(instruction);
      ++removed;
    }
  }
  context.count("dead instructions removed", removed);
}

}  // namespace minicc
