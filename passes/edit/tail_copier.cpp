// A copy of the tail replaces the predecessor's jump. The tail's phis become copies of what that
// predecessor brought. They all read before any writes, since one may read another:
//
//     tail:                         predecessor:
//       %a = phi %b, ...              %1 = copy %b
//       %b = phi %a, ...     =>       %2 = copy %a
//                                     %a' = copy %1
//                                     %b' = copy %2
//
// Until the updater has run, %a and %a' are one variable, so the code is right as it stands.

#include "passes/edit/tail_copier.h"

#include <algorithm>
#include <functional>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "mir/ir/forwarding.h"
#include "passes/analysis/known.h"
#include "passes/edit/block_cloner.h"

namespace minicc {

namespace {

// Both of these are searched linearly, for each edge.
constexpr size_t kMostConstants = 16;
constexpr size_t kMostCases = 256;
/// How far back a branch that decides the tail's is looked for.
constexpr uint32_t kMostBlocksSearched = 12;

/// What `use`, in `tail`, is called in the predecessor. Nothing if the tail computes it.
Operand translated(const Function& function, const Operand& use, Edge tail) {
  const Instruction* definition = function.definition(use);
  if (!definition || definition->block != tail.block) return use;
  return definition->isPhi() ? definition->use(tail.index) : Operand();
}

/// Given that `x known bound` holds, whether `x asked other` does.
std::optional<bool> follows(Condition known, const Operand& bound, Condition asked,
                            const Operand& other) {
  if (bound == other && !bound.isUndef()) return implies(known, asked);
  if (!bound.isImmediate() || !other.isImmediate() || comparesFloats(known)) return {};
  // A range cannot leave out one number, so equality is asked apart.
  if (isEquality(asked) && !holds(known, other, bound)) return asked == Condition::Ne;
  Known x = Known::anyOf(bound.type).given(known, Known::exactly(bound.number));
  return decide(asked, x, Known::exactly(other.number));
}

/// The one value that a phi merges, if there is only one.
Operand onlyOperand(const Instruction& phi, Forwarding& forwarding) {
  Operand first = forwarding.resolved(phi.use(0));
  auto isSame = [&](const Operand& use) { return forwarding.resolved(use) == first; };
  return std::ranges::all_of(phi.uses(), isSame) ? first : Operand();
}

}  // namespace

uint32_t codeSize(const Function& function, BlockId block, uint32_t limit) {
  uint32_t size = 0;
  for (const Instruction* at = function.block(block).last; at && !at->isPhi() && size <= limit;
       at = at->previous) {
    size += !function.has(*at, Trait::NoCode);
  }
  return size;
}

std::optional<uint32_t> TailCopier::predict(Edge entry) {
  Edge edge = function_.block(entry.block).successors[entry.index];
  const Block& tail = function_.block(edge.block);
  findConstants(tail, edge.index);

  const Instruction& terminator = tail.terminator();
  if (terminator.useCount() > kMostCases) return {};
  if (auto taken = takenSuccessor(terminator, std::bind_front(&TailCopier::simplified, this)))
    return taken;
  if (terminator.opcode != Opcode::Branch) return {};
  std::optional<bool> isTaken = isImplied(terminator, entry);
  return isTaken ? std::optional<uint32_t>(*isTaken ? 0 : 1) : std::nullopt;
}

bool TailCopier::predictsNext(Edge entry) const {
  const Block& tail = function_.block(function_.block(entry.block).successor(entry.index));
  return std::any_of(tail.successors.begin(), tail.successors.end(), [&](Edge next) {
    const Block& block = function_.block(next.block);
    const Instruction& branch = block.terminator();
    return block.predecessors.size() == 1 && !branch.previous && branch.opcode == Opcode::Branch &&
           isImplied(branch, entry);
  });
}

void TailCopier::findConstants(const Block& tail, uint32_t predecessor) {
  constants_.clear();

  for (const Instruction* at = tail.first; at && constants_.size() < kMostConstants;
       at = at->next) {
    std::optional<Operand> result;
    if (at->isPhi()) {
      if (at->use(predecessor).isImmediate()) result = at->use(predecessor);
    } else if (constants_.empty()) {
      return;
    } else if (isGeneric(at->opcode)) {
      result = evaluate(*at, std::bind_front(&TailCopier::simplified, this));
    }
    if (result) constants_.emplace_back(at->def().value(), *result);
  }
}

Operand TailCopier::simplified(const Operand& use) const {
  for (const auto& [value, constant] : constants_) {
    if (use.isValue() && use.value() == value) return constant;
  }
  return use;
}

/// Whether a branch on the way to `entry` has already settled the comparison that `branch` makes.
std::optional<bool> TailCopier::isImplied(const Instruction& branch, Edge entry) const {
  Edge tail = function_.block(entry.block).successors[entry.index];
  Operand a = translated(function_, branch.use(0), tail);
  Operand b = translated(function_, branch.use(1), tail);
  if (!a.isValue()) return {};
  // The same name may mean another value further back.
  uint32_t reach = ssa_.isRedefined(a) || ssa_.isRedefined(b) ? 1 : kMostBlocksSearched;
  for (; reach > 0; --reach) {
    const Block& from = function_.block(entry.block);
    const Instruction& earlier = from.terminator();
    if (earlier.opcode == Opcode::Branch && earlier.use(0) == a) {
      Condition known = entry.index == 0 ? earlier.condition : negated(earlier.condition);
      if (auto answer = follows(known, earlier.use(1), branch.condition, b)) return answer;
    }
    if (from.predecessors.size() != 1) break;
    entry = from.predecessors[0];
  }
  return {};
}

void TailCopier::copyOnto(Edge entry) {
  std::optional<uint32_t> predicted = predict(entry);
  BlockId into = entry.block;
  if (function_.block(into).terminator().opcode != Opcode::Jump) {
    into = splitEdge(function_, into, entry.index);
  }
  Edge edge = function_.block(into).successors[0];
  const Block& tail = function_.block(edge.block);
  Instruction& jump = function_.block(into).terminator();

  resolvePhis(tail, jump, edge.index);
  for (const Instruction& original : tail.body()) {
    function_.insertBefore(cloneAndRedefine(function_, original, ssa_), jump);
  }
  removeSuccessors(function_, into);
  if (!predicted) {
    function_.erase(jump);
    function_.append(cloneAndRedefine(function_, tail.terminator(), ssa_), into);
  }
  for (uint32_t i = 0; i < tail.successors.size(); ++i) {
    if (predicted && i != *predicted) continue;
    Edge model = tail.successors[i];
    addEdgeLike(function_, into, model.block, model);
    // Constants are handed on at once, so that the successor's branch can be predicted in turn.
    for (Instruction& phi : function_.block(model.block).phis()) {
      phi.uses().back() = simplified(phi.uses().back());
    }
    changed_.push_back(model.block);
  }
  changed_.push_back(edge.block);
  changed_.push_back(into);
}

void TailCopier::resolvePhis(const Block& tail, Instruction& jump, uint32_t predecessor) {
  Builder builder(function_, jump);
  size_t next = copies_.size();
  for (const Instruction& phi : tail.phis()) {
    builder.compute(Opcode::Copy, phi.type, phi.type, {phi.use(predecessor)});
    copies_.push_back(&builder.last());
  }
  for (const Instruction& phi : tail.phis()) {
    Operand brought = copies_[next++]->result();
    copies_.push_back(&builder.add(Opcode::Copy, phi.type, {ssa_.redefine(phi.def())}, {brought}));
  }
}

void TailCopier::finish() {
  if (changed_.empty()) return;
  removeUnreachableBlocks(function_);
  ssa_.repairUses();
  std::ranges::sort(changed_);
  changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
  std::erase_if(changed_, [&](BlockId block) { return function_.block(block).isRemoved; });
  propagateCopies();
  for (BlockId block : changed_) straighten(block);
  copies_.clear();
  changed_.clear();
}

void TailCopier::propagateCopies() {
  Forwarding forwarding(function_);
  for (Instruction* copy : copies_) {
    if (!copy->isErased()) forwarding.replaceAndErase(*copy, copy->use(0));
  }
  for (BlockId block : changed_) {
    for (Instruction& phi : function_.block(block).phis()) {
      if (Operand source = onlyOperand(phi, forwarding)) forwarding.replaceAndErase(phi, source);
    }
  }
  forwarding.apply();
}

/// Merges a block into its last predecessor, or bypasses it if it only jumps.
void TailCopier::straighten(BlockId id) {
  const Block& block = function_.block(id);
  if (block.predecessors.size() != 1) return;
  Edge entry = block.predecessors[0];
  if (function_.block(entry.block).terminator().opcode == Opcode::Jump) {
    // Moving a long block for each of a chain of short ones would take quadratic time.
    constexpr uint32_t kLongestMoved = 256;
    if (codeSize(function_, id, kLongestMoved) <= kLongestMoved)
      mergeSuccessor(function_, entry.block);
  } else if (block.first->opcode == Opcode::Jump && !block.label) {
    Edge exit = block.successors[0];
    uint32_t index = redirectEdge(function_, entry.block, entry.index, exit.block);
    for (Instruction& phi : function_.block(exit.block).phis())
      phi.use(index) = phi.use(exit.index);
    removeBlock(function_, id);
  }
}

}  // namespace minicc
