// What is known of each value at one point of a walk down the dominator tree: what follows from its
// definition, and from the branches that lead here.
#pragma once

#include <vector>

#include "mir/analysis/dominators.h"
#include "mir/ir/forwarding.h"
#include "passes/analysis/known.h"

namespace minicc {

/// What the one instruction that defines an integer says of it, for passes that make no such walk.
Known knownFromDefinition(const Function& function, const Operand& x);

class Knowledge {
 public:
  Knowledge(const Function& function, Forwarding& forwarding);

  /// Moves on to the next block of a pre-order walk.
  void enter(BlockId block, const Dominators& dominators);
  /// Works out what is known of an instruction's integer result.
  Known learn(const Instruction& instruction);

  Known of(const Operand& operand) const {
    if (operand.isImmediate()) return Known::exactly(operand.number);
    return isLearned(operand) ? values_[operand.value()].known : Known::anyOf(operand.type);
  }
  /// The outcome of a comparison at this point, if it is certain.
  std::optional<bool> outcome(Condition condition, const Operand& a, const Operand& b) const;

 private:
  static constexpr uint32_t kNoFact = UINT32_MAX;
  struct Entry {
    Known known;
    uint32_t newestFact = kNoFact;
    bool isLearned = false;
  };
  /// `value condition other` holds wherever `block` dominates.
  struct Fact {
    BlockId block;
    ValueId value;
    Condition condition;
    Operand other;
    Entry before;
  };

  bool isLearned(const Operand& operand) const {
    return operand.isValue() && values_.contains(operand.value()) &&
           values_[operand.value()].isLearned;
  }
  void assume(BlockId block, Condition condition, const Operand& a, const Operand& b);
  void assumeCase(BlockId block, const Instruction& terminator, uint32_t successor);
  Known ofPhi(const Instruction& phi) const;

  const Function& function_;
  Forwarding& forwarding_;
  IdVector<ValueId, Entry> values_;
  std::vector<Fact> facts_;  ///< A stack.
};

}  // namespace minicc
