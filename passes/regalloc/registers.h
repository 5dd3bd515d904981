// What every allocator needs to know about registers: which it may hand out, which an instruction
// demands, and what is in each.
#pragma once

#include <array>
#include <string_view>

#include "mir/ir/function.h"

namespace minicc::regalloc {

/// A place in the code; see global/live_intervals.h.
using Point = uint32_t;
constexpr Point kNoPoint = UINT32_MAX;
constexpr Point kPointsPerInstruction = 2;

/// The registers that values may be given.
class RegisterPool {
 public:
  /// `limit` registers of each class, or all if it is 0.
  RegisterPool(const Function& function, uint32_t limit);

  RegisterSet all() const { return classes_[0] | classes_[1]; }
  RegisterSet of(RegisterClass registerClass) const { return classes_[unsigned(registerClass)]; }
  RegisterSet of(Type type) const { return of(classOf(type)); }

  /// The first of `candidates`, all of one class, in the target's order; None if there is none.
  Register cheapest(RegisterSet candidates) const {
    if (candidates.empty()) return Register::None;
    const Register* reg = orders_[(candidates & classes_[0]).empty()].data();
    while (!candidates.contains(*reg)) ++reg;
    return *reg;
  }

 private:
  std::array<RegisterSet, kRegisterClassCount> classes_;
  std::array<std::array<Register, kMaxRegisters>, kRegisterClassCount> orders_;
};

/// Like `contains`, for a register that may be None.
inline bool isIn(Register reg, RegisterSet set) {
  return reg != Register::None && set.contains(reg);
}

/// Which value each register holds at one point. A value is in at most one.
class RegisterFile {
 public:
  explicit RegisterFile(const Function& function)
      : places_(function.valueCount(), Register::None) {}

  RegisterSet occupied() const { return occupied_; }
  ValueId holder(Register reg) const { return holders_[indexOf(reg)]; }
  Register find(ValueId value) const { return places_[value]; }

  void put(ValueId value, Register reg) {
    assert(!occupied_.contains(reg) && find(value) == Register::None);
    holders_[indexOf(reg)] = value;
    places_[value] = reg;
    occupied_.insert(reg);
  }
  ValueId release(Register reg) {
    assert(occupied_.contains(reg));
    places_[holder(reg)] = Register::None;
    occupied_.erase(reg);
    return holder(reg);
  }
  void clear() {
    for (Register reg : occupied_) release(reg);
  }

  /// Of the occupied `candidates`, those whose values go unmentioned longest in a walk that starts
  /// at `from` and follows `step`. Looks only a bounded distance.
  RegisterSet idleLongest(RegisterSet candidates, const Instruction* from,
                          Instruction* Instruction::* step) const;

 private:
  IdVector<ValueId, Register> places_;
  std::array<ValueId, kMaxRegisters> holders_;
  RegisterSet occupied_;
};

/// The registers that an instruction names or destroys.
struct Constraints {
  RegisterSet fixedUses;
  RegisterSet fixedDefs;
  RegisterSet clobbers;
  /// No use that is free to choose may be here: early clobbers, and what assembly may destroy.
  RegisterSet closedToUses;

  /// No value that outlives the instruction may be here.
  RegisterSet destroyed() const { return fixedDefs | clobbers; }
  RegisterSet all() const { return fixedUses | destroyed(); }
};

/// Throws a CompileError if the constraints contradict each other. Where one operand of a tied pair
/// is fixed, it fixes the other too.
Constraints gatherConstraints(const Function& function, Instruction& instruction);

inline Constraints constraintsOf(const Function& function, Instruction& instruction) {
  OperandFlags flags;
  for (const Operand& operand : instruction.operands()) flags.set(operand.flags);
  if (flags.has(OperandFlag::Fixed) || instruction.opcode == Opcode::InlineAsm) {
    return gatherConstraints(function, instruction);
  }
  Constraints constraints;
  constraints.clobbers = function.info(instruction).clobbers;
  return constraints;
}

/// The operand on the other side of a tie.
Operand& tiedPartner(Instruction& instruction, const Operand& operand);

/// Whether an operand is a value whose bits the instruction reads.
inline bool readsValue(const Operand& use) { return use.isValue() && !use.is(OperandFlag::Undef); }

/// Whether the first two uses are values that may change places.
inline bool canCommute(const Function& function, const Instruction& instruction) {
  return function.has(instruction, Trait::Commutative) && readsValue(instruction.use(0)) &&
         readsValue(instruction.use(1)) && !instruction.use(1).isAddress();
}
inline void commute(Instruction& instruction) {
  std::swap(instruction.use(0).id, instruction.use(1).id);
}

/// The constant that `value` is a copy of, or null. Such a value is rematerialized, not spilled.
inline const Operand* constantOf(const Function& function, ValueId value) {
  const Instruction& definition = *function.definition(value);
  bool isConstant = definition.opcode == Opcode::Copy && !definition.use(0).isValue();
  return isConstant ? &definition.use(0) : nullptr;
}

[[noreturn]] void refuseInstruction(const Function& function, const Instruction& instruction,
                                    std::string_view reason);

}  // namespace minicc::regalloc
