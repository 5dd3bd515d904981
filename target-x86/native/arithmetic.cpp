// Expansion of the instructions that compute. Most differ from the native one only in naming their
// result apart from their first operand.

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/native/expander.h"

namespace minicc::x86 {

void Expander::expandComputation(const Instruction& instruction) {
  const Operand* use = instruction.firstOperand + instruction.defCount;
  const Operand* end = instruction.firstOperand + instruction.operandCount;
  N result = instruction.defCount ? registerOf(instruction.def()) : N();
  N x = use != end ? take(use) : N();
  N y = use != end ? take(use) : N();
  unsigned size = sizeOf(instruction.type);

  auto twoAddress = [&](Mnemonic mnemonic) {
    if (y.isMemory()) return emit(mnemonic, x, y);
    emit(mnemonic, widened(x), widened(y));
  };
  auto onFloats = [&](Mnemonic mnemonic) {
    result.reg == x.reg ? emit(mnemonic, x, y) : emit(mnemonic, result, x, y);
  };
  auto withCarry = [&](Mnemonic onLow, Mnemonic onHigh) {
    emit(onLow, x, y);
    N high = take(use);
    emit(onHigh, high, take(use));
  };
  // The processor looks only at the low bits of a count, and an assembler takes only a byte.
  auto count = [&] { return y.isImmediate() ? N::ofImmediate(int8_t(y.number), 1) : y.sized(1); };
  auto shift = [&](Mnemonic mnemonic) { emit(mnemonic, x, count()); };

  switch (Op(instruction.opcode)) {
    case ZeroExtend: return emit(size == 4 ? M::Mov : M::Movzx, result.sized(4), x);
    case SignExtend: return emit(M::Movsx, widened(result), x);
    case AddScaled: {
      N sum = N::ofMemory(x.reg, use[1].number);
      sum.index = y.reg;
      sum.scale = use[0].number;
      return emit(M::Lea, result.sized(widened(size)), sum);
    }
    case Add: return expandAdd(result.sized(size), x, y);
    case Sub: return twoAddress(M::Sub);
    case And:
      if (y.isImmediate() && y.number >= 0) return emit(M::And, x.sized(4), y.sized(4));
      return twoAddress(M::And);
    case Or: return twoAddress(M::Or);
    case Xor: return twoAddress(M::Xor);
    case Mul: return emit(M::Imul, widened(x), widened(y));
    case MulImmediate: return emit(M::Imul, result.sized(widened(size)), widened(x), widened(y));
    case Neg: return emit(M::Neg, widened(x));
    case Not: return emit(M::Not, widened(x));
    case Shl: return emit(M::Shl, widened(x), count());
    case LShr: return shift(M::Shr);
    case AShr: return shift(M::Sar);
    case RotateLeft: return shift(M::Rol);
    case ByteSwap: return emit(M::Bswap, x);
    case LowestBit: return emit(M::Bsf, result, x);
    case HighestBit: return emit(M::Bsr, result, x);
    case SDiv: emit(size == 8 ? M::Cqo : M::Cdq); return emit(M::Idiv, y);
    case UDiv: loadInteger(kRdx, 0, Type::I32); return emit(M::Div, y);
    case SMulWide: return emit(M::ImulWide, y);
    case UMulWide: return emit(M::MulWide, y);
    case AddWide: return withCarry(M::Add, M::Adc);
    case SubWide: return withCarry(M::Sub, M::Sbb);

    case AddTo: return emit(M::Add, y, x);
    case SubFrom: return emit(M::Sub, y, x);
    case AndTo: return emit(M::And, y, x);
    case OrTo: return emit(M::Or, y, x);
    case XorTo: return emit(M::Xor, y, x);

    case FAdd: return onFloats(M::AddScalar);
    case FSub: return onFloats(M::SubScalar);
    case FMul: return onFloats(M::MulScalar);
    case FDiv: return onFloats(M::DivScalar);
    case FMin: return onFloats(M::MinScalar);
    case FMax: return onFloats(M::MaxScalar);
    case FAnd: return onFloats(M::Andps);
    case FXor: return onFloats(M::Xorps);
    case FSqrt: return expandScalarConversion(M::SqrtScalar, result, x);
    case IntToFloat: return expandScalarConversion(M::IntToScalar, result, x);
    case FloatResize: return expandScalarConversion(M::ScalarToScalar, result, x);
    case FloatToInt: return emit(M::ScalarToInt, result, x);
    case MoveBits: return emit(M::MovBits, result, x);
    case ZeroVector: return emit(M::Xorps, result, result);

    case Exchange: return emit(M::Xchg, y, x);
    case ExchangeAdd: return emit(M::LockXadd, y, x);
    case CompareExchange: return emit(M::LockCmpxchg, take(use), y);
    case Fence: return emit(M::Mfence);

    case X87Push: return emit(instruction.type == Type::I64 ? M::Fild : M::Fld, x);
    case X87Pop: return emit(instruction.type == Type::I64 ? M::Fistp : M::Fstp, x);
    case X87Swap: return emit(M::Fxch);
    case X87Add: return emit(M::Faddp);
    case X87Sub: return emit(M::Fsubp);
    case X87Mul: return emit(M::Fmulp);
    case X87Div: return emit(M::Fdivp);
    case X87Neg: return emit(M::Fchs);
    case X87Abs: return emit(M::Fabs);
    case X87SaveMode: return emit(M::Fnstcw, x);
    case X87LoadMode: return emit(M::Fldcw, x);

    default: internalError(concat("'", function_.info(instruction).name, "' has no native form"));
  }
}

void Expander::expandAdd(N result, N x, N y) {
  if (y.isMemory()) {
    if (result.reg == x.reg) return emit(M::Add, x, y);
    move(origin_->type, result, y);
    y = result;
  }
  if (result.reg == x.reg) return emit(M::Add, widened(x), widened(y));
  if (result.reg == y.reg) return emit(M::Add, widened(y), widened(x));
  N sum = N::ofMemory(x.reg, y.number);
  sum.index = y.reg;
  emit(M::Lea, widened(result), sum);
}

// These keep the upper part of their destination, so they would wait for whatever last wrote it.
void Expander::expandScalarConversion(Mnemonic mnemonic, N result, N x) {
  if (!x.mentions(result.reg)) emit(M::Xorps, result, result);
  emit(mnemonic, result, x);
}

}  // namespace minicc::x86
