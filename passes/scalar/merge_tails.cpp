// Tail merging, or cross-jumping, undoes duplication: paths that end alike share their ends.
//
//     a: call @free(%p)     b: call @free(%p)            a       b
//        return -1             return -1          =>      \     /
//                                                     call @free(%p)
//                                                     return -1
//
// Returns are joined first, since each has an epilogue. Then the blocks that jump to one place are
// grouped by their last instructions, and each group's instruction moves to a new block on the way,
// with phis for the operands that differ. That may cost a jump, so it is done only in rare blocks,
// or for size. Edges that bring a phi the same constant share the block that makes it.
//
// Each edge is compared with a bounded number of groups, so the pass is linear.

#include "passes/scalar/merge_tails.h"

#include <algorithm>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/variable_states.h"
#include "passes/analysis/speculation.h"
#include "passes/edit/returns.h"
#include "passes/edit/simplify_cfg.h"

namespace minicc {

namespace {

/// A block that runs less often than this in a call of its function can afford a jump.
constexpr float kRareFrequency = 0.1F;
/// How many groups each edge is compared with.
constexpr size_t kMostGroups = 24;

using Edges = std::vector<Edge>;

/// The groups of two or more edges that are alike.
std::vector<Edges> groupsOf(const Edges& edges, auto areAlike) {
  std::vector<Edges> groups;
  for (Edge edge : edges) {
    std::span<Edges> recent = std::span(groups).last(std::min(groups.size(), kMostGroups));
    auto found = std::ranges::find_if(recent, [&](Edges& each) { return areAlike(each[0], edge); });
    (found == recent.end() ? groups.emplace_back() : *found).push_back(edge);
  }
  std::erase_if(groups, [](const Edges& group) { return group.size() < 2; });
  return groups;
}

bool areSameCalls(const Function& function, const Instruction& a, const Instruction& b) {
  auto key = [](const Parameter& x) { return std::tuple(x.type, x.isSigned, x.aggregate); };
  CallSite x = function.siteOf(a);
  CallSite y = function.siteOf(b);
  return a.use(0) == b.use(0) && x.cleanup == y.cleanup && x.isUntracked == y.isUntracked &&
         x.signature->isVariadic == y.signature->isVariadic && x.signature->diagnostic.empty() &&
         y.signature->diagnostic.empty() &&
         std::ranges::equal(x.signature->parameters, y.signature->parameters, {}, key, key) &&
         std::ranges::equal(x.signature->results, y.signature->results, {}, key, key);
}

/// Whether one instruction could do for both, at no more cost than either. An argument has to be
/// moved to its register anyway. Another operand may differ only if it is likely to be merged next.
bool areMergeable(const Function& function, const Instruction& a, const Instruction& b) {
  if (a.opcode != b.opcode || a.type != b.type || a.condition != b.condition ||
      a.flags != b.flags || a.defCount > 1 || a.defCount != b.defCount ||
      !std::ranges::equal(a.operands(), b.operands(), {}, &Operand::type, &Operand::type)) {
    return false;
  }
  if (a.opcode == Opcode::Call) return areSameCalls(function, a, b);
  if (a.detail != b.detail || !(isLoadOrStore(a) || onlyComputes(function, a))) return false;
  return std::ranges::equal(a.uses(), b.uses(), [&](const Operand& x, const Operand& y) {
    return x == y ||
           (x.number == y.number && a.previous && b.previous &&
            function.definition(x) == a.previous && function.definition(y) == b.previous &&
            !a.previous->isPhi() && a.previous->opcode == b.previous->opcode);
  });
}

class Merger {
 public:
  Merger(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        loops_(context.analyses.loops()),
        isRare_(function.blockCount()) {
    bool isSmall = function.is(FunctionFlag::Small);
    const Frequencies& frequencies = context.analyses.frequencies();
    for (BlockId block : function.blocks()) {
      isRare_[block] = isSmall || (frequencies.of(block) < kRareFrequency && !loops_.loopOf(block));
    }
  }

  void run() {
    shareReturns();
    for (BlockId block : function_.blocks()) pending_.push_back(block);
    std::vector<BlockId> joins;
    while (!pending_.empty()) {
      BlockId join = pending_.back();
      pending_.pop_back();
      if (function_.block(join).predecessors.size() < 2 || loops_.isHeader(join)) continue;
      shareInstructions(join);
      joins.push_back(join);
    }
    for (BlockId join : joins) shareConstants(join);
  }

 private:
  bool isRare(BlockId block) const { return !isRare_.contains(block) || isRare_[block]; }

  /// A return that no call comes before may need no frame, and a tail call needs its own.
  void shareReturns() {
    const Dominators& dominators = context_.analyses.dominators();
    IdVector<BlockId, uint8_t> followsCall(function_.blockCount());
    std::vector<BlockId> returns;
    for (BlockId id : dominators.preOrder()) {
      const Block& block = function_.block(id);
      followsCall[id] = id == function_.entry() ? function_.is(FunctionFlag::Small)
                                                : followsCall[dominators.immediateDominator(id)];
      bool hasTailCall = false;
      for (const Instruction& call : block.body()) {
        followsCall[id] |= call.opcode == Opcode::Call;
        hasTailCall |= call.opcode == Opcode::Call && call.isTailCall();
      }
      if (block.terminator().opcode == Opcode::Return && followsCall[id] && !hasTailCall &&
          isRare(id))
        returns.push_back(id);
    }
    if (returns.size() < 2) return;
    joinReturns(function_, returns);
    context_.remarks.done(function_.location, returns.size(), " returns share an epilogue");
    context_.count("returns shared", returns.size() - 1);
  }

  const Instruction& terminatorOf(Edge from) const {
    return function_.block(from.block).terminator();
  }
  Instruction& lastOf(Edge from) const { return *terminatorOf(from).previous; }
  Edge arrivalOf(Edge from) const { return function_.block(from.block).successors[from.index]; }

  Edges edgesInto(BlockId join, auto isWanted) const {
    Edges edges;
    for (Edge from : function_.block(join).predecessors) {
      if (isWanted(from)) edges.push_back(from);
    }
    return edges;
  }

  void shareInstructions(BlockId join) {
    auto hasTail = [&](Edge from) {
      const Instruction& jump = terminatorOf(from);
      return isRare(from.block) && jump.opcode == Opcode::Jump && jump.previous;
    };
    auto endAlike = [&](Edge a, Edge b) {
      if (!areMergeable(function_, lastOf(a), lastOf(b))) return false;
      for (const Instruction& phi : function_.block(join).phis()) {
        const Operand& x = phi.use(arrivalOf(a).index);
        const Operand& y = phi.use(arrivalOf(b).index);
        if (x != y &&
            (function_.definition(x) != &lastOf(a) || function_.definition(y) != &lastOf(b)))
          return false;
      }
      return true;
    };
    for (const Edges& group : groupsOf(edgesInto(join, hasTail), endAlike)) sinkLast(group);
  }

  /// The first block's instruction stands for them all.
  void sinkLast(const Edges& group) {
    BlockId shared = leadThroughNewBlock(group);
    Instruction& kept = lastOf(group[0]);
    for (uint32_t i = 0; i < kept.useCount(); ++i) {
      Operand& use = kept.use(i);
      if (std::ranges::all_of(group, [&](Edge from) { return lastOf(from).use(i) == use; }))
        continue;
      Instruction& phi = Builder(function_, kept).phi(shared, use.type);
      for (Edge from : group) phi.use(arrivalOf(from).index) = lastOf(from).use(i).plain();
      use = use.isAddress() ? phi.result().at(use.number) : phi.result();
    }
    for (Edge from : std::span(group).subspan(1)) function_.erase(lastOf(from));
    displace(function_, kept, function_.block(shared).terminator());
    context_.remarks.done(kept, "one '", function_.info(kept).name, "' serves ", group.size(),
                          " paths");
    context_.count("instructions shared", group.size() - 1);
    pending_.push_back(shared);
  }

  /// The edge of a branch needs a block for its constants in any case.
  void shareConstants(BlockId join) {
    auto bringsConstant = [&](Edge from) {
      Opcode opcode = terminatorOf(from).opcode;
      if (opcode == Opcode::IndirectJump || (opcode == Opcode::Jump && !isRare(from.block)))
        return false;
      for (const Instruction& phi : function_.block(join).phis()) {
        if (phi.use(arrivalOf(from).index).isConstant()) return true;
      }
      return false;
    };
    auto bringSame = [&](Edge a, Edge b) {
      return areEquivalent(function_, arrivalOf(a), arrivalOf(b));
    };
    for (const Edges& group : groupsOf(edgesInto(join, bringsConstant), bringSame)) {
      leadThroughNewBlock(group);
      context_.count("constants shared", group.size() - 1);
    }
  }

  /// The phis after the new block get what the first edge brought them.
  BlockId leadThroughNewBlock(const Edges& group) {
    BlockId shared = splitEdge(function_, group[0].block, group[0].index);
    for (Edge from : std::span(group).subspan(1))
      redirectEdge(function_, from.block, from.index, shared);
    return shared;
  }

  Function& function_;
  PassContext& context_;
  const LoopForest& loops_;
  IdVector<BlockId, uint8_t> isRare_;
  std::vector<BlockId> pending_;
};

}  // namespace

void mergeTails(Function& function, PassContext& context) {
  if (function.entry() != function.lastBlock()) Merger(function, context).run();
}

}  // namespace minicc
