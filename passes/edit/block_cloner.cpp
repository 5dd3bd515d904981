#include "passes/edit/block_cloner.h"

#include "mir/ir/edges.h"

namespace minicc {

Instruction& cloneAndRedefine(Function& function, const Instruction& original, SsaUpdater& ssa) {
  Instruction& copy = function.clone(original);
  for (Operand& def : copy.defs()) def = ssa.redefine(def);
  return copy;
}

void addEdgeLike(Function& function, BlockId copy, BlockId target, Edge model) {
  uint32_t index = addEdge(function, copy, target);
  const Instruction* modelPhi = function.block(model.block).first;
  for (Instruction& phi : function.block(target).phis()) {
    phi.use(index) = modelPhi->use(model.index);
    modelPhi = modelPhi->next;
  }
}

void redirectToCopy(Function& function, BlockId from, uint32_t successor, BlockId copy) {
  Edge edge = function.block(from).successors[successor];
  std::vector<Operand> operands;
  for (const Instruction& phi : function.block(edge.block).phis()) {
    operands.push_back(phi.use(edge.index));
  }
  uint32_t index = redirectEdge(function, from, successor, copy);
  const Operand* next = operands.data();
  for (Instruction& phi : function.block(copy).phis()) phi.use(index) = *next++;
}

bool canClone(const Function& function, BlockId id) {
  const Block& block = function.block(id);
  for (const Instruction& instruction : block.instructions()) {
    if (instruction.opcode == Opcode::InlineAsm) return false;
  }
  return function.info(block.terminator()).meaning != Opcode::IndirectJump;
}

BlockId BlockCloner::clone(std::span<const BlockId> blocks, BlockId after) {
  Function& function = *function_;
  copies_.grow(function.blockCount());
  firstCopy_ = BlockId(function.blockCount());
  for (BlockId block : blocks) {
    after = copies_[block] = function.newBlock(after);
    for (const Instruction& original : function.block(block).instructions()) {
      Instruction& copy = cloneAndRedefine(function, original, *ssa_);
      if (copy.isPhi()) function.resize(copy, 1);  // each edge will bring its operand
      function.append(copy, after);
    }
  }
  for (BlockId block : blocks) {
    for (Edge edge : function.block(block).successors) {
      addEdgeLike(function, copies_[block], copyOf(edge.block), edge);
    }
  }
  return after;
}

std::vector<BlockId> BlockCloner::repeatLoop(std::span<const BlockId> blocks, Edge backEdge,
                                             uint32_t count) {
  std::vector<BlockId> headers{blocks.front()};
  std::vector<BlockId> latches{backEdge.block};
  for (BlockId last = backEdge.block; latches.size() < count;) {
    last = clone(blocks, last);
    headers.push_back(copyOf(blocks.front()));
    latches.push_back(copyOf(backEdge.block));
  }
  for (uint32_t i = 0; i < count; ++i)
    redirectToCopy(*function_, latches[i], backEdge.index, headers[(i + 1) % count]);
  return latches;
}

}  // namespace minicc
