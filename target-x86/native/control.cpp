// Expansion of compares and of what they steer: sets, conditional moves and jumps.

#include <algorithm>

#include "mir/ir/module.h"
#include "target-x86/native/expander.h"

namespace minicc::x86 {

namespace {

FlagTest flagTestFor(Condition condition) {
  using enum ConditionCode;
  // The first of each pair of conditions. A NaN sets the flags as "below" and "equal" both do.
  constexpr FlagTest kTests[kConditionCount / 2] = {{E},
                                                    {L},
                                                    {G},
                                                    {B},
                                                    {A},  // Eq, SLt, SGt, ULt, UGt
                                                    {E, FlagTest::Fails},
                                                    {B, FlagTest::Fails},
                                                    {A},
                                                    {BE, FlagTest::Fails},
                                                    {AE},
                                                    {NP}};
  FlagTest test = kTests[unsigned(condition) / 2];
  return unsigned(condition) % 2 ? test.negated() : test;
}

bool onlyJumps(const Block& block) {
  const Instruction& last = block.terminator();
  if (last.opcode != Opcode::Jump || last.is(InstructionFlag::Through) || block.label) return false;
  const Instruction* other = last.previous;
  while (other && other->opcode == Opcode::Rename) other = other->previous;
  return !other;
}

}  // namespace

void Expander::findDestinations() {
  destinations_.assign(function_.blockCount());
  for (BlockId first : function_.blocks()) {
    // Each block stands for itself at first, which also ends the walk round an empty loop.
    BlockId end = first;
    while (!destinations_[end]) {
      destinations_[end] = end;
      if (onlyJumps(function_.block(end))) end = function_.block(end).successor();
    }
    for (BlockId id = first; id != end; id = function_.block(id).successor()) {
      destinations_[id] = destinations_[end];
    }
  }
}

uint32_t Expander::destination(const Instruction& terminator, uint32_t successor) const {
  BlockId target = function_.blockOf(terminator).successor(successor);
  return (destinations_.empty() ? target : destinations_[target]).index();
}

/// Whether the last instruction left the zero and sign flags as `test value, value` would.
bool Expander::flagsDescribe(N value) const {
  if (code_.instructions.empty()) return false;
  const NativeInstruction& last = code_.instructions.back();
  const N& result = last.operands[0];
  // The linker may turn the addition of a thread-local's offset into a `lea`.
  if (last.operands[1].kind == NativeKind::ThreadOffset) return false;
  constexpr M kSetFlags[] = {M::Add, M::Sub, M::And, M::Or, M::Xor, M::Neg};
  bool setsFlags = std::ranges::count(kSetFlags, last.mnemonic) != 0;
  return setsFlags && result.isRegister() && result.reg == value.reg && result.size == value.size;
}

FlagTest Expander::compare(const Instruction& instruction, N a, N b) {
  Condition condition = instruction.condition;
  FlagTest test = flagTestFor(condition);
  if (instruction.opcode == X87Set) {
    emit(signalsOnNan(condition) ? M::Fcomip : M::Fucomip);
    emit(M::Fpop);
  } else if (isFloat(instruction.type)) {
    emit(signalsOnNan(condition) ? M::ComiScalar : M::UcomiScalar, a, b);
  } else if (instruction.opcode == BitBranch) {
    emit(M::Bt, a, b.isImmediate() ? N::ofImmediate(int8_t(b.number), 1) : b.sized(a.size));
    return {condition == Condition::Eq ? ConditionCode::AE : ConditionCode::B};
  } else if (function_.info(instruction).meaning == Opcode::FirstTarget) {  // one of the Test forms
    bool isLowByte = b.isImmediate() && uint64_t(b.number) <= UINT8_MAX && isEquality(condition);
    emit(M::Test, isLowByte ? a.sized(1) : a, isLowByte ? N::ofImmediate(int8_t(b.number), 1) : b);
  } else if (!a.isRegister() || !b.isImmediate() || b.number != 0) {
    emit(M::Cmp, a, b);
  } else if (!flagsDescribe(a) || condition > Condition::SGe) {
    emit(M::Test, a, a);
  } else if (!isEquality(condition)) {
    return {condition == Condition::SLt ? ConditionCode::S : ConditionCode::NS};
  }
  return test;
}

void Expander::expandSet(const Instruction& instruction) {
  N result = N::ofRegister(instruction.def().reg, 4);
  const Operand* use = instruction.uses().data();
  N a = instruction.useCount() ? take(use) : N();
  N b = instruction.useCount() ? take(use) : N();

  bool heedsParity = flagTestFor(instruction.condition).onParity != FlagTest::Ignore;
  bool clearsFirst = !heedsParity && !a.mentions(result.reg) && !b.mentions(result.reg);
  if (clearsFirst) emit(M::Xor, result, result);
  FlagTest test = compare(instruction, a, b);
  if (!heedsParity) {
    emitIf(test.code, M::Set, result.sized(1));
    if (!clearsFirst) emit(M::Movzx, result, result.sized(1));
    return;
  }
  uint32_t done = newLabel();
  emit(M::Mov, result, N::ofImmediate(test.onParity == FlagTest::Holds, 4));
  emitIf(ConditionCode::P, M::JumpIf, label(done));
  emitIf(test.code, M::Set, result.sized(1));
  define(done);
}

void Expander::expandSelect(const Instruction& instruction) {
  const Operand& def = instruction.def();
  const Operand* use = instruction.uses().data();
  N a = take(use);
  N b = take(use);
  N result = widened(registerOf(def));
  N chosen = take(use).sized(result.size);
  FlagTest test = compare(instruction, a, b);

  if (isInteger(def.type) && test.onParity != FlagTest::Fails) {
    emitIf(test.code, M::Cmov, result, chosen);
    if (test.onParity == FlagTest::Holds) emitIf(ConditionCode::P, M::Cmov, result, chosen);
    return;
  }
  uint32_t choose = newLabel();
  uint32_t done = newLabel();
  branch(test, choose, done, choose);
  define(choose);
  move(def.type, result, chosen);
  define(done);
}

void Expander::expandBranch(const Instruction& instruction) {
  const Operand* use = instruction.uses().data();
  N a = take(use);
  N b = take(use);
  branch(compare(instruction, a, b), destination(instruction, 0), destination(instruction, 1),
         nextBlock_.index());
}

void Expander::branch(FlagTest test, uint32_t ifTrue, uint32_t ifFalse, uint32_t next) {
  if (ifTrue == next) {
    test = test.negated();
    std::swap(ifTrue, ifFalse);
  }
  if (test.onParity != FlagTest::Ignore) {
    emitIf(ConditionCode::P, M::JumpIf, label(test.onParity == FlagTest::Holds ? ifTrue : ifFalse));
  }
  emitIf(test.code, M::JumpIf, label(ifTrue));
  if (ifFalse != next) emit(M::Jmp, label(ifFalse));
}

void Expander::expandJump(const Instruction& jump) {
  BlockId target(destination(jump, 0));
  if (target == nextBlock_) return;
  if (jump.is(InstructionFlag::Through)) return expand(function_.block(target).terminator());
  emit(M::Jmp, label(target.index()));
}

void Expander::expandJumpTable(const Instruction& jump) {
  tables_.grow(function_.blockCount());
  uint32_t& table = tables_[jump.block];
  if (table == 0) {
    std::vector<uint32_t>& labels = code_.tables.emplace_back().labels;
    for (const Operand& entry : jump.uses().subspan(1)) {
      labels.push_back(destination(jump, entry.successor()));
    }
    table = code_.tables.size();
  }
  N address = N::ofRegister(jump.def().reg);
  N entry = N::ofMemory(address.reg, 0);
  entry.index = jump.use(0).reg;
  entry.scale = 8;
  emit(M::Lea, address, N::of(NativeKind::Table, table - 1));
  emit(M::Add, address, entry);
  // The table is read-only and its index is checked, so its targets need no marks.
  emit(function_.module().tracksBranches ? M::UntrackedJmp : M::Jmp, address);
}

void Expander::expandTable(const Instruction& instruction) {
  NativeTable& table = code_.tables.emplace_back();
  table.entrySize = sizeOf(instruction.type);
  for (const Operand& entry : instruction.uses()) {
    table.numbers.push_back(signExtend(entry.number, instruction.type));
  }
  emit(M::Lea, registerOf(instruction.def()), N::of(NativeKind::Table, code_.tables.size() - 1));
}

}  // namespace minicc::x86
