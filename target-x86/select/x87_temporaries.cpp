// Generic code keeps every F80 in memory, and to store or load one takes many cycles. But the
// temporaries of an expression are made and used in the order of a stack, so they can stay where
// the x87 leaves them.
//
//     f80.mul [$t], [a], [b]              push a;  push b;  mul
//     f80.add [r], [$t], [c]       =>     push c;  add;  pop r
//
// A temporary is a slot that is written once and then read once, in one block. The search follows
// the stack as it would be if all of them stayed on it. One that is in the way goes to memory after
// all, which disturbs no other. Linear in the size of the function.

#include "target-x86/select/x87_temporaries.h"

#include <algorithm>

namespace minicc::x86 {

namespace {

/// The stack has eight registers, and an operation may push two.
constexpr size_t kMostWaiting = 6;

/// Null if it writes no F80.
const Operand* resultOf(const Function& function, const Instruction& instruction) {
  return function.has(instruction, Trait::Stores) ? instruction.address() : nullptr;
}

/// Whether the instruction may need the x87 stack to be empty.
bool mayCall(const Function& function, const Instruction& instruction) {
  return function.has(instruction, Trait::Opaque) || instruction.opcode == Opcode::CopyMemory ||
         instruction.opcode == Opcode::SetMemory || instruction.opcode == Opcode::ThreadAddress;
}

class Search {
 public:
  explicit Search(const Function& function) : function_(function) {}

  IdVector<SlotId, uint8_t> run() {
    for (BlockId block : function_.blocks()) {
      for (const Instruction& instruction : function_.block(block).instructions()) {
        visit(instruction);
      }
      waiting_.clear();
    }
    return std::move(stays_);
  }

 private:
  void countMentions() {
    mentions_.assign(function_.slots.size());
    stays_.assign(function_.slots.size());
    for (BlockId block : function_.blocks()) {
      for (const Instruction& instruction : function_.block(block).instructions()) {
        for (const Operand& use : instruction.uses()) {
          if (use.isSlot()) ++mentions_[use.slot()];
        }
      }
    }
  }

  /// Takes the operand off the stack if it is waiting there, and abandons whatever is above it.
  void take(const Operand& input) {
    if (!input.isSlot() || !input.isAddress() || input.number != 0) return;
    auto found = std::ranges::find(waiting_, input.slot());
    if (found == waiting_.end()) return;
    stays_[input.slot()] = true;
    waiting_.erase(found, waiting_.end());
  }

  void visit(const Instruction& instruction) {
    if (function_.info(instruction).family != Family::F80) {
      if (waiting_.empty()) return;
      bool copiesF80 = instruction.opcode == Opcode::CopyMemory &&
                       instruction.use(2).isImmediate(sizeOf(Type::F80));
      if (copiesF80) return take(instruction.use(1));
      if (mayCall(function_, instruction)) waiting_.clear();
      return;
    }
    if (mentions_.empty()) countMentions();
    // Two inputs are wanted with the second on top, except by a compare.
    const Operand* result = resultOf(function_, instruction);
    std::span<const Operand> inputs = instruction.uses().subspan(result ? 1 : 0);
    if (instruction.opcode == Opcode::F80Compare) {
      for (const Operand& input : inputs) take(input);
    } else if (instruction.opcode != Opcode::F80From) {
      for (size_t i = inputs.size(); i-- > 0;) take(inputs[i]);
    }
    if (result && result->isSlot() && result->number == 0 && mentions_[result->slot()] == 2 &&
        function_.slots[result->slot()].size == sizeOf(Type::F80) &&
        waiting_.size() < kMostWaiting) {
      waiting_.push_back(result->slot());
    }
  }

  const Function& function_;
  IdVector<SlotId, uint32_t> mentions_;
  IdVector<SlotId, uint8_t> stays_;
  std::vector<SlotId> waiting_;
};

}  // namespace

IdVector<SlotId, uint8_t> findX87Temporaries(const Function& function) {
  return function.slots.empty() ? IdVector<SlotId, uint8_t>() : Search(function).run();
}

}  // namespace minicc::x86
