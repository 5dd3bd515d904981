// Computing with an undefined value is no mistake: C does it whenever it sets a bit-field of a new
// structure. So undefined bits spread to the bits that they can affect, and are reported only where
// they would change what the program does.

#include "mir/interpreter/arithmetic.h"

#include <cmath>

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

uint64_t undefinedBits(const Instruction& instruction, const Operand& count, Scalar a, Scalar b) {
  uint64_t either = a.undefined | b.undefined;
  switch (instruction.opcode) {
    case And: return either & (a.bits | a.undefined) & (b.bits | b.undefined);
    case Or: return either & (~a.bits | a.undefined) & (~b.bits | b.undefined);
    case Xor:
    case Not:
    case Copy:
    case Bitcast: return either;
    case Add:
    case Sub:
    case Mul:
    case Neg:
    case PointerAdd: return either | -either;  // carries go upwards only
    case Shl:
    case LShr:
    case AShr:
    case RotateLeft:
    case ByteSwap:
    case SExt:
    case ZExt:
    case Trunc:
      if (b.undefined) return UINT64_MAX;
      return evaluate(instruction.opcode, instruction.def().type,
                      Operand::ofBits(instruction.type, a.undefined), count)
          ->unsignedNumber();
    default: return UINT64_MAX;
  }
}

}  // namespace

Scalar compute(const Instruction& instruction, Scalar a, Scalar b) {
  Opcode opcode = instruction.opcode;
  Type type = instruction.def().type;
  Operand x = Operand::ofBits(instruction.type, a.bits);
  Operand y =
      instruction.useCount() > 1 ? Operand::ofBits(instruction.use(1).type, b.bits) : Operand();
  bool divides = genericInfo(opcode).is(Trait::MayTrap);
  if (divides && b.defined("the divisor") == 0) throw Failure{"division by zero"};

  std::optional<Operand> result = evaluate(opcode, type, x, y);
  if (!result && divides && !a.undefined) throw Failure{"the quotient overflows"};
  if (!result || (instruction.is(InstructionFlag::NoSignedWrap) && wraps(opcode, x, y, *result))) {
    return Scalar::arbitrary(type);
  }
  uint64_t undefined = a.undefined | b.undefined ? undefinedBits(instruction, y, a, b) : 0;
  return Scalar{result->unsignedNumber(), undefined}.as(type);
}

std::optional<bool> compare(const Instruction& instruction, Scalar a, Scalar b) {
  uint64_t undefined = a.undefined | b.undefined;
  bool surelyDiffer = isEquality(instruction.condition) && ((a.bits ^ b.bits) & ~undefined);
  if (undefined && !surelyDiffer) return std::nullopt;
  return holds(instruction.condition, Operand::ofBits(instruction.type, a.bits),
               Operand::ofBits(instruction.type, b.bits));
}

std::optional<long double> loadF80(Memory& memory, uint64_t address) {
  Scalar digits = memory.load(address, sizeof(uint64_t));
  Scalar high = memory.load(address + sizeof(uint64_t), kF80HighBytes);
  if (digits.undefined | high.undefined) return std::nullopt;
  const uint64_t words[] = {digits.bits, high.bits};
  return std::bit_cast<long double>(words);
}

void storeF80(Memory& memory, uint64_t address, std::optional<long double> number) {
  constexpr size_t kSize = sizeof(uint64_t) + kF80HighBytes;
  if (!number) return memory.fill(address, Scalar::arbitrary(Type::I8), kSize);
  memory.write(address, {reinterpret_cast<const char*>(&*number), kSize});
}

std::optional<long double> toF80(Type type, Scalar scalar) {
  if (scalar.undefined) return std::nullopt;
  Operand number = Operand::ofBits(type, scalar.bits);
  if (isFloat(type)) return number.floatNumber();
  return number.number;
}

Scalar fromF80(Type type, std::optional<long double> number) {
  if (!number) return Scalar::arbitrary(type);
  if (type == Type::F32) return {std::bit_cast<uint32_t>(float(*number))};
  if (type == Type::F64) return {std::bit_cast<uint64_t>(double(*number))};
  long double whole = std::trunc(*number);
  long double limit = std::ldexp(1.0L, int(bitsOf(type)) - 1);
  if (whole >= -limit && whole < limit) return {zeroExtend(int64_t(whole), type)};
  return Scalar::arbitrary(type);
}

}  // namespace minicc::interpreter
