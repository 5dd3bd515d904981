// A forward data-flow problem. An assignment binds a piece of a variable. Where paths join, the
// piece has the phi that SSA construction put there; or else the value that all paths agree on; or
// else none, for no code needs it and no phi may be added for a debugger's sake.
//
// States only shrink from round to round, and are of bounded size.

#include "passes/ssa/variable_tracker.h"

#include <algorithm>

#include "mir/analysis/block_worklist.h"

namespace minicc {

bool VariableTracker::isNeeded(const Function& function, const SlotPieces& cut) {
  for (uint32_t i = 0; i < cut.ranges.size(); ++i) {
    if (function.slots[SlotId(i)].variable.id && cut.ranges[SlotId(i)].count) return true;
  }
  return false;
}

VariableTracker::VariableTracker(Function& function, const SlotPieces& cut)
    : function_(function),
      states_(VariableStates::of(function)),
      pieces_(cut.pieces.size()),
      positions_(function.instructionCount()),
      blocks_(function.blockCount()) {
  // Slots that inlining adds later will not be in the order of the source.
  IdVector<SlotId, SlotId> scopeEnds = std::exchange(states_.scopeEnds, {});
  scopeEnds.grow(function.slots.size());
  scopes_.assign(states_.pieces.size());
  for (uint32_t i = 0; i < cut.ranges.size(); ++i) {
    const SlotPieces::Range& range = cut.ranges[SlotId(i)];
    VariableInstance variable = function.slots[SlotId(i)].variable;
    for (uint32_t k = range.first; variable.id && k < range.first + range.count; ++k) {
      const Piece& piece = cut.pieces[k];
      pieces_[VariableId(k)] =
          states_.pieces.add({variable, piece.offset, uint8_t(sizeOf(piece.type))});
      scopes_.add({SlotId(i), scopeEnds[SlotId(i)]});
    }
  }
  uint32_t next = 1;
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      positions_[instruction.id] = next++;
    }
  }
}

void VariableTracker::beginAccess(const Instruction& access) {
  positions_.grow(function_.instructionCount(), position_);
  position_ = positions_[access.id];
  block_ = access.block;
}

void VariableTracker::noteAssignment(VariableId variable, Operand value) {
  if (PieceId piece = pieces_[variable]) {
    blocks_[block_].assignments.push_back({position_, {piece, value.plain()}});
  }
}

void VariableTracker::finish(std::span<const AddedPhi> phis,
                             std::span<const BlockId> reversePostOrder) {
  positions_.grow(function_.instructionCount(), position_);
  for (auto [variable, phi] : phis) {
    if (PieceId piece = pieces_[variable]) {
      blocks_[phi->block].assignments.push_back({0, {piece, phi->result()}});
    }
  }
  for (BlockFacts& facts : blocks_) {
    std::ranges::stable_sort(facts.assignments, {}, &Assignment::position);
    for (auto& [position, binding] : facts.assignments) {
      binding.value = states_.resolved(binding.value);
    }
  }
  BlockWorklist stale(function_, reversePostOrder);
  while (BlockId block = stale.take()) {
    if (!propagate(block)) continue;
    for (Edge edge : function_.block(block).successors) stale.add(edge.block);
  }
  for (BlockId block : reversePostOrder) label(block);
}

void VariableTracker::apply(State& state, const Binding& binding) const {
  SlotId assigned = scopes_[binding.piece].slot;
  std::erase_if(state, [&](const Binding& old) { return scopes_[old.piece].end <= assigned; });
  auto at = std::ranges::lower_bound(state, binding.piece, {}, &Binding::piece);
  if (at == state.end() || at->piece != binding.piece) at = state.insert(at, binding);
  *at = binding;
  VariableStates::trim(state);
}

bool VariableTracker::propagate(BlockId block) {
  BlockFacts& facts = blocks_[block];
  bool hasChanged = !facts.isReached;
  bool isFirst = hasChanged;
  for (Edge edge : function_.block(block).predecessors) {
    const BlockFacts& before = blocks_[edge.block];
    if (!before.isReached) continue;
    if (std::exchange(isFirst, false)) {
      facts.onEntry = before.onExit;
      continue;
    }
    auto at = before.onExit.begin();
    auto differs = [&](const Binding& binding) {
      while (at != before.onExit.end() && at->piece < binding.piece) ++at;
      return at == before.onExit.end() || *at != binding;
    };
    hasChanged |= std::erase_if(facts.onEntry, differs) != 0;
  }
  if (!hasChanged) return false;
  facts.isReached = true;
  facts.onExit = facts.onEntry;
  for (const Assignment& assignment : facts.assignments) apply(facts.onExit, assignment.binding);
  return true;
}

void VariableTracker::label(BlockId block) {
  const BlockFacts& facts = blocks_[block];
  State state = facts.onEntry;
  auto next = facts.assignments.begin();
  // An instruction may have a state already, of variables that were promoted before.
  StateId earlier;
  StateId joined;
  bool isStale = true;
  for (Instruction& instruction : function_.block(block).instructions()) {
    uint32_t position = instruction.isPhi() ? 1 : positions_[instruction.id];
    for (; next != facts.assignments.end() && next->position < position; ++next) {
      apply(state, next->binding);
      isStale = true;
    }
    StateId own = states_.stateAt(instruction.location);
    if (std::exchange(isStale, false) || own != earlier) {
      joined = states_.addState(states_.bindingsOf(own), state);
    }
    earlier = own;
    instruction.location = states_.withState(instruction.location, joined);
  }
}

}  // namespace minicc
