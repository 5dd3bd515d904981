// Tidies the control-flow graph that the front end and other passes leave.
//
//       a                a                   a
//      / \    bypass    ( )    no choice     |    join
//     e1  e2    =>       b        =>         b     =>    ab
//      \ /
//       b
//
// Bypassing goes in post-order, so that an edge moves once, to its final target. Joining goes the
// other way, so that an instruction moves once. Linear in the size of the function.

#include "passes/edit/simplify_cfg.h"

#include <algorithm>
#include <map>
#include <vector>

#include "mir/ir/edges.h"
#include "mir/ir/forwarding.h"

namespace minicc {

namespace {

/// Bypassing a block gives each phi after it an operand for each edge into it. Beyond this many in
/// all, the block is the cheaper way to say the same.
constexpr uint64_t kMostNewOperands = 512;

class CfgSimplifier {
 public:
  CfgSimplifier(Function& function, PassContext& context)
      : function_(function),
        context_(context),
        order_(context.analyses.depthFirstOrder()),
        forwarding_(function),
        isHeader_(function.blockCount()) {}

  void run() {
    std::span<const BlockId> blocks = order_.reversePostOrder();
    if (order_.hasCycles()) findHeaders();
    for (size_t i = blocks.size(); i-- > 0;) {
      dropChoice(blocks[i]);
      if (canBypass(blocks[i])) bypass(blocks[i]);
    }
    if (hasCutEdges_) removeUnreachableBlocks(function_);
    for (BlockId block : blocks) {
      if (!function_.block(block).isRemoved) joinSuccessors(block);
    }
    forwarding_.apply();
  }

 private:
  void findHeaders() {
    for (BlockId block : order_.reversePostOrder()) {
      for (Edge edge : function_.block(block).successors) {
        if (order_.position(edge.block) <= order_.position(block)) isHeader_[edge.block] = true;
      }
    }
  }

  bool isNeverTaken(Edge edge) const {
    return function_.block(edge.block).first->opcode == Opcode::Unreachable;
  }

  void dropChoice(BlockId id) {
    const Block& block = function_.block(id);
    if (block.terminator().opcode == Opcode::Switch) shareEdges(id);
    if (block.terminator().opcode == Opcode::Switch && block.successors.size() == 1) {
      replaceWithJump(function_, id, 0);
    }
    if (block.terminator().opcode != Opcode::Branch) return;
    Edge first = block.successors[0];
    Edge second = block.successors[1];
    if (!isNeverTaken(first) && !isNeverTaken(second) && !areEquivalent(function_, first, second))
      return;
    replaceWithJump(function_, id, isNeverTaken(first));
    hasCutEdges_ = true;
    context_.count("branches removed");
  }

  /// Makes the cases of a switch that have come to mean the same use one edge.
  void shareEdges(BlockId id) {
    const Block& block = function_.block(id);
    std::map<BlockId, uint32_t> keptFor;
    std::vector<Edge> kept;
    std::vector<uint32_t> renumbered;
    for (Edge edge : block.successors) {
      auto [entry, isNew] = keptFor.try_emplace(edge.block, kept.size());
      bool isShared = !isNew && areEquivalent(function_, kept[entry->second], edge);
      renumbered.push_back(isShared ? entry->second : kept.size());
      if (!isShared) kept.push_back(edge);
    }
    if (kept.size() == block.successors.size()) return;

    operands_.clear();
    for (Edge edge : kept) {
      for (const Instruction& phi : function_.block(edge.block).phis())
        operands_.push_back(phi.use(edge.index));
    }
    removeSuccessors(function_, id);
    const Operand* next = operands_.data();
    for (Edge edge : kept) {
      uint32_t index = addEdge(function_, id, edge.block);
      for (Instruction& phi : function_.block(edge.block).phis()) phi.use(index) = *next++;
    }
    for (Operand& each : block.terminator().uses().subspan(1))
      each.id = renumbered[each.successor()];
  }

  bool canBypass(BlockId id) const {
    const Block& block = function_.block(id);
    if (block.firstNonPhi()->opcode != Opcode::Jump || block.label || isHeader_[id]) return false;
    const Block& target = function_.block(block.successor());
    if (block.predecessors.size() == 1 && !block.hasPhis()) return true;
    // A loop keeps its one latch and its preheader.
    if (isHeader_[block.successor()]) return false;
    uint64_t newOperands = 0;
    for ([[maybe_unused]] const Instruction& phi : target.phis())
      newOperands += block.predecessors.size();
    // Unless the block dominates the target, only the target's phis can use its own.
    bool dominatesTarget = target.predecessors.size() == 1;
    return newOperands <= kMostNewOperands && !(dominatesTarget && block.hasPhis());
  }

  void bypass(BlockId id) {
    const Block& block = function_.block(id);
    const Block& target = function_.block(block.successor());
    while (!block.predecessors.empty()) {
      uint32_t last = block.predecessors.size() - 1;
      operands_.clear();
      for (const Instruction& phi : target.phis()) {
        const Operand& use = phi.use(block.successors[0].index);
        const Instruction* own = function_.definition(use);
        operands_.push_back(own && own->block == id ? own->use(last) : use);
      }
      Edge edge = block.predecessors[last];
      uint32_t index = redirectEdge(function_, edge.block, edge.index, block.successor());
      const Operand* next = operands_.data();
      for (Instruction& phi : target.phis()) phi.use(index) = *next++;
    }
    removeBlock(function_, id);
    context_.count("blocks bypassed");
  }

  void joinSuccessors(BlockId id) {
    const Block& block = function_.block(id);
    while (block.terminator().opcode == Opcode::Jump) {
      const Block& next = function_.block(block.successor());
      if (next.predecessors.size() != 1 || block.successor() == id) return;
      for (Instruction& phi : next.phis()) forwarding_.replaceAndErase(phi, phi.use(0));
      mergeSuccessor(function_, id);
      context_.count("blocks joined");
    }
  }

  Function& function_;
  PassContext& context_;
  const DepthFirstOrder& order_;
  Forwarding forwarding_;
  IdVector<BlockId, uint8_t> isHeader_;
  std::vector<Operand> operands_;
  bool hasCutEdges_ = false;
};

}  // namespace

bool areEquivalent(const Function& function, Edge a, Edge b) {
  if (a.block != b.block) return false;
  for (const Instruction& phi : function.block(a.block).phis()) {
    if (phi.use(a.index) != phi.use(b.index)) return false;
  }
  return true;
}

void simplifyCfg(Function& function, PassContext& context) {
  if (function.entry() != function.lastBlock()) CfgSimplifier(function, context).run();
}

}  // namespace minicc
