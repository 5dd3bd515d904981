// Operations, comparisons and conversions on Values. Those on pairs go on to pairs.cpp.
#include <bit>

#include "frontend/lower/function_lowering.h"
#include "mir/ir/evaluate.h"

namespace minicc::c {

using enum ExprKind;

namespace {

constexpr double kTwoToThe63 = 0x1p63;

/// For Add, Subtract, Multiply or Divide.
Opcode floatOpcode(ExprKind kind, bool isF80) {
  switch (kind) {
    case Add: return isF80 ? Opcode::F80Add : Opcode::FAdd;
    case Subtract: return isF80 ? Opcode::F80Sub : Opcode::FSub;
    case Multiply: return isF80 ? Opcode::F80Mul : Opcode::FMul;
    default: return isF80 ? Opcode::F80Div : Opcode::FDiv;
  }
}

}  // namespace

Condition conditionOf(ExprKind kind, const Type* type) {
  using enum Condition;
  if (kind == ExprKind::Unordered) return Condition::Unordered;
  // In the order of Less to NotEqual.
  static constexpr Condition kSigned[] = {SLt, SGt, SLe, SGe, Eq, Ne};
  static constexpr Condition kUnsigned[] = {ULt, UGt, ULe, UGe, Eq, Ne};
  static constexpr Condition kFloating[] = {FLt, FGt, FLe, FGe, FEq, FNe};
  const Condition* row = type->isFloating() ? kFloating : type->isSigned ? kSigned : kUnsigned;
  return row[static_cast<int>(kind) - static_cast<int>(Less)];
}

Operand FunctionLowering::fold(Opcode opcode, Operand a, Operand b) {
  using O = Opcode;
  bool commutes = opcode == O::Add || opcode == O::Mul || opcode == O::And || opcode == O::Or ||
                  opcode == O::Xor;
  if (a.isImmediate() && b.isImmediate()) {
    if (auto folded = minicc::evaluate(opcode, a.type, a, b)) return *folded;
  }
  if (commutes && a.isImmediate()) std::swap(a, b);
  if (b.isImmediate()) {
    if (b.number == 0) return opcode == O::Mul || opcode == O::And ? b : a;
    if ((opcode == O::And && b.number == -1) || (opcode == O::Mul && b.number == 1)) return a;
  }
  return emit().binary(opcode, a, b);
}

Operand FunctionLowering::computeInteger(ExprKind kind, const Type* type, Operand a, Operand b) {
  bool isSigned = type->isSigned;
  auto arithmetic = [&](Opcode opcode) {
    if (!cannotWrap(type) || b.isImmediate(0)) return fold(opcode, a, b);
    if (a.isImmediate() && opcode != Opcode::Sub) std::swap(a, b);
    return emit().binary(opcode, a, b, InstructionFlag::NoSignedWrap);
  };
  switch (kind) {
    case Add: return arithmetic(Opcode::Add);
    case Subtract: return arithmetic(Opcode::Sub);
    case Multiply: return arithmetic(Opcode::Mul);
    case PointerAdd: return emit().binary(Opcode::PointerAdd, a, b);
    case ExactDivide:
      if (b.isImmediate() && std::has_single_bit(b.unsignedNumber())) {
        return fold(Opcode::AShr, a, std::countr_zero(b.unsignedNumber()));
      }
      [[fallthrough]];
    case Divide: return emit().binary(isSigned ? Opcode::SDiv : Opcode::UDiv, a, b);
    case Remainder: return emit().binary(isSigned ? Opcode::SRem : Opcode::URem, a, b);
    case ShiftLeft: return fold(Opcode::Shl, a, b);
    case ShiftRight: return fold(isSigned ? Opcode::AShr : Opcode::LShr, a, b);
    case And: return fold(Opcode::And, a, b);
    case Xor: return fold(Opcode::Xor, a, b);
    case Or: return fold(Opcode::Or, a, b);
    default: return fold(Opcode::Xor, fold(Opcode::And, a, b), -1);
  }
}

Value FunctionLowering::compute(ExprKind kind, const Type* type, Value a, Value b) {
  if (isInteger(registerTypeOf(type))) return {computeInteger(kind, type, a.first, b.first)};
  if (type->isVector()) return computeVector(kind, type, a, b);
  if (type->isInt128()) return computeWide(kind, type, a, b);
  if (type->isComplex()) return computeComplex(kind, type, a, b);
  if (fitsRegister(type)) return {emit().binary(floatOpcode(kind, false), a.first, b.first)};
  if (type->isSoftFloat()) return computeSoft(kind, type, a, b);
  return {computeF80(floatOpcode(kind, true), a.first, b.first)};
}

Operand FunctionLowering::computeF80(Opcode opcode, Operand a, Operand b) {
  const Operand uses[] = {temporary(types_.basic(TypeKind::LongDouble)).address, a, b};
  emit().add(opcode, MirType::None, std::span<const Operand>(), std::span(uses, b ? 3 : 2));
  return uses[0];
}

Value FunctionLowering::negate(const Type* type, Value x) {
  if (type->isComplex())
    return {negate(type->base, {x.first}).first, negate(type->base, {x.second}).first};
  if (type->isInt128()) return computeWide(Subtract, type, constant(0, type), x);
  if (type->isSoftFloat()) return negateSoft(type, x);
  if (type->is(TypeKind::LongDouble)) return {computeF80(Opcode::F80Neg, x.first)};
  Operand result = emit().unary(type->isFloating() ? Opcode::FNeg : Opcode::Neg, x.first);
  if (cannotWrap(type)) builder_.last().flags.set(InstructionFlag::NoSignedWrap);
  return {result};
}

Test FunctionLowering::compare(ExprKind kind, const Type* type, Value a, Value b) {
  Condition condition = conditionOf(kind, type);
  if (fitsRegister(type)) {
    Test test{condition, a.first, b.first};
    // A branch may turn out to decide nothing, but an instruction of its own still raises.
    bool mustRun = type->isFloating() && function_.is(FunctionFlag::FloatEnvironment);
    return mustRun ? holds(truthOf(test)) : test;
  }
  if (type->isSoftFloat()) return compareSoft(kind, type, a, b);
  if (type->isInt128()) return compareWide(condition, a, b);
  if (type->isComplex()) {
    Operand real = truthOf(compare(kind, type->base, {a.first}, {b.first}));
    Operand imaginary = truthOf(compare(kind, type->base, {a.second}, {b.second}));
    return holds(fold(kind == Equal ? Opcode::And : Opcode::Or, real, imaginary));
  }
  Operand truth =
      emit().compute(Opcode::F80Compare, MirType::None, MirType::I32, {a.first, b.first});
  builder_.last().condition = condition;
  return holds(truth);
}

Test FunctionLowering::isNonzero(const Type* type, Value x) {
  if (isInteger(registerTypeOf(type))) return holds(x.first);
  return compare(NotEqual, type, x, zero(type));
}

Value FunctionLowering::zero(const Type* type) {
  if (type->isComplex()) return {zero(type->base).first, zero(type->base).first};
  return type->isFloating() ? realConstant(0, type) : constant(0, type);
}

Value FunctionLowering::convert(Value x, const Type* from, const Type* to) {
  MirType source = registerTypeOf(from);
  MirType target = registerTypeOf(to);
  if (to->isBool() && !from->isBool()) {
    Operand truth = truthOf(isNonzero(from, x));
    return {emit().resizeInteger(target, truth, false)};
  }
  if (isInteger(source) && isInteger(target))
    return {emit().resizeInteger(target, x.first, from->isSigned)};
  if (from->plain == to->plain || (from->isFloating() && from->kind == to->kind)) return x;
  if (to->isVector()) return convertVector(x, from, to);
  if (to->isComplex()) {
    if (!from->isComplex()) return {convert(x, from, to->base).first, zero(to->base).first};
    return {convert({x.first}, from->base, to->base).first,
            convert({x.second}, from->base, to->base).first};
  }
  if (from->isComplex()) return convert({x.first}, from->base, to);
  if (from->isSoftFloat() || to->isSoftFloat()) return convertSoft(x, from, to);
  if (from->isInt128() || to->isInt128()) return convertWide(x, from, to);
  if (target == MirType::None) return {toLongDouble(x.first, from)};
  if (source == MirType::None) return {fromLongDouble(x.first, to)};
  if (isFloat(source) && isFloat(target))
    return {emit().convert(Opcode::FloatResize, target, x.first)};
  if (isFloat(source)) {
    return {emit().convert(to->isSigned ? Opcode::FloatToSigned : Opcode::FloatToUnsigned, target,
                           x.first)};
  }
  return {emit().convert(from->isSigned ? Opcode::SignedToFloat : Opcode::UnsignedToFloat, target,
                         x.first)};
}

/// The x87 converts only signed integers. An unsigned one with its top bit set is 2^64 too low.
Operand FunctionLowering::toLongDouble(Operand x, const Type* from) {
  if (!from->isFloating()) x = emit().resizeInteger(MirType::I64, x, from->isSigned);
  Operand result = temporary(types_.basic(TypeKind::LongDouble)).address;
  emit().add(Opcode::F80From, x.type, {}, {x, result});
  if (from->isFloating() || from->isSigned || from->size < sizeof(int64_t)) return result;
  Operand correction = emit().select(Condition::SLt, x, Operand::ofInteger(x.type, 0),
                                     Operand::ofFloat(MirType::F64, 2 * kTwoToThe63),
                                     Operand::ofFloat(MirType::F64, 0));
  return computeF80(Opcode::F80Add, result, toLongDouble(correction, types_.doubleType()));
}

Operand FunctionLowering::fromLongDouble(Operand x, const Type* to) {
  auto as = [&](MirType type, Operand address) {
    return emit().compute(Opcode::F80To, MirType::None, type, {address});
  };
  MirType target = registerTypeOf(to);
  if (to->isFloating()) return as(target, x);
  if (to->isSigned || to->size < sizeof(int64_t)) {
    return emit().resizeInteger(target, as(MirType::I64, x), true);
  }
  // From 2^63 up, convert what lies above that and set the top bit.
  const Type* type = types_.basic(TypeKind::LongDouble);
  Test isLarge = compare(GreaterEqual, type, {x}, realConstant(kTwoToThe63, type));
  Operand excess =
      emit().select(isLarge.condition, isLarge.a, isLarge.b,
                    Operand::ofFloat(MirType::F64, kTwoToThe63), Operand::ofFloat(MirType::F64, 0));
  Operand rest =
      as(target, computeF80(Opcode::F80Sub, x, toLongDouble(excess, types_.doubleType())));
  return fold(Opcode::Xor, rest,
              fold(Opcode::Shl, emit().resizeInteger(target, isLarge.a, false), 63));
}

Value FunctionLowering::reinterpret(Value x, const Type* from, const Type* to) {
  if (fitsRegister(from) && fitsRegister(to)) {
    MirType target = registerTypeOf(to);
    return target == x.first.type ? x : Value{emit().convert(Opcode::Bitcast, target, x.first)};
  }
  if (from->isVector() && to->isVector()) return x;
  return load({inMemory(x, from), to->plain, nullptr, 1, true});
}

}  // namespace minicc::c
