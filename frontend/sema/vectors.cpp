#include "frontend/sema/vectors.h"

#include "frontend/ast/constant.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/initializer_builder.h"
#include "frontend/sema/operators.h"

namespace minicc::c {

namespace {

using enum ExprKind;

bool isShift(ExprKind kind) { return kind == ShiftLeft || kind == ShiftRight; }

/// A scalar stands for a vector of its copies, if it loses nothing as a lane.
bool suitsLanes(Context& context, const Expr* scalar, const Type* element) {
  const Type* type = scalar->type;
  if (!type->isReal() || (type->isFloating() && element->isInteger())) return false;
  if (scalar->is(Real)) {
    const Expr* narrowed = context.build.real(realOf(scalar), element, scalar->location);
    return realOf(narrowed) == realOf(scalar) || realOf(scalar) != realOf(scalar);
  }
  auto suits = [&](const Expr* part) { return suitsLanes(context, part, element); };
  if (type->size > element->size && element->isInteger()) {
    if (scalar->is(Convert))
      return operandOf(scalar)->type->isInteger() && suits(operandOf(scalar));
    if (scalar->is(And)) return suits(rightOf(scalar)) || suits(leftOf(scalar));
    if (scalar->is(Or) || scalar->is(Xor)) return suits(leftOf(scalar)) && suits(rightOf(scalar));
  }
  if (!scalar->is(Integer)) return type->size <= element->size;
  Int128 value = integerOf(scalar);
  return element->isFloating() || value == wrapToBits(value, element->bits(), true) ||
         value == wrapToBits(value, element->bits(), false);
}

/// In a static initializer a vector is a constant object, so an operation is done on each lane.
Expr* foldLanes(Context& context, const Type* type, Location location, auto laneValue) {
  InitializerBuilder builder(context, type->plain, true);
  builder.openBrace(location);
  for (uint64_t k = 0; k < type->length; ++k) {
    builder.addValue(laneValue([&](Expr* operand) {
      if (!operand->type->isVector()) return operand;
      if (operand->is(Convert) && !operandOf(operand)->type->isVector()) return operandOf(operand);
      const Type* element = operand->type->base;
      while (operand->is(Reinterpret) && operandOf(operand)->type->isVector())
        operand = operandOf(operand);
      Expr* lanes = context.build.addressOf(operand, context.types.pointerTo(element), location);
      return rvalue(
          context,
          checkSubscript(context, lanes,
                         context.build.integer(k, context.types.longType(), location), location));
    }));
  }
  builder.closeBrace(location);
  return builder.finishCompoundLiteral(location);
}

}  // namespace

bool areVectorsAlike(const Type* a, const Type* b) {
  return a->isVector() && b->isVector() && a->size == b->size && a->length == b->length &&
         (a->base == b->base || (a->base->isInteger() && b->base->isInteger()));
}

bool matchVectorOperands(Context& context, ExprKind kind, Expr*& left, Expr*& right) {
  const Type* type = (left->type->isVector() ? left : right)->type->plain;
  bool takesFloats =
      isComparison(kind) || kind == Add || kind == Subtract || kind == Multiply || kind == Divide;
  if (type->base->isFloating() && !takesFloats) return false;
  if (isShift(kind) && right->type->isInteger()) {
    right = context.build.convert(right, context.types.intType());
    return true;
  }
  for (Expr** operand : {&left, &right}) {
    const Type* own = (*operand)->type->plain;
    if (own == type) continue;
    if (own->isVector() ? !areVectorsAlike(own, type) : !suitsLanes(context, *operand, type->base))
      return false;
    *operand = own->isVector()
                   ? context.build.reinterpret(*operand, type)
                   : context.build.convert(context.build.convert(*operand, type->base), type);
  }
  return true;
}

Expr* buildVectorOperation(Context& context, ExprKind kind, Expr* left, Expr* right,
                           Location location) {
  Expr* operation = context.build.binary(kind, left, right, location);
  if (!context.build.inStaticInitializer() || operation->hasSideEffects) return operation;
  return foldLanes(context, operation->type, location, [&](auto laneOf) {
    Expr* first = laneOf(left);
    Expr* lane = checkBinary(context, kind, first, laneOf(right), location);
    return isComparison(kind) ? context.build.unary(Negate, lane, location) : lane;
  });
}

Expr* checkVectorUnary(Context& context, ExprKind kind, Expr* operand, Location location) {
  if (kind == Convert) return context.build.cast(operand, operand->type, location);
  if (!context.build.inStaticInitializer()) return context.build.unary(kind, operand, location);
  return foldLanes(context, operand->type, location, [&](auto laneOf) {
    return checkUnary(context, kind, laneOf(operand), location);
  });
}

Expr* castVector(Context& context, const Type* type, Expr* value, Location location) {
  const Type* from = value->type;
  auto hasBits = [](const Type* side) {
    return side->isVector() || (side->isInteger() && !side->isBool());
  };
  if (!hasBits(from) || !hasBits(type) || from->size != type->size)
    context.reject(location, "cannot cast ", from, " to ", type,
                   from->size == type->size ? "" : ", which has another size");
  return context.build.reinterpret(value, type);
}

Expr* checkConvertVector(Context& context, Expr* operand, const Type* type, Location location) {
  Expr* value = rvalue(context, operand);
  if (!value->type->isVector() || !type->isVector() || value->type->length != type->length)
    context.reject(
        location, "'__builtin_convertvector' needs two vector types with the same number of lanes");
  return context.build.cast(value, type, location);
}

}  // namespace minicc::c
