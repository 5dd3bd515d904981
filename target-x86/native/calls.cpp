// Expansion of calls, and of the landing pads where an unwinder runs their cleanups.
//
// C never catches, and a cleanup's argument waits in a slot. So a landing pad needs nothing from
// the registers, and the flow graph has no edge to it. It joins the code only here:
//
//     call @work ╌╌► pad of $inner: call @close ──► pad of $outer: call @unlock; resume unwinding

#include "mir/ir/module.h"
#include "target-x86/native/expander.h"

namespace minicc::x86 {

NativeOperand Expander::callee(const Operand& operand) {
  return operand.isSymbol() ? N::of(NativeKind::Callee, operand.id, operand.number)
                            : registerOf(operand);
}

NativeOperand Expander::callTarget(SymbolId id) const {
  const Module& module = function_.module();
  // A front end may still be settling the functions that the back end calls on its own. If one of
  // them turns out to be near, the linker makes the call direct.
  bool usesGot =
      id.index() < uint32_t(Runtime::Count)
          ? module.avoidsPlt
          : (module.avoidsPlt || module.symbol(id).avoidsPlt) && !module.symbol(id).isDirect;
  return N::of(usesGot ? NativeKind::GotEntry : NativeKind::Callee, id.index());
}

void Expander::expandCall(const Instruction& instruction) {
  CallSite site = function_.siteOf(instruction);
  N target = callTarget(instruction.use(0));
  call(site.isUntracked && target.isRegister() ? M::UntrackedCall : M::Call, target, site.cleanup);
  if (!site.roots.empty()) {
    StackMap& map = code_.stackMaps.emplace_back(StackMap{newLabel(), {}});
    for (SlotId root : site.roots) map.offsets.push_back(int32_t(slotMemory(root, 0).number));
    code_.baseOfRoots = localsBase_;
    define(map.returnAddress);
  }
  // The second return from something like setjmp is an indirect jump.
  if (function_.is(FunctionFlag::CallsReturnsTwice)) markBranchTarget();
}

void Expander::call(Mnemonic mnemonic, N target, SlotId cleanup) {
  if (!cleanup) return emit(mnemonic, target);
  NativeCallSite site{newLabel(), newLabel(), landingPadOf(cleanup)};
  define(site.begin);
  emit(mnemonic, target);
  define(site.end);
  code_.callSites.push_back(site);
}

uint32_t Expander::landingPadOf(SlotId cleanup) {
  landingPads_.grow(function_.slots.size());
  Stub& pad = landingPads_[cleanup];
  if (!pad.origin) pad = {newLabel(), origin_};
  return pad.label;
}

/// The exception comes in rax. During the cleanup it waits where the argument did.
void Expander::expandLandingPad(SlotId cleanup) {
  const Slot& slot = function_.slots[cleanup];
  N home = slotMemory(cleanup, 0);
  N exception = N::ofRegister(kRax);
  N argument = N::ofRegister(kRdi);
  origin_ = landingPads_[cleanup].origin;
  define(landingPads_[cleanup].label);
  markBranchTarget();
  emit(M::Mov, argument, home);
  emit(M::Mov, home, exception);
  emit(M::Xor, exception.sized(4), exception.sized(4));  // in case the cleanup is variadic
  call(M::Call, callTarget(slot.cleanup), slot.outerCleanup);
  if (slot.outerCleanup) {
    emit(M::Mov, exception, home);
    return emit(M::Jmp, label(landingPadOf(slot.outerCleanup)));
  }
  emit(M::Mov, argument, home);
  emit(M::Call, callTarget(function_.module().runtime(Runtime::ResumeUnwinding)));
}

}  // namespace minicc::x86
