// Arithmetic on values that are two operands: 128-bit integers and complex numbers. What is too
// long to write out calls the functions that libgcc has for it.
#include "frontend/lower/function_lowering.h"
#include "mir/support/text.h"

namespace minicc::c {

using enum ExprKind;

namespace {

constexpr int64_t kHalfBits = 64;

bool isSignExtension(const Function& function, Value x) {
  if (x.first.isImmediate()) return x.second.isImmediate(x.first.number >> (kHalfBits - 1));
  const Instruction* high = function.definition(x.second);
  return high && high->opcode == Opcode::AShr && high->use(0) == x.first &&
         high->use(1).isImmediate(kHalfBits - 1);
}

}  // namespace

Value FunctionLowering::computeWide(ExprKind kind, const Type* type, Value a, Value b) {
  auto carry = [&](Operand x, Operand y) {
    return emit().resizeInteger(MirType::I64, truthOf({Condition::ULt, x, y}), false);
  };
  switch (kind) {
    case Add: {
      Operand low = fold(Opcode::Add, a.first, b.first);
      Operand high = fold(Opcode::Add, a.second, b.second);
      return {low, fold(Opcode::Add, high, carry(low, a.first))};
    }
    case Subtract: {
      Operand high = fold(Opcode::Sub, a.second, b.second);
      return {fold(Opcode::Sub, a.first, b.first),
              fold(Opcode::Sub, high, carry(a.first, b.first))};
    }
    case Multiply: return multiplyWide(a, b);
    case Divide:
    case Remainder:
      return callRuntime(
          concat("__", type->isSigned ? "" : "u", kind == Divide ? "div" : "mod", "ti3"), type,
          {{type, a}, {type, b}});
    case ShiftLeft:
    case ShiftRight: return shiftWide(kind, type->isSigned, a, b.first);
    default:
      return {computeInteger(kind, types_.sizeType(), a.first, b.first),
              computeInteger(kind, types_.sizeType(), a.second, b.second)};
  }
}

Value FunctionLowering::multiplyWide(Value a, Value b) {
  Operand low = fold(Opcode::Mul, a.first, b.first);
  if (isSignExtension(function_, a) && isSignExtension(function_, b)) {
    return {low, emit().binary(Opcode::SMulHigh, a.first, b.first)};
  }
  Operand high = emit().binary(Opcode::UMulHigh, a.first, b.first);
  high = fold(Opcode::Add, high, fold(Opcode::Mul, a.first, b.second));
  return {low, fold(Opcode::Add, high, fold(Opcode::Mul, a.second, b.first))};
}

/// Bits move from the `source` half into the `sink` half.
Value FunctionLowering::shiftWide(ExprKind kind, bool isSigned, Value x, Operand count) {
  if (count.isImmediate()) count = fold(Opcode::And, count, 2 * kHalfBits - 1);
  if (count.isImmediate(0)) return x;
  bool isLeft = kind == ShiftLeft;
  Operand source = isLeft ? x.first : x.second;
  Operand sink = isLeft ? x.second : x.first;
  Opcode sinkShift = isLeft ? Opcode::Shl : Opcode::LShr;
  Opcode sourceShift = !isLeft && isSigned ? Opcode::AShr : sinkShift;
  Opcode backShift = isLeft ? Opcode::LShr : Opcode::Shl;
  Operand inHalf = fold(Opcode::And, count, kHalfBits - 1);
  Operand isFar = fold(Opcode::And, count, kHalfBits);
  Operand moved = fold(sourceShift, source, inHalf);

  auto vacated = [&] {
    return sourceShift == Opcode::AShr ? fold(Opcode::AShr, source, kHalfBits - 1)
                                       : Operand::ofInteger(MirType::I64, 0);
  };
  auto filled = [&] {
    if (count.isImmediate()) {
      Operand crossing = fold(backShift, source, kHalfBits - inHalf.number);
      return fold(Opcode::Or, fold(sinkShift, sink, inHalf), crossing);
    }
    // In two steps, because 64 - count may be 64.
    Operand rest = fold(Opcode::Xor, inHalf, kHalfBits - 1);
    Operand crossing = fold(backShift, fold(backShift, source, 1), rest);
    return fold(Opcode::Or, fold(sinkShift, sink, inHalf), crossing);
  };
  if (isFar.isImmediate()) {
    sink = isFar.number != 0 ? moved : filled();
    source = isFar.number != 0 ? vacated() : moved;
  } else {
    Test far = holds(isFar);
    Operand nearSink = filled();
    Operand farSource = vacated();
    sink = emit().select(far.condition, far.a, far.b, moved, nearSink);
    source = emit().select(far.condition, far.a, far.b, farSource, moved);
  }
  return isLeft ? Value{source, sink} : Value{sink, source};
}

Test FunctionLowering::compareWide(Condition condition, Value a, Value b) {
  if (isEquality(condition)) {
    Operand low = fold(Opcode::Xor, a.first, b.first);
    Operand difference = fold(Opcode::Or, low, fold(Opcode::Xor, a.second, b.second));
    return {condition, difference, Operand::ofInteger(MirType::I64, 0)};
  }
  if (isUnsignedOrder(condition) && !b.first.isImmediate()) {
    auto deciding = [&](Value x) {
      return emit().select(Condition::Eq, a.second, b.second, x.first, x.second);
    };
    return {condition, deciding(a), deciding(b)};
  }
  constexpr int kToUnsigned = static_cast<int>(Condition::ULt) - static_cast<int>(Condition::SLt);
  auto lowCondition = static_cast<Condition>(static_cast<int>(condition) +
                                             (isSignedOrder(condition) ? kToUnsigned : 0));
  Operand byLow = truthOf({lowCondition, a.first, b.first});
  Operand byHigh = truthOf({condition, a.second, b.second});
  return holds(emit().select(Condition::Eq, a.second, b.second, byLow, byHigh));
}

Value FunctionLowering::convertWide(Value x, const Type* from, const Type* to) {
  if (to->isFloating()) {
    return callRuntime(concat("__float", from->isSigned ? "" : "un", "ti", modeLetter(to), 'f'), to,
                       {{from, x}});
  }
  if (from->isFloating()) {
    return callRuntime(concat("__fix", to->isSigned ? "" : "uns", modeLetter(from), "fti"), to,
                       {{from, x}});
  }
  if (!to->isInt128()) return {emit().resizeInteger(registerTypeOf(to), x.first, false)};
  if (from->isInt128()) return x;
  Operand low = emit().resizeInteger(MirType::I64, x.first, from->isSigned);
  return {low, from->isSigned ? fold(Opcode::AShr, low, kHalfBits - 1)
                              : Operand::ofInteger(MirType::I64, 0)};
}

Value FunctionLowering::callComplex(std::string_view operation, const Type* type, Value a,
                                    Value b) {
  const Type* part = type->base;
  return callRuntime(
      concat("__", operation, modeLetter(part), "c3"), type,
      {{part, {a.first}}, {part, {a.second}}, {part, {b.first}}, {part, {b.second}}});
}

Value FunctionLowering::computeComplex(ExprKind kind, const Type* type, Value x, Value y) {
  const Type* part = type->base;
  auto apply = [&](ExprKind operation, Operand left, Operand right) {
    return compute(operation, part, {left}, {right}).first;
  };
  auto combine = [&](ExprKind operation, Operand p, Operand q, Operand r, Operand s) {
    Operand first = apply(Multiply, p, q);
    return apply(operation, first, apply(Multiply, r, s));
  };
  auto [a, b] = x;
  auto [c, d] = y;
  if (kind == Add || kind == Subtract) {
    Operand real = apply(kind, a, c);
    if (b && d) return {real, apply(kind, b, d)};
    return {real, b ? b : kind == Add ? d : negate(part, {d}).first};
  }
  if (!b || !d) return {apply(kind, a, c), apply(kind, b ? b : a, d ? d : c)};
  if (kind == Divide) {
    if (part->isFloating()) return callComplex("div", type, x, y);
    Operand norm = combine(Add, c, c, d, d);
    return {apply(Divide, combine(Add, a, c, b, d), norm),
            apply(Divide, combine(Subtract, b, c, a, d), norm)};
  }
  Value product{combine(Subtract, a, c, b, d), combine(Add, a, d, b, c)};
  if (!part->isFloating()) return product;

  // The formula turns some infinities into NaNs, which the library repairs (C17 G.5.1).
  Place result = temporary(type);
  store(result, product);
  BlockId repair = newBlock();
  BlockId end = newBlock();
  branchOn(compare(Unordered, part, {product.first}, {product.second}), repair, end, Hint::False);
  continueAt(repair);
  store(result, callComplex("mul", type, x, y));
  continueAt(end);
  return load(result);
}

}  // namespace minicc::c
