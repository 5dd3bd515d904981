// Shrink-wrapping moves the prologue off the paths that need no frame, such as a quick early exit.
//
//     prologue                    if (n < 2) ──► return n
//     if (n < 2) ──┐       =>     prologue
//     call ...     │              call ...
//     epilogue ◄───┘              epilogue
//
// The prologue goes to the nearest block that dominates every user of the frame and is in no loop.
// The frame then exists in exactly the blocks that this one dominates, and an epilogue stands on
// each way out of them. If a pointer to a local may outlive the frame in that way, and a signal
// handler overwrite what it points to, the prologue stays at the entry. Linear in the number of
// blocks.

#include "target-x86/frame/shrink_wrap.h"

#include "mir/analysis/prologue.h"
#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "target-x86/opcodes.h"

namespace minicc::x86 {

namespace {

/// Whether the block ends the function, and follows no pointer on the way.
bool onlyReturns(const Function& function, BlockId id) {
  const Block& block = function.block(id);
  for (const Instruction& instruction : block.body()) {
    if (function.readsMemory(instruction) || function.writesMemory(instruction)) return false;
  }
  return block.terminator().opcode == Return;
}

}  // namespace

bool shrinkWrap(Function& function, Analyses& analyses, std::span<const BlockId> users,
                bool hasPointersToSlots) {
  BlockId start = findPlaceForPrologue(analyses, users);
  if (start == function.entry()) return false;

  const Dominators& dominators = analyses.dominators();
  std::vector<BlockId> inside;
  std::vector<Edge> exits;  // from a block, by the index of its successor
  for (BlockId id : function.blocks()) {
    if (!dominators.dominates(start, id)) continue;
    inside.push_back(id);
    const Block& block = function.block(id);
    for (uint32_t i = 0; i < block.successors.size(); ++i) {
      if (dominators.dominates(start, block.successor(i))) continue;
      if (block.terminator().opcode == IndirectJump) return false;
      if (hasPointersToSlots && !onlyReturns(function, block.successor(i))) return false;
      exits.push_back({id, i});
    }
  }

  Builder(function, *function.block(start).first).add(opcode(Prologue), Type::None, {}, {});
  for (BlockId block : inside) addEpilogueIfLeaving(function, block);
  // The edges to one block share an epilogue.
  IdVector<BlockId, BlockId> epilogueBefore(function.blockCount());
  for (Edge exit : exits) {
    BlockId& epilogue = epilogueBefore[function.block(exit.block).successor(exit.index)];
    if (epilogue) {
      redirectEdge(function, exit.block, exit.index, epilogue);
      continue;
    }
    epilogue = splitEdge(function, exit.block, exit.index);
    Builder(function, function.block(epilogue).terminator())
        .add(opcode(Epilogue), Type::None, {}, {});
  }
  return true;
}

void addEpilogueIfLeaving(Function& function, BlockId block) {
  Instruction& exit = function.block(block).terminator();
  if (exit.opcode != Return && exit.opcode != TailCall) return;
  Builder(function, exit).add(opcode(Epilogue), Type::None, {}, {});
}

}  // namespace minicc::x86
