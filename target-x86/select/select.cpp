// Instruction selection rewrites each generic instruction, in place, as an x86 one.
//
// It walks from the uses to the definitions. A rule looks at the instructions that define its
// operands and folds those that x86 can do for free: a load, a scaled index, a mask.
//
//     %1 = shl %i, 2
//     %2 = ptradd %p, %1       =>      %4 = x86.add %x, [%p + %i*4]
//     %3 = load [%2]
//     %4 = add %x, %3
//
// Uses are counted, so an instruction that every user has folded is dead when the walk reaches it.
// Where x86 lacks an operation, a rule writes it in simpler generic instructions, which the walk
// then selects. Linear in the size of the function.

#include <algorithm>
#include "mir/analysis/analyses.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

#include "target-x86/select/selector.h"
#include "target-x86/select/x87_temporaries.h"
#include "target-x86/target.h"

namespace minicc::x86 {

namespace {

void checkUsesGeneralRegistersOnly(const Function& function) {
  auto isSse = [](const Operand& operand) {
    return operand.isValue() && classOf(operand.type) == RegisterClass::Float;
  };
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      bool isX87 = instruction.opcode == X87Push || instruction.opcode == X87Pop;
      if (!isX87 && std::ranges::none_of(instruction.operands(), isSse)) continue;
      throw CompileError{
          instruction.location ? function.sourceOf(instruction.location) : function.location,
          concat("this needs a floating-point register, but '", function.name(),
                 "' is compiled with general registers only")};
    }
  }
}

}  // namespace

void selectInstructions(Function& function, Analyses* analyses, bool foldsLoads) {
  IdVector<SlotId, uint8_t> staysOnX87;
  if (analyses) staysOnX87 = findX87Temporaries(function);
  for (uint32_t i = 0; i < staysOnX87.size(); ++i) {
    if (staysOnX87[SlotId(i)]) function.slots[SlotId(i)].variable = {};
  }
  Selector selector(function, std::move(staysOnX87));
  selector.foldsLoads = foldsLoads;
  if (analyses) {
    std::span<const BlockId> order = analyses->reversePostOrder();
    for (size_t i = order.size(); i-- > 0;) selector.selectBlock(order[i]);
  } else {
    // Any order gives right code, and this one usually has the uses first too.
    for (BlockId id = function.lastBlock(); id; id = function.block(id).previous) {
      selector.selectBlock(id);
    }
  }
  selector.finish();
  if (function.is(FunctionFlag::GeneralRegistersOnly)) checkUsesGeneralRegistersOnly(function);
  function.form = Form::Selected;
}

Selector::Selector(Function& function, IdVector<SlotId, uint8_t> staysOnX87)
    : function_(function),
      builder_(function, function.entry()),
      useCounts_(function.valueCount()),
      staysOnX87_(std::move(staysOnX87)) {
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      countUses(instruction, +1);
    }
  }
}

void Selector::selectBlock(BlockId id) {
  Block& block = function_.block(id);
  bool isFirstTime = function_.form == Form::Generic;
  for (Instruction* instruction = block.last; instruction;) {
    Instruction* previous = instruction->previous;
    if (isDead(*instruction)) {
      countUses(*instruction, -1);
      function_.erase(*instruction);
    } else if (instruction->opcode == Opcode::InlineAsm ||
                       function_.has(*instruction, Trait::Intrinsic)
                   ? isFirstTime && instruction != current_
                   : isGeneric(instruction->opcode) &&
                         !function_.has(*instruction, Trait::AnyForm)) {
      // The old uses count until the rule is done, so it sees the counts as they were.
      oldUses_.assign(instruction->uses().begin(), instruction->uses().end());
      Instruction* next = instruction->next;
      select(*instruction);
      if (next && next->isErased()) next = nullptr;  // a tail call took the return with it

      useCounts_.grow(function_.valueCount());
      for (const Operand& use : oldUses_) {
        if (!use.isValue()) continue;
        --useCounts_[use.value()].all;
        useCounts_[use.value()].asAddress -= use.isAddress();
      }
      bool isOneForOne = true;
      for (const Instruction& made : Forwards(previous ? previous->next : block.first, next)) {
        countUses(made, +1);
        isOneForOne &= &made == instruction && !isGeneric(made.opcode);
      }
      if (!isOneForOne) previous = next ? next->previous : block.last;
    }
    instruction = previous;
  }
}

