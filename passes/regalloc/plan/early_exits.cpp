// A parameter that outlives a call gets a callee-saved register. If it moved there at once, even
// the quickest way out of the function would have to save and restore that register.
//
//     if (n < 2) return n;             n stays in rdi, and no frame is needed
//     return f(n - 1) + f(n - 2);      n moves to rbx here
//
// The frame is needed below the nearest block that dominates all its users and is in no loop. The
// other blocks get homes of their own, so that the prologue can then be moved down to that block.

#include "passes/regalloc/plan/early_exits.h"

#include <algorithm>
#include <ranges>

#include "mir/analysis/prologue.h"

namespace minicc::regalloc {

namespace {

/// If the frame is needed on more of the calls than this, the extra moves do not pay.
constexpr float kMostFrequentFrame = 0.85F;
/// With this few registers to spare, a block is better off with the callee-saved ones.
constexpr unsigned kSpareRegisters = 2;

bool needsFrame(const Function& function, Plan& plan, BlockId block) {
  const Target& target = function.target();
  size_t cheapCount = (target.registersOf(RegisterClass::Integer) - target.calleeSaved).size();
  if (plan.ranges.segmentsOf(block).size() + kSpareRegisters > cheapCount) return true;
  for (const Instruction& instruction : function.block(block).instructions()) {
    if (function.has(instruction, Trait::Call)) return true;
    if (std::ranges::any_of(instruction.uses(), &Operand::isSlot)) return true;
  }
  return false;
}

}  // namespace

std::vector<BlockId> findEarlyExits(const Function& function, Analyses& analyses, Plan& plan) {
  if (function.frame.usesFramePointer) return {};
  auto isUser = [&](BlockId block) { return needsFrame(function, plan, block); };
  BlockId start = findPlaceForPrologue(analyses, plan.ranges.order() | std::views::filter(isUser));
  if (plan.frequencies.of(start) > kMostFrequentFrame) return {};

  std::vector<BlockId> blocks;
  for (BlockId block : plan.ranges.order()) {
    if (!analyses.dominators().dominates(start, block)) blocks.push_back(block);
  }
  return blocks;
}

}  // namespace minicc::regalloc
