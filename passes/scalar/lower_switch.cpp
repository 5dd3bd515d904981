// Switch lowering replaces a `switch` by a binary search whose leaves are what machines do well.
//
//                          x < 100?
//                   ┌─────────┴─────────┐
//     cases 0..9: jump table       x < 1000?
//                           ┌───────────┴───────────┐
//     cases 101, 107, 130: test a bit of a mask     cases 1000..1009: one range check
//
// Each step knows the bounds of x, and leaves out the checks that they settle. Takes O(n log n)
// for n cases.

#include "passes/scalar/lower_switch.h"

#include <algorithm>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "passes/analysis/knowledge.h"

namespace minicc {

namespace {

/// Up to this many ranges are tested one after the other. An indirect jump costs about as much.
constexpr size_t kLongestChain = 4;
/// A table may have this many entries for each range that it replaces.
constexpr uint64_t kEntriesPerRange = 10;
/// A table grows by up to this many entries to save a subtraction, or to save its range check.
constexpr uint64_t kPaddingToZero = 8;
constexpr uint64_t kPaddingToBounds = 200;
/// Each target of a bit test costs a branch, so it pays only for a few.
constexpr size_t kMostMasks = 2;

/// The numbers from `low` to `high`, which are signed.
struct Interval {
  int64_t low;
  int64_t high;

  uint64_t span() const { return uint64_t(high) - uint64_t(low); }
  bool operator==(const Interval&) const = default;
};

struct Range : Interval {
  BlockId target;
};
using Ranges = std::span<const Range>;

Interval extentOf(Ranges ranges) { return {ranges.front().low, ranges.back().high}; }

class SwitchLowering {
 public:
  SwitchLowering(Function& function, PassContext& context, Instruction& instruction)
      : function_(function),
        context_(context),
        builder_(function, instruction.block, instruction.location),
        x_(instruction.use(0)) {}

  void run() {
    Known known = knownFromDefinition(function_, x_);
    Interval bounds{known.min, known.max};
    std::vector<Range> ranges = takeRanges(bounds);
    search(ranges, bounds);
  }

 private:
  /// Removes the switch, and returns its cases within `bounds` in order, with neighbours joined.
  std::vector<Range> takeRanges(Interval bounds) {
    BlockId id = builder_.block();
    Block& block = function_.block(id);
    // A target may get several edges in place of its one, and that is simplest without phis.
    for (uint32_t i = 0; i < block.successors.size(); ++i) {
      if (function_.block(block.successor(i)).hasPhis()) splitEdge(function_, id, i);
    }
    default_ = block.successor(0);
    hasDefault_ = function_.block(default_).first->opcode != Opcode::Unreachable;
    std::vector<Range> cases;
    for (const Operand& entry : block.terminator().uses().subspan(1)) {
      BlockId target = block.successor(entry.successor());
      if (target == default_ || entry.number < bounds.low || entry.number > bounds.high) continue;
      cases.push_back({{entry.number, entry.number}, target});
    }
    removeSuccessors(function_, id);
    function_.erase(block.terminator());

    std::sort(cases.begin(), cases.end(), [](auto& a, auto& b) { return a.low < b.low; });
    std::vector<Range> ranges;
    for (const Range& entry : cases) {
      Range* last = ranges.empty() ? nullptr : &ranges.back();
      if (last && last->target == entry.target && last->high + 1 == entry.low) {
        last->high = entry.high;
      } else {
        ranges.push_back(entry);
      }
    }
    return ranges;
  }

  /// Ends the current block, given that x is within `bounds`.
  void search(Ranges ranges, Interval bounds) {
    if (ranges.size() > 2 && testBits(ranges, bounds)) return;
    if (ranges.size() <= kLongestChain) return testInTurn(ranges, bounds);
    bool isDense = extentOf(ranges).span() / kEntriesPerRange < ranges.size();
    if (isDense && !function_.is(FunctionFlag::NoJumpTables)) return useTable(ranges, bounds);

    size_t split = chooseSplit(ranges);
    int64_t pivot = ranges[split].low;
    BlockId above = function_.newBlock(builder_.block());
    continueUnless(Condition::SGe, x_, constant(pivot), above);
    search(ranges.first(split), {bounds.low, pivot - 1});
    builder_.moveToEnd(above);
    search(ranges.subspan(split), {pivot, bounds.high});
  }

  /// At a gap that is most of the extent, so that a dense group stays whole; else in the middle.
  static size_t chooseSplit(Ranges ranges) {
    for (size_t i = 1; i < ranges.size(); ++i) {
      if (Interval{ranges[i - 1].high, ranges[i].low}.span() > extentOf(ranges).span() / 2)
        return i;
    }
    return ranges.size() / 2;
  }

