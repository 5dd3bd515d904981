// Two branches in a row that test one value against constants, and share a target, become one.
//
//     c >= '0' && c <= '9'       =>    (unsigned)(c - '0') <= 9
//     c == 'e' || c == 'E'       =>    (c | 32) == 'e'
//
// Each test sends an interval of values to the shared target. Intervals may wrap around, which
// makes signed and unsigned tests, and their negations, all alike.
//
// A longer chain of such tests becomes a switch, if that will be a bit test or a jump table. Linear
// in the number of blocks.

#include "passes/scalar/merge_conditions.h"

#include <algorithm>
#include <map>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "passes/analysis/known.h"
#include "passes/edit/simplify_cfg.h"

namespace minicc {

namespace {

/// From this many tests on, a bit test is faster; and for different targets, a jump table.
constexpr size_t kFewestForBitTest = 3;
constexpr size_t kFewestForTable = 7;
/// A longer chain is cut. That bounds the work on one that stays as it is.
constexpr size_t kLongestChain = 64;
constexpr uint64_t kBitsInMask = 64;
constexpr uint64_t kTableEntriesPerTest = 6;

/// `value` is one of `first`, `first + 1`, ... `first + span`, modulo the range of its type.
struct Interval {
  Operand value;
  uint64_t first;
  uint64_t span;

