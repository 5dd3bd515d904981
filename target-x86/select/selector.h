// The state of instruction selection, and the helpers that its rules share. select.cpp explains the
// algorithm. The rules are grouped by subject, a file for each.
#pragma once

#include <vector>

#include "mir/ir/builder.h"
#include "target-x86/opcodes.h"

namespace minicc::x86 {

/// One operand of an x86 instruction. As an address it may come with an index.
struct Source {
  Source(Operand first = {}, Operand index = {}) : first(first), index(index) {}

  Operand first;
  Operand index;

  explicit operator bool() const { return bool(first); }
  bool isMemory() const { return first.isAddress(); }
};

/// A comparison in the form that x86 can make it.
struct Comparison {
  bool isTest = false;  ///< Of `a & b` with 0.
  Type type;
  Condition condition;
  Source a = {};
  Source b = {};
};

class Selector {
 public:
  using Sources = std::initializer_list<Source>;

  /// `staysOnX87` is as findX87Temporaries gives it, or empty.
  Selector(Function& function, IdVector<SlotId, uint8_t> staysOnX87);

  bool foldsLoads = true;

  void selectBlock(BlockId block);
  /// Selects what depends on the whole function having been seen.
  void finish();

 private:
  // select.cpp: the walk, and the bookkeeping of uses.
  void select(Instruction& instruction);
  void countUses(const Instruction& instruction, int change);
  bool isDead(const Instruction& instruction) const;
  bool hasOneUse(const Operand& operand) const { return useCounts_[operand.value()].all == 1; }

  // Rules call these to change the code. New generic instructions are selected in their turn.
  /// Turns the current instruction into an x86 one with the same definitions.
  void become(Op op, Sources uses);
  /// The same, with the first definition tied to the first use.
  void becomeTied(Op op, Operand tied, Sources rest);
  void becomeCopy(Operand x);
  /// Inserts an x86 instruction where the builder stands, at first before the current one.
  Instruction& insert(Op op, Type type, Builder::Operands defs, Sources uses);
  void setUses(Instruction& instruction, Sources uses);
  /// Removes the current instruction, whose results the inserted ones define.
  void drop() { function_.erase(*current_); }

  // operands.cpp: matching operands.
  /// The generic instruction with this opcode that defines `operand`, if any.
  Instruction* match(const Operand& operand, Opcode opcode) const;
  /// The same, if it is in the current block and has no other use, so that folding it is free.
  Instruction* matchSingle(const Operand& operand, Opcode opcode) const;
  /// The load of `operand`, if it can be done as part of the current instruction instead.
  Instruction* matchLoad(const Operand& operand) const;
  Operand inRegister(Operand operand);
  Operand registerOrImmediate(Operand operand);
  Source registerOrMemory(Operand operand);
  Source anySource(Operand operand);
  Source address(Operand operand);
  Source sumAsAddress(const Instruction& sum);
  Operand scaledIndex(Operand index, Operand& base);
  Source legalize(Operand base, Operand index);

  // integers.cpp
  void selectAdd(Instruction& add);
  bool selectScaledAdd(Instruction& add);
  void selectBinary(Instruction& instruction, Op op, bool commutes);
  void selectMultiply(Instruction& multiply);
  void selectWide(Instruction& instruction, Op op, unsigned wanted);
  Instruction* findTwin(Op op, Operand first, Operand second, unsigned wanted) const;
  void shareResult(const Instruction& wide, Instruction& twin, unsigned spare);
  void selectDivision(Instruction& division, bool isSigned, unsigned wanted);
  void selectShift(Instruction& shift, Op op);
  Operand shiftCount(const Instruction& shift) const;
  void selectLeadingZeros(Instruction& instruction);
  void selectPopCount(Instruction& instruction);
  void selectByteSwap(Instruction& swap);

  // carries.cpp
  Instruction* findLowHalf(Opcode opcode, const Operand& a, const Operand& b,
                           const Instruction* reader = nullptr) const;
  Operand takeResult(Instruction& earlier);
  Instruction* matchCarry(const Operand& x) const;
  static bool isCarry(const Instruction& compare, Type type);
  bool selectWithCarry(Instruction& high);
  bool selectBothHalves(Opcode opcode, Instruction& compare, Operand x, Operand y);
  bool selectCarry(Instruction& extension);

