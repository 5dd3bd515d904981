#include "passes/analysis/known.h"

#include <algorithm>

namespace minicc {

namespace {

__extension__ using Int128 = __int128;

uint64_t lowBits(unsigned count) { return count >= 64 ? ~uint64_t(0) : (uint64_t(1) << count) - 1; }
unsigned trailingZeros(const Known& known) { return std::countr_one(known.zeros); }

struct Bounds {
  Int128 min;
  Int128 max;

  bool fitIn(Type type) const { return min >= smallestOf(type) && max <= largestOf(type); }
};

/// The bounds of an Add, Sub or Mul, in unlimited precision.
Bounds exactBounds(Opcode opcode, const Known& a, const Known& b) {
  if (opcode == Opcode::Add) return {Int128(a.min) + b.min, Int128(a.max) + b.max};
  if (opcode == Opcode::Sub) return {Int128(a.min) - b.max, Int128(a.max) - b.min};
  auto [min, max] = std::minmax(
      {Int128(a.min) * b.min, Int128(a.min) * b.max, Int128(a.max) * b.min, Int128(a.max) * b.max});
  return {min, max};
}

Known knownArithmetic(Opcode opcode, const Instruction& instruction, const Known& a,
                      const Known& b) {
  Type type = instruction.type;
  Bounds bounds = exactBounds(opcode, a, b);
  if (instruction.is(InstructionFlag::NoSignedWrap)) {
    bounds = {std::max<Int128>(bounds.min, smallestOf(type)),
              std::min<Int128>(bounds.max, largestOf(type))};
  }
  Known result = bounds.fitIn(type) && bounds.min <= bounds.max
                     ? Known::inRange(int64_t(bounds.min), int64_t(bounds.max))
                     : Known::anyOf(type);
  unsigned zeros = opcode == Opcode::Mul ? trailingZeros(a) + trailingZeros(b)
                                         : std::min(trailingZeros(a), trailingZeros(b));
  return zeros ? result.intersectionWith(Known::withBits(type, lowBits(zeros), 0)) : result;
}

Known knownShift(const Instruction& shift, const Known& a, const Known& count) {
  Type type = shift.type;
  bool keepsSign = shift.opcode == Opcode::AShr || a.isNonNegative();
  if (!count.isConstant() || uint64_t(count.min) >= bitsOf(type)) {
    if (shift.opcode == Opcode::Shl) return Known::withBits(type, lowBits(trailingZeros(a)), 0);
    if (!keepsSign) return Known::anyOf(type);
    return Known::inRange(std::min<int64_t>(a.min, 0), std::max<int64_t>(a.max, 0));
  }
  auto n = unsigned(count.min);
  if (shift.opcode == Opcode::Shl) {
    Known bits = Known::withBits(type, a.zeros << n | lowBits(n), a.ones << n);
    if (n + 1 == bitsOf(type)) return bits;
    return bits.intersectionWith(
        knownArithmetic(Opcode::Mul, shift, a, Known::exactly(int64_t(1) << n)));
  }
  if (keepsSign) {
    return {uint64_t(int64_t(a.zeros) >> n), uint64_t(int64_t(a.ones) >> n), a.min >> n,
            a.max >> n};
  }
  return Known::withBits(type, ~(zeroExtend(int64_t(a.possible()), type) >> n),
                         zeroExtend(int64_t(a.ones), type) >> n);
}

Known knownDivision(const Instruction& division, const Known& a, const Known& b) {
  bool isSigned = division.opcode == Opcode::SDiv || division.opcode == Opcode::SRem;
  bool isRemainder = division.opcode == Opcode::SRem || division.opcode == Opcode::URem;
  if (isRemainder && b.isNonNegative() && b.max > 0) {
    return Known::inRange(isSigned && a.min < 0 ? 1 - b.max : 0, b.max - 1);
  }
  if (!isRemainder && b.min > 0 && (isSigned || a.isNonNegative())) {
    return Known::inRange(std::min<int64_t>(a.min / b.min, 0), std::max<int64_t>(a.max / b.min, 0));
  }
  if (!isRemainder && b.min > 1) {
    return Known::inRange(0, int64_t(zeroExtend(-1, division.type) / b.min));
  }
  return Known::anyOf(division.type);
}

/// Of the orderings of two operands, those for which a condition holds. For integers the bits are
/// equal, then the four combinations of the signed and the unsigned order.
unsigned orderingsOf(Condition condition) {
  using enum Condition;
  constexpr unsigned kEqual = 1, kBothLess = 2, kOnlySignedLess = 4, kOnlyUnsignedLess = 8;
  constexpr unsigned kBothGreater = 16, kAllIntegers = 31;
  constexpr unsigned kLess = 2, kGreater = 4, kAllFloats = 15;
  switch (condition) {
    case Eq:
    case FEq: return kEqual;
    case SLt: return kBothLess | kOnlySignedLess;
    case SGt: return kBothGreater | kOnlyUnsignedLess;
    case ULt: return kBothLess | kOnlyUnsignedLess;
    case UGt: return kBothGreater | kOnlySignedLess;
    case FLt: return kLess;
    case FGt: return kGreater;
    case FLe: return kLess | kEqual;
    case FGe: return kGreater | kEqual;
    case Ordered: return kLess | kEqual | kGreater;
    default:
      return orderingsOf(negated(condition)) ^
             (comparesFloats(condition) ? kAllFloats : kAllIntegers);
  }
}

}  // namespace

Known Known::inRange(int64_t min, int64_t max) {
  uint64_t common = ~lowBits(std::bit_width(uint64_t(min ^ max)));
  return {~uint64_t(min) & common, uint64_t(min) & common, min, max};
}

Known Known::withBits(Type type, uint64_t zeros, uint64_t ones) {
  int64_t low = signExtend(int64_t(ones), type);
  int64_t high = signExtend(int64_t(~zeros), type);
  if ((low ^ high) >= 0) return {~uint64_t(high), uint64_t(low), low, high};
  return {~uint64_t(high), uint64_t(low), low | smallestOf(type), high & largestOf(type)};
}

Known Known::unionWith(const Known& other) const {
  return {zeros & other.zeros, ones & other.ones, std::min(min, other.min),
          std::max(max, other.max)};
}

Known Known::intersectionWith(const Known& other) const {
  int64_t low = std::max(min, other.min);
  int64_t high = std::min(max, other.max);
  Known both = inRange(low, high);
  both.zeros |= zeros | other.zeros;
  both.ones |= ones | other.ones;
  return low > high || (both.zeros & both.ones) ? *this : both;
}

Known Known::given(Condition condition, const Known& other) const {
  using enum Condition;
  bool isStrict = condition == SLt || condition == SGt || condition == ULt || condition == UGt;
  auto atMost = [&](int64_t floor) {
    return other.max == INT64_MIN ? *this : intersectionWith(inRange(floor, other.max - isStrict));
  };
  auto atLeast = [&] {
    return other.min == INT64_MAX ? *this : intersectionWith(inRange(other.min + isStrict, max));
  };
  switch (condition) {
    case Eq: return intersectionWith(other);
    case Ne:
      if (!other.isConstant() || isConstant()) return *this;
      return intersectionWith(inRange(min + (min == other.min), max - (max == other.max)));
    case SLt:
    case SLe: return atMost(min);
    case SGt:
    case SGe: return atLeast();
    case ULt:
    case ULe: return other.isNonNegative() ? atMost(0) : *this;
    default: return isNonNegative() && other.isNonNegative() ? atLeast() : *this;
  }
}

Known knownResult(const Instruction& instruction, const Known& a, const Known& b) {
  using enum Opcode;
  Type type = instruction.def().type;
  switch (instruction.opcode) {
    case Copy:
    case SExt: return a;
    case ZExt:
      if (a.isNonNegative()) return a;
      return Known::withBits(type, ~zeroExtend(int64_t(a.possible()), instruction.type),
                             zeroExtend(int64_t(a.ones), instruction.type));
    case Trunc: return a.fitsSigned(type) ? a : Known::withBits(type, a.zeros, a.ones);
    case And: return Known::withBits(type, a.zeros | b.zeros, a.ones & b.ones);
    case Or: return Known::withBits(type, a.zeros & b.zeros, a.ones | b.ones);
    case Xor:
      return Known::withBits(type, (a.zeros & b.zeros) | (a.ones & b.ones),
                             (a.zeros & b.ones) | (a.ones & b.zeros));
    case Not: return {a.ones, a.zeros, ~a.max, ~a.min};
    case Add:
    case Sub:
    case Mul: return knownArithmetic(instruction.opcode, instruction, a, b);
    case Neg: return knownArithmetic(Sub, instruction, Known::exactly(0), a);
    case Shl:
    case LShr:
    case AShr: return knownShift(instruction, a, b);
    case SDiv:
    case UDiv:
    case SRem:
    case URem: return knownDivision(instruction, a, b);
    case PopCount: return Known::inRange(0, bitsOf(type));
    default: return Known::anyOf(type);
  }
}

bool neverWraps(Opcode opcode, Type type, const Known& a, const Known& b) {
  return exactBounds(opcode, a, b).fitIn(type);
}

std::optional<bool> decide(Condition condition, const Known& a, const Known& b) {
  using enum Condition;
  auto outcome = [](bool always, bool never) {
    return always || never ? std::optional(always) : std::nullopt;
  };
  switch (condition) {
    case Eq:
      return outcome(a.isConstant() && b.isConstant() && a.min == b.min,
                     a.max < b.min || b.max < a.min || (a.ones & b.zeros) || (a.zeros & b.ones));
    case SLt: return outcome(a.max < b.min, a.min >= b.max);
    case ULt: return outcome(a.unsignedMax() < b.unsignedMin(), a.unsignedMin() >= b.unsignedMax());
    case SGt: return decide(SLt, b, a);
    case UGt: return decide(ULt, b, a);
    default: {
      std::optional<bool> opposite = decide(negated(condition), a, b);
      return opposite ? std::optional(!*opposite) : std::nullopt;
    }
  }
}

std::optional<bool> implies(Condition fact, Condition question) {
  unsigned possible = orderingsOf(fact);
  unsigned favourable = possible & orderingsOf(question);
  if (favourable == possible || favourable == 0) return favourable != 0;
  return std::nullopt;
}

}  // namespace minicc
