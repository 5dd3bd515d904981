// The walk over a function, its operands, and the instructions that only move values.

#include "mir/ir/module.h"
#include "target-x86/instructions.h"
#include "target-x86/native/expander.h"

namespace minicc::x86 {

namespace {

/// The linker must fit a symbol's distance plus this in 32 bits.
constexpr int64_t kLargestAddend = 1 << 25;

}  // namespace

void expandFunction(const Function& function, NativeCode& code) {
  Expander expander(function, code);
  expander.expandBlocks();
  if (function.features().has(Feature::Avx)) expander.useVex();
}

void expandSample(const Function& function, const Instruction& instruction, NativeCode& code) {
  std::vector<Operand> operands(instruction.operands().begin(), instruction.operands().end());
  unsigned next = 0;
  for (Operand& operand : operands) {
    if (!operand.isValue() || operand.is(OperandFlag::Fixed)) continue;
    unsigned number = indexOf(kR8) + (operand.is(OperandFlag::Tied) ? 0 : 1 + next++ % 7);
    operand.reg = classOf(operand.type) == RegisterClass::Float ? xmm(number) : Register(number);
  }
  // An allocator can usually give a sum the register of its first term.
  if (instruction.opcode == Add) operands[0].reg = operands[1].reg;

  Instruction sample = instruction;
  sample.firstOperand = operands.data();
  Expander expander(function, code);
  expander.expand(sample);
  if (function.features().has(Feature::Avx)) expander.useVex();
  for (NativeInstruction& native : code.instructions) native.origin = &instruction;
}

Expander::Expander(const Function& function, NativeCode& code)
    : function_(function), frame_(function.frame), code_(code) {
  code.clear();
  code.labelCount = function.blockCount();
  for (const Slot& slot : function.slots) {
    if (slot.kind == SlotKind::Outgoing) outgoingSize_ = std::max(outgoingSize_, slot.size);
  }
}

void Expander::expandBlocks() {
  surveyFrame();
  defineRemovedLabels();
  findDestinations();
  findRegistersToZero();
  origin_ = &function_.parameters();
  if (!function_.is(FunctionFlag::Untracked)) markBranchTarget();
  for (BlockId id : function_.blocks()) {
    if (destinations_[id] != id) {
      define(id.index());
      continue;
    }
    const Block& block = function_.block(id);
    nextBlock_ = block.next;
    while (nextBlock_ && destinations_[nextBlock_] != nextBlock_) {
      nextBlock_ = function_.block(nextBlock_).next;
    }
    origin_ = nullptr;
    if (id != function_.entry()) describeFrame(startsInFrame_.empty() || startsInFrame_[id]);
    if (block.isAligned) emit(M::AlignLoop);
    define(id.index());
    if (block.label) {
      emit(M::SymbolLabel, N::of(NativeKind::Callee, block.label.index()));
      origin_ = block.first;
      markBranchTarget();
    }
    for (const Instruction* at = block.first; at; at = at->next) expand(*at);
  }
  expandStubs();
}

void Expander::expandStubs() {
  if (landingPads_.empty() && !overrun_.origin) return;
  describeFrame(true);
  // A landing pad asks for that of the next cleanup, which has a lower id.
  for (uint32_t i = landingPads_.size(); i-- > 0;) {
    if (landingPads_[SlotId(i)].origin) expandLandingPad(SlotId(i));
  }
  if (!overrun_.origin) return;
  origin_ = overrun_.origin;
  define(overrun_.label);
  emit(M::Call, callTarget(function_.module().runtime(Runtime::StackCheckFailed)));
}

// Data may hold the address of a label whose block turned out to be unreachable.
void Expander::defineRemovedLabels() {
  if (function_.labels.empty()) return;
  std::vector<SymbolId> placed;
  for (BlockId block : function_.blocks()) placed.push_back(function_.block(block).label);
  std::sort(placed.begin(), placed.end());
  for (SymbolId symbol : function_.labels) {
    if (std::binary_search(placed.begin(), placed.end(), symbol)) continue;
    emit(M::SymbolLabel, N::of(NativeKind::Callee, symbol.index()));
  }
}

void Expander::expand(const Instruction& instruction) {
  origin_ = &instruction;
  const Operand* def = instruction.firstOperand;
  const Operand* use = def + instruction.defCount;
  Type type = instruction.type;
  using G = Opcode;
  switch (unsigned(instruction.opcode)) {
    case unsigned(G::Parameters):
    case unsigned(G::Phi):
    case unsigned(G::Rename): return;
    case unsigned(G::Copy): return expandCopy(*def, *use);
    case unsigned(G::Spill):
    case unsigned(G::Reload): {
      Type whole = type < Type::I32 ? Type::I32 : type;
      return move(whole, take(def), take(use));
    }
    case unsigned(G::Swap): {
      unsigned size =
          use[0].type == Type::V256 || use[1].type == Type::V256 ? sizeOf(Type::V256) : 8;
      return expandSwap(N::ofRegister(use[0].reg, size), N::ofRegister(use[1].reg, size));
    }
    case Load: return move(type, registerOf(*def), take(use));
    case Store: {
      N value = take(use);
      return move(type, take(use), value);
    }
    case Lea: return emit(M::Lea, registerOf(*def), take(use));
    case unsigned(G::InlineAsm): return expandInlineAsm(instruction);

    case Set:
    case TestSet:
    case X87Set: return expandSet(instruction);
    case Select:
    case TestSelect: return expandSelect(instruction);
    case Branch:
    case TestBranch:
    case BitBranch: return expandBranch(instruction);
    case unsigned(G::Jump): return expandJump(instruction);
    case JumpTable: return expandJumpTable(instruction);
    case IndirectJump: return emit(M::Jmp, take(use));
    case Call: return expandCall(instruction);
    case TailCall: return emit(M::Jmp, callTarget(*use));
    case Return: zeroRegisters(instruction); return emit(M::Ret);
    case unsigned(G::Unreachable):
      // Even unreachable code needs an address of its own, unless a call that never returns has
      // one.
      if (instruction.previous && instruction.previous->opcode == Call) return;
      [[fallthrough]];
    case unsigned(G::Trap): return emit(M::Ud2);

    case Prologue: return expandPrologue();
    case Epilogue: return expandEpilogue();
    case SetCanary: return expandSetCanary(take(use));
    case CheckCanary: return expandCheckCanary(take(use));
    case Alloca: return expandAlloca(def->reg);
    case StackSave: return emit(M::Mov, registerOf(*def), N::ofRegister(kRsp));
    case StackRestore: return emit(M::Mov, N::ofRegister(kRsp), registerOf(*use));
    case FrameAddress: return emit(M::Mov, registerOf(*def), N::ofRegister(kRbp));
    case ThreadAddress:
      emit(M::Mov, registerOf(*def), N::of(NativeKind::ThreadPointer, 0));
      return emit(M::Add, registerOf(*def), N::of(NativeKind::ThreadOffset, use->id));
    case ThreadAddressCall:
      return emit(M::ThreadCall, callee(*use), N::ofImmediate(function_.module().avoidsPlt));

    case Table: return expandTable(instruction);
    case VectorConstant: return expandVectorConstant(instruction);
    case Resize: return;
    default:
      return hasRow(instruction.opcode) ? expandRow(instruction) : expandComputation(instruction);
  }
}

NativeOperand Expander::take(const Operand*& cursor) const {
  const Operand& operand = *cursor++;
  if (!operand.is({OperandFlag::Address, OperandFlag::InSlot})) {
    return operand.isValue() ? registerOf(operand)
                             : N::ofImmediate(operand.number, sizeOf(operand.type));
  }
  if (!operand.isAddress()) return slotMemory(operand.spillSlot(), 0).sized(sizeOf(operand.type));

  N result = memory(operand);
  if (cursor != origin_->firstOperand + origin_->operandCount && cursor->is(OperandFlag::Index)) {
    result.index = cursor->reg;
    result.scale = cursor++->number;
  }
  constexpr unsigned kF80Bytes = 10;
  return result.sized(origin_->type == Type::F80 ? kF80Bytes : sizeOf(origin_->type));
}

NativeOperand Expander::memory(const Operand& base) const {
  switch (base.kind) {
    case OperandKind::Slot: return slotMemory(base.slot(), base.number);
    case OperandKind::Symbol: return N::of(NativeKind::SymbolMemory, base.id, base.number);
    case OperandKind::Literal: return N::of(NativeKind::Literal, 0, base.number);
    default: return N::ofMemory(base.reg, base.number);
  }
}

void Expander::move(Type type, N to, N from) {
  unsigned size = sizeOf(type);
  to.size = from.size = size;
  if (to.isRegister() && from.isRegister()) {
    if (to.reg == from.reg) return;
    return emit(isInteger(type) ? M::Mov : M::Movaps, widened(to), widened(from));
  }
  if (!isInteger(type)) return emit(isVector(type) ? M::Movups : M::MovScalar, to, from);
  if (to.isRegister() && type < Type::I32) return emit(M::Movzx, widened(to), from);
  emit(M::Mov, to, from);
}

void Expander::expandCopy(const Operand& def, const Operand& source) {
  N to = registerOf(def);
  if (source.isValue()) return move(def.type, to, registerOf(source));
  if (source.isUndef()) return;
  if (!source.isImmediate()) return loadAddress(def.reg, source);
  if (isInteger(def.type)) return loadInteger(def.reg, source.number, def.type);
  if (isVector(def.type)) return loadRepeatedBits(to, source.number);
  if (source.number == 0) return emit(M::Xorps, to, to);
  move(def.type, to, N::of(NativeKind::Literal, 0, source.number));
}

void Expander::loadInteger(Register reg, int64_t number, Type type) {
  N low = N::ofRegister(reg, 4);
  if (number == 0) return emit(M::Xor, low, low);
  if (type != Type::I64 || uint64_t(number) <= UINT32_MAX) {
    return emit(M::Mov, low, N::ofImmediate(int32_t(number), 4));
  }
  emit(M::Mov, N::ofRegister(reg), N::ofImmediate(number));
}

void Expander::loadAddress(Register reg, const Operand& address) {
  N to = N::ofRegister(reg);
  Operand start = address;
  if (address.isSymbol() && !function_.module().symbol(address.symbol()).isDirect) {
    start.number = 0;
    emit(M::Mov, to, N::of(NativeKind::GotEntry, address.id));
  } else {
    if (start.number < -kLargestAddend || start.number > kLargestAddend) start.number = 0;
    emit(M::Lea, to, memory(start));
  }
  if (int64_t rest = address.number - start.number) {
    emit(M::Add, to,
         fitsIn32Bits(rest) ? N::ofImmediate(rest) : N::of(NativeKind::Literal, 0, rest));
  }
}

void Expander::expandSwap(N x, N y) {
  if (x.reg == y.reg) return;
  if (kGeneralRegisters.contains(x.reg)) return emit(M::Xchg, x, y);
  emit(M::Xorps, x, y);
  emit(M::Xorps, y, x);
  emit(M::Xorps, x, y);
}

void Expander::expandInlineAsm(const Instruction& instruction) {
  NativeAsm assembly{function_.inlineAsmOf(instruction).text, {}};
  const Operand* end = instruction.firstOperand + instruction.operandCount;
  for (const Operand* operand = instruction.firstOperand; operand != end;) {
    bool isSymbol = operand->isSymbol() && !operand->isAddress();
    assembly.operands.push_back(isSymbol ? callee(*operand++) : take(operand));
  }
  emit(M::InlineAsm, N::ofImmediate(int64_t(code_.inlineAsms.size())));
  code_.inlineAsms.push_back(std::move(assembly));
}

}  // namespace minicc::x86
