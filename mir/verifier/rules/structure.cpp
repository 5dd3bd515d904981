// Blocks, edges, and which instructions may stand where.

#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

/// Whether edge `index` of `block` leads to a block whose `otherSide` list leads back.
bool isMirrored(const Function& function, BlockId block, uint32_t index, Edge edge,
                ArenaVector<Edge> Block::* otherSide) {
  if (edge.block.index() >= function.blockCount()) return false;
  const ArenaVector<Edge>& edges = function.block(edge.block).*otherSide;
  return edge.index < edges.size() && edges[edge.index].block == block &&
         edges[edge.index].index == index;
}

void checkEdges(Report& report, BlockId id) {
  const Block& block = report.function.block(id);
  for (uint32_t i = 0; i < block.successors.size(); ++i) {
    if (isMirrored(report.function, id, i, block.successors[i], &Block::predecessors)) continue;
    report.add("edges", id, "the edge to ", block.successor(i), " is not among its predecessors");
  }
  for (uint32_t i = 0; i < block.predecessors.size(); ++i) {
    if (isMirrored(report.function, id, i, block.predecessors[i], &Block::successors)) continue;
    report.add("edges", id, "the edge from ", block.predecessor(i), " is not among its successors");
  }
}

void checkOrder(Report& report, BlockId id) {
  const Function& function = report.function;
  const Block& block = function.block(id);
  const Instruction* previous = nullptr;
  bool hasEnded = false;
  for (const Instruction* at = block.first; at; previous = at, at = at->next) {
    if (at->block != id || at->previous != previous || (!at->next && at != block.last)) {
      return report.add("links", id, "the block's list of instructions is broken");
    }
    hasEnded |= function.has(*at, Trait::Terminator);
    if (at->next && function.has(*at, Trait::Terminator)) {
      report.add("terminator", *at, "a terminator must be the last instruction of its block");
    }
    if (at->isPhi() && previous && !previous->isPhi()) {
      report.add("phi-position", *at,
                 "a phi must come before all else in its block, and cannot be in the entry");
    }
    if ((at->opcode == Opcode::Parameters) != (!previous && id == function.entry())) {
      report.add("entry", *at, "'parameters' must come first in the entry block, and nowhere else");
    }
  }
  if (!hasEnded) {
    report.add("terminator", previous ? Site(*previous) : Site(id),
               "the block does not end in a terminator, such as 'jump' or 'return'");
  }
}

void checkSuccessorCount(Report& report, const Block& block) {
  const OpcodeInfo& info = report.function.info(block.terminator());
  uint32_t count = block.successors.size();
  if (info.meaning == Opcode::Switch || info.meaning == Opcode::JumpTable) {
    if (count == 0) report.add("successors", block.terminator(), "there is nowhere to go");
  } else if (info.meaning != Opcode::IndirectJump) {
    uint32_t expected = info.is(Trait::Branch) ? 2 : info.opcode == Opcode::Jump ? 1 : 0;
    if (count == expected) return;
    report.add("successors", block.terminator(), "'", info.name, "' takes ", expected,
               expected == 1 ? " successor" : " successors", ", not ", count);
  }
}

void checkIndirectJump(Report& report, const Block& block) {
  IdVector<BlockId, uint8_t> isSeen(report.function.blockCount());
  for (Edge edge : block.successors) {
    if (!report.function.block(edge.block).label) {
      report.add("label", block.terminator(), "block ", edge.block, " has no label to jump to");
    } else if (std::exchange(isSeen[edge.block], true)) {
      report.add("label", block.terminator(), "block ", edge.block, " is a successor twice");
    }
  }
}

void checkJumpThrough(Report& report, const Block& block) {
  const Function& function = report.function;
  const Block& target = function.block(block.successor());
  Opcode meaning = function.info(target.terminator()).meaning;
  bool isDispatch = meaning == Opcode::IndirectJump || meaning == Opcode::JumpTable;
  for (const Instruction& instruction : target.body()) {
    if (!function.has(instruction, Trait::NoCode)) isDispatch = false;
  }
  if (isDispatch && function.form >= Form::Allocated) return;
  report.add("through", block.terminator(), "block ", block.successor(),
             " is not just an indirect jump or a jump table in allocated code");
}

}  // namespace

void checkStructure(Report& report) {
  const Function& function = report.function;
  if (!function.entry()) return report.add("entry", {}, "the function has no blocks");
  for (Edge edge : function.block(function.entry()).predecessors) {
    const Instruction* jump = function.block(edge.block).last;
    report.add("entry", jump ? Site(*jump) : Site(edge.block),
               "nothing may jump to the entry, but ", edge.block, " does");
  }
  for (BlockId block : function.blocks()) {
    checkEdges(report, block);
    checkOrder(report, block);
  }
  if (!report.faults.empty()) return;

  // Splitting an edge of an indirect jump moves a label, which works only if there is one such
  // jump.
  bool hasIndirectJump = false;
  for (BlockId id : function.blocks()) {
    const Block& block = function.block(id);
    const Instruction& terminator = block.terminator();
    checkSuccessorCount(report, block);
    if (terminator.is(InstructionFlag::Through) && block.successors.size() == 1) {
      checkJumpThrough(report, block);
    }
    if (function.info(terminator).meaning != Opcode::IndirectJump) continue;
    checkIndirectJump(report, block);
    if (std::exchange(hasIndirectJump, true) && function.form < Form::Allocated) {
      report.add("indirect-jump", terminator, "a function's indirect jumps must share one block");
    }
  }
}

}  // namespace minicc::verifier
