#include "passes/analysis/loop_view.h"

#include <algorithm>

namespace minicc {

Edge LoopView::findEntry() const {
  return *std::ranges::find_if(header().predecessors,
                               [&](Edge edge) { return !contains(edge.block); });
}

bool LoopView::startsInnerCycle(BlockId block) const {
  return block != header_ &&
         std::ranges::any_of(function_->block(block).predecessors, [&](Edge edge) {
           return contains(edge.block) && forest_->position(edge.block) >= forest_->position(block);
         });
}

std::optional<ExitTest> LoopView::exitTest() const {
  if (header().predecessors.size() != 2) return std::nullopt;
  Edge back = header().predecessors[1 - entryIndex()];
  const Block& latch = function_->block(back.block);
  Instruction& branch = latch.terminator();
  if (function_->info(branch).meaning != Opcode::Branch || !isInteger(branch.type) ||
      branch.address() || contains(latch.successor(1 - back.index))) {
    return std::nullopt;
  }
  Condition continues = back.index == 0 ? branch.condition : negated(branch.condition);
  ExitTest test{&branch, back.index, branch.use(0), continues, branch.use(1)};
  return isInvariant(test.tested) ? test.swapped() : test;
}

bool LoopView::endsOnlyAtTest() const {
  uint32_t exits = 0;
  for (BlockId block : blocks()) {
    for (Edge edge : function_->block(block).successors) exits += !contains(edge.block);
    for (const Instruction& instruction : function_->block(block).instructions()) {
      if (function_->has(instruction, Trait::Opaque)) return false;
    }
  }
  return exits == 1;
}

}  // namespace minicc
