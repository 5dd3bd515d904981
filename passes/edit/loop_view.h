// What the loop optimizations need to know of a loop: its preheader, its invariants, its counters.
#pragma once

#include <optional>
#include <vector>

#include "mir/ir/builder.h"
#include "passes/pass.h"

namespace minicc {

/// `phi` starts at `start`, and `increment` adds the invariant `step` to it in every iteration.
struct Counter {
  Instruction* phi;
  Instruction* increment;
  Operand start;
  Operand step;
};

/// The branch at the end of the loop: it goes round again while `tested condition limit`.
struct ExitTest {
  Instruction* branch;
  Counter counter;
  bool testsIncrement;  ///< Or else the phi.
  Condition condition;
  Operand limit;
  uint32_t backEdge;  ///< Which successor of the branch.
};

class LoopView {
 public:
  LoopView(Function& function, const LoopForest& forest, const Loop& loop, BlockId preheader)
      : function_(&function), forest_(&forest), loop_(&loop), preheader_(preheader) {}

  const Loop& loop() const { return *loop_; }
  std::span<const BlockId> blocks() const { return loop_->blocks; }
  Block& header() const { return function_->block(loop_->header); }
  BlockId preheader() const { return preheader_; }
  /// Where remarks about the loop point.
  Location location() const { return header().firstNonPhi()->location; }
  /// Adds at the end of the preheader.
  Builder beforeLoop() const { return {*function_, function_->block(preheader_).terminator()}; }

  bool contains(BlockId block) const { return forest_->contains(*loop_, block); }
  /// In this loop, and in none inside it.
  bool owns(BlockId block) const { return forest_->loopOf(block) == loop_->id; }
  /// Whether a cycle inside this loop starts at `block`: an inner loop, or an irreducible one.
  bool startsInnerCycle(BlockId block) const;
  bool isInvariant(const Operand& operand) const {
    const Instruction* definition = function_->definition(operand);
    return !definition || !contains(definition->block);
  }

  std::optional<Counter> counterAt(Instruction& phi) const;
  /// Only if the loop has one back edge.
  std::optional<ExitTest> exitTest() const;
  /// Whether only the exit test can end the loop, or the program during it.
  bool endsOnlyAtTest() const;
  /// Computes before the loop, as an i64, how often the body runs if only `test` ends it. Returns
  /// no operand if that has no simple formula.
  Operand emitTripCount(const ExitTest& test) const;
  /// Adds a phi that starts at `start`, and its increment before `before`, which must run in every
  /// iteration.
  Counter addCounter(Opcode increment, Operand start, Operand step, Instruction& before) const;

 private:
  Function* function_;
  const LoopForest* forest_;
  const Loop* loop_;
  BlockId preheader_;
};

/// Gives loops preheaders, and returns them, inner ones first. Passes look at all of each loop's
/// blocks, so to stay linear this leaves out the loops around very deep nests.
std::vector<LoopView> prepareLoops(Function& function, PassContext& context);

}  // namespace minicc
