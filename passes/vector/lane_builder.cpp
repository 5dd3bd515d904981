#include "passes/vector/lane_builder.h"
#include "mir/ir/vectors.h"

#include <algorithm>

namespace minicc {

namespace {

using enum Opcode;

// Orders for a shuffle, which has two bits for each lane of 32 bits.
constexpr Operand kFirstEverywhere = Operand::ofInteger(Type::I32, 0);
constexpr Operand kHalvesExchanged = Operand::ofInteger(Type::I32, 0b01'00'11'10);
constexpr Operand kNeighboursExchanged = Operand::ofInteger(Type::I32, 0b10'11'00'01);

uint64_t signBitOf(Type type) { return uint64_t{1} << (bitsOf(type) - 1); }

}  // namespace

LaneBuilder::LaneBuilder(Function& function, BlockId setup, BlockId body, unsigned laneSize)
    : setup(function, setup), body(function, body), lanes_(integerOfSize(laneSize)) {}

Operand LaneBuilder::fail() {
  hasFailed_ = true;
  return Operand::undef(Type::V128);
}

Operand LaneBuilder::emit(Opcode opcode, Type type, Builder::Operands uses) {
  bool isSlow =
      (opcode == VectorMul || opcode == VectorAShr || opcode == VectorCompare) && type == Type::I64;
  isSlow |= type == Type::I8 && (opcode == VectorMul || opcode == VectorShl ||
                                 opcode == VectorLShr || opcode == VectorAShr);
  if (!genericInfo(opcode).types.contains(type) || isSlow) return fail();
  return body.compute(opcode, type, Type::V128, uses);
}

Operand LaneBuilder::splat(Operand scalar) {
  ++invariantCount_;
  if (isFloat(scalar.type))
    scalar = setup.convert(Bitcast, integerOfSize(sizeOf(scalar.type)), scalar);
  Type word = std::max(lanes_, Type::I32);
  scalar = setup.resizeInteger(word, setup.resizeInteger(lanes_, scalar, false), false);
  if (lanes_ < word)
    scalar = setup.binary(Mul, scalar, int64_t(UINT32_MAX / zeroExtend(-1, lanes_)));
  Operand first = setup.compute(VectorFrom, word, Type::V128, {scalar});
  return word == Type::I64
             ? setup.compute(VectorInterleave, word, Type::V128, {first, first})
             : setup.compute(VectorShuffle, word, Type::V128, {first, kFirstEverywhere});
}

Operand LaneBuilder::vectorOf(const Operand& scalar) {
  if (isFloat(scalar.type) && sizeOf(scalar.type) != sizeOf(lanes_)) return fail();
  for (const auto& [known, vector] : vectors_) {
    if (known == scalar) return vector;
  }
  bind(scalar, splat(scalar));
  return vectors_.back().second;
}

Operand LaneBuilder::progression(const Operand& first, int64_t step) {
  Operand halves[2];
  uint64_t term = 0;
  for (Operand& half : halves) {
    uint64_t bits = 0;
    for (unsigned start = 0; start < bitsOf(Type::I64); start += bitsOf(lanes_), term += step) {
      bits |= zeroExtend(int64_t(term), lanes_) << start;
    }
    half = setup.compute(VectorFrom, Type::I64, Type::V128, {Operand::ofBits(Type::I64, bits)});
  }
  Operand terms = setup.compute(VectorInterleave, Type::I64, Type::V128, {halves[0], halves[1]});
  return setup.compute(VectorAdd, lanes_, Type::V128, {splat(first), terms});
}

Operand LaneBuilder::shift(Opcode opcode, const Operand& x, int64_t count) {
  if (count >= int64_t{bitsOf(lanes_)}) return constant(0);
  return emit(opcode, lanes_, {x, Operand::ofInteger(Type::I32, count)});
}

/// Fills the part of each lane that is above an integer of type `from`.
Operand LaneBuilder::extend(const Operand& vector, Type from, bool isSigned) {
  if (from >= lanes_) return vector;
  if (!isSigned) {
    if (std::ranges::count(zeroExtended_, vector)) return vector;
    return binary(VectorAnd, vector, constant(zeroExtend(-1, from)));
  }
  if (lanes_ == Type::I64) {  // which has no arithmetic shift
    Operand sign = constant(signBitOf(from));
    return binary(VectorSub, binary(VectorXor, extend(vector, from, false), sign), sign);
  }
  int64_t spare = bitsOf(lanes_) - bitsOf(from);
  return shift(VectorAShr, shift(VectorShl, vector, spare), spare);
}

/// Lanes that hold an integer's whole value, and not just its low bits.
Operand LaneBuilder::exactly(const Operand& scalar, bool isSigned) {
  if (!scalar.isImmediate()) return extend(vectorOf(scalar), scalar.type, isSigned);
  return constant(isSigned ? scalar.number : scalar.unsignedNumber());
}

Operand LaneBuilder::shiftOf(const Instruction& instruction) {
  const Operand& count = instruction.use(1);
  int64_t width = bitsOf(instruction.type);
  if (!count.isImmediate() || count.number <= 0 || count.number >= width) return fail();
  const Operand& x = instruction.use(0);
  switch (instruction.opcode) {
    case Shl: return shift(VectorShl, vectorOf(x), count.number);
    case LShr: return shift(VectorLShr, exactly(x, false), count.number);
    case AShr: return shift(VectorAShr, exactly(x, true), count.number);
    default:
      Operand up = shift(VectorShl, vectorOf(x), count.number);
      return binary(VectorOr, up, shift(VectorLShr, exactly(x, false), width - count.number));
  }
}

LaneBuilder::Mask LaneBuilder::compare(Condition condition, Type type, Operand a, Operand b) {
  using enum Condition;
  // Each odd condition is the negation of the one before it.
  bool isNegated = unsigned(condition) % 2;
  if (isNegated) condition = negated(condition);
  if (condition == SLt || condition == ULt || condition == FGt || condition == FGe) {
    std::swap(a, b);
    condition = mirrored(condition);
  }
  if (condition == UGt) {
    a = binary(VectorXor, a, constant(signBitOf(lanes_)));
    b = binary(VectorXor, b, constant(signBitOf(lanes_)));
    condition = SGt;
  }
  Operand bits =
      condition == Ordered ? fail() : emit(VectorCompare, isFloat(type) ? type : lanes_, {a, b});
  if (bits.isValue()) body.last().condition = condition;
  return {bits, isNegated};
}

Operand LaneBuilder::choose(const Mask& mask, Operand x, Operand y) {
  if (mask.isNegated) std::swap(x, y);
  return binary(VectorXor, binary(VectorAnd, binary(VectorXor, x, y), mask.bits), y);
}

Operand LaneBuilder::floatOf(const Instruction& instruction) {
  Type type = instruction.type;
  Type result = instruction.def().type;
  if (sizeOf(type) != sizeOf(lanes_) || sizeOf(result) != sizeOf(lanes_)) return fail();
  Operand x = vectorOf(instruction.use(0));
  switch (instruction.opcode) {
    case FNeg: return binary(VectorXor, x, constant(signBitOf(type)));
    case FAbs: return binary(VectorAnd, x, constant(signBitOf(type) - 1));
    case Bitcast: return x;
    case SignedToFloat:
    case FloatToSigned: return emit(VectorConvert, type, {x});
    default:
      return emit(vectorOpcodeFor(instruction.opcode), type, {x, vectorOf(instruction.use(1))});
  }
}

Operand LaneBuilder::compute(const Instruction& instruction) {
  auto use = [&](uint32_t index) { return vectorOf(instruction.use(index)); };
  switch (instruction.opcode) {
    case Copy: return use(0);
    case Trunc: std::erase(zeroExtended_, use(0)); return use(0);
    case SExt:
    case ZExt: return extend(use(0), instruction.type, instruction.opcode == SExt);
    case Neg: {
      Operand x = use(0);
      return binary(VectorSub, constant(0), x);
    }
    case Not: {
      Operand x = use(0);
      return binary(VectorXor, x, constant(UINT64_MAX));
    }
    case Add:
    case Sub:
    case Mul:
    case And:
    case Or:
    case Xor: return emit(vectorOpcodeFor(instruction.opcode), lanes_, {use(0), use(1)});
    case Shl:
    case LShr:
    case AShr:
    case RotateLeft: return shiftOf(instruction);
    case FAdd:
    case FSub:
    case FMul:
    case FDiv:
    case FNeg:
    case FAbs:
    case Bitcast:
    case SignedToFloat:
    case FloatToSigned: return floatOf(instruction);
    case Compare:
    case Select: {
      auto compared = [&](uint32_t index) {
        return isFloat(instruction.type)
                   ? use(index)
                   : exactly(instruction.use(index), isSignedOrder(instruction.condition));
      };
      Operand a = compared(0);
      Mask mask = compare(instruction.condition, instruction.type, a, compared(1));
      if (instruction.opcode == Select) {
        Operand x = use(2);
        return choose(mask, x, use(3));
      }
      return binary(mask.isNegated ? VectorAdd : VectorAnd, mask.bits, constant(1));
    }
    default: return fail();
  }
}

Operand LaneBuilder::load(const Instruction& model, const Operand& address) {
  if (sizeOf(model.type) == sizeOf(lanes_)) {
    Operand vector = emit(Load, Type::V128, {address});
    body.last().setAccess(model.access());
    return vector;
  }
  if (isFloat(model.type)) return fail();
  Type whole = integerOfSize(laneCount() * sizeOf(model.type));
  Operand bits = body.resizeInteger(std::max(whole, Type::I32),
                                    body.load(whole, address, model.access()), false);
  Operand vector = emit(VectorFrom, bits.type, {bits});
  for (Type type = model.type; type < lanes_; type = integerOfSize(size_t{2} * sizeOf(type))) {
    vector = emit(VectorInterleave, type, {vector, constant(0)});
  }
  return zeroExtended_.emplace_back(vector);
}

void LaneBuilder::store(const Instruction& model, const Operand& address) {
  if (sizeOf(model.type) == sizeOf(lanes_)) {
    body.add(Store, Type::V128, {}, {vectorOf(model.use(0)), address}).setAccess(model.access());
    return;
  }
  // A value that fits is not clamped.
  Operand vector = isFloat(model.type) ? fail() : exactly(model.use(0), true);
  for (Type type = lanes_; type > model.type && !hasFailed_;
       type = integerOfSize(sizeOf(type) / 2)) {
    vector = emit(VectorPack, type, {vector, vector});
  }
  Type whole = integerOfSize(laneCount() * sizeOf(model.type));
  body.store(body.compute(VectorFirst, whole, whole, {vector}), address, model.access());
}

Operand LaneBuilder::reduce(Opcode operation, const Instruction& link, Operand vector) {
  Type type = link.def().type;
  bool picksFirst = operation == Select && link.use(2) == link.use(0);
  if (operation == Select) vector = extend(vector, type, isSignedOrder(link.condition));
  for (Operand order : {kHalvesExchanged, kNeighboursExchanged}) {
    Operand other = emit(VectorShuffle, Type::I32, {vector, order});
    if (operation == Select) {
      Mask mask =
          compare(picksFirst ? link.condition : negated(link.condition), type, vector, other);
      vector = choose(mask, vector, other);
    } else {
      vector = binary(vectorOpcodeFor(operation), vector, other);
    }
    if (lanes_ == Type::I64) break;
  }
  return body.resizeInteger(type, body.compute(VectorFirst, lanes_, lanes_, {vector}), false);
}

}  // namespace minicc
