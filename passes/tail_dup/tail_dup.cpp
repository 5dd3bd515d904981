// Tail duplication copies a small block into its predecessors, so that each path loses a jump and
// can use what it alone knows.
//
//     x = 0   x = 1          x = 0   x = 1
//        \     /               |       |
//       t: if x       =>       t'      t''
//        /     \               |       |
//       no     yes             no     yes
//
// In SSA form it is done where a copy gets simpler than the original: its branch is decided (jump
// threading), or the next one is, or it fuses with a comparison, or its return makes a tail call. A
// copy that would only save a jump is left to late_tail_dup.cpp, which knows which jumps fall
// through.
//
// Needs generic code. It never copies the header of a loop, so it makes no loop
// irreducible. Linear in the size of the function, and the updater's search.

#include "passes/tail_dup/tail_dup.h"

#include "mir/ir/edges.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/tail_copier.h"

namespace minicc {

namespace {

// Budgets count instructions, the terminator included.
/// A copy that keeps its branch gains little, so it may add little.
constexpr uint32_t kPlainBudget = 2;
/// A decided branch is one that cannot be mispredicted, and what computed its condition folds away.
constexpr uint32_t kThreadingBudget = 8;
/// All copies together may add this much, plus half of the function.
constexpr uint32_t kFreeGrowth = 256;
/// Each copy adds an operand to each phi of each successor.
constexpr uint32_t kMostEdgesAdded = 256;

class TailDuplicator {
 public:
  TailDuplicator(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        order_(context.analyses.depthFirstOrder()),
        copier_(function),
        looksAhead_(context.options.level >= 2 && !function.is(FunctionFlag::Small)),
        isForced_(context.options.tailDupSize.has_value()),
        plainBudget_(context.options.tailDupSize.value_or(kPlainBudget)),
        threadingBudget_(context.options.tailDupSize.value_or(
            function.is(FunctionFlag::Small) ? kPlainBudget : kThreadingBudget)),
        growthLeft_(kFreeGrowth + function.instructionCount() / 2) {}

  void run() {
    findHeaders();
    for (BlockId tail : order_.reversePostOrder().subspan(1)) {
      const auto& predecessors = function_.block(tail).predecessors;
      if (predecessors.size() > 1) consider(tail);
      if (predecessors.empty()) removeBlock(function_, tail);
    }
    copier_.finish();
  }

 private:
  void findHeaders() {
    IdVector<BlockId, uint8_t> isSeen(function_.blockCount());
    isHeader_.assign(function_.blockCount());
    for (BlockId block : order_.reversePostOrder()) {
      isSeen[block] = true;
      for (Edge edge : function_.block(block).successors)
        isHeader_[edge.block] |= isSeen[edge.block];
    }
  }

  void consider(BlockId tail) {
    const Block& block = function_.block(tail);
    RemarkSubject subject = block.terminator();
    uint32_t size = codeSize(function_, tail, threadingBudget_);
    auto refuse = [&](const auto&... reason) {
      context_.remarks.missed(subject, "block ", tail, " not duplicated: ", reason...);
    };
    if (isHeader_[tail]) return refuse("it is the header of a loop");
    if (size > threadingBudget_) return refuse("it is over the budget of ", threadingBudget_);
    if (!canClone(function_, tail)) return refuse("it holds inline assembly or an indirect jump");

    bool mayKeepBranch = size <= plainBudget_ &&
                         (block.successors.size() <= 2 ||
                          block.predecessors.size() <= kMostEdgesAdded / block.successors.size());
    uint32_t copies = 0;
    // Backwards, since the last edge takes the place of one that is removed.
    for (uint32_t i = block.predecessors.size(); i-- > 0;) {
      if (growthLeft_ < size) return refuse("the function has grown enough");
      if (!tryEdge(tail, i, mayKeepBranch)) continue;
      growthLeft_ -= size;
      context_.count("tails duplicated", copies++ == 0);
    }
    if (copies == 0) refuse("no copy of it would be simpler");
  }

  bool tryEdge(BlockId tail, uint32_t predecessor, bool mayKeepBranch) {
    const Block& block = function_.block(tail);
    Edge entry = block.predecessors[predecessor];
    const Instruction& jump = function_.block(entry.block).terminator();
    if (jump.opcode == Opcode::IndirectJump) return false;

    RemarkSubject subject = block.terminator();
    if (std::optional<uint32_t> successor = copier_.predict(entry)) {
      context_.remarks.done(subject, "threaded the jump from ", entry.block, " through ", tail,
                            " to ", block.successor(*successor));
      context_.count("jumps threaded");
    } else if (looksAhead_ && block.successors.size() == 2 && copier_.predictsNext(entry)) {
      context_.remarks.done(subject, "copied block ", tail, " into ", entry.block,
                            ": the branch after it can then be threaded");
      context_.count("tails copied to thread the next");
    } else if (const char* gain = mayKeepBranch ? findGain(block, predecessor, jump) : nullptr) {
      context_.remarks.done(subject, "copied block ", tail, " into ", entry.block, ": ", gain);
    } else {
      return false;
    }
    copier_.copyOnto(entry);
    return true;
  }

  /// Why the predecessor that ends in `jump` should have a copy of a small tail, or null.
  const char* findGain(const Block& tail, uint32_t predecessor, const Instruction& jump) const {
    const Instruction& terminator = tail.terminator();
    if (tail.first->opcode == Opcode::Jump) return "it only jumps";
    if (jump.opcode != Opcode::Jump) return nullptr;
    bool isAlone = !terminator.previous || terminator.previous->isPhi();
    if (isAlone && terminator.opcode == Opcode::Return && jump.previous &&
        jump.previous->opcode == Opcode::Call &&
        returnsResultOf(tail, predecessor, *jump.previous)) {
      return "the call before it may become a tail call";
    }
    if (terminator.opcode == Opcode::Branch && terminator.use(1).isImmediate(0)) {
      const Instruction* source =
          function_.definition(brought(tail, terminator.use(0), predecessor));
      if (source && source->opcode == Opcode::Compare && source->block == jump.block) {
        return "its branch fuses with a comparison";
      }
    }
    return isForced_ ? "it fits the budget" : nullptr;
  }

  bool returnsResultOf(const Block& tail, uint32_t predecessor, const Instruction& call) const {
    const Instruction& exit = tail.terminator();
    return exit.useCount() == 0 ||
           function_.definition(brought(tail, exit.use(0), predecessor)) == &call;
  }

  /// If `use` is a phi of `tail`, the operand that it takes from this predecessor.
  Operand brought(const Block& tail, const Operand& use, uint32_t predecessor) const {
    const Instruction* phi = function_.definition(use);
    return phi && phi->isPhi() && &function_.blockOf(*phi) == &tail ? phi->use(predecessor)
                                                                    : Operand();
  }

  Function& function_;
  PassContext& context_;
  const DepthFirstOrder& order_;
  TailCopier copier_;
  IdVector<BlockId, uint8_t> isHeader_;
  bool looksAhead_;
  bool isForced_;
  uint32_t plainBudget_;
  uint32_t threadingBudget_;
  uint32_t growthLeft_;
};

}  // namespace

void duplicateTails(Function& function, PassContext& context) {
  if (function.entry() != function.lastBlock()) TailDuplicator(function, context).run();
}

}  // namespace minicc