void Selector::finish() {
  if (function_.form != Form::Generic) return;
  selectParameters();
  relaxUnusedSlots();
  if (movesStackPointer_) alignSlotsByHand();
  for (const Slot& slot : function_.slots) {
    if (slot.alignment > function_.target().stackAlignment) function_.frame.usesFramePointer = true;
  }
  removeImplicitExtensions();
}

void Selector::countUses(const Instruction& instruction, int change) {
  for (const Operand& use : instruction.uses()) {
    if (!use.isValue()) continue;
    UseCount& count = useCounts_[use.value()];
    count.all += change;
    if (use.isAddress()) count.asAddress += change;
  }
}

bool Selector::isDead(const Instruction& instruction) const {
  if (instruction.defCount == 0) return false;
  // What waits on the x87 stack must be taken off it.
  if (!staysOnX87_.empty() &&
      std::ranges::any_of(instruction.uses(), [&](const Operand& use) { return isOnX87(use); })) {
    return false;
  }
  for (const Operand& def : instruction.defs()) {
    if (useCounts_[def.value()].all != 0) return false;
  }
  return !function_.hasSideEffects(instruction);
}

void Selector::select(Instruction& instruction) {
  current_ = &instruction;
  builder_.moveBefore(instruction);
  builder_.location = instruction.location;
  if (!function_.features().empty() && selectWithFeatures(instruction)) return;
  using G = Opcode;
  switch (instruction.opcode) {
    case G::Add:
    case G::PointerAdd: return selectAdd(instruction);
    case G::Sub: return selectBinary(instruction, Sub, false);
    case G::And: return selectBinary(instruction, And, true);
    case G::Or: return selectBinary(instruction, Or, true);
    case G::Xor: return selectBinary(instruction, Xor, true);
    case G::Mul: return selectMultiply(instruction);
    case G::SDiv: return selectDivision(instruction, true, 0);
    case G::UDiv: return selectDivision(instruction, false, 0);
    case G::SRem: return selectDivision(instruction, true, 1);
    case G::URem: return selectDivision(instruction, false, 1);
    case G::SMulHigh: return selectWide(instruction, SMulWide, 1);
    case G::UMulHigh: return selectWide(instruction, UMulWide, 1);
    case G::Shl: return selectShift(instruction, Shl);
    case G::LShr: return selectShift(instruction, LShr);
    case G::AShr: return selectShift(instruction, AShr);
    case G::RotateLeft: return selectShift(instruction, RotateLeft);
    case G::Neg: return becomeTied(Neg, instruction.use(0), {});
    case G::Not: return becomeTied(Not, instruction.use(0), {});
    case G::LeadingZeros: return selectLeadingZeros(instruction);
    case G::TrailingZeros: return become(LowestBit, {registerOrMemory(instruction.use(0))});
    case G::PopCount: return selectPopCount(instruction);
    case G::ByteSwap: return selectByteSwap(instruction);

    case G::FAdd: return selectBinary(instruction, FAdd, true);
    case G::FSub: return selectBinary(instruction, FSub, false);
    case G::FMul: return selectBinary(instruction, FMul, true);
    case G::FDiv: return selectBinary(instruction, FDiv, false);
    case G::FNeg: return selectSignChange(instruction, FXor, false);
    case G::FAbs: return selectSignChange(instruction, FAnd, true);
    case G::FSqrt: return become(FSqrt, {inRegister(instruction.use(0))});

    case G::SExt: return selectExtension(instruction, SignExtend);
    case G::ZExt: return selectExtension(instruction, ZeroExtend);
    case G::Trunc: return becomeCopy(instruction.use(0));
    case G::FloatToSigned: return selectFloatToInt(instruction, true);
    case G::FloatToUnsigned: return selectFloatToInt(instruction, false);
    case G::SignedToFloat: return selectIntToFloat(instruction, true);
    case G::UnsignedToFloat: return selectIntToFloat(instruction, false);
    case G::FloatResize: return become(FloatResize, {registerOrMemory(instruction.use(0))});
    case G::Bitcast: return selectBitcast(instruction);

    case G::Compare: return becomeComparison(Set, TestSet, comparison(instruction, true));
    case G::Select: return selectSelect(instruction);

    case G::Load: return become(Load, {address(instruction.use(0))});
    case G::Store: return selectStore(instruction);
    case G::CopyMemory: return selectCopyMemory(instruction);
    case G::SetMemory: return selectSetMemory(instruction);
    case G::AtomicExchange: return selectAtomic(instruction, Exchange);
    case G::AtomicAdd: return selectAtomic(instruction, ExchangeAdd);
    case G::CompareExchange: return selectAtomic(instruction, CompareExchange);
    case G::Fence:
      // x86 keeps every order but that of a store and a later load.
      return instruction.access().ordering == Ordering::Sequential ? become(Fence, {}) : drop();

    case G::F80Add: return selectF80Arithmetic(instruction, X87Add);
    case G::F80Sub: return selectF80Arithmetic(instruction, X87Sub);
    case G::F80Mul: return selectF80Arithmetic(instruction, X87Mul);
    case G::F80Div: return selectF80Arithmetic(instruction, X87Div);
    case G::F80Neg: return selectF80Arithmetic(instruction, X87Neg);
    case G::F80Abs: return selectF80Arithmetic(instruction, X87Abs);
    case G::F80Compare: return selectF80Compare(instruction);
    case G::F80From: return selectF80From(instruction);
    case G::F80To: return selectF80To(instruction);

    case G::Table: instruction.opcode = opcode(Table); return;

    case G::Alloca: return selectAlloca(instruction);
    case G::StackSave: instruction.type = Type::I64; return become(StackSave, {});
    case G::StackRestore:
      movesStackPointer_ = function_.frame.usesFramePointer = true;
      instruction.type = Type::I64;
      return become(StackRestore, {inRegister(instruction.use(0))});
    case G::FrameAddress:
      function_.frame.usesFramePointer = true;
      instruction.type = Type::I64;
      return become(FrameAddress, {});
    case G::ThreadAddress: return selectThreadAddress(instruction);

    case G::Call: return selectCall(instruction);
    case G::VaStart: return selectVaStart(instruction);
    case G::Return: return selectReturn(instruction);
    case G::InlineAsm: return selectInlineAsm(instruction);

    case G::Branch: return selectBranch(instruction);
    case G::JumpTable: return selectJumpTable(instruction);
    case G::IndirectJump:
      instruction.type = Type::I64;
      return become(IndirectJump, {registerOrMemory(instruction.use(0))});

    default:
      if (instruction.opcode == Resize) return selectResize(instruction);
      if (function_.has(instruction, Trait::Intrinsic)) return selectIntrinsic(instruction);
      if (function_.info(instruction).family == Family::Vector) return selectVector(instruction);
      throw CompileError{function_.sourceOf(instruction.location),
                         concat("'", function_.info(instruction).name,
                                "' must be lowered before instructions are selected")};
  }
}

