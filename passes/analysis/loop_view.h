// The shape of one loop: its blocks, its way in, its invariants and the test at its end.
#pragma once

#include <optional>

#include "mir/analysis/loops.h"
#include "mir/ir/function.h"

namespace minicc {

/// The branch at the end of a loop: it goes round again while `tested continues limit`.
struct ExitTest {
  Instruction* branch;
  uint32_t backEdge;  ///< Which successor of the branch.
  Operand tested;
  Condition continues;
  Operand limit;  ///< The invariant one of the two, if either is.

  ExitTest swapped() const { return {branch, backEdge, limit, mirrored(continues), tested}; }
};

class LoopView {
 public:
  LoopView(Function& function, const LoopForest& forest, const Loop& loop)
      : function_(&function),
        forest_(&forest),
        loop_(&loop),
        header_(loop.header),
        entry_(findEntry()) {}
  /// A block that is its own successor. It needs no forest, unless `loop` or `owns` is called.
  LoopView(Function& function, BlockId block)
      : function_(&function), header_(block), entry_(findEntry()) {}

  Function& function() const { return *function_; }
  const Loop& loop() const { return *loop_; }
  std::span<const BlockId> blocks() const {
    return forest_ ? loop().blocks : std::span(&header_, 1);
  }
  Block& header() const { return function_->block(header_); }
  /// The edge into the loop, as a successor of the preheader.
  Edge entry() const { return entry_; }
  BlockId preheader() const { return entry_.block; }
  /// Which operand of the header's phis comes along that edge.
  uint32_t entryIndex() const {
    return function_->block(preheader()).successors[entry_.index].index;
  }
  /// Where remarks about the loop point.
  Location location() const { return header().firstNonPhi()->location; }

  bool contains(BlockId block) const {
    return forest_ ? forest_->contains(loop(), block) : block == header_;
  }
  /// In this loop, and in none inside it.
  bool owns(BlockId block) const { return forest_->loopOf(block) == loop().id; }
  bool isInvariant(const Operand& operand) const {
    const Instruction* definition = function_->definition(operand);
    return !definition || !contains(definition->block);
  }
  /// The loop that `block` is the header of, if any.
  std::optional<LoopView> loopAt(BlockId block) const {
    if (block == header_) return *this;
    if (!forest_ || !forest_->isHeader(block)) return std::nullopt;
    return LoopView(*function_, *forest_, (*forest_)[forest_->loopOf(block)]);
  }

  /// Whether a cycle inside this loop starts at `block`: an inner loop, or an irreducible one.
  bool startsInnerCycle(BlockId block) const;
  /// Only if the loop has one back edge, and it tests integers.
  std::optional<ExitTest> exitTest() const;
  /// Whether only the exit test can end the loop, or the program during it.
  bool endsOnlyAtTest() const;

 private:
  Edge findEntry() const;

  Function* function_;
  const LoopForest* forest_ = nullptr;
  const Loop* loop_ = nullptr;
  BlockId header_;
  Edge entry_;
};

}  // namespace minicc