  void testInTurn(Ranges ranges, Interval bounds) {
    for (const Range& range : ranges) {
      if (bounds == range || (!hasDefault_ && &range == &ranges.back())) {
        return builder_.jump(range.target);
      }
      bool isSingle = range.span() == 0;
      Condition condition = isSingle ? Condition::Eq : Condition::ULe;
      Operand a = isSingle ? x_ : offsetFrom(range.low);
      Operand b = constant(isSingle ? range.low : int64_t(range.span()));
      if (&range == &ranges.back()) {
        builder_.branch(condition, a, b, range.target, default_);
        return;
      }
      continueUnless(condition, a, b, range.target);
      if (range.low == bounds.low) bounds.low = range.high + 1;
    }
    builder_.jump(default_);
  }

  bool testBits(Ranges ranges, Interval bounds) {
    constexpr int64_t kMaskBits = 64;
    Interval extent = extentOf(ranges);
    if (extent.span() >= kMaskBits) return false;
    if (extent.low > 0 && extent.high < kMaskBits) extent.low = 0;

    std::vector<std::pair<BlockId, uint64_t>> masks;
    for (const Range& range : ranges) {
      auto known = std::find_if(masks.begin(), masks.end(),
                                [&](auto& mask) { return mask.first == range.target; });
      uint64_t& mask = (known == masks.end() ? masks.emplace_back(range.target, 0) : *known).second;
      mask |= ((uint64_t{2} << range.span()) - 1) << (range.low - extent.low);
    }
    if (masks.size() > kMostMasks || masks.size() + 1 >= ranges.size()) return false;

    Operand index = indexWithin(extent, bounds);
    for (auto [target, mask] : masks) {
      Operand shifted = builder_.binary(Opcode::LShr, Operand::ofBits(Type::I64, mask), index);
      continueUnless(Condition::Ne, builder_.binary(Opcode::And, shifted, 1),
                     Operand::ofInteger(Type::I64, 0), target);
    }
    builder_.jump(default_);
    context_.remarks.done(builder_.location, "tested ", ranges.size(), " cases as bits of a mask");
    return true;
  }

  void useTable(Ranges ranges, Interval bounds) {
    Interval extent = extentOf(ranges);
    if (hasDefault_ && bounds.span() - extent.span() <= kPaddingToBounds) extent = bounds;
    if (uint64_t(extent.low) <= kPaddingToZero) extent.low = 0;

    std::vector<BlockId> targets(extent.span() + 1, hasDefault_ ? default_ : ranges[0].target);
    for (const Range& range : ranges) {
      std::fill_n(&targets[Interval{extent.low, range.low}.span()], range.span() + 1, range.target);
    }
    std::vector<BlockId> successors = targets;
    std::sort(successors.begin(), successors.end());
    successors.erase(std::unique(successors.begin(), successors.end()), successors.end());

    std::vector<Operand> uses{indexWithin(extent, bounds)};
    for (BlockId target : targets) {
      auto successor = std::lower_bound(successors.begin(), successors.end(), target);
      uses.push_back(
          Operand::ofCase(Type::I64, int64_t(uses.size()) - 1, successor - successors.begin()));
    }
    builder_.add(Opcode::JumpTable, Type::I64, std::span<const Operand>(), uses);
    for (BlockId successor : successors) addEdge(function_, builder_.block(), successor);
    context_.remarks.done(builder_.location, "made a jump table of ", targets.size(), " entries");
    context_.count("jump tables");
  }

  /// Goes to the default unless x is within `extent`, and returns its distance from the start.
  Operand indexWithin(Interval extent, Interval bounds) {
    Operand index = offsetFrom(extent.low);
    if (hasDefault_ && (bounds.low < extent.low || bounds.high > extent.high)) {
      continueUnless(Condition::UGt, index, constant(int64_t(extent.span())), default_);
    }
    return builder_.resizeInteger(Type::I64, index, false);
  }

  void continueUnless(Condition condition, Operand a, Operand b, BlockId target) {
    BlockId rest = function_.newBlock(builder_.block());
    builder_.branch(condition, a, b, target, rest);
    builder_.moveToEnd(rest);
  }

  Operand constant(int64_t number) const { return Operand::ofInteger(x_.type, number); }
  Operand offsetFrom(int64_t low) {
    return low == 0 ? x_ : builder_.binary(Opcode::Add, x_, int64_t(-uint64_t(low)));
  }

  Function& function_;
  PassContext& context_;
  Builder builder_;
  Operand x_;
  BlockId default_;
  bool hasDefault_ = true;
};

}  // namespace

void lowerSwitches(Function& function, PassContext& context) {
  bool isChanged = false;
  for (BlockId block : function.blocks()) {
    Instruction& terminator = function.block(block).terminator();
    if (terminator.opcode != Opcode::Switch) continue;
    SwitchLowering(function, context, terminator).run();
    isChanged = true;
  }
  if (isChanged) removeUnreachableBlocks(function);
}

}  // namespace minicc
