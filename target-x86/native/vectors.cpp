// Expansion of vector instructions. Each is one SSE2 instruction, whose name tells the lanes' type.

#include "target-x86/native/expander.h"

namespace minicc::x86 {

namespace {

/// The third operand of cmpps and cmppd.
int64_t predicateOf(Condition condition) {
  return condition == Condition::FEq ? 0 : condition == Condition::FLt ? 1 : 2;
}

}  // namespace

void Expander::expandVector(const Instruction& instruction) {
  using enum Type;
  Type type = instruction.type;
  N result = registerOf(instruction.def());
  const Operand& last = instruction.uses().back();
  N y = last.isImmediate() ? N::ofImmediate(uint8_t(last.number), 1) : registerOf(last);
  auto emitForType = [&](Mnemonic first, Type typeOfFirst, N third = {}) {
    emit(Mnemonic(unsigned(first) + unsigned(type) - unsigned(typeOfFirst)), result, y, third);
  };

  switch (Op(instruction.opcode)) {
    case VectorAdd: return emitForType(M::Paddb, I8);
    case VectorSub: return emitForType(M::Psubb, I8);
    case VectorMul: return isFloat(type) ? emitForType(M::Mulps, F32) : emitForType(M::Pmullw, I16);
    case VectorDiv: return emitForType(M::Divps, F32);
    case VectorAnd: return emit(M::Pand, result, y);
    case VectorOr: return emit(M::Por, result, y);
    case VectorXor: return emit(M::Pxor, result, y);
    case VectorShl: return emitForType(M::Psllw, I16);
    case VectorLShr: return emitForType(M::Psrlw, I16);
    case VectorAShr: return emitForType(M::Psraw, I16);
    case VectorInterleave: return emitForType(M::Punpcklbw, I8);
    case VectorPack: return emitForType(M::Packsswb, I16);
    case VectorConvert: return emit(isFloat(type) ? M::Cvttps2dq : M::Cvtdq2ps, result, y);
    case VectorShuffle: return emit(M::Pshufd, result, registerOf(instruction.use(0)), y);
    case VectorCompare:
      if (isFloat(type)) {
        return emitForType(M::Cmpps, F32, N::ofImmediate(predicateOf(instruction.condition), 1));
      }
      return emitForType(instruction.condition == Condition::Eq ? M::Pcmpeqb : M::Pcmpgtb, I8);
    default: return emit(M::MovBits, result, y);
  }
}

}  // namespace minicc::x86
