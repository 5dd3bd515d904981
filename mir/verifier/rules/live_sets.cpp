// Liveness by the textbook's equations, iterated until nothing changes:
//
//     out(b) = the union, over b's edges, of in(successor) and what its phis take from the edge
//     in(b)  = what b uses before defining it, and out(b) less what b defines
//
// The analysis that passes use follows paths, one value at a time, and shares no code with this.

#include <algorithm>

#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

using ValueSet = std::vector<ValueId>;

class DataFlow {
 public:
  DataFlow(const Function& function, const DepthFirstOrder& order)
      : liveIn(function.blockCount()),
        liveOut(function.blockCount()),
        function_(function),
        isLive_(function.valueCount()) {
    std::vector<BlockId> blocks(order.reversePostOrder().rbegin(), order.reversePostOrder().rend());
    for (BlockId block : function.blocks()) {
      if (!order.isReachable(block)) blocks.push_back(block);
    }
    IdVector<BlockId, uint8_t> isStale(function.blockCount(), true);
    for (bool changed = true; std::exchange(changed, false);) {
      for (BlockId block : blocks) {
        if (!std::exchange(isStale[block], false) || !update(block)) continue;
        for (Edge edge : function.block(block).predecessors) isStale[edge.block] = changed = true;
      }
    }
  }

  // In no order.
  IdVector<BlockId, ValueSet> liveIn;
  IdVector<BlockId, ValueSet> liveOut;

 private:
  /// Returns whether more is now live into the block. The sets only ever grow.
  bool update(BlockId id) {
    const Block& block = function_.block(id);
    for (Edge edge : block.successors) {
      for (ValueId value : liveIn[edge.block]) add(value);
      for (const Instruction& phi : function_.block(edge.block).phis()) add(phi.use(edge.index));
    }
    liveOut[id] = candidates_;
    for (const Instruction& instruction : block.reversed()) {
      for (const Operand& def : instruction.defs()) isLive_[def.value()] = false;
      if (instruction.isPhi()) continue;
      for (const Operand& use : instruction.uses()) add(use);
    }

    std::erase_if(candidates_,
                  [&](ValueId value) { return !std::exchange(isLive_[value], false); });
    bool grew = candidates_.size() > liveIn[id].size();
    liveIn[id] = candidates_;
    candidates_.clear();
    return grew;
  }

  void add(ValueId value) {
    if (!std::exchange(isLive_[value], true)) candidates_.push_back(value);
  }
  void add(const Operand& use) {
    if (use.isValue() && !use.is(OperandFlag::Undef)) add(use.value());
  }

  const Function& function_;
  IdVector<ValueId, uint8_t> isLive_;
  ValueSet candidates_;  ///< Each value that has been live in the current block.
};

void compare(Report& report, BlockId block, std::string_view end, ValueSet& actual,
             std::span<const ValueId> claimed) {
  std::ranges::sort(actual);
  if (std::ranges::equal(actual, claimed)) return;
  ValueSet disputed;
  std::ranges::set_symmetric_difference(actual, claimed, std::back_inserter(disputed));
  for (ValueId value : disputed) {
    report.add("liveness", block, value,
               std::ranges::binary_search(actual, value) ? " is" : " is not", " live ", end,
               " the block, but the liveness analysis says otherwise");
  }
}

}  // namespace

void checkLiveness(Report& report, Analyses& analyses, const Liveness& claimed) {
  DataFlow actual(report.function, analyses.depthFirstOrder());
  for (BlockId block : report.function.blocks()) {
    compare(report, block, "into", actual.liveIn[block], claimed.liveIn(block));
    compare(report, block, "out of", actual.liveOut[block], claimed.liveOut(block));
  }
}

}  // namespace minicc::verifier
