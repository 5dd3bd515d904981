// The instructions that only make attacks harder: marks on the targets of indirect branches, the
// canary, and the clearing of registers on return.

#include "mir/ir/module.h"
#include "target-x86/abi/convention.h"
#include "target-x86/native/expander.h"

namespace minicc::x86 {

namespace {

/// The C library keeps a random word at this place in each thread's control block.
constexpr NativeOperand kSecret = NativeOperand::of(NativeKind::ThreadPointer, 0, 0x28);
constexpr NativeOperand kScratch = NativeOperand::ofRegister(kCanaryRegister);
constexpr unsigned kX87Depth = 8;

RegisterSet argumentRegisters() {
  RegisterSet registers;
  for (Register reg : kIntegerArguments) registers.insert(reg);
  for (Register reg : kFloatArguments) registers.insert(reg);
  return registers;
}

}  // namespace

void Expander::markBranchTarget() {
  if (function_.module().tracksBranches) emit(M::Endbr);
}

// Neither this nor the check leaves the secret in a register.
void Expander::expandSetCanary(N canary) {
  emit(M::Mov, kScratch, kSecret);
  emit(M::Mov, canary, kScratch);
  emit(M::Xor, kScratch.sized(4), kScratch.sized(4));
}

void Expander::expandCheckCanary(N canary) {
  if (!overrun_.origin) overrun_ = {newLabel(), origin_};
  emit(M::Mov, kScratch, canary);
  emit(M::Sub, kScratch, kSecret);
  emitIf(ConditionCode::NE, M::JumpIf, label(overrun_.label));
}

void Expander::findRegistersToZero() {
  using enum FunctionFlag;
  if (!function_.is({ZeroesUsed, ZeroesAll})) return;
  zeroesX87_ = function_.is(ZeroesAll);
  if (function_.is(ZeroesAll)) zeroed_ = kCallerSaved;
  // The prologue of a large or realigned frame may probe with this one.
  if (frame_.size + frame_.alignment > kPageSize) zeroed_.insert(kR11);
  for (BlockId block : function_.blocks()) {
    for (const Instruction& instruction : function_.block(block).instructions()) {
      for (const Operand& operand : instruction.operands()) {
        if (operand.reg != Register::None) zeroed_.insert(operand.reg);
      }
      if (instruction.opcode != Call) zeroed_ |= function_.clobbers(instruction);
      zeroesX87_ |= instruction.opcode == X87Push || instruction.opcode == X87Pop;
    }
  }
  zeroed_ = zeroed_ & kCallerSaved;
  if (function_.is(PreservesWindowsRegisters)) zeroed_ -= kPreservedByWindows;
  if (function_.is({ZeroesOnlyGeneral, GeneralRegistersOnly}))
    zeroed_ = zeroed_ & kGeneralRegisters;
  if (function_.is(ZeroesOnlyArguments)) zeroed_ = zeroed_ & argumentRegisters();
  zeroesX87_ &= !function_.is({ZeroesOnlyGeneral, GeneralRegistersOnly, ZeroesOnlyArguments});
}

void Expander::zeroRegisters(const Instruction& exit) {
  RegisterSet zeroed = zeroed_;
  for (const Operand& result : exit.uses()) zeroed = zeroed - result.reg;
  for (Register reg : zeroed) {
    N whole = N::ofRegister(reg, 4);
    emit(kSseRegisters.contains(reg) ? M::Xorps : M::Xor, whole, whole);
  }
  if (!zeroesX87_) return;
  // Popping leaves a value in its register. Only pushing another overwrites it.
  unsigned free = kX87Depth - x87ResultCount(*function_.signature);
  for (Mnemonic mnemonic : {M::Fldz, M::Fpop}) {
    for (unsigned i = 0; i < free; ++i) emit(mnemonic);
  }
}

}  // namespace minicc::x86
