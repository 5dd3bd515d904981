// A parameter that outlives a call gets a callee-saved register. If it moved there at once, even
// the quickest way out of the function would have to save and restore that register.
//
//     if (n < 2) return n;             n stays in rdi, and no frame is needed
//     return f(n - 1) + f(n - 2);      n moves to rbx here
//
// The frame is needed below the nearest block that dominates all its users and is in no loop. The
// other blocks get registers of their own, so that the prologue can then be moved down to that
// block.

#include "passes/regalloc/global/early_exits.h"

#include <algorithm>
#include <ranges>

#include "mir/analysis/prologue.h"

namespace minicc::regalloc {

namespace {

/// If the frame is needed on more of the calls than this, the extra moves do not pay.
constexpr float kMostFrequentFrame = 0.85F;
/// With this few registers to spare, a block is better off with the callee-saved ones.
constexpr unsigned kSpareRegisters = 2;

bool needsFrame(const Function& function, GlobalAssignment& global, BlockId block) {
  const Target& target = function.target();
  size_t cheapCount = (target.registersOf(RegisterClass::Integer) - target.calleeSaved).size();
  if (global.intervals.segmentsOf(block).size() + kSpareRegisters > cheapCount) return true;
  for (const Instruction& instruction : function.block(block).instructions()) {
    if (function.has(instruction, Trait::Call)) return true;
    if (std::ranges::any_of(instruction.uses(), &Operand::isSlot)) return true;
  }
  return false;
}

}  // namespace

std::vector<BlockId> findEarlyExits(const Function& function, Analyses& analyses,
                                    GlobalAssignment& global) {
  if (function.frame.usesFramePointer) return {};
  auto isUser = [&](BlockId block) { return needsFrame(function, global, block); };
  BlockId start =
      findPlaceForPrologue(analyses, global.intervals.order() | std::views::filter(isUser));
  if (global.frequencies.of(start) > kMostFrequentFrame) return {};

  std::vector<BlockId> blocks;
  for (BlockId block : global.intervals.order()) {
    if (!analyses.dominators().dominates(start, block)) blocks.push_back(block);
  }
  return blocks;
}

}  // namespace minicc::regalloc
