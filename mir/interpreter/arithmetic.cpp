// Computing with an undefined value is no mistake: C does it whenever it sets a bit-field of a new
// structure. So undefined bits spread to the bits that they can affect, and are reported only where
// they would change what the program does.

#include "mir/interpreter/arithmetic.h"

#include <cmath>
#include <cstring>

#include "mir/ir/evaluate.h"

namespace minicc::interpreter {

namespace {

using enum Opcode;

constexpr unsigned kF80HighBytes = 2;  // the sign and the exponent, after 8 bytes of digits

bool wraps(Opcode opcode, const Operand& a, const Operand& b, const Operand& result) {
  int64_t exact = 0;
  switch (opcode) {
    case Add: return __builtin_add_overflow(a.number, b.number, &exact) || exact != result.number;
    case Sub: return __builtin_sub_overflow(a.number, b.number, &exact) || exact != result.number;
    case Mul: return __builtin_mul_overflow(a.number, b.number, &exact) || exact != result.number;
    case Neg: return a.number != 0 && result.number == a.number;
    case Shl: return result.number >> b.unsignedNumber() != a.number;
    default: return false;
  }
}

uint64_t signBit(Type type) { return uint64_t{1} << (bitsOf(type) - 1); }
uint64_t least(Scalar x) { return x.bits & ~x.undefined; }
uint64_t greatest(Scalar x) { return x.bits | x.undefined; }
/// The lowest set bit, and all above it.
uint64_t upwardsFrom(uint64_t bits) { return bits | -bits; }

/// The exponent and the first bit of the fraction, which together make a quiet NaN.
uint64_t quietNan(Type type) { return type == Type::F32 ? 0x7fc00000 : 0x7ff8000000000000; }
bool isSurelyNan(Type type, Scalar x) {
  return isFloat(type) && (least(x) & quietNan(type)) == quietNan(type);
}

uint64_t undefinedBits(const Operation& operation, const Operand& count, Scalar a, Scalar b) {
  uint64_t either = a.undefined | b.undefined;
  switch (operation.opcode) {
    case And: return either & greatest(a) & greatest(b);
    case Or: return either & ~least(a) & ~least(b);
    case Xor:
    case Not:
    case FNeg:
    case Bitcast: return either;
    case FAbs: return either & ~signBit(operation.type);
    // A carry is undefined if it differs between the least and the greatest result.
    case Add:
    case PointerAdd: return either | ((least(a) + least(b)) ^ (greatest(a) + greatest(b)));
    case Sub: return either | ((least(a) - greatest(b)) ^ (greatest(a) - least(b)));
    // Carries go upwards only.
    case Mul:
      return upwardsFrom(a.undefined * greatest(b)) | upwardsFrom(b.undefined * greatest(a));
    case Neg: return upwardsFrom(either);
    case Shl:
    case LShr:
    case AShr:
    case RotateLeft:
    case ByteSwap:
    case SExt:
    case ZExt:
    case Trunc:
      if (b.undefined) return UINT64_MAX;
      return evaluate(operation.opcode, operation.resultType,
                      Operand::ofBits(operation.type, a.undefined), count)
          ->unsignedNumber();
    default: return UINT64_MAX;
  }
}

}  // namespace

Scalar compute(const Operation& operation, Scalar a, Scalar b) {
  auto [opcode, type, resultType, isNoSignedWrap, nans] = operation;
  Traits traits = genericInfo(opcode).traits;
  Operand x = Operand::ofBits(type, a.bits);
  Operand y = Operand::ofBits(traits.has(Trait::Shift) ? Type::I64 : type, b.bits);
  bool divides = traits.has(Trait::MayTrap);
  if (divides && b.defined("the divisor") == 0) throw Failure{"division by zero"};

  std::optional<Operand> result = evaluate(opcode, resultType, x, y);
  if (!result && divides && !a.undefined) throw Failure{"the quotient overflows"};
  if (!result || (isNoSignedWrap && (a.undefined || b.undefined || wraps(opcode, x, y, *result)))) {
    return Scalar::arbitrary(resultType);
  }
  Scalar computed = {result->unsignedNumber()};
  if (a.undefined | b.undefined) computed.undefined = undefinedBits(operation, y, a, b);
  if (nans == Nans::Arbitrary && traits.has(Trait::RaisesFloatException) && isFloat(resultType) &&
      (isSurelyNan(resultType, computed) || isSurelyNan(type, a) || isSurelyNan(type, b))) {
    computed = {quietNan(resultType), ~quietNan(resultType)};
  }
  return computed.as(resultType);
}

std::optional<bool> compare(Condition condition, Type type, Scalar a, Scalar b) {
  auto holdsOf = [&](uint64_t x, uint64_t y) {
    return holds(condition, Operand::ofBits(type, x), Operand::ofBits(type, y));
  };
  uint64_t undefined = a.undefined | b.undefined;
  if (!undefined || isSurelyNan(type, a) || isSurelyNan(type, b)) return holdsOf(a.bits, b.bits);
  if (isFloat(type)) return std::nullopt;
  if (isEquality(condition)) {
    if ((a.bits ^ b.bits) & ~undefined) return holdsOf(a.bits, b.bits);
    return std::nullopt;
  }
  // An order is settled if it is the same at both extremes. A set sign bit makes a number less.
  uint64_t sign = isSignedOrder(condition) ? signBit(type) : 0;
  auto low = [&](Scalar x) { return least(x) ^ (x.undefined & sign); };
  auto high = [&](Scalar x) { return greatest(x) ^ (x.undefined & sign); };
  bool outcome = holdsOf(low(a), high(b));
  return outcome == holdsOf(high(a), low(b)) ? std::optional(outcome) : std::nullopt;
}

F80 loadF80(Memory& memory, uint64_t address) {
  Scalar digits = memory.load(address, sizeof(uint64_t));
  Scalar high = memory.load(address + sizeof(uint64_t), kF80HighBytes);
  if (digits.undefined | high.undefined) return std::nullopt;
  const uint64_t words[] = {digits.bits, high.bits};
  return std::bit_cast<long double>(words);
}

void storeF80(Memory& memory, uint64_t address, F80 number) {
  constexpr size_t kSize = sizeof(uint64_t) + kF80HighBytes;
  if (!number) return memory.fill(address, Scalar::arbitrary(Type::I8), kSize);
  uint64_t words[2] = {};
  std::memcpy(words, &*number, kSize);
  memory.store(address, sizeof(uint64_t), {words[0]});
  memory.store(address + sizeof(uint64_t), kF80HighBytes, {words[1]});
}

F80 computeF80(Opcode opcode, F80 a, F80 b, Nans nans) {
  if (!a || !b) return std::nullopt;
  long double result = 0;
  switch (opcode) {
    case F80Add: result = *a + *b; break;
    case F80Sub: result = *a - *b; break;
    case F80Mul: result = *a * *b; break;
    case F80Div: result = *a / *b; break;
    case F80Neg: return -*b;
    default: return __builtin_fabsl(*b);
  }
  return nans == Nans::Arbitrary && std::isnan(result) ? F80() : result;
}

Scalar compareF80(Condition condition, F80 a, F80 b) {
  return truthOf(a && b ? std::optional(holdsOfFloats(condition, *a, *b)) : std::nullopt);
}

F80 toF80(Type type, Scalar scalar) {
  if (scalar.undefined) return std::nullopt;
  Operand number = Operand::ofBits(type, scalar.bits);
  if (isFloat(type)) return number.floatNumber();
  return number.number;
}

Scalar fromF80(Type type, F80 number) {
  if (!number) return Scalar::arbitrary(type);
  if (type == Type::F32) return {std::bit_cast<uint32_t>(float(*number))};
  if (type == Type::F64) return {std::bit_cast<uint64_t>(double(*number))};
  long double whole = std::trunc(*number);
  long double limit = std::ldexp(1.0L, int(bitsOf(type)) - 1);
  if (whole >= -limit && whole < limit) return {zeroExtend(int64_t(whole), type)};
  return Scalar::arbitrary(type);
}

}  // namespace minicc::interpreter
