// An instruction, generic or of a target. Instructions and their operands live in their function's
// arena, so a reference to one stays good while others are added.
#pragma once

#include <bit>
#include <cassert>
#include <span>

#include "mir/ir/opcode.h"
#include "mir/support/location.h"

namespace minicc {

enum class Ordering : uint8_t { NotAtomic, Relaxed, Acquire, Release, AcquireRelease, Sequential };

/// What an address is known to be derived from. Two accesses with different bases are disjoint if
/// both bases are Objects, or if one is Restrict and the other is not Unknown.
enum class BaseKind : uint8_t { Unknown, Parameter, Restrict, Object };

/// What is known of an instruction's access to memory. All zero means an ordinary access of which
/// nothing is known.
struct MemoryAccess {
  // Not an aggregate, because g++ 12 cannot value-initialize one with enum bit-fields.
  constexpr MemoryAccess() : ordering(Ordering::NotAtomic), baseKind(BaseKind::Unknown) {}

  uint32_t alignmentLog2 : 3 = 0;
  bool isVolatile : 1 = false;
  Ordering ordering : 3;
  /// Some pairs of alias types promise that two accesses are disjoint: see alias_type.h.
  uint32_t aliasType : 11 = 0;
  /// Filled in by analysis just before selection, which hides how addresses are computed.
  BaseKind baseKind : 2;
  uint32_t base : 12 = 0;

  /// Whether the access must happen, and in its order among others of its kind.
  constexpr bool isOrdered() const { return isVolatile || ordering != Ordering::NotAtomic; }
  constexpr bool operator==(const MemoryAccess&) const = default;
};

enum class InstructionFlag : uint8_t {
  /// Add, Sub, Mul, Neg, Shl: if the signed result wraps, it is arbitrary, even inconsistent.
  NoSignedWrap = 1 << 0,
  /// A branch is expected to go, or not to go, to its first successor.
  Likely = 1 << 1,
  Unlikely = 1 << 2,
  /// A call whose results are returned at once, and which needs nothing of the caller's frame.
  Tail = 1 << 3,
  /// A call that writes no memory and has no other effect; and one that reads none either.
  ReadOnly = 1 << 4,
  Pure = 1 << 5,
  /// A Jump to a block whose only code is an indirect jump or jump table. It is emitted as a copy
  /// of that terminator, so many copies of a dispatch share one list of successors.
  Through = 1 << 6,
  /// As Tail, and it is an error if the call cannot be a jump.
  MustTail = 1 << 7,
};

struct Instruction {
  // Function maintains these.
  Instruction* previous = nullptr;
  Instruction* next = nullptr;
  Operand* firstOperand = nullptr;
  InstructionId id;
  BlockId block;  ///< None once erased.
  uint32_t operandCount : 19 = 0;
  Condition condition : 5 = Condition::Eq;
  uint32_t defCount : 8 = 0;

  Location location;
  /// A MemoryAccess, or the index of a signature or of inline assembly in the function.
  uint32_t detail = 0;
  Opcode opcode = Opcode::Unreachable;
  Type type = Type::None;
  Flags<InstructionFlag> flags;

  static constexpr uint32_t kMaxOperands = (1 << 19) - 1;
  static constexpr uint32_t kMaxDefs = 255;

  std::span<Operand> operands() { return {firstOperand, operandCount}; }
  std::span<Operand> defs() { return {firstOperand, defCount}; }
  std::span<Operand> uses() { return {firstOperand + defCount, useCount()}; }
  std::span<const Operand> operands() const { return {firstOperand, operandCount}; }
  std::span<const Operand> defs() const { return {firstOperand, defCount}; }
  std::span<const Operand> uses() const { return {firstOperand + defCount, useCount()}; }
  uint32_t useCount() const { return operandCount - defCount; }

  const Operand& def(uint32_t index = 0) const {
    assert(index < defCount);
    return firstOperand[index];
  }
  const Operand& use(uint32_t index) const {
    assert(index < useCount());
    return firstOperand[defCount + index];
  }
  Operand& def(uint32_t index = 0) { return const_cast<Operand&>(std::as_const(*this).def(index)); }
  Operand& use(uint32_t index) { return const_cast<Operand&>(std::as_const(*this).use(index)); }
  /// The first definition, as an operand for another instruction to use.
  Operand result() const { return def().plain(); }

  /// The first Address operand, or null.
  const Operand* address() const {
    for (const Operand& operand : uses()) {
      if (operand.isAddress()) return &operand;
    }
    return nullptr;
  }
  Operand* address() { return const_cast<Operand*>(std::as_const(*this).address()); }

  bool is(InstructionFlag flag) const { return flags.has(flag); }
  bool isPhi() const { return opcode == Opcode::Phi; }
  bool isTailCall() const { return flags.has({InstructionFlag::Tail, InstructionFlag::MustTail}); }
  bool isErased() const { return !block; }
  MemoryAccess access() const { return std::bit_cast<MemoryAccess>(detail); }
  void setAccess(MemoryAccess access) { detail = std::bit_cast<uint32_t>(access); }
};
static_assert(sizeof(Instruction) == 48);

/// A run of a block's instructions, forwards or backwards. A loop over it may erase or move the
/// current instruction, and does not visit those that it inserts next to the current one.
template <class Item, Instruction* Instruction::* kStep>
class InstructionRange {
 public:
  class Iterator {
   public:
    explicit Iterator(Item* at) { moveTo(at); }
    Item& operator*() const { return *current_; }
    void operator++() { moveTo(following_); }
    bool operator==(const Iterator& other) const { return current_ == other.current_; }

   private:
    void moveTo(Item* at) {
      current_ = at;
      following_ = at ? at->*kStep : nullptr;
    }
    Item* current_;
    Item* following_;
  };

  InstructionRange(Item* first, Item* stop) : first_(first), stop_(stop) {}
  Iterator begin() const { return Iterator(first_); }
  Iterator end() const { return Iterator(stop_); }
  bool empty() const { return first_ == stop_; }

 private:
  Item* first_;
  Item* stop_;
};

using Forwards = InstructionRange<Instruction, &Instruction::next>;
using Backwards = InstructionRange<Instruction, &Instruction::previous>;

}  // namespace minicc
