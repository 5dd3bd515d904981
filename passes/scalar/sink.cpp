// An instruction whose result is needed only on some paths moves down the dominator tree, to the
// rarest block that still dominates all its uses.
//
//     %x = mul %a, %b                       branch ..., rare, common
//     branch ..., rare, common      =>    rare:
//   rare:                                   %x = mul %a, %b
//     call @report(%x)                      call @report(%x)
//
// The walk goes backwards, so that users have moved before what they use. Climbing the tree is
// bounded, which makes the pass linear.

#include "passes/scalar/sink.h"

#include "mir/ir/edges.h"
#include "mir/ir/variable_states.h"
#include "passes/analysis/speculation.h"

namespace minicc {

namespace {

/// The furthest that an instruction moves, in levels of the dominator tree.
constexpr uint32_t kLongestMove = 12;
/// A block must run at most this often, relative to the present one, to be worth moving to.
constexpr float kRarer = 0.9F;

class Sinker {
 public:
  Sinker(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        frequencies_(context.analyses.frequencies()),
        loops_(context.analyses.loops()),
        dominators_(context.analyses.dominators()),
        neededIn_(function.valueCount()) {}

  void run() {
    std::span<const BlockId> order = dominators_.preOrder();
    for (BlockId id : order) {
      const Block& block = function_.block(id);
      for (const Instruction& phi : block.phis()) {
        for (uint32_t i = 0; i < phi.useCount(); ++i) noteUse(phi.use(i), block.predecessor(i));
      }
    }
    for (size_t i = order.size(); i-- > 0;) visit(order[i]);
  }

 private:
  void noteUse(const Operand& use, BlockId block) {
    const Instruction* definition = function_.definition(use);
    if (!definition) return;
    BlockId& needed = neededIn_[use.value()];
    if (!needed) needed = block;
    for (uint32_t steps = 0; !dominators_.dominates(needed, block); ++steps) {
      if (steps == kLongestMove) {
        needed = definition->block;
        return;
      }
      needed = dominators_.immediateDominator(needed);
    }
  }

  void visit(BlockId block) {
    bool isMemorySame = true;  // from the instruction to the end of the block
    for (Instruction& instruction : function_.block(block).reversed()) {
      if (instruction.isPhi()) break;
      bool isLoad = isPlainLoad(instruction) && isMemorySame;
      if (BlockId target = isLoad || canRunAnywhere(function_, instruction)
                               ? findTarget(instruction, isLoad)
                               : BlockId()) {
        displace(function_, instruction, *function_.block(target).firstNonPhi());
        context_.remarks.done(instruction, "'", function_.info(instruction).name,
                              "' moved down to block ", target, ", which runs less often");
        context_.count("instructions sunk");
      } else if (instruction.next && function_.hasSideEffects(instruction)) {
        isMemorySame = false;
      }
      for (const Operand& use : instruction.uses()) noteUse(use, instruction.block);
    }
  }

  BlockId findTarget(const Instruction& instruction, bool isLoad) const {
    BlockId home = instruction.block;
    BlockId needed = neededIn_[instruction.def().value()];
    if (!needed || dominators_.depth(needed) - dominators_.depth(home) > kLongestMove) return {};
    BlockId best;
    float rarest = kRarer * frequencies_.of(home);
    for (BlockId block = needed; block != home; block = dominators_.immediateDominator(block)) {
      LoopId loop = loops_.loopOf(block);
      if (loop && !loops_.contains(loops_[loop], home)) continue;
      // A load goes only to the start of a successor, where memory is still the same.
      const Block& target = function_.block(block);
      if (isLoad && (target.predecessors.size() != 1 || target.predecessor() != home)) continue;
      // Of equally rare blocks the first is best, since the operands then die sooner.
      if (frequencies_.of(block) <= rarest) {
        best = block;
        rarest = frequencies_.of(block);
      }
    }
    return best;
  }

  Function& function_;
  PassContext& context_;
  const Frequencies& frequencies_;
  const LoopForest& loops_;
  const Dominators& dominators_;
  IdVector<ValueId, BlockId> neededIn_;  ///< A block that dominates the uses seen so far.
};

/// What a loop computes only for a phi after it needs a block on the way out to move to.
void splitLoopExits(Function& function, const LoopForest& loops) {
  for (BlockId id : loops.blockOrder()) {
    const Block& block = function.block(id);
    if (!loops.loopOf(id) || block.terminator().opcode != Opcode::Branch) continue;
    for (uint32_t i = 0; i < block.successors.size(); ++i) {
      BlockId target = block.successor(i);
      if (!loops.contains(loops[loops.loopOf(id)], target) && function.block(target).hasPhis()) {
        splitEdge(function, id, i);
      }
    }
  }
}

}  // namespace

void sinkInstructions(Function& function, PassContext& context) {
  if (function.entry() == function.lastBlock()) return;
  splitLoopExits(function, context.analyses.loops());
  Sinker(function, context).run();
}

}  // namespace minicc