  uint64_t mask() const { return zeroExtend(-1, value.type); }
};

std::optional<Interval> intervalOf(const Function& function, const Instruction& branch,
                                   uint32_t successor) {
  using enum Condition;
  if (branch.opcode != Opcode::Branch || !isInteger(branch.type) || !branch.use(1).isImmediate())
    return {};
  Condition condition = successor == 0 ? branch.condition : negated(branch.condition);
  uint64_t constant = branch.use(1).number;
  uint64_t lowest = isSignedOrder(condition) ? smallestOf(branch.type) : 0;
  uint64_t first = condition == Eq || condition == SGe || condition == UGe   ? constant
                   : condition == Ne || condition == SGt || condition == UGt ? constant + 1
                                                                             : lowest;
  uint64_t last = condition == Eq || condition == SLe || condition == ULe   ? constant
                  : condition == Ne || condition == SLt || condition == ULt ? constant - 1
                                                                            : lowest - 1;
  Interval interval{branch.use(0), first, zeroExtend(int64_t(last - first), branch.type)};
  // A test that always or never holds is for folding to remove.
  if (interval.span == interval.mask()) return {};
  const Instruction* sum = function.definition(interval.value);
  if (sum && sum->opcode == Opcode::Add && sum->use(1).isImmediate()) {
    interval = {sum->use(0), first - sum->use(1).number, interval.span};
  }
  return interval;
}

/// The union, if `b` starts inside `a` or right after it, and some value is in neither.
std::optional<Interval> extend(const Interval& a, const Interval& b) {
  uint64_t start = (b.first - a.first) & a.mask();
  if (start > a.span + 1 || b.span >= a.mask() - start) return {};
  return Interval{a.value, a.first, std::max(a.span, start + b.span)};
}

/// Rewrites `branch` to take `successor` just if the value is in `a` or `b`, if one test can.
bool testEither(Function& function, Instruction& branch, uint32_t successor, const Interval& a,
                const Interval& b) {
  Builder builder(function, branch);
  auto test = [&](Condition condition, Operand x, uint64_t constant) {
    branch.condition = successor == 0 ? condition : negated(condition);
    branch.use(0) = x;
    branch.use(1) = Operand::ofBits(x.type, constant);
    return true;
  };
  if (std::optional<Interval> both = extend(a, b) ? extend(a, b) : extend(b, a)) {
    if (both->span <= a.mask() / 2) {
      return test(Condition::ULe, builder.binary(Opcode::Add, a.value, int64_t(-both->first)),
                  both->span);
    }
    // The other values are fewer, and make the smaller constants.
    uint64_t firstOutside = both->first + both->span + 1;
    return test(Condition::UGt, builder.binary(Opcode::Add, a.value, int64_t(-firstOutside)),
                a.mask() - both->span - 1);
  }
  uint64_t difference = (a.first ^ b.first) & a.mask();
  return a.span == 0 && b.span == 0 && std::has_single_bit(difference) &&
         test(Condition::Eq, builder.binary(Opcode::Or, a.value, int64_t(difference)),
              a.first | difference);
}

/// Tries to take over the test in the block that `onward` leads to.
bool absorbNext(Function& function, BlockId id, uint32_t onward) {
  const Block& block = function.block(id);
  const Block& next = function.block(block.successor(onward));
  if (next.predecessors.size() != 1 || next.first != next.last || next.successors.size() != 2)
    return false;
  for (uint32_t shared = 0; shared < 2; ++shared) {
    if (!areEquivalent(function, block.successors[1 - onward], next.successors[shared])) continue;
    std::optional<Interval> a = intervalOf(function, block.terminator(), 1 - onward);
    std::optional<Interval> b = intervalOf(function, next.terminator(), shared);
    if (!a || !b || a->value != b->value ||
        !testEither(function, next.terminator(), shared, *a, *b))
      return false;
    replaceWithJump(function, id, onward);
    mergeSuccessor(function, id);
    return true;
  }
  return false;
}

/// One test of a chain: the values in `interval` leave along `taken`.
struct Link {
  Interval interval;
  BlockId block;
  uint32_t taken;
};

/// The tests of one value that start at `id`, with nothing between them.
std::vector<Link> findChain(const Function& function, BlockId id) {
  std::vector<Link> chain;
  while (chain.size() < kLongestChain) {
    const Block& block = function.block(id);
    if (!chain.empty() && (block.predecessors.size() != 1 || block.first != block.last)) break;
    std::optional<Link> link;
    for (uint32_t side = 0; side < 2; ++side) {
      std::optional<Interval> interval = intervalOf(function, block.terminator(), side);
      if (interval && interval->span < kBitsInMask) link = {*interval, id, side};
    }
    if (!link ||
        block.terminator().flags.has({InstructionFlag::Likely, InstructionFlag::Unlikely}) ||
        (!chain.empty() && link->interval.value != chain[0].interval.value)) {
      break;
    }
    chain.push_back(*link);
    id = block.successor(1 - link->taken);
  }
  return chain;
}

bool turnIntoSwitch(Function& function, BlockId head) {
  std::vector<Link> chain = findChain(function, head);
  if (chain.size() < kFewestForBitTest) return false;
  auto edgeOf = [&](const Link& link) { return function.block(link.block).successors[link.taken]; };
  auto joinsFirst = [&](const Link& link) {
    return areEquivalent(function, edgeOf(link), edgeOf(chain[0]));
  };
  bool isBitTest = chain.size() < kFewestForTable || std::ranges::all_of(chain, joinsFirst);
  if (isBitTest) chain.erase(std::ranges::find_if_not(chain, joinsFirst), chain.end());

  Operand value = chain[0].interval.value;
  std::map<int64_t, size_t> cases;
  for (size_t i = 0; i < chain.size(); ++i) {
    const Interval& interval = chain[i].interval;
    for (uint64_t k = 0; k <= interval.span; ++k)
      cases.try_emplace(signExtend(int64_t(interval.first + k), value.type), isBitTest ? 0 : i);
  }
  uint64_t spread = uint64_t(cases.rbegin()->first) - cases.begin()->first;
  if (chain.size() < kFewestForBitTest ||
      spread >= (isBitTest ? kBitsInMask : kTableEntriesPerTest * chain.size()))
    return false;

  // The tests stay for now, as blocks that only jump, and keep their places in their targets' phis.
  const Link& last = chain.back();
  BlockId otherwise = splitEdge(function, last.block, 1 - last.taken);
  chain[0].block = splitBlock(function, function.block(head).terminator());
  Location location = function.block(chain[0].block).terminator().location;
  for (const Link& link : chain) replaceWithJump(function, link.block, link.taken);
  std::vector<SwitchCase> list;
  list.reserve(cases.size());
  for (auto [number, link] : cases) list.push_back({number, chain[link].block});
  Builder(function, head, location).switchOn(value, otherwise, list);
  return true;
}

}  // namespace

void mergeConditions(Function& function, PassContext& context) {
  bool hasSwitches = false;
  for (BlockId block : context.analyses.reversePostOrder()) {
    auto endsInBranch = [&] {
      return !function.block(block).isRemoved &&
             function.block(block).terminator().opcode == Opcode::Branch;
    };
    if (endsInBranch() && turnIntoSwitch(function, block)) {
      context.remarks.done(function.block(block).terminator(),
                           "tests of one value turned into a switch");
      context.count("switches made");
      hasSwitches = true;
    }
    while (endsInBranch() && (absorbNext(function, block, 0) || absorbNext(function, block, 1))) {
      context.remarks.done(function.block(block).terminator(), "two tests of one value merged");
      context.count("conditions merged");
    }
  }
  if (!hasSwitches) return;
  removeUnreachableBlocks(function);
  simplifyCfg(function, context);
}

}  // namespace minicc
