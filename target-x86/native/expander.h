// The state of expansion, and the helpers that its parts share.
#pragma once

#include <algorithm>
#include <map>

#include "target-x86/native/expand.h"
#include "target-x86/opcodes.h"

namespace minicc::x86 {

/// How to read the flags after a compare. A float compare sets parity if an operand is a NaN.
struct FlagTest {
  enum OnParity : uint8_t { Ignore, Holds, Fails };
  ConditionCode code;
  OnParity onParity = Ignore;

  FlagTest negated() const {
    return {x86::negated(code), onParity == Ignore ? Ignore : onParity == Holds ? Fails : Holds};
  }
};

class Expander {
 public:
  Expander(const Function& function, NativeCode& code);

  void expandBlocks();
  void expand(const Instruction& instruction);
  /// Rewrites the finished code for a processor with AVX.
  void useVex();

 private:
  using N = NativeOperand;
  using M = Mnemonic;

  // expand.cpp: operands and moves.
  void emit(Mnemonic mnemonic, N a = {}, N b = {}, N c = {}) {
    emitIf(ConditionCode::O, mnemonic, a, b, c);
  }
  /// Fills the instruction in place. A copy of what has just been written in pieces would stall.
  void emitIf(ConditionCode code, Mnemonic mnemonic, N a, N b = {}, N c = {}) {
    auto& operands = code_.instructions.emplace_back(mnemonic, code, origin_).operands;
    operands[0] = a;
    operands[1] = b;
    operands[2] = c;
  }
  static N label(uint32_t id) { return N::of(NativeKind::Label, id); }
  uint32_t newLabel() { return code_.labelCount++; }
  void define(uint32_t id) { code_.instructions.push_back({M::Label, {}, nullptr, {label(id)}}); }

  /// The operand that starts at `cursor`, which moves past it and past its index.
  N take(const Operand*& cursor) const;
  N memory(const Operand& base) const;
  static N registerOf(const Operand& operand) {
    return N::ofRegister(operand.reg, sizeOf(operand.type));
  }
  /// Narrow integers are computed in 32 bits, which is shorter and waits for no older value.
  static unsigned widened(unsigned size) { return std::max(size, 4U); }
  static N widened(N operand) { return operand.sized(widened(operand.size)); }

  void move(Type type, N to, N from);
  void expandCopy(const Operand& def, const Operand& source);
  void loadInteger(Register reg, int64_t number, Type type);
  void loadAddress(Register reg, const Operand& address);
  void expandSwap(N x, N y);
  void expandInlineAsm(const Instruction& instruction);
  void defineRemovedLabels();
  void expandStubs();

  // arithmetic.cpp
  void expandComputation(const Instruction& instruction);
  void expandAdd(N result, N x, N y);
  void expandScalarConversion(Mnemonic mnemonic, N result, N x);

  // vectors.cpp
  void expandRow(const Instruction& instruction);
  void expandVectorConstant(const Instruction& instruction);
  void loadRepeatedBits(N to, int64_t bits);

  // control.cpp
  void findDestinations();
  /// The label that an edge of the block of `terminator` comes to.
  uint32_t destination(const Instruction& terminator, uint32_t successor) const;
  FlagTest compare(const Instruction& instruction, N a, N b);
  bool flagsDescribe(N value) const;
  void expandSet(const Instruction& instruction);
  void expandSelect(const Instruction& instruction);
  void expandBranch(const Instruction& instruction);
  void branch(FlagTest test, uint32_t ifTrue, uint32_t ifFalse, uint32_t next);
  void expandJump(const Instruction& jump);
  void expandJumpTable(const Instruction& jump);
  void expandTable(const Instruction& instruction);

  // calls.cpp
  static N callee(const Operand& operand);
  N callTarget(SymbolId symbol) const;
  N callTarget(const Operand& operand) const {
    return operand.isSymbol() && operand.number == 0 ? callTarget(operand.symbol())
                                                     : callee(operand);
  }
  void expandCall(const Instruction& instruction);
  void call(Mnemonic mnemonic, N target, SlotId cleanup);
  uint32_t landingPadOf(SlotId cleanup);
  void expandLandingPad(SlotId cleanup);

  // hardening.cpp
  void markBranchTarget();
  void expandSetCanary(N canary);
  void expandCheckCanary(N canary);
  void findRegistersToZero();
  void zeroRegisters(const Instruction& exit);

  // stack.cpp
  void surveyFrame();
  N slotMemory(SlotId id, int64_t offset) const;
  void expandPrologue();
  void growStack(int64_t size);
  void stepDownTo(N bottom);
  void expandEpilogue();
  void expandAlloca(Register reg);
  void describeFrameAddress(Register base, int64_t offset);
  RegisterSet savedRegisters() const;
  void describeSavedRegisters(RegisterSet saved);
  void describeFrame(bool inFrame);

  const Function& function_;
  const Frame& frame_;
  NativeCode& code_;
  const Instruction* origin_ = nullptr;
  /// For a block that only jumps, and is left out: the first block with code that it leads to.
  IdVector<BlockId, BlockId> destinations_;
  BlockId nextBlock_;
  /// The jump table of each block that ends in one, plus 1, once it has been needed.
  IdVector<BlockId, uint32_t> tables_;
  std::map<std::vector<int64_t>, uint32_t> vectorConstants_;  ///< The table of each.
  uint64_t outgoingSize_ = 0;                                 ///< Of the arguments of calls.

  /// Code that follows the last block, and the instruction that first needed it.
  struct Stub {
    uint32_t label = 0;
    const Instruction* origin = nullptr;
  };
  IdVector<SlotId, Stub> landingPads_;
  Stub overrun_;
  RegisterSet zeroed_;
  bool zeroesX87_ = false;

  Register localsBase_ = kRsp;
  bool hasFrame_ = false;
  /// Whether the frame exists where each block starts. Empty if it does in all but the entry.
  IdVector<BlockId, uint8_t> startsInFrame_;
  // What the unwind table says so far.
  Register frameBase_ = kRsp;
  int64_t frameOffset_ = 8;
  RegisterSet describedAsSaved_;
};

}  // namespace minicc::x86
