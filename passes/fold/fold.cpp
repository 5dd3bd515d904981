// One walk down the dominator tree folds and numbers values together, since each feeds the other.
//
//     %a = add %x, 1                %a = add %x, 1
//     store %a, [%p]                store %a, [%p]
//     %b = load [%p]         =>     jump same
//     %c = add 1, %x
//     branch eq %b, %c, same, different
//
// When the walk reaches an instruction it has been through everything that dominates it. So its
// operands are in their simplest form, their bits and ranges are known, and the branches that lead
// here have been noted. The Folder rewrites it until no rule fits; then the ValueTable looks for an
// equal instruction, or the LoadEliminator for the loaded value. Linear in the size of the
// function.

#include "passes/fold/fold.h"

#include "mir/ir/edges.h"
#include "passes/edit/dead_code.h"
#include "passes/edit/simplify_cfg.h"
#include "passes/fold/folder.h"
#include "passes/fold/load_eliminator.h"
#include "passes/fold/value_table.h"

namespace minicc {

namespace {

/// Rules only simplify, but in a cycle that has just become unreachable a value may be its own
/// operand. So the walk moves on from an instruction after this many rewrites.
constexpr uint32_t kMostRewrites = 200;

class Walk {
 public:
  Walk(Function& function, PassContext& context, FoldGoal goal, bool eliminatesLoads)
      : function_(function),
        context_(context),
        dominators_(context.analyses.dominators()),
        folder_(function, context, goal),
        values_(function, dominators_) {
    if (eliminatesLoads) loads_.emplace(function, context, folder_.forwarding());
  }

  void run() {
    uint32_t version = function_.graphVersion();
    for (BlockId block : dominators_.preOrder()) {
      if (function_.graphVersion() != version && isCutOff(block)) {
        removeSuccessors(function_, block);
      } else {
        visit(block);
      }
    }
    if (function_.graphVersion() != version) removeUnreachableBlocks(function_);
    if (loads_) loads_->finish();
    folder_.forwarding().apply();
    context_.count("instructions folded", folded_);
    context_.count("instructions merged", merged_);
  }

 private:
  /// Whether decided branches have left the block with no way in but its own back edges.
  bool isCutOff(BlockId block) const {
    for (Edge edge : function_.block(block).predecessors) {
      if (!dominators_.dominates(block, edge.block)) return false;
    }
    return block != function_.entry();
  }

  void visit(BlockId id) {
    const Block& block = function_.block(id);
    folder_.knowledge().enter(id, dominators_);
    for (Instruction& original : block.instructions()) {
      // Whatever comes to stand in its place is improved in turn.
      const Instruction* end = original.next;
      uint32_t rewrites = 0;
      for (Instruction* at = &original; at != end;) {
        Instruction* previous = at->previous;
        folder_.forwarding().resolveUses(*at);
        if (rewrites < kMostRewrites && improve(*at)) {
          at = previous ? previous->next : block.first;
          ++rewrites;
        } else {
          at = at->next;
        }
      }
      context_.count("instructions given up on", rewrites == kMostRewrites);
    }
  }

  bool improve(Instruction& instruction) {
    if (folder_.fold(instruction)) return ++folded_;
    Operand equal;
    if (const Instruction* earlier = values_.findOrAdd(instruction)) {
      equal = earlier->result();
      ++merged_;
    } else if (loads_ && instruction.opcode == Opcode::Load) {
      equal = loads_->find(instruction);
      if (equal) {
        context_.count("loads removed");
        context_.remarks.done(instruction, "load removed: its value is already at hand");
      }
    }
    if (equal) folder_.replace(instruction, equal);
    return bool(equal);
  }

  Function& function_;
  PassContext& context_;
  const Dominators& dominators_;
  Folder folder_;
  ValueTable values_;
  std::optional<LoadEliminator> loads_;

  uint32_t folded_ = 0;
  uint32_t merged_ = 0;
};

void simplify(Function& function, PassContext& context, FoldGoal goal, bool eliminatesLoads) {
  Walk(function, context, goal, eliminatesLoads).run();
  removeDeadCode(function, context);
  simplifyCfg(function, context);
}

bool hasQuestions(const Function& function) {
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (function.info(instruction).family == Family::Question) return true;
    }
  }
  return false;
}

}  // namespace

void fold(Function& function, PassContext& context) {
  simplify(function, context, FoldGoal::Canonical, false);
}

void numberValues(Function& function, PassContext& context) {
  simplify(function, context, FoldGoal::Canonical, true);
}

Changed settleQuestions(Function& function, PassContext& context) {
  if (!function.is(FunctionFlag::Unsettled)) return Changed::No;
  function.flags.clear(FunctionFlag::Unsettled);
  if (!hasQuestions(function)) return Changed::No;
  simplify(function, context, FoldGoal::Settled, false);
  // The first walk still needed what `object.within` says.
  simplify(function, context, FoldGoal::Canonical, false);
  return Changed::Yes;
}

void foldForMachine(Function& function, PassContext& context) {
  simplify(function, context, FoldGoal::Machine, false);
}

}  // namespace minicc