void Selector::setUses(Instruction& instruction, Sources uses) {
  uint32_t count = instruction.defCount;
  for (const Source& use : uses) count += bool(use.first) + bool(use.index);
  function_.resize(instruction, count);
  Operand* next = instruction.uses().data();
  for (const Source& use : uses) {
    if (use.first) *next++ = use.first;
    if (use.index) *next++ = use.index;
  }
}

void Selector::become(Op op, Sources uses) {
  setUses(*current_, uses);
  current_->opcode = opcode(op);
}

void Selector::becomeTied(Op op, Operand tied, Sources rest) {
  become(op, {inRegister(tied), rest.size() ? *rest.begin() : Source()});
  OperandFlags tie = function_.info(*current_).defs[0].flags;  // none for floats with AVX
  current_->use(0).flags.set(tie);
  current_->def().flags.set(tie);
}

/// Also truncates: the copy reads only as much of `x` as it defines.
void Selector::becomeCopy(Operand x) {
  Type type = current_->def().type;
  if (x.isImmediate()) x = Operand::ofBits(type, x.number);
  if (x.isSymbol() || x.isSlot()) x = type == Type::I64 ? x : inRegister(x);
  function_.rewrite(*current_, Opcode::Copy, {x.withType(type)});
  current_->type = type;
  current_->condition = Condition::Eq;
  current_->flags = {};
  current_->detail = 0;
}

Instruction& Selector::insert(Op op, Type type, Builder::Operands defs, Sources uses) {
  Instruction& instruction = builder_.add(opcode(op), type, defs, {});
  setUses(instruction, uses);
  return instruction;
}

}  // namespace minicc::x86
