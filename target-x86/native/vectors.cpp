// Expansion of vector constants and of the rows of instructions.h, and the change to AVX's
// encoding.

#include <algorithm>

#include "target-x86/emit/mnemonics.h"
#include "target-x86/native/expand.h"
#include "target-x86/native/expander.h"

namespace minicc::x86 {

namespace {

bool isV256(const Operand& operand) { return operand.type == Type::V256; }

/// Whether its VEX form has an operand between the result and the source.
bool takesVexRegister(Mnemonic mnemonic) {
  using enum Mnemonic;
  constexpr Mnemonic kOthers[] = {Movaps,      Movups,     MovScalar,  MovBits,
                                  UcomiScalar, ComiScalar, ScalarToInt};
  return std::ranges::count(kOthers, mnemonic) == 0;
}

/// Whether control leaves the function there, with nothing in the upper half of any register.
bool leavesNarrow(const NativeInstruction& native) {
  const Instruction* origin = native.origin;
  if (!origin || std::ranges::any_of(origin->uses(), isV256)) return false;
  return native.mnemonic == Mnemonic::Ret || (origin->opcode == Call && isCall(native.mnemonic)) ||
         (origin->opcode == TailCall && infoOf(native.mnemonic).shape == Shape::Transfer);
}

}  // namespace

void expandRow(Opcode opcode, Type type, bool hasAvx, std::span<const NativeOperand> operands,
               const Instruction* origin, std::vector<NativeInstruction>& code) {
  const InstructionRow& row = rowOf(opcode);
  NativeInstruction native(mnemonicOfRow(opcode), {}, origin);
  native.isVex = row.usesVex(hasAvx);
  for (unsigned i = 0, count = 0; i < operands.size(); ++i) {
    if (!row.isSpelled(i, native.isVex)) continue;
    FormOperand form = row.operand(i);
    NativeOperand operand = operands[i].sized(form.size(type));
    if (operand.isRegister() && form.isVector())
      operand.size = std::max<uint8_t>(operand.size, sizeOf(Type::V128));
    if (operand.isImmediate()) operand.number = uint8_t(operand.number);
    if (count < std::size(native.operands)) {
      native.operands[count++] = operand;
    } else {
      native.fourthOperand =
          operand.isRegister() ? indexOf(operand.reg) - indexOf(xmm(0)) : operand.number;
    }
  }
  code.push_back(native);
  if (row.operand(0).role != 'F') return;
  NativeOperand low = operands[0].sized(1);
  code.push_back({Mnemonic::Set, ConditionCode(operands.back().number & 15), origin, {low}});
  code.push_back({Mnemonic::Movzx, {}, origin, {low.sized(4), low}});
}

void Expander::expandRow(const Instruction& instruction) {
  N operands[OperandRules::kCapacity + 1];
  size_t count = 0;
  const Operand* end = instruction.firstOperand + instruction.operandCount;
  for (const Operand* next = instruction.firstOperand; next != end;) operands[count++] = take(next);
  x86::expandRow(instruction.opcode, instruction.type, function_.features().has(Feature::Avx),
                 {operands, count}, origin_, code_.instructions);
}

void Expander::loadRepeatedBits(N to, int64_t bits) {
  N low = to.sized(sizeOf(Type::V128));
  if (bits == 0) return emit(M::Xorps, low, low);  // VEX clears the upper half too
  Features features = function_.features();
  if (bits != -1 || (to.size != low.size && !features.has(Feature::Avx2)))
    return emit(M::Movups, to, N::of(NativeKind::Literal, 0, bits).sized(to.size));
  x86::expandRow("pcmpeqd"_op, to.size == low.size ? Type::V128 : Type::V256,
                 features.has(Feature::Avx), {{to, to, to}}, origin_, code_.instructions);
}

void Expander::expandVectorConstant(const Instruction& instruction) {
  N result = registerOf(instruction.def());
  NativeTable table{.labels = {}, .numbers = {}, .alignment = result.size};
  for (const Operand& word : instruction.uses()) table.numbers.push_back(word.number);
  auto [entry, isNew] = vectorConstants_.try_emplace(table.numbers, code_.tables.size());
  uint32_t index = entry->second;
  if (isNew) code_.tables.push_back(std::move(table));
  emit(M::Movups, result, N::of(NativeKind::Table, index).sized(result.size));
}

// Code without VEX runs slowly while the upper half of any register is in use. So all of this
// function's has it, and `vzeroupper` comes before any other's may run.
void Expander::useVex() {
  bool usesUpperHalves = false;
  for (NativeInstruction& native : code_.instructions) {
    usesUpperHalves |= native.origin && std::ranges::any_of(native.origin->operands(), isV256);
    Shape shape = infoOf(native.mnemonic).shape;
    if (shape != Shape::Packed && shape != Shape::Scalar && shape != Shape::MoveBits &&
        shape != Shape::Convert)
      continue;
    native.isVex = true;
    auto& [to, second, third] = native.operands;
    if (third.kind == NativeKind::None && takesVexRegister(native.mnemonic))
      third = std::exchange(second, to);
  }
  if (!usesUpperHalves) return;
  for (const NativeInstruction& native : std::exchange(code_.instructions, {})) {
    if (leavesNarrow(native))
      code_.instructions.emplace_back(M::Vzeroupper, ConditionCode(), native.origin);
    code_.instructions.push_back(native);
  }
}

}  // namespace minicc::x86
