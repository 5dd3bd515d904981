// A state machine sets its next state to a constant, goes round its loop, and switches on it. The
// switch need never run if the way back to it exists once for each state.
//
//        head: switch s <-------.             head_A: jump A <--.   head_B: jump B <--.
//         /          \          |                |              |      |              |
//     A: s = B     B: s = A     |     =>         A --> latch_B -|------|--------------'
//         \          /          |                               |      B --> latch_A -.
//           latch --------------'                               `---------------------'
//
// The *way* is the blocks that the state passes through, in phis, on its way to the switch. In the
// copy for a state those phis are constants, and folding then decides the switch. The original
// stays for the edges that bring some other value.
//
// The loop becomes irreducible, so this comes after the loop passes. Each run threads one switch,
// within a budget.

#include "passes/tail_dup/thread_states.h"

#include <algorithm>
#include <map>

#include "mir/ir/edges.h"
#include "passes/analysis/state_phi.h"
#include "passes/edit/block_cloner.h"
#include "passes/edit/tail_copier.h"

namespace minicc {

namespace {

/// Instructions in the way. Beyond this, the switch is too small a part of an iteration.
constexpr uint32_t kLongestWay = 48;
/// The same in all its copies.
constexpr uint32_t kGrowthLimit = 600;

/// An edge to a block of the way.
struct Arrival {
  Edge from;
  BlockId to;
  /// An immediate; or a value, if it is the state that `from` has too; or nothing that is known.
  Operand state;
};

class Threader {
 public:
  Threader(Function& function, PassContext& context, const Instruction& dispatch,
           const Instruction& phi)
      : function_(function),
        context_(context),
        loops_(context.analyses.loops()),
        dominators_(context.analyses.dominators()),
        dispatch_(dispatch),
        selector_(phi.result()) {}

  bool run() {
    auto refuse = [&](const char* reason) {
      context_.remarks.missed(dispatch_, "switch not threaded: ", reason);
      return false;
    };
    if (!findWay()) return refuse("the way back to it is too long, or cannot be copied");
    for (const Arrival& arrival : arrivals_) {
      if (arrival.state.isImmediate()) copies_[arrival.state.number];
    }
    if (copies_.size() < 2) return refuse("its next state is not known");
    if (size_ * copies_.size() > kGrowthLimit) return refuse("it has too many states");
    context_.remarks.done(dispatch_, "switch threaded: ", copies_.size(),
                          " states jump straight to their cases");
    context_.count("switches threaded");
    copyWay();
    return true;
  }

 private:
  using Version = std::map<BlockId, BlockId>;  ///< The copy of each block of the way.

  /// Goes backwards from the switch, following the state through phis.
  bool findWay() {
    const Loop& loop = loops_[loops_.loopOf(dispatch_.block)];
    way_ = {dispatch_.block};
    stateIn_[dispatch_.block] = selector_;
    for (size_t next = 0; next < way_.size(); ++next) {
      BlockId id = way_[next];
      size_ += codeSize(function_, id, kLongestWay);
      if (size_ > kLongestWay || !canClone(function_, id)) return false;
      const Block& block = function_.block(id);
      const Instruction& phi = *function_.definition(stateIn_[id]);
      for (uint32_t i = 0; i < block.predecessors.size(); ++i) {
        Edge from = block.predecessors[i];
        if (function_.block(from.block).terminator().opcode == Opcode::IndirectJump) return false;
        Operand state = phi.block == id ? phi.use(i) : phi.result();
        if (state == selector_) state = selectorAlong(from);
        const Instruction* source = function_.definition(state);
        if (source && source->isPhi() && loops_.contains(loop, source->block) &&
            loops_.contains(loop, from.block)) {
          auto [known, isNew] = stateIn_.try_emplace(from.block, state);
          if (isNew) way_.push_back(from.block);
          if (known->second != state) state = {};
        } else if (!state.isImmediate()) {
          state = {};
        }
        arrivals_.push_back({from, id, state});
      }
    }
    return true;
  }

  /// The selector, or the number that it must be on an edge that only one case leads to.
  Operand selectorAlong(Edge edge) const {
    const Block& block = function_.blockOf(dispatch_);
    Operand only;
    for (const Operand& each : dispatch_.uses().subspan(1)) {
      BlockId target = block.successor(each.successor());
      bool leadsThere = edge.block == dispatch_.block
                            ? edge.index == each.successor()
                            : function_.block(target).predecessors.size() == 1 &&
                                  dominators_.dominates(target, edge.block);
      if (!leadsThere) continue;
      if (only || each.successor() == 0) return selector_;
      only = Operand::ofInteger(selector_.type, each.number);
    }
    return only ? only : selector_;
  }

  void copyWay() {
    SsaUpdater ssa(function_);
    BlockCloner cloner(function_, ssa);
    Version original;
    for (BlockId block : way_) original[block] = block;
    for (auto& [state, copy] : copies_) {
      cloner.clone(way_, dispatch_.block);
      for (BlockId block : way_) copy[block] = cloner.copyOf(block);
    }
    for (const auto& [state, copy] : copies_) connect(copy, original);
    connect(original, original);
    for (const auto& [state, copy] : copies_) {
      for (BlockId block : way_) settleState(block, copy.at(block), state);
    }
    removeUnreachableBlocks(function_);
    ssa.repairUses();
  }

  /// Points the edges that leave one version of the way at the versions for their states.
  void connect(const Version& version, const Version& original) {
    for (const auto& [from, to, state] : arrivals_) {
      auto source = version.find(from.block);
      if (state.isValue() || (source == version.end() && &version != &original)) continue;
      redirectToCopy(function_, source == version.end() ? from.block : source->second, from.index,
                     state ? copies_[state.number][to] : to);
    }
  }

  void settleState(BlockId original, BlockId copy, int64_t state) {
    Instruction* twin = function_.block(copy).first;
    for (const Instruction& phi : function_.block(original).phis()) {
      if (phi.result() == stateIn_[original])
        std::ranges::fill(twin->uses(), Operand::ofInteger(phi.type, state));
      twin = twin->next;
    }
  }

  Function& function_;
  PassContext& context_;
  const LoopForest& loops_;
  const Dominators& dominators_;
  const Instruction& dispatch_;
  Operand selector_;
  std::vector<BlockId> way_;
  uint32_t size_ = 0;
  std::map<BlockId, Operand> stateIn_;  ///< The phi that is the state at the end of each block.
  std::vector<Arrival> arrivals_;
  std::map<int64_t, Version> copies_;  ///< For each state.
};

}  // namespace

Changed threadStates(Function& function, PassContext& context) {
  for (BlockId block : function.blocks()) {
    const Instruction& terminator = function.block(block).terminator();
    const Instruction* phi = statePhiOf(function, terminator);
    if (!phi) continue;
    const LoopForest& loops = context.analyses.loops();
    if (loops.loopOf(block) && loops.contains(loops[loops.loopOf(block)], phi->block) &&
        Threader(function, context, terminator, *phi).run()) {
      return Changed::Yes;
    }
  }
  return Changed::No;
}

}  // namespace minicc
