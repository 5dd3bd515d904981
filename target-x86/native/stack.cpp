// Expansion of what moves the stack pointer, with the directives that let an unwinder follow it.
// frame/frame.cpp has the picture of a frame.
//
// The stack pointer always stays less than a page below a word that has been touched. So neither
// the push of a call nor a store into the frame can step over the guard page.

#include "target-x86/abi/convention.h"
#include "target-x86/native/expander.h"

namespace minicc::x86 {

namespace {

constexpr int64_t kWord = kEightbyte;
constexpr NativeOperand kStackPointer = NativeOperand::ofRegister(kRsp);
constexpr NativeOperand kFramePointer = NativeOperand::ofRegister(kRbp);
constexpr NativeOperand kTopOfStack = NativeOperand::ofMemory(kRsp, 0);

bool movesStackPointer(const Function& function) {
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (instruction.opcode == Alloca || instruction.opcode == StackRestore) return true;
    }
  }
  return false;
}

Register baseOfLocals(const Function& function) {
  // Rounding the stack pointer down leaves a gap of unknown size below the frame pointer.
  bool isRealigned = function.frame.alignment > function.target().stackAlignment;
  if (!function.frame.usesFramePointer) return kRsp;
  return !isRealigned || movesStackPointer(function) ? kRbp : kRsp;
}

NativeOperand addressIn(const Frame& frame, Register localsBase, const Slot& slot) {
  bool usesFramePointer = slot.kind == SlotKind::Incoming
                              ? frame.usesFramePointer
                              : slot.kind != SlotKind::Outgoing && localsBase == kRbp;
  if (!usesFramePointer) return NativeOperand::ofMemory(kRsp, slot.offset);
  int64_t framePointer = int64_t(frame.size) + kWord * frame.savedRegisters.size();
  return NativeOperand::ofMemory(kRbp, slot.offset - framePointer);
}

/// Whether the frame exists at the end of a block.
bool endsInFrame(const Block& block, bool startsInFrame) {
  for (const Instruction& instruction : block.reversed()) {
    if (instruction.opcode == Prologue) return true;
    if (instruction.opcode == Epilogue) return false;
  }
  return startsInFrame;
}

}  // namespace

NativeOperand slotAddress(const Function& function, SlotId slot) {
  return addressIn(function.frame, baseOfLocals(function), function.slots[slot]);
}

void Expander::surveyFrame() {
  hasFrame_ = frame_.size != 0 || !frame_.savedRegisters.empty() || frame_.usesFramePointer;
  localsBase_ = baseOfLocals(function_);
  if (!hasFrame_ || function_.parameters().next->opcode == Prologue) return;

  IdVector<BlockId, uint8_t> isSeen(function_.blockCount());
  startsInFrame_.assign(function_.blockCount());
  for (std::vector<BlockId> pending{function_.entry()}; !pending.empty();) {
    const Block& block = function_.block(pending.back());
    bool inFrame = endsInFrame(block, startsInFrame_[pending.back()]);
    pending.pop_back();
    for (Edge edge : block.successors) {
      if (std::exchange(isSeen[edge.block], true)) continue;
      startsInFrame_[edge.block] = inFrame;
      pending.push_back(edge.block);
    }
  }
}

NativeOperand Expander::slotMemory(SlotId id, int64_t offset) const {
  N start = addressIn(frame_, localsBase_, function_.slots[id]);
  start.number += offset;
  return start;
}

void Expander::expandPrologue() {
  if (frame_.usesFramePointer) {
    emit(M::Push, kFramePointer);
    describeFrameAddress(kRsp, 2 * kWord);
    describeSavedRegisters(kRbp);
    emit(M::Mov, kFramePointer, kStackPointer);
    describeFrameAddress(kRbp, 2 * kWord);
  }
  for (Register reg : frame_.savedRegisters) {
    emit(M::Push, N::ofRegister(reg));
    if (frameBase_ == kRsp) describeFrameAddress(kRsp, frameOffset_ + kWord);
  }
  // Until here these registers still held the caller's values.
  describeSavedRegisters(savedRegisters());
  bool isRealigned = frame_.alignment > function_.target().stackAlignment;
  if (isRealigned && frame_.size + frame_.alignment > kPageSize) {
    emit(M::Lea, N::ofRegister(kR11), N::ofMemory(kRsp, -int64_t(frame_.size)));
    return stepDownTo(N::ofRegister(kR11));
  }
  growStack(int64_t(frame_.size));
  if (isRealigned) emit(M::And, kStackPointer, N::ofImmediate(-int64_t{frame_.alignment}));
}

