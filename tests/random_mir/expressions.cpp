#include "tests/random_mir/function_generator.h"

namespace minicc::random_mir {

using enum Opcode;

int64_t Random::integer(Type type) {
  uint64_t power = uint64_t{1} << between(0, bitsOf(type) - 1);
  return int64_t(pick<uint64_t>(
      {0, 1, UINT64_MAX, bits() % 10, bits() % 300, power, power - 1, -power, bits(), bits()}));
}

Condition Random::condition(Type type) {
  constexpr auto kFirstOnFloats = int64_t(Condition::FEq);
  return Condition(isFloat(type) ? between(kFirstOnFloats, kConditionCount - 1)
                                 : between(0, kFirstOnFloats - 1));
}

Operand addToHash(Builder& builder, Operand hash, Operand scalar) {
  constexpr int64_t kPrime = 1'000'003;
  if (isFloat(scalar.type)) {
    scalar = builder.select(Condition::Ordered, scalar, scalar, scalar,
                            Operand::ofFloat(scalar.type, 0));
    scalar = builder.convert(Bitcast, integerOfSize(sizeOf(scalar.type)), scalar);
  }
  Operand sum = builder.binary(Add, hash, builder.resizeInteger(Type::I64, scalar, false));
  return builder.binary(RotateLeft, builder.binary(Mul, sum, kPrime), 23);
}

void FunctionGenerator::addStatements(int64_t count) {
  cost_ += (1 + count) * repeats_;
  for (; count > 0; --count) addStatement();
}

void FunctionGenerator::addStatement() {
  Variable target = random_.pick(writable_);
  Operand& value = values_[target];
  Type type = value.type;
  int64_t kind = random_.between(0, 19);
  if (target == kHash || kind < 2) {
    Operand mixed = variable(random_.scalarType());
    if (isInteger(mixed.type) && random_.chance(50)) mixed = integerOperation(mixed);
    hash(mixed);
  } else if (kind < 4) {  // this makes the phis of a loop read each other
    Operand& other = values_[random_.pick(writable_)];
    if (other.type == type) std::swap(value, other);
  } else if (kind < 8) {
    Type stored = isFloat(type) ? random_.integerType() : type;
    Operand address = scratchAddress(stored);
    MemoryAccess access;
    access.isVolatile = random_.chance(10);
    if (random_.chance(50))
      value = simpleOperation(convert(builder_.load(stored, address, access), type));
    Operand changed =
        random_.chance(50) ? simpleOperation(builder_.load(stored, address)) : operand(stored);
    if (random_.chance(70)) builder_.store(changed, address, access);
  } else if (kind < 10) {
    Type compared = random_.scalarType();
    const Operand operands[] = {variable(compared), operand(compared), operand(type)};
    value =
        builder_.select(random_.condition(compared), operands[0], operands[1], operands[2], value);
  } else if (kind == 10) {
    addBlockOperation();
  } else {
    Operand x = random_.chance(70) ? value : variable(type);
    value = isFloat(type) ? floatOperation(x) : integerOperation(x);
  }
}

void FunctionGenerator::addBlockOperation() {
  int64_t size = random_.between(0, kScratchSize);
  Operand local = localScratch_.at(random_.between(0, kScratchSize - size));
  Operand global = globalScratch_.at(random_.between(0, kScratchSize - size));
  switch (random_.between(0, 3)) {
    case 0: return builder_.copyMemory(local, global, size);
    case 1: return builder_.copyMemory(global, local, size);
    case 2: return builder_.setMemory(local, operand(Type::I8), size);
    default:
      Operand amount = operand(random_.integerType());
      Operand old = builder_.compute(random_.pick({AtomicAdd, AtomicExchange}), amount.type,
                                     amount.type, {amount, globalScratch_.at()});
      hash(old);
  }
}

/// For an integer: in the slot, the global or an array, at a constant or a computed offset.
Operand FunctionGenerator::scratchAddress(Type type) {
  Operand base =
      random_.pick({localScratch_, localScratch_, globalScratch_, arrays_[0], arrays_[1]});
  int64_t size = sizeOf(type);
  int64_t halfCount = kScratchSize / size / 2;
  if (random_.chance(30)) {
    Operand index = builder_.binary(And, variable(Type::I64), halfCount - 1);
    base = builder_.binary(PointerAdd, base, builder_.binary(Mul, index, size));
  }
  return base.at(size * random_.between(0, halfCount));
}

Operand FunctionGenerator::constant(Type type) {
  if (isFloat(type)) {
    double ordinary = double(random_.between(-40, 40)) / 16;
    return Operand::ofFloat(
        type, random_.chance(85) ? ordinary : random_.pick({0.0, -0.0, 1.0, 0.1, 1e9}));
  }
  return Operand::ofInteger(type, random_.integer(type));
}

Operand FunctionGenerator::variable(Type type) {
  Operand value = random_.pick(values_);
  for (int tries = 0; tries < 3 && value.type != type; ++tries) value = random_.pick(values_);
  return convert(value, type);
}

Operand FunctionGenerator::convert(Operand x, Type type) {
  if (x.type == type) return x;
  bool isSigned = random_.chance(50);
  if (isInteger(x.type) && isInteger(type)) return builder_.resizeInteger(type, x, isSigned);
  if (isFloat(x.type) && isFloat(type)) return builder_.convert(FloatResize, type, x);
  if (isFloat(type)) {
    // Mostly small numbers, or everything would soon be infinite.
    if (random_.chance(80)) x = convert(x, Type::I8);
    return builder_.convert(isSigned ? SignedToFloat : UnsignedToFloat, type, x);
  }
  Operand magnitude = builder_.unary(FAbs, x);
  Operand limit = Operand::ofFloat(x.type, double(zeroExtend(-1, type) >> isSigned));
  Operand fitting = builder_.select(Condition::FLt, magnitude, limit, isSigned ? x : magnitude,
                                    Operand::ofFloat(x.type, 1));
  return builder_.convert(isSigned ? FloatToSigned : FloatToUnsigned, type, fitting);
}

/// One that keeps most of what `x` holds.
Operand FunctionGenerator::simpleOperation(Operand x) {
  Operand y = operand(x.type);
  if (random_.chance(25)) std::swap(x, y);
  return builder_.binary(
      isFloat(x.type) ? random_.pick({FAdd, FSub, FMul}) : random_.pick({Add, Add, Sub, Xor, Mul}),
      x, y);
}

Operand FunctionGenerator::integerOperation(Operand x) {
  Type type = x.type;
  bool isWide = type >= Type::I32;
  auto fold = [&](Operand lossy) { return builder_.binary(random_.pick({Add, Xor}), x, lossy); };
  switch (random_.between(0, 11)) {
    case 0: return builder_.unary(type == Type::I8 ? Not : random_.pick({Neg, Not, ByteSwap}), x);
    case 1: {
      Opcode opcode =
          isWide ? random_.pick({And, Or, SMulHigh, UMulHigh}) : random_.pick({And, Or});
      return fold(builder_.binary(opcode, x, operand(type)));
    }
    case 2:
    case 3: {
      Type countType = random_.chance(50) ? type : random_.integerType();
      Operand count = random_.chance(50)
                          ? Operand::ofInteger(countType, random_.between(0, bitsOf(type) - 1))
                          : builder_.binary(And, variable(countType), bitsOf(type) - 1);
      return fold(builder_.binary(random_.pick({Shl, LShr, AShr, RotateLeft}), x, count));
    }
    case 4: return fold(divide(x));
    case 5: {
      Type compared = random_.scalarType();
      const Operand operands[] = {variable(compared), operand(compared)};
      return fold(
          convert(builder_.compare(random_.condition(compared), operands[0], operands[1]), type));
    }
    case 6: return fold(convert(convert(x, random_.integerType()), type));
    case 7: {
      if (!isWide) break;
      Operand nonZero =
          builder_.binary(Or, x, int64_t(uint64_t{1} << random_.between(0, bitsOf(type) - 1)));
      return fold(builder_.unary(random_.pick({LeadingZeros, TrailingZeros, PopCount}), nonZero));
    }
    default: break;
  }
  return simpleOperation(x);
}

Operand FunctionGenerator::divide(Operand x) {
  Operand divisor = operand(x.type);
  Operand seven = Operand::ofInteger(x.type, 7);
  // Neither 0 nor -1.
  if (!divisor.isImmediate()) {
    Operand next = builder_.binary(Add, divisor, 1);
    divisor = builder_.select(Condition::UGt, next, Operand::ofInteger(x.type, 1), divisor, seven);
  } else if (divisor.number == 0 || divisor.number == -1) {
    divisor = seven;
  }
  return builder_.binary(random_.pick({SDiv, UDiv, SRem, URem}), x, divisor);
}

Operand FunctionGenerator::floatOperation(Operand x) {
  switch (random_.between(0, 7)) {
    case 0: return builder_.unary(random_.pick({FNeg, FAbs}), x);
    case 1: return builder_.unary(FSqrt, random_.chance(90) ? builder_.unary(FAbs, x) : x);
    case 2: return builder_.binary(FDiv, x, operand(x.type));
    case 3: {  // a minimum or a maximum, if the condition suits
      Operand y = operand(x.type);
      return builder_.select(random_.condition(x.type), x, y, x, y);
    }
    default: return simpleOperation(x);
  }
}

}  // namespace minicc::random_mir
