#include "passes/inline/specialized_size.h"

#include <algorithm>
#include <functional>
#include <vector>

#include "mir/ir/evaluate.h"

namespace minicc {

namespace {

/// Constants seldom remove more than all but this fraction of a function.
constexpr uint32_t kLargestShrinking = 6;
/// A slow instruction that a constant makes cheap is worth so many more budgets, if it is in a
/// loop.
constexpr uint32_t kBudgetsForGain = 2;

/// Runs through the callee as far as constants decide its way, and adds up the rest.
class Estimator {
 public:
  Estimator(const Function& callee, const Instruction& call)
      : callee_(callee), constants_(callee.valueCount()), isReached_(callee.blockCount()) {
    std::span<const Operand> parameters = callee.parameters().defs();
    for (size_t i = 0; i < parameters.size(); ++i)
      constants_[parameters[i].value()] = call.use(1 + i);
  }

  bool fits(uint32_t budget, bool countsGains) {
    uint32_t size = 0;
    uint32_t gains = 0;
    reach(callee_.entry());
    while (!pending_.empty() && (countsGains || size <= budget)) {
      const Block& block = callee_.block(pending_.back());
      pending_.pop_back();
      for (const Instruction& instruction : block.body()) {
        size += folds(instruction) ? 0 : codeSizeOf(instruction);
        gains += becomesCheap(instruction);
      }
      if (std::optional<uint32_t> taken = decide(block.terminator())) {
        reach(block.successor(*taken));
        continue;
      }
      size += codeSizeOf(block.terminator());
      for (Edge edge : block.successors) reach(edge.block);
    }
    return size <= budget * (1 + (countsGains ? kBudgetsForGain * gains : 0));
  }

 private:
  Operand valueOf(const Operand& use) const {
    return use.isValue() ? constants_[use.value()] : use;
  }

  void reach(BlockId block) {
    if (!std::exchange(isReached_[block], true)) pending_.push_back(block);
  }

  bool folds(const Instruction& instruction) {
    std::optional<Operand> result =
        evaluate(instruction, std::bind_front(&Estimator::valueOf, this));
    if (result) constants_[instruction.def().value()] = *result;
    return result.has_value();
  }

  /// A call through a pointer that becomes direct, or a division that becomes a product.
  bool becomesCheap(const Instruction& instruction) const {
    bool isCall = instruction.opcode == Opcode::Call;
    if (!isCall && !callee_.has(instruction, Trait::MayTrap)) return false;
    const Operand& operand = instruction.use(isCall ? 0 : 1);
    return operand.isValue() && valueOf(operand).isConstant();
  }

  std::optional<uint32_t> decide(const Instruction& terminator) const {
    if (auto taken = takenSuccessor(terminator, std::bind_front(&Estimator::valueOf, this)))
      return taken;
    if (terminator.opcode == Opcode::Branch && isEquality(terminator.condition) &&
        valueOf(terminator.use(0)).isConstant() && valueOf(terminator.use(1)).isImmediate(0)) {
      return terminator.condition == Condition::Eq;  // an address is not null
    }
    return std::nullopt;
  }

  const Function& callee_;
  IdVector<ValueId, Operand> constants_;
  IdVector<BlockId, uint8_t> isReached_;
  std::vector<BlockId> pending_;
};

}  // namespace

bool fitsWhenSpecialized(const FunctionSummary& callee, const Instruction& call, uint32_t budget) {
  bool hasConstants = std::ranges::any_of(call.uses().subspan(1), &Operand::isConstant);
  return hasConstants && callee.size <= kLargestShrinking * budget &&
         Estimator(*callee.function, call)
             .fits(budget, callee.loopCount != 0 && !callee.function->is(FunctionFlag::Small));
}

}  // namespace minicc