/// Aligns `bottom`, a register that is then lost, and moves the stack pointer there. The first and
/// last probes only read, since they may fall on live data, which another thread may be changing.
void Expander::stepDownTo(N bottom) {
  uint32_t again = newLabel(), done = newLabel();
  emit(M::And, bottom, N::ofImmediate(-int64_t{frame_.alignment}));
  emit(M::Add, bottom, N::ofImmediate(kPageSize));
  emit(M::Cmp, kTopOfStack, N::ofImmediate(0));
  define(again);
  emit(M::Cmp, kStackPointer, bottom);
  emitIf(ConditionCode::B, M::JumpIf, label(done));
  emit(M::Sub, kStackPointer, N::ofImmediate(kPageSize));
  emit(M::Or, kTopOfStack, N::ofImmediate(0));
  emit(M::Jmp, label(again));
  define(done);
  emit(M::Lea, kStackPointer, N::ofMemory(bottom.reg, -kPageSize));
  emit(M::Cmp, kTopOfStack, N::ofImmediate(0));
}

void Expander::growStack(int64_t size) {
  bool isDescribed = frameBase_ == kRsp;
  if (int64_t pages = size / kPageSize * kPageSize) {
    N limit = N::ofRegister(kR11);
    uint32_t probe = newLabel();
    emit(M::Lea, limit, N::ofMemory(kRsp, -pages));
    if (isDescribed) describeFrameAddress(limit.reg, frameOffset_ + pages);
    define(probe);
    emit(M::Sub, kStackPointer, N::ofImmediate(kPageSize));
    emit(M::Or, kTopOfStack, N::ofImmediate(0));
    emit(M::Cmp, kStackPointer, limit);
    emitIf(ConditionCode::NE, M::JumpIf, label(probe));
    if (isDescribed) describeFrameAddress(kRsp, frameOffset_);
  }
  if (int64_t rest = size % kPageSize) {
    emit(M::Sub, kStackPointer, N::ofImmediate(rest));
    if (isDescribed) describeFrameAddress(kRsp, frameOffset_ + rest);
  }
}

// Popped registers need no directive: their saved copies stay intact in the red zone.
void Expander::expandEpilogue() {
  int64_t savedSize = kWord * frame_.savedRegisters.size();
  if (frame_.usesFramePointer) {
    emit(savedSize ? M::Lea : M::Mov, kStackPointer,
         savedSize ? N::ofMemory(kRbp, -savedSize) : kFramePointer);
  } else if (frame_.size != 0) {
    emit(M::Add, kStackPointer, N::ofImmediate(int64_t(frame_.size)));
    describeFrameAddress(kRsp, kWord + savedSize);
  }
  for (unsigned number = indexOf(kR15); number > 0; --number) {
    if (!frame_.savedRegisters.contains(Register(number))) continue;
    emit(M::Pop, N::ofRegister(Register(number)));
    if (frameBase_ == kRsp) describeFrameAddress(kRsp, frameOffset_ - kWord);
  }
  if (frame_.usesFramePointer) {
    emit(M::Pop, kFramePointer);
    describeFrameAddress(kRsp, kWord);
  }
}

/// `reg` holds the size before, and the address after. The arguments of calls move down.
void Expander::expandAlloca(Register reg) {
  N bottom = N::ofRegister(reg);
  // A size that would wrap round the address space must run into the guard page too.
  emit(M::Cmp, bottom, kStackPointer);
  emitIf(ConditionCode::A, M::Cmov, bottom, kStackPointer);
  emit(M::Neg, bottom);
  emit(M::Add, bottom, kStackPointer);
  stepDownTo(bottom);

  uint64_t outgoing = alignUp(outgoingSize_, function_.target().stackAlignment);
  emit(M::Lea, bottom, N::ofMemory(kRsp, int64_t(outgoing)));
}

void Expander::describeFrameAddress(Register base, int64_t offset) {
  if (base == frameBase_ && offset == frameOffset_) return;
  frameBase_ = base;
  frameOffset_ = offset;
  emit(M::CfiFrameAddress, N::ofRegister(base), N::ofImmediate(offset));
}

RegisterSet Expander::savedRegisters() const {
  return frame_.usesFramePointer ? frame_.savedRegisters | kRbp : frame_.savedRegisters;
}

void Expander::describeSavedRegisters(RegisterSet saved) {
  RegisterSet before = std::exchange(describedAsSaved_, saved);
  if (before == saved) return;
  int64_t offset = -kWord;
  auto describe = [&](Register reg) {
    offset -= kWord;
    if ((before - saved).contains(reg)) emit(M::CfiRestored, N::ofRegister(reg));
    if ((saved - before).contains(reg))
      emit(M::CfiSaved, N::ofRegister(reg), N::ofImmediate(offset));
  };
  if (frame_.usesFramePointer) describe(kRbp);
  for (Register reg : frame_.savedRegisters) describe(reg);
}

// The unwind table runs in the order of addresses, whatever the flow of control.
void Expander::describeFrame(bool inFrame) {
  if (!hasFrame_) return;
  describeSavedRegisters(inFrame ? savedRegisters() : RegisterSet());
  if (!inFrame) return describeFrameAddress(kRsp, kWord);
  if (frame_.usesFramePointer) return describeFrameAddress(kRbp, 2 * kWord);
  describeFrameAddress(kRsp, int64_t(frame_.size) + kWord * (1 + frame_.savedRegisters.size()));
}

}  // namespace minicc::x86
