#include "mir/ir/edges.h"

#include <vector>

#include "mir/ir/builder.h"

namespace minicc {

namespace {

/// Gives successor edge `successor` of `from` its other end, in `to`.
uint32_t attach(Function& function, BlockId from, uint32_t successor, BlockId to) {
  Block& target = function.block(to);
  uint32_t index = target.predecessors.size();
  target.predecessors.push(function.arena(), {from, successor});
  function.block(from).successors[successor] = {to, index};
  for (Instruction& phi : target.phis()) {
    function.resize(phi, phi.operandCount + 1);
    phi.use(index) = Operand::undef(phi.type);
  }
  function.noteGraphChange();
  return index;
}

/// Takes an edge out of the block that it leads to.
void detach(Function& function, Edge edge) {
  Block& target = function.block(edge.block);
  if (target.predecessor(edge.index) == edge.block) target.loopFacts = {};
  uint32_t last = target.predecessors.size() - 1;
  if (edge.index != last) {
    Edge moved = target.predecessors[last];
    target.predecessors[edge.index] = moved;
    function.block(moved.block).successors[moved.index].index = edge.index;
  }
  target.predecessors.pop();
  for (Instruction& phi : target.phis()) {
    phi.use(edge.index) = phi.use(last);
    function.resize(phi, phi.operandCount - 1);
  }
  function.noteGraphChange();
}

/// Tells the successors of `id` where their edges now come from.
void adoptSuccessors(Function& function, BlockId id) {
  const Block& block = function.block(id);
  for (uint32_t i = 0; i < block.successors.size(); ++i) {
    Edge edge = block.successors[i];
    function.block(edge.block).predecessors[edge.index] = {id, i};
  }
  function.noteGraphChange();
}

void moveTail(Function& function, Instruction& first, BlockId to) {
  BlockId from = first.block;
  for (Instruction& instruction : Forwards(&first, nullptr)) {
    function.erase(instruction);
    function.append(instruction, to);
  }
  function.block(to).successors = std::exchange(function.block(from).successors, {});
  adoptSuccessors(function, to);
}

}  // namespace

uint32_t addEdge(Function& function, BlockId from, BlockId to) {
  auto& successors = function.block(from).successors;
  successors.push(function.arena(), {});
  return attach(function, from, successors.size() - 1, to);
}

uint32_t redirectEdge(Function& function, BlockId from, uint32_t successor, BlockId to) {
  detach(function, function.block(from).successors[successor]);
  return attach(function, from, successor, to);
}

void removeSuccessors(Function& function, BlockId block) {
  auto& successors = function.block(block).successors;
  for (; !successors.empty(); successors.pop()) detach(function, successors.back());
}

void replaceWithJump(Function& function, BlockId id, uint32_t keptSuccessor) {
  Block& block = function.block(id);
  std::swap(block.successors[0], block.successors[keptSuccessor]);
  adoptSuccessors(function, id);
  for (; block.successors.size() > 1; block.successors.pop()) {
    detach(function, block.successors.back());
  }
  Instruction& jump = block.terminator();
  function.rewrite(jump, Opcode::Jump, {});
  jump.defCount = jump.operandCount = 0;
  jump.type = Type::None;
  jump.condition = Condition::Eq;
  jump.flags = {};
  jump.detail = 0;
}

void invertBranch(Function& function, BlockId id) {
  Block& block = function.block(id);
  std::swap(block.successors[0], block.successors[1]);
  adoptSuccessors(function, id);
  Instruction& branch = block.terminator();
  branch.condition = negated(branch.condition);
  bool wasLikely = branch.is(InstructionFlag::Likely);
  branch.flags.set(InstructionFlag::Likely, branch.is(InstructionFlag::Unlikely));
  branch.flags.set(InstructionFlag::Unlikely, wasLikely);
}

BlockId splitEdge(Function& function, BlockId from, uint32_t successor) {
  BlockId middleId = function.newBlock(from);
  Block& middle = function.block(middleId);
  Block& source = function.block(from);
  Edge edge = std::exchange(source.successors[successor], {middleId, 0});
  if (edge.block == from) source.loopFacts = {};
  middle.predecessors.push(function.arena(), {from, successor});
  middle.successors.push(function.arena(), edge);
  adoptSuccessors(function, middleId);
  if (function.info(source.terminator()).meaning == Opcode::IndirectJump) {
    middle.label = std::exchange(function.block(edge.block).label, {});
  }
  Builder(function, middleId, source.terminator().location).add(Opcode::Jump, Type::None, {}, {});
  return middleId;
}

BlockId splitBlock(Function& function, Instruction& first) {
  BlockId rest = function.newBlock(first.block);
  function.blockOf(first).loopFacts = {};
  moveTail(function, first, rest);
  return rest;
}

void mergeSuccessor(Function& function, BlockId id) {
  Block& block = function.block(id);
  BlockId mergedId = block.successor();
  Block& merged = function.block(mergedId);
  assert(block.successors.size() == 1 && merged.predecessors.size() == 1 && mergedId != id);
  for (Instruction& phi : merged.phis()) phi.opcode = Opcode::Copy;
  merged.predecessors.pop();
  function.erase(block.terminator());
  moveTail(function, *merged.first, id);
  function.discardBlock(mergedId);
}

void removeBlock(Function& function, BlockId block) {
  removeSuccessors(function, block);
  function.discardBlock(block);
}

bool removeUnreachableBlocks(Function& function) {
  IdVector<BlockId, uint8_t> isReached(function.blockCount());
  std::vector<BlockId> pending;
  pending.reserve(function.blockCount());
  pending.push_back(function.entry());
  isReached[function.entry()] = true;
  while (!pending.empty()) {
    const Block& block = function.block(pending.back());
    pending.pop_back();
    for (Edge edge : block.successors) {
      if (!std::exchange(isReached[edge.block], true)) pending.push_back(edge.block);
    }
  }

  for (BlockId block : function.blocks()) {
    if (isReached[block]) continue;
    removeSuccessors(function, block);
    pending.push_back(block);
  }
  for (BlockId block : pending) function.discardBlock(block);
  return !pending.empty();
}

}  // namespace minicc
