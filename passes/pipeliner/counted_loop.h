// The loops that the pipeliner takes: one block of selected code, which goes round until a counter
// reaches a limit. This describes such a loop, and how its values change from one iteration to the
// next.
#pragma once

#include <optional>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

/// The position of an instruction in CountedLoop::body.
using NodeId = uint32_t;
constexpr NodeId kNoNode = UINT32_MAX;

/// A number that is `terms + constant + stride * i` in iteration i.
struct Progression {
  /// A multiple of a value from outside the loop, sign-extended, or of an address.
  struct Term {
    Operand value;
    int64_t factor;
    bool operator==(const Term&) const = default;
  };

  std::vector<Term> terms = {};  ///< In a fixed order, so that sums can be compared.
  int64_t constant = 0;
  int64_t stride = 0;
  /// The sum is right in as many bits as this type has.
  Type type = Type::I64;
  /// It is right in all 64 bits, as the sign extension of the narrow number.
  bool extendsExactly = true;

  void add(const Progression& other, int64_t factor);
};

struct LoopValue {
  ValueId id;
  Instruction* definition;
  NodeId node;  ///< None for a phi.
  std::optional<Progression> progression = {};
  /// For a 64-bit phi that one instruction steps by a small constant, and for that instruction's
  /// result: the phi. An address can use any iteration's such value, with another offset.
  const Instruction* induction = nullptr;
};

/// Where a use gets its value once phis are looked through.
struct Producer {
  NodeId node = kNoNode;  ///< None if no instruction of the loop computes it.
  ValueId value = {};
  uint32_t distance = 0;  ///< How many iterations earlier.
};

/// Why a loop is left alone.
struct Obstacle {
  const char* reason;
  Location location = {};
};

class CountedLoop {
 public:
  static constexpr const char* kNotCounted = "it does not end by comparing a counter with a limit";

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

  /// The loop goes on after iteration i if `counter continues limit` holds. Without a counter it is
  /// not a counted loop after all.
  std::optional<Progression> counter;
  Condition continues = Condition::Ne;
  Progression limit;  ///< It has no stride.

  NodeId size() const { return body.size(); }
  NodeId branch() const { return size() - 1; }
  Location location() const { return body.back()->location; }
  /// Null for an operand that does not change in the loop.
  const LoopValue* find(const Operand& operand) const;
  const Operand& initialValue(const Instruction& phi) const { return phi.use(1 - backIndex()); }
  const Operand& nextValue(const Instruction& phi) const { return phi.use(backIndex()); }
  Producer producerOf(Operand use) const;

  /// The induction phi, if `use` is a part of an address that can be moved across its increment.
  const Instruction* rebasableInduction(NodeId user, const Operand& use) const;
  bool isIncrement(NodeId node) const;
  std::optional<Progression> addressOf(const Instruction& instruction) const;
  /// Whether the number of iterations follows from the counter's distance to the limit.
  bool hasTripCount() const;

 private:
  uint32_t backIndex() const { return function.block(block).successors[backSuccessor].index; }
  void findInduction(LoopValue& phi);
  std::optional<Progression> progressionOf(const Operand& use) const;
  std::optional<Progression> evaluate(const Instruction& instruction) const;
  void findCounter();
};

}  // namespace minicc