  // extensions.cpp
  void selectExtension(Instruction& extension, Op op);
  void removeImplicitExtensions();

  // floats.cpp
  void selectSignChange(Instruction& instruction, Op op, bool keepsMagnitude);
  void selectIntToFloat(Instruction& conversion, bool isSigned);
  void selectFloatToInt(Instruction& conversion, bool isSigned);
  void selectBitcast(Instruction& cast);
  void selectF80Arithmetic(Instruction& instruction, Op op);
  void selectF80Compare(Instruction& compare);
  void selectF80From(Instruction& conversion);
  void selectF80To(Instruction& conversion);
  bool isOnX87(const Operand& memory) const {
    return memory.isSlot() && staysOnX87_.contains(memory.slot()) && staysOnX87_[memory.slot()];
  }
  void pushX87(Type type, Operand memory) {
    if (!isOnX87(memory)) insert(X87Push, type, {}, {address(memory)});
  }
  void pushBothX87(Operand below, Operand top);
  void popX87(Type type, Operand memory) {
    if (!isOnX87(memory)) insert(X87Pop, type, {}, {address(memory)});
  }
  Operand scratchSlot();

  // vectors.cpp
  void selectVector(Instruction& instruction);
  void selectResize(Instruction& resize);
  /// The wider vector whose register holds `operand` already, if there is one.
  Operand wholeOf(const Operand& operand) const;
  /// Ends the current instruction, whose result the inserted ones have computed.
  void becomeResult(Operand result);

  // intrinsics.cpp: the rows of instructions.h.
  void selectIntrinsic(Instruction& instruction);
  Source foldedLoad(const Operand& operand, unsigned size);
  /// Turns the current instruction into a row, if the features have it for that type.
  bool tryRow(Opcode row, Builder::Operands uses);
  bool selectWithFeatures(Instruction& instruction);
  bool selectFused(Instruction& sum);
  bool chooseFusedForm(Instruction& fused);
  bool tryFused(unsigned operation, unsigned shape, Operand a, Operand b, Operand term);
  bool selectCountOrWidth(Instruction& select);
  bool selectMask(Instruction& mask);

  // compares.cpp
  Comparison comparison(const Instruction& instruction, bool mayFoldLoad);
  void becomeComparison(Op compare, Op test, const Comparison& comparison, Source x = {},
                        Source y = {});
  void selectBranch(Instruction& branch);
  bool selectBitBranch(Instruction& branch);
  void selectSelect(Instruction& select);
  bool selectMinOrMax(Instruction& select);
  void selectJumpTable(Instruction& jump);

  // memory.cpp
  void selectStore(Instruction& store);
  bool selectUpdate(Instruction& store);
  void selectCopyMemory(Instruction& copy);
  void selectSetMemory(Instruction& set);
  void callRuntime(SymbolId symbol, Operand to, Operand source, Operand size);
  void selectAtomic(Instruction& atomic, Op op);
  void selectAlloca(Instruction& alloca);
  void selectThreadAddress(Instruction& instruction);
  void alignSlotsByHand();
  void relaxUnusedSlots();

  // calls.cpp
  void selectCall(Instruction& call);
  void readArguments(std::span<Operand> arguments, const Signature& signature);
  void selectReturn(Instruction& exit);
  void selectParameters();
  void selectVaStart(Instruction& start);
  Operand extended(Operand operand, const Parameter& parameter);
  Operand specialSlot(SlotId& slot, SlotKind kind, uint64_t size, uint32_t alignment);

  // inline_asm.cpp
  void selectInlineAsm(Instruction& instruction);

  struct UseCount {
    uint32_t all = 0;
    uint32_t asAddress = 0;
  };

  Function& function_;
  Builder builder_;
  Instruction* current_ = nullptr;
  IdVector<ValueId, UseCount> useCounts_;
  std::vector<Operand> operands_;  ///< Scratch space.
  std::vector<Operand> oldUses_;
  std::vector<Instruction*> extensions_;  ///< Those that read a register.
  IdVector<SlotId, uint8_t> staysOnX87_;
  bool movesStackPointer_ = false;
  SlotId incoming_;
  SlotId outgoing_;
  SlotId saveArea_;
  SlotId scratch_;
};

}  // namespace minicc::x86
