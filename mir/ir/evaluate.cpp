#include "mir/ir/evaluate.h"

#include <cfloat>
#include <cmath>

namespace minicc {

namespace {

using enum Opcode;
using Bits = std::optional<uint64_t>;
__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

uint64_t signBit(Type type) { return uint64_t(1) << (bitsOf(type) - 1); }

Bits divide(Opcode opcode, const Operand& a, const Operand& b) {
  if (b.number == 0) return {};
  if (opcode == UDiv) return a.unsignedNumber() / b.unsignedNumber();
  if (opcode == URem) return a.unsignedNumber() % b.unsignedNumber();
  if (b.number == -1 && a.unsignedNumber() == signBit(a.type)) return {};
  return opcode == SDiv ? a.number / b.number : a.number % b.number;
}

Bits shift(Opcode opcode, const Operand& a, uint64_t count) {
  uint64_t x = a.unsignedNumber();
  unsigned width = bitsOf(a.type);
  if (opcode == RotateLeft) return x << count % width | x >> -count % width;
  if (count >= width) return {};
  return opcode == Shl ? x << count : opcode == LShr ? x >> count : a.number >> count;
}

Bits integerResult(Opcode opcode, const Operand& a, const Operand& b) {
  uint64_t x = a.unsignedNumber();
  uint64_t y = b ? b.unsignedNumber() : 0;
  unsigned width = bitsOf(a.type);
  switch (opcode) {
    case Add:
    case PointerAdd: return x + y;
    case Sub: return x - y;
    case Mul: return x * y;
    case SDiv:
    case UDiv:
    case SRem:
    case URem: return divide(opcode, a, b);
    case SMulHigh: return Int128(a.number) * b.number >> width;
    case UMulHigh: return UInt128(x) * y >> width;
    case And: return x & y;
    case Or: return x | y;
    case Xor: return x ^ y;
    case Shl:
    case LShr:
    case AShr:
    case RotateLeft: return shift(opcode, a, y);
    case Neg: return -x;
    case Not: return ~x;
    case LeadingZeros: return x ? Bits(width - std::bit_width(x)) : Bits();
    case TrailingZeros: return x ? Bits(std::countr_zero(x)) : Bits();
    case PopCount: return std::popcount(x);
    case ByteSwap: return __builtin_bswap64(x) >> (64 - width);
    default: return {};
  }
}

template <class Float>
uint64_t bitsOfFloat(Float x) {
  return std::bit_cast<std::conditional_t<sizeof(Float) == 4, uint32_t, uint64_t>>(x);
}

template <class Float>
Bits floatResult(Opcode opcode, Float x, Float y) {
  switch (opcode) {
    case FAdd: return bitsOfFloat(x + y);
    case FSub: return bitsOfFloat(x - y);
    case FMul: return bitsOfFloat(x * y);
    case FDiv: return bitsOfFloat(x / y);
    default: return bitsOfFloat(std::sqrt(x));
  }
}

/// Rounds once, straight to `type`.
template <class Number>
uint64_t toFloat(Type type, Number number) {
  return type == Type::F32 ? bitsOfFloat(float(number)) : bitsOfFloat(double(number));
}

Bits toInteger(Type type, bool isSigned, double number) {
  double whole = std::trunc(number);
  auto half = double(signBit(type));
  if (isSigned) return whole >= -half && whole < half ? Bits(int64_t(whole)) : Bits();
  return whole >= 0 && whole < 2 * half ? Bits(uint64_t(whole)) : Bits();
}

Bits resultBits(Opcode opcode, Type resultType, const Operand& a, const Operand& b) {
  switch (opcode) {
    case FAdd:
    case FSub:
    case FMul:
    case FDiv:
    case FSqrt:
      if (a.type == Type::F64) return floatResult(opcode, a.floatNumber(), b.floatNumber());
      return floatResult(opcode, float(a.floatNumber()), float(b.floatNumber()));
    case FNeg: return a.unsignedNumber() ^ signBit(a.type);
    case FAbs: return a.unsignedNumber() & ~signBit(a.type);
    case Copy:
    case Bitcast:
    case Trunc:
    case SExt: return a.number;
    case ZExt: return a.unsignedNumber();
    case FloatToSigned: return toInteger(resultType, true, a.floatNumber());
    case FloatToUnsigned: return toInteger(resultType, false, a.floatNumber());
    case SignedToFloat: return toFloat(resultType, a.number);
    case UnsignedToFloat: return toFloat(resultType, a.unsignedNumber());
    case FloatResize: return toFloat(resultType, a.floatNumber());
    default: return integerResult(opcode, a, b);
  }
}

bool isSignalingNan(const Operand& x) {
  int quietBit = (x.type == Type::F32 ? FLT_MANT_DIG : DBL_MANT_DIG) - 2;
  return std::isnan(x.floatNumber()) && (x.number >> quietBit & 1) == 0;
}

}  // namespace

std::optional<Operand> evaluate(Opcode opcode, Type resultType, const Operand& a,
                                const Operand& b) {
  Bits bits = resultBits(opcode, resultType, a, b);
  if (!bits) return std::nullopt;
  return Operand::ofBits(resultType, *bits);
}

bool raisesException(const Instruction& instruction, const Operand& a, const Operand& b) {
  if (!isFloat(a.type)) return false;
  bool hasNan = std::isnan(a.floatNumber()) || std::isnan(b.floatNumber());
  bool isComparison = genericInfo(instruction.opcode).is(Trait::Conditional);
  if (isSignalingNan(a) || isSignalingNan(b)) return true;
  if (isComparison) return hasNan && signalsOnNan(instruction.condition);
  std::optional<Operand> result = evaluate(instruction.opcode, instruction.def().type, a, b);
  if (!result || !isFloat(result->type)) return !result;
  if (std::isnan(result->floatNumber())) return !hasNan;
  return std::isinf(result->floatNumber()) && std::isfinite(a.floatNumber()) &&
         std::isfinite(b.floatNumber());
}

bool holds(Condition condition, const Operand& a, const Operand& b) {
  using enum Condition;
  if (comparesFloats(condition)) return holdsOfFloats(condition, a.floatNumber(), b.floatNumber());
  switch (condition) {
    case Eq: return a.number == b.number;
    case SLt: return a.number < b.number;
    case SGt: return a.number > b.number;
    case ULt: return a.unsignedNumber() < b.unsignedNumber();
    case UGt: return a.unsignedNumber() > b.unsignedNumber();
    default: return !holds(negated(condition), a, b);
  }
}

bool holdsOfFloats(Condition condition, long double a, long double b) {
  using enum Condition;
  assert(comparesFloats(condition));
  switch (condition) {
    case FEq: return a == b;
    case FLt: return a < b;
    case FGt: return a > b;
    case FLe: return a <= b;
    case FGe: return a >= b;
    case Ordered: return !std::isunordered(a, b);
    default: return !holdsOfFloats(negated(condition), a, b);
  }
}

}  // namespace minicc
