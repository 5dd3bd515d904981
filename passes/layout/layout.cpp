// Block layout decides which edges fall through, from the estimated probabilities.
//
//     entry                   entry
//      |  \                   head  <-.   aligned
//     head  error     =>      body  --'
//     |  ^                    exit
//     body -> exit            error       cold
//
// A block is ready once its predecessors are placed, back edges aside. After a block comes its
// likeliest ready successor, or else the block that became ready last; a loop is finished before
// anything outside it. Cold blocks, which only improbable edges reach, wait until the end.
//
// Changes only the order of the blocks, and of branches' successors. Linear in the size of the
// graph.

#include "passes/layout/layout.h"

#include <algorithm>

#include "mir/ir/edges.h"
#include "passes/analysis/code_size.h"

namespace minicc {

namespace {

/// Rarer than an ordinary way out of a loop: hints and paths that end the program.
constexpr float kColdProbability = 1.0F / 64;
/// How many blocks may move from the bottom of a loop to its top.
constexpr uint32_t kMostBlocksTurned = 4;

class Layout {
 public:
  Layout(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        frequencies_(context.analyses.frequencies()),
        loops_(context.analyses.loops()),
        blocks_(function.blockCount()),
        lastReady_(loops_.size() + 1) {}

  void run() {
    classifyBlocks();
    order_.reserve(loops_.blockOrder().size());
    for (BlockId block : loops_.blockOrder()) {
      if (!blocks_[block].isPlaced && !isSkipped(block)) placeFrom(block);
    }
    for (BlockId block : loops_.blockOrder()) {
      if (isSkipped(block)) order_.push_back(block);
    }
    for (size_t i = 1; i < order_.size(); ++i) function_.moveBlock(order_[i], order_[i - 1]);
    for (BlockId block : order_) putLikelierFirst(block);
  }

 private:
  struct BlockState {
    BlockId destination;  ///< Where a jump to this block really goes.
    BlockId previousReady;
    uint32_t oldPosition = 0;
    uint32_t newPosition = 0;
    uint32_t waitingFor = 0;  ///< Forward edges from unplaced blocks that are as hot or as cold.
    bool isHot = false;
    bool isPlaced = false;
  };

  bool isSkipped(BlockId block) const { return blocks_[block].destination != block; }
  BlockId destinationOf(Edge edge) const { return blocks_[edge.block].destination; }
  bool isForward(BlockId from, BlockId to) const {
    return loops_.position(to) > loops_.position(from);
  }
  bool holdsBack(BlockId from, BlockId to) const {
    return isForward(from, to) && blocks_[from].isHot == blocks_[to].isHot && !isSkipped(to);
  }
  /// The loop of which `block` is a member. From outside, a header stands for its whole loop.
  LoopId scopeOf(BlockId block) const {
    LoopId loop = loops_.loopOf(block);
    return loops_.isHeader(block) ? loops_[loop].parent : loop;
  }
  /// The top of a scope's stack of ready blocks.
  BlockId& lastReady(LoopId scope) { return lastReady_[scope ? scope.index() : loops_.size()]; }

  void classifyBlocks() {
    uint32_t position = 0;
    for (BlockId block : function_.blocks()) {
      blocks_[block].oldPosition = position++;
      blocks_[block].destination = block;
    }
    std::span<const BlockId> order = loops_.blockOrder();
    for (size_t i = order.size(); i-- > 1;) {
      if (loops_.isHeader(order[i]) || !emitsNothing(function_, order[i])) continue;
      blocks_[order[i]].destination = destinationOf(function_.block(order[i]).successors[0]);
    }

    blocks_[function_.entry()].isHot = true;
    for (BlockId block : order) {
      const auto& successors = function_.block(block).successors;
      for (uint32_t i = 0; blocks_[block].isHot && i < successors.size(); ++i) {
        bool isRare = successors.size() == 2 ? frequencies_.probability(block, i) < kColdProbability
                                             : frequencies_.isDeadEnd(successors[i].block) &&
                                                   !frequencies_.isDeadEnd(block);
        if (!isRare) blocks_[successors[i].block].isHot = true;
      }
    }
    for (BlockId block : order) {
      if (isSkipped(block)) continue;
      context_.count("cold blocks", !blocks_[block].isHot);
      for (Edge edge : function_.block(block).successors) {
        blocks_[destinationOf(edge)].waitingFor += holdsBack(block, destinationOf(edge));
      }
    }
  }

  /// Places `first`, and all that becomes ready as a result.
  void placeFrom(BlockId first) {
    for (BlockId block = first; block;) {
      place(block);
      LoopId scope = loops_.loopOf(block);
      for (; scope && !lastReady(scope); scope = loops_[scope].parent)
        finishLoop(loops_[scope], first);
      block = lastReady(scope);
      if (block) lastReady(scope) = blocks_[block].previousReady;
    }
  }

  void place(BlockId id) {
    blocks_[id].isPlaced = true;
    blocks_[id].newPosition = order_.size();
    order_.push_back(id);

    const auto& successors = function_.block(id).successors;
    bool prefersSecond = successors.size() == 2 && isSecondBetter(id);
    for (uint32_t k = successors.size(); k-- > 0;) {  // the best goes on the stack last
      BlockId next = destinationOf(successors[prefersSecond ? 1 - k : k]);
      if (!holdsBack(id, next) || --blocks_[next].waitingFor != 0 || blocks_[next].isPlaced)
        continue;
      blocks_[next].previousReady = std::exchange(lastReady(scopeOf(next)), next);
    }
  }

  /// If neither edge of a branch falls through, the second takes two jumps.
  void putLikelierFirst(BlockId id) {
    const Block& block = function_.block(id);
    if (!function_.has(block.terminator(), Trait::Branch) || !isSecondBetter(id)) return;
    auto fallsThrough = [&](Edge edge) { return destinationOf(edge) == block.next; };
    if (std::none_of(block.successors.begin(), block.successors.end(), fallsThrough))
      invertBranch(function_, id);
  }

  /// Between equals, the order of the source decides.
  bool isSecondBetter(BlockId id) const {
    float first = frequencies_.probability(id, 0);
    float second = frequencies_.probability(id, 1);
    if (first != second) return second > first;
    const auto& successors = function_.block(id).successors;
    return blocks_[destinationOf(successors[1])].oldPosition <
           blocks_[destinationOf(successors[0])].oldPosition;
  }

  /// `start` is where this run of blocks began. A loop whose header came before it is long done.
  void finishLoop(const Loop& loop, BlockId start) {
    const BlockState& header = blocks_[loop.header];
    if (!loop.isInnermost || !header.isPlaced || header.newPosition < blocks_[start].newPosition)
      return;
    std::span<BlockId> body = std::span(order_).subspan(header.newPosition);
    if (body.front() != loop.header) return;
    turnLoop(loop, body);
    // The padding would cost more room than it saves time in a loop that is rare, or makes calls.
    bool isRare = function_.is(FunctionFlag::Small) || !header.isHot ||
                  function_.block(loop.header).loopFacts.role == LoopRole::Remainder;
    if (!isRare && !std::ranges::any_of(body, [&](BlockId block) { return makesCall(block); })) {
      function_.block(body.front()).isAligned = true;
      context_.remarks.done(*function_.block(loop.header).last, "aligned the loop at ",
                            body.front());
      context_.count("loops aligned");
    }
  }

  /// If the loop ends in a jump to its header, the blocks after its last test go to its top. Then
  /// the test takes it round, and the jump falls through.
  void turnLoop(const Loop& loop, std::span<BlockId> body) {
    const Block& last = function_.block(body.back());
    if (last.successors.size() != 1 || destinationOf(last.successors[0]) != loop.header) return;
    for (size_t moved = 1; moved < body.size() && moved <= kMostBlocksTurned; ++moved) {
      BlockId test = body[body.size() - moved - 1];
      const auto& successors = function_.block(test).successors;
      if (successors.size() != 2 || 2 * frequencies_.of(test) < frequencies_.of(loop.header))
        continue;
      if (loops_.contains(loop, successors[0].block) && loops_.contains(loop, successors[1].block))
        continue;
      std::ranges::rotate(body, body.end() - moved);
      return;
    }
  }

  bool makesCall(BlockId block) const {
    for (const Instruction* at = function_.block(block).first; at; at = at->next) {
      if (function_.has(*at, Trait::Call)) return true;
    }
    return false;
  }

  Function& function_;
  PassContext& context_;
  const Frequencies& frequencies_;
  const LoopForest& loops_;
  IdVector<BlockId, BlockState> blocks_;
  std::vector<BlockId> lastReady_;
  std::vector<BlockId> order_;
};

}  // namespace

void layOutBlocks(Function& function, PassContext& context) {
  if (function.entry() != function.lastBlock()) Layout(function, context).run();
}

}  // namespace minicc
