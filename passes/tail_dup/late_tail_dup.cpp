// After allocation and layout, a jump that does not fall through is replaced by a copy of what it
// leads to. Every value already has its register, so a copy needs no repair and causes no spill.
//
// That matters most to an interpreter. Each handler gets its own copy of the way back to the
// dispatch, range check and all, and so its own indirect jump for the processor to predict.
//
//     head:  op = *pc++                      add:  ...
//            if op > N goto bad                    op = *pc++
//     table: jumptable op            =>            if op > N goto bad
//     add:   ...                                   jump through table
//            jump head
//
// The indirect jump itself is not copied here, or the edges would grow as the square of the
// handlers. A jump marked `through` is emitted as a copy of it.
//
// Linear in the size of the function.

#include <algorithm>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "passes/analysis/code_size.h"
#include "passes/edit/tail_copier.h"
#include "passes/tail_dup/tail_dup.h"

namespace minicc {

namespace {

// Budgets count instructions, the terminator included.
/// About what a taken jump costs to fetch.
constexpr uint32_t kPlainBudget = 4;
/// A mispredicted dispatch costs some twenty cycles.
constexpr uint32_t kDispatchBudget = 20;
/// All copies together may add this much, plus half of the function.
constexpr uint32_t kFreeGrowth = 2048;
/// A plain copy is made only for a jump that is taken this often in a call of the function.
constexpr float kLeastFrequency = 0.25F;
/// A dispatch is copied only for a jump that is taken at least this often, against a handler.
constexpr float kLeastShareOfHandler = 1.0F / 16;

class LateDuplicator {
 public:
  LateDuplicator(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        frequencies_(context.analyses.frequencies()),
        loops_(context.analyses.loops()),
        plainBudget_(context.options.tailDupSize.value_or(kPlainBudget)),
        dispatchBudget_(context.options.tailDupSize.value_or(kDispatchBudget)),
        growthLeft_(kFreeGrowth + function.instructionCount() / 2),
        oldBlockCount_(function.blockCount()) {}

  void run() {
    uint32_t version = function_.graphVersion();
    for (BlockId block : loops_.blockOrder()) {
      if (isDispatch(block)) copyDispatch(block);
    }
    for (BlockId block : loops_.blockOrder()) {
      if (takesJump(block)) copySmallTail(block);
    }
    if (function_.graphVersion() != version) removeUnreachableBlocks(function_);
  }

 private:
  /// A block on the way to a dispatch.
  struct Step {
    BlockId block;
    uint32_t size;  ///< From here to the indirect jump.
  };

  bool isOld(BlockId block) const { return block.index() < oldBlockCount_; }
  bool isIndirect(const Instruction& terminator) const {
    Opcode meaning = function_.info(terminator).meaning;
    return meaning == Opcode::IndirectJump || meaning == Opcode::JumpTable;
  }
  bool isDispatch(BlockId block) const {
    const Instruction& terminator = function_.block(block).terminator();
    return isIndirect(terminator) &&
           (loops_.loopOf(block) || function_.info(terminator).meaning == Opcode::IndirectJump);
  }
  bool endsInJump(BlockId block) const {
    const Instruction& terminator = function_.block(block).terminator();
    return terminator.opcode == Opcode::Jump && !terminator.is(InstructionFlag::Through);
  }

  /// Where a jump to `block` really goes.
  BlockId destination(BlockId block) const {
    constexpr unsigned kMostHops = 8;  // such blocks may even form a cycle
    for (unsigned hops = 0; hops < kMostHops && emitsNothing(function_, block); ++hops) {
      block = function_.block(block).successor();
    }
    return block;
  }
  bool fallsThrough(BlockId from, uint32_t successor) const {
    const Block& block = function_.block(from);
    return block.next && destination(block.successor(successor)) == destination(block.next);
  }
  /// Whether `block` ends in a jump that will be emitted.
  bool takesJump(BlockId block) const {
    return endsInJump(block) && !emitsNothing(function_, block) && !fallsThrough(block, 0);
  }

  /// The instructions that a copy of the block would take, or more than `limit`.
  uint32_t copySize(BlockId id, uint32_t limit) const {
    const Block& block = function_.block(id);
    uint32_t size = codeSize(function_, id, limit);
    if (size > limit) return size;
    for (const Instruction& instruction : block.body()) {
      if (!function_.has(instruction, Trait::Opaque)) continue;
      // The one such instruction worth copying is the epilogue before a return.
      bool isEpilogue = block.successors.empty() && instruction.next == block.last &&
                        instruction.operandCount == 0 && instruction.opcode != Opcode::InlineAsm;
      if (!isEpilogue) return UINT32_MAX;
      size += function_.frame.savedRegisters.size();
    }
    return size;
  }

  /// Replaces the jump at the end of `into` by a copy of its target.
  void absorbSuccessor(BlockId into) {
    const Block& tail = function_.block(function_.block(into).successor());
    function_.erase(function_.block(into).terminator());
    removeSuccessors(function_, into);
    for (const Instruction& original : tail.instructions()) {
      function_.append(function_.clone(original), into);
    }
    for (Edge edge : tail.successors) addEdge(function_, into, edge.block);
  }

  void copySmallTail(BlockId into) {
    if (frequencies_.of(into) < kLeastFrequency && !context_.options.tailDupSize) return;
    BlockId tail = destination(function_.block(into).successor());
    const Block& block = function_.block(tail);
    if (tail == into || !isOld(tail) || isIndirect(block.terminator()) ||
        emitsNothing(function_, tail))
      return;

    RemarkSubject subject = block.terminator();
    auto refuse = [&](const auto&... reason) {
      context_.remarks.missed(subject, "block ", tail, " not copied into ", into, ": ", reason...);
    };
    uint32_t size = copySize(tail, plainBudget_);
    if (size > plainBudget_) return refuse("it is over the budget of ", plainBudget_);
    if (size > growthLeft_) return refuse("the function has grown enough");
    if (usuallyFallsThrough(tail)) return refuse("the copy would need a jump of its own");

    while (function_.block(into).successor() != tail) absorbSuccessor(into);
    absorbSuccessor(into);
    growthLeft_ -= size;
    context_.remarks.done(subject, "copied block ", tail, " into ", into, ": it saves a jump");
    context_.count("tails duplicated late");
  }

  bool usuallyFallsThrough(BlockId id) const {
    const Block& block = function_.block(id);
    if (block.successors.size() == 1) return endsInJump(id) && fallsThrough(id, 0);
    if (block.successors.empty()) return false;
    // The estimates know nothing of a block that has itself taken in a copy.
    if (block.terminator().id.index() >= oldInstructionCount_) return true;
    return fallsThrough(id, frequencies_.probability(id, 0) < 0.5F) ||
           frequencies_.probability(id, 0) == 0.5F;
  }

  void copyDispatch(BlockId dispatch) {
    Instruction& jump = function_.block(dispatch).terminator();
    uint32_t size = copySize(dispatch, dispatchBudget_);
    std::vector<Step> sites;
    if (size <= dispatchBudget_) sites = findSites({dispatch, size});

    uint32_t copies = 0;
    for (Step site : sites) {
      if (site.size > growthLeft_) break;
      if (copies++ == 0) isolate(jump);
      growthLeft_ -= site.size;
      copyWay(site.block, jump.block);
    }
    for (BlockId block : way_) nextOnWay_[block] = {};
    way_.clear();

    if (copies == 0) {
      return context_.remarks.missed(jump, "dispatch not copied: no handler jumps to within ",
                                     dispatchBudget_, " instructions of it");
    }
    context_.remarks.done(jump, "copied the dispatch into ", copies, " handlers");
    context_.count("dispatches copied", copies);
  }

  /// Searches backwards from the dispatch, through tests and small joins, for jumps to replace.
  /// Leaves in `nextOnWay_` how to get from their targets to the dispatch.
  std::vector<Step> findSites(Step dispatch) {
    nextOnWay_.grow(function_.blockCount());
    float leastFrequency = kLeastShareOfHandler * frequencies_.of(dispatch.block) /
                           float(function_.block(dispatch.block).successors.size());
    std::vector<Step> sites;
    for (std::vector<Step> pending{dispatch}; !pending.empty();) {
      Step step = pending.back();
      pending.pop_back();
      const auto& predecessors = function_.block(step.block).predecessors;
      for (Edge edge : predecessors) {
        BlockId from = edge.block;
        if (!isOld(from) || nextOnWay_[from] || frequencies_.of(from) < leastFrequency) continue;
        const Block& block = function_.block(from);
        bool isShared =
            predecessors.size() == 1 || (endsInJump(from) && block.predecessors.size() > 1);
        bool isPlain = endsInJump(from) || function_.has(block.terminator(), Trait::Branch);
        uint64_t size = uint64_t{step.size} + copySize(from, dispatchBudget_) - endsInJump(from);
        if (isShared && isPlain && size <= dispatchBudget_) {
          nextOnWay_[from] = step.block;
          way_.push_back(from);
          pending.push_back({from, uint32_t(size)});
        }
        if (takesJump(from) && loops_.depth(from) >= loops_.depth(dispatch.block)) {
          sites.push_back({from, step.size});
        }
      }
    }
    // A block gets its copy only after those that copy it have theirs.
    std::reverse(sites.begin(), sites.end());
    return sites;
  }

  /// Gives an indirect jump a block to itself.
  void isolate(Instruction& jump) {
    if (!jump.previous) return;
    BlockId rest = jump.block;
    BlockId alone = splitBlock(function_, jump);
    Builder(function_, rest, jump.location).jump(alone);
    nextOnWay_[rest] = alone;
    way_.push_back(rest);
  }

  void copyWay(BlockId into, BlockId dispatch) {
    for (BlockId at = function_.block(into).successor(); at != dispatch; at = nextOnWay_[at]) {
      absorbSuccessor(into);
      const Block& copy = function_.block(into);
      if (copy.successors.size() == 2)
        into = splitEdge(function_, into, copy.successor(0) != nextOnWay_[at]);
    }
    function_.block(into).terminator().flags.set(InstructionFlag::Through);
  }

  Function& function_;
  PassContext& context_;
  const Frequencies& frequencies_;
  const LoopForest& loops_;
  uint32_t plainBudget_;
  uint32_t dispatchBudget_;
  uint32_t growthLeft_;
  // The analyses describe only what was there at the start.
  uint32_t oldBlockCount_;
  uint32_t oldInstructionCount_ = function_.instructionCount();
  IdVector<BlockId, BlockId> nextOnWay_;
  std::vector<BlockId> way_;
};

}  // namespace

void duplicateTailsLate(Function& function, PassContext& context) {
  if (function.entry() != function.lastBlock()) LateDuplicator(function, context).run();
}

}  // namespace minicc
