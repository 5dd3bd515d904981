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
  // `forms` has a mnemonic for each type of lane, from `firstType` up.
  auto emitForType = [&](Type firstType, std::initializer_list<M> forms, N third = {}) {
    emit(forms.begin()[unsigned(type) - unsigned(firstType)], result, y, third);
  };

  switch (Op(instruction.opcode)) {
    case VectorAdd:
      return emitForType(I8, {M::Paddb, M::Paddw, M::Paddd, M::Paddq, M::Addps, M::Addpd});
    case VectorSub:
      return emitForType(I8, {M::Psubb, M::Psubw, M::Psubd, M::Psubq, M::Subps, M::Subpd});
    case VectorMul:
      return isFloat(type) ? emitForType(F32, {M::Mulps, M::Mulpd})
                           : emitForType(I16, {M::Pmullw, M::Pmuludq});
    case VectorDiv: return emitForType(F32, {M::Divps, M::Divpd});
    case VectorAnd: return emit(M::Pand, result, y);
    case VectorOr: return emit(M::Por, result, y);
    case VectorXor: return emit(M::Pxor, result, y);
    case VectorShl: return emitForType(I16, {M::Psllw, M::Pslld, M::Psllq});
    case VectorLShr: return emitForType(I16, {M::Psrlw, M::Psrld, M::Psrlq});
    case VectorAShr: return emitForType(I16, {M::Psraw, M::Psrad});
    case VectorInterleave:
      return emitForType(I8, {M::Punpcklbw, M::Punpcklwd, M::Punpckldq, M::Punpcklqdq});
    case VectorPack: return emitForType(I16, {M::Packsswb, M::Packssdw});
    case VectorConvert: return emit(isFloat(type) ? M::Cvttps2dq : M::Cvtdq2ps, result, y);
    case VectorShuffle: return emit(M::Pshufd, result, registerOf(instruction.use(0)), y);
    case VectorCompare:
      if (isFloat(type)) {
        return emitForType(F32, {M::Cmpps, M::Cmppd},
                           N::ofImmediate(predicateOf(instruction.condition), 1));
      }
      if (instruction.condition == Condition::Eq)
        return emitForType(I8, {M::Pcmpeqb, M::Pcmpeqw, M::Pcmpeqd});
      return emitForType(I8, {M::Pcmpgtb, M::Pcmpgtw, M::Pcmpgtd});
    default: return emit(M::MovBits, result, y);
  }
}

}  // namespace minicc::x86
