// Adds instructions at one place in a function. It adds exactly what it is asked to, and folds
// nothing. Operands carry their types, so most calls need none.
#pragma once

#include <initializer_list>
#include <span>

#include "mir/ir/function.h"

namespace minicc {

struct SwitchCase {
  int64_t number;
  BlockId target;
};

class Builder {
 public:
  using Operands = std::initializer_list<Operand>;

  /// Adds at the end of `block`.
  Builder(Function& function, BlockId block, Location location = {})
      : location(location), function_(&function), block_(block) {}
  /// Adds before `before`, with its location.
  Builder(Function& function, Instruction& before)
      : location(before.location), function_(&function), block_(before.block), before_(&before) {}
  /// Gives an empty function its entry block and `parameters`, and adds after them.
  static Builder startFunction(Function& function);

  /// What new instructions are marked with.
  Location location;

  Function& function() const { return *function_; }
  BlockId block() const { return block_; }
  void moveToEnd(BlockId block) {
    block_ = block;
    before_ = nullptr;
  }
  void moveBefore(Instruction& before) {
    block_ = before.block;
    before_ = &before;
  }

  Instruction& add(Opcode opcode, Type type, std::span<const Operand> defs,
                   std::span<const Operand> uses);
  Instruction& add(Opcode opcode, Type type, Operands defs, Operands uses) {
    return add(opcode, type, std::span(defs), std::span(uses));
  }
  /// Adds an instruction that defines one new value, and returns the value.
  Operand compute(Opcode opcode, Type type, Type resultType, Operands uses) {
    Operand result = function_->newValue(resultType);
    add(opcode, type, {result}, uses);
    return result;
  }
  /// The instruction added last.
  Instruction& last() const {
    return before_ ? *before_->previous : *function_->block(block_).last;
  }

  Operand copy(Operand x) { return unary(Opcode::Copy, x); }
  Operand unary(Opcode opcode, Operand x) { return compute(opcode, x.type, x.type, {x}); }
  Operand binary(Opcode opcode, Operand x, Operand y, Flags<InstructionFlag> flags = {});
  Operand binary(Opcode opcode, Operand x, int64_t y) {
    return binary(opcode, x, Operand::ofInteger(x.type, y));
  }
  Operand convert(Opcode opcode, Type to, Operand x) { return compute(opcode, x.type, to, {x}); }
  /// An integer as another integer type: by extension, by truncation, or as it is.
  Operand resizeInteger(Type to, Operand x, bool isSigned);
  Operand compare(Condition condition, Operand a, Operand b);
  Operand select(Condition condition, Operand a, Operand b, Operand x, Operand y);
  /// An Address operand as a plain pointer, which for `[%p + 8]` takes an instruction.
  Operand pointerTo(Operand address);

  // Where these take an address, it may be a pointer or `pointer.at(offset)`.
  Operand load(Type type, Operand address, MemoryAccess access = {});
  void store(Operand x, Operand address, MemoryAccess access = {});
  void copyMemory(Operand to, Operand from, uint64_t size, MemoryAccess access = {});
  void setMemory(Operand to, Operand byte, uint64_t size, MemoryAccess access = {});

  /// Defines a new value for each scalar result of `signature`, which must outlive the function.
  Instruction& call(const Signature& signature, Operand callee, std::span<const Operand> arguments);
  /// Puts a phi first in `block`, with an undef operand for each predecessor that it has so far.
  Instruction& phi(BlockId block, Type type);

  // Terminators, which add their edges too. The new edge is its target's last predecessor.
  void jump(BlockId target);
  Instruction& branch(Condition condition, Operand a, Operand b, BlockId ifTrue, BlockId ifFalse);
  /// Cases with the same target share one edge.
  void switchOn(Operand x, BlockId otherwise, std::span<const SwitchCase> cases);
  void indirectJump(Operand pointer, std::span<const BlockId> targets);
  void returnValues(std::span<const Operand> results) {
    add(Opcode::Return, Type::None, std::span<const Operand>(), results);
  }
  void unreachable() { add(Opcode::Unreachable, Type::None, {}, {}); }

 private:
  Instruction& place(Instruction& instruction) {
    instruction.location = location;
    function_->insert(instruction, block_, before_);
    return instruction;
  }

  Function* function_;
  BlockId block_;
  Instruction* before_ = nullptr;
};

}  // namespace minicc
