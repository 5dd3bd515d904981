// Division by a constant becomes multiplication by its reciprocal (Granlund and Montgomery, 1994).
//
// With m = 2^p / d rounded up, m * d = 2^p + e for some small e. So x * m / 2^p exceeds x / d by
// x * e / (d * 2^p), which is too little to reach the next integer as long as x * e < 2^p.

#include "passes/fold/folder.h"

namespace minicc {

namespace {

__extension__ using UInt128 = unsigned __int128;

struct Reciprocal {
  UInt128 multiplier;
  unsigned shift;
};

/// The least precise reciprocal, from `shift` bits up, that is exact for dividends up to `largest`.
/// The divisor is below 2^63 and no power of two.
Reciprocal reciprocalOf(uint64_t divisor, uint64_t largest, unsigned shift) {
  for (;; ++shift) {
    UInt128 power = UInt128(1) << shift;
    UInt128 multiplier = power / divisor + 1;
    if ((multiplier * divisor - power) * largest < power) return {multiplier, shift};
  }
}

}  // namespace

bool Folder::foldDivision(Instruction& division) {
  Operand x = division.use(0);
  Operand divisor = division.use(1);
  Type type = division.type;
  if (function_.is(FunctionFlag::Small)) return false;
  bool isSigned = division.opcode == SDiv || division.opcode == SRem;
  bool isRemainder = division.opcode == SRem || division.opcode == URem;
  // integer.rules has dealt with 1, -1 and unsigned powers of two.
  if (!divisor.isImmediate() || divisor.number == 0 || !forMachine() || type < Type::I32)
    return false;

  uint64_t magnitude = divisor.unsignedNumber();
  Operand quotient;
  if (isSigned) {
    quotient = divideSigned(x, divisor.number);
  } else if (divisor.number < 0) {
    quotient = resize(type, builder_.compare(Condition::UGe, x, divisor), false);
  } else {
    quotient = divideUnsigned(x, zeroExtend(int64_t(known(x).unsignedMax()), type), magnitude);
  }
  context_.count("divisions by constants");
  return isRemainder ? become(Sub, {x, make(Mul, quotient, divisor)}) : replaceWith(quotient);
}

// Multiplying by the inverse of an odd d takes its multiples to 0, 1, 2 and so on, and all other
// numbers further up. A rotation does the same for the factors of 2, and a signed x is first moved
// so that its lowest multiple comes to 0.
bool Folder::foldDivisibility(Condition condition, const Instruction& remainder) {
  Type type = remainder.type;
  if (!remainder.use(1).isImmediate() || type < Type::I32 || function_.is(FunctionFlag::Small))
    return false;
  int64_t divisor = remainder.use(1).number;
  if (divisor <= 0 || std::has_single_bit(uint64_t(divisor))) return false;
  int twos = std::countr_zero(uint64_t(divisor));
  uint64_t odd = divisor >> twos;
  uint64_t inverse = odd;
  while (inverse * odd != 1) inverse *= 2 - inverse * odd;  // Newton's method

  uint64_t lastMultiple = zeroExtend(-1, type) / divisor;
  Operand x = make(Mul, remainder.use(0), int64_t(inverse));
  if (remainder.opcode == SRem) {
    lastMultiple = largestOf(type) / divisor * uint64_t{2};
    x = make(Add, x, int64_t(lastMultiple / 2 << twos));
  }
  if (twos != 0) x = make(RotateLeft, x, bitsOf(type) - twos);
  return compareInstead(condition == Condition::Eq ? Condition::ULe : Condition::UGt, x,
                        Operand::ofInteger(type, int64_t(lastMultiple)));
}

Operand Folder::divideUnsigned(Operand x, uint64_t largest, uint64_t divisor) {
  Operand wide = resize(Type::I64, x, false);
  Reciprocal narrow = reciprocalOf(divisor, largest, 0);
  if (narrow.shift < 64 && narrow.multiplier * largest >> 64 == 0) {
    return resize(x.type, make(LShr, make(Mul, wide, int64_t(narrow.multiplier)), narrow.shift),
                  false);
  }

  auto [multiplier, shift] = reciprocalOf(divisor, largest, 64);
  bool has65Bits = multiplier >> 64 != 0;
  if (has65Bits && divisor % 2 == 0)
    return divideUnsigned(make(LShr, x, 1), largest / 2, divisor / 2);
  Operand high = make(UMulHigh, wide, int64_t(multiplier));
  if (!has65Bits) return resize(x.type, make(LShr, high, shift - 64), false);
  // The 65th bit adds x once more. Halving first keeps the sum from overflowing.
  return make(LShr, make(Add, make(LShr, make(Sub, x, high), 1), high), shift - 65);
}

// Shifts round down, so a negative quotient needs a correction towards zero.
Operand Folder::divideSigned(Operand x, int64_t divisor) {
  unsigned width = bitsOf(x.type);
  uint64_t magnitude = divisor < 0 ? -uint64_t(divisor) : divisor;
  Operand sign = make(AShr, x, width - 1);
  Operand quotient;
  if (std::has_single_bit(magnitude)) {
    int shift = std::countr_zero(magnitude);
    quotient = make(AShr, make(Add, x, make(LShr, shift == 1 ? x : sign, width - shift)), shift);
  } else if (auto [multiplier, shift] = reciprocalOf(magnitude, uint64_t(1) << (width - 1), width);
             x.type == Type::I32) {
    Operand product = make(Mul, resize(Type::I64, x, true), int64_t(multiplier));
    quotient = make(Sub, resize(Type::I32, make(AShr, product, shift), true), sign);
  } else {
    Operand high = make(SMulHigh, x, int64_t(multiplier));
    if (int64_t(multiplier) < 0) high = make(Add, high, x);
    quotient = make(Sub, make(AShr, high, shift - 64), sign);
  }
  return divisor < 0 ? builder_.unary(Neg, quotient) : quotient;
}

}  // namespace minicc
