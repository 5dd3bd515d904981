// A basic block: phis, then other instructions, then exactly one terminator.
#pragma once

#include <string_view>

#include "mir/ir/instruction.h"
#include "mir/support/arena_vector.h"

namespace minicc {

/// One end of an edge: the block at the other end, and where this edge is in that block's list.
/// So `successors[i].index` selects the operand of the successor's phis that this edge supplies.
/// Two blocks may be joined by several edges.
struct Edge {
  BlockId block;
  uint32_t index;
};

enum class LoopRole : uint8_t {
  Main,
  Remainder,  ///< Runs the few iterations that a faster version leaves undone.
  Fallback,   ///< Runs where the checks before a faster version fail.
};

/// What is known of a block that is a loop by itself. edges.h forgets it when the back edge
/// changes.
struct LoopFacts {
  LoopRole role = LoopRole::Main;
  // In these two, zero means that nothing is known.
  uint8_t greatestTripCount = 0;
  /// An access may run before those that are below it in the block and belong to iterations fewer
  /// than this many earlier.
  uint8_t safeDistance = 0;

  bool operator==(const LoopFacts&) const = default;
};

struct Block {
  // Function and edges.h maintain these.
  Instruction* first = nullptr;
  Instruction* last = nullptr;
  ArenaVector<Edge> predecessors;
  ArenaVector<Edge> successors;
  BlockId previous;  ///< Neighbours in the order of emission.
  BlockId next;
  bool isRemoved = false;

  bool isAligned = false;  ///< The head of a hot loop, to be aligned in memory.
  LoopFacts loopFacts;
  /// Non-zero in a loop with a modulo schedule; see Function::placements.
  uint16_t initiationInterval = 0;
  /// The symbol that is this block's address. Every successor of an IndirectJump has one.
  SymbolId label;
  std::string_view name;  ///< May be empty.

  BlockId successor(uint32_t index = 0) const { return successors[index].block; }
  BlockId predecessor(uint32_t index = 0) const { return predecessors[index].block; }
  Instruction& terminator() const { return *last; }
  bool hasPhis() const { return first && first->isPhi(); }
  Instruction* firstNonPhi() const {
    Instruction* instruction = first;
    while (instruction && instruction->isPhi()) instruction = instruction->next;
    return instruction;
  }

  Forwards instructions() const { return {first, nullptr}; }
  Backwards reversed() const { return {last, nullptr}; }
  Forwards phis() const { return {first, firstNonPhi()}; }
  /// Neither the phis nor the terminator.
  Forwards body() const { return {firstNonPhi(), last}; }
};

}  // namespace minicc
