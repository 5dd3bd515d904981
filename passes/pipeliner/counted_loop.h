// The loops that the pipeliner takes: one block of selected code, which goes round until a counter
// reaches a limit. This numbers its instructions, and finds where each use gets its value.
#pragma once

#include <optional>
#include <vector>

#include "passes/analysis/induction.h"

namespace minicc {

/// The position of an instruction in CountedLoop::body.
using NodeId = uint32_t;
constexpr NodeId kNoNode = UINT32_MAX;

struct LoopValue {
  ValueId id;
  Instruction* definition;
  NodeId node;  ///< None for a phi.
  /// For a 64-bit phi that one instruction steps by a small constant, and for that instruction's
  /// result: the phi. An address can use any iteration's such value, with another offset.
  const Instruction* induction = nullptr;
  int64_t step = 0;
};

/// Where a use gets its value once phis are looked through.
struct Producer {
  NodeId node = kNoNode;  ///< None if no instruction of the loop computes it.
  ValueId value = {};
  uint32_t distance = 0;  ///< How many iterations earlier.
};

/// Why a loop is left alone.
struct Obstacle {
  std::string_view reason;
  Location location = {};
};

class CountedLoop {
 public:
  static constexpr std::string_view kNotCounted =
      "it does not end by comparing an induction variable of constant step with a fixed limit";
  static constexpr std::string_view kSeveralEntries = "it has several ways in";

  static bool isOwnSuccessor(const Function& function, BlockId id) {
    const Block& block = function.block(id);
    return block.successors.size() == 2 && (block.successor(0) == id || block.successor(1) == id);
  }
  /// The cheap tests, for a block that is its own successor.
  static std::optional<Obstacle> findObstacle(const Function& function, BlockId block);
  /// Needs a block with no obstacle.
  CountedLoop(Function& function, BlockId block);

  Function& function;
  BlockId block;
  uint32_t backSuccessor;
  /// Every instruction but the phis. The branch is the last.
  std::vector<Instruction*> body;
  std::vector<LoopValue> values;  ///< In order of id.
  LoopView view;
  uint32_t entryIndex;
  std::optional<TripCount> trips;  ///< Without one it is not a counted loop after all.

  NodeId size() const { return body.size(); }
  NodeId branch() const { return size() - 1; }
  Location location() const { return body.back()->location; }
  /// Null for an operand that does not change in the loop.
  const LoopValue* find(const Operand& operand) const;
  const Operand& initialValue(const Instruction& phi) const { return phi.use(entryIndex); }
  const Operand& nextValue(const Instruction& phi) const { return phi.use(1 - entryIndex); }
  Producer producerOf(Operand use) const;

  /// The induction phi, if `use` is a part of an address that can be moved across its increment.
  const Instruction* rebasableInduction(NodeId user, const Operand& use) const;
  bool isIncrement(NodeId node) const;
};

}  // namespace minicc
