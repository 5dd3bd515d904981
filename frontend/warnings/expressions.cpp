// Operators that are unlikely to do what they were written for.
#include "frontend/warnings/checks.h"

namespace minicc::c {

namespace {

using enum ExprKind;

bool isOrdering(ExprKind kind) { return kind >= Less && kind <= GreaterEqual; }
bool isSum(ExprKind kind) { return kind == Add || kind == Subtract; }

/// The operator that stands, without parentheses, at the top of an operand; or else Integer.
ExprKind bareOperator(const Expr* operand) {
  operand = beforeConversion(operand);
  return operand->isWritten && !operand->isParenthesized ? operand->kind : Integer;
}

/// Whether people often forget that `inner` binds more tightly than `outer`.
bool wantsParentheses(ExprKind outer, ExprKind inner) {
  switch (outer) {
    case ShiftLeft:
    case ShiftRight: return isSum(inner);
    case LogicalOr: return inner == LogicalAnd;
    case And: return isSum(inner) || isComparison(inner);
    case Xor: return inner == And || wantsParentheses(And, inner);
    case Or: return inner == Xor || wantsParentheses(Xor, inner);
    default: return isComparison(outer) && isComparison(inner);
  }
}

bool isTruthValue(const Expr* expr) {
  expr = beforeConversion(expr);
  if (expr->is(Integer)) return integerOf(expr) == 0 || integerOf(expr) == 1;
  if (expr->is(Convert)) return isTruthValue(operandOf(expr));
  return expr->type->isBool() || expr->kind >= And || expr->is(LogicalNot);
}

void checkParentheses(Context& context, const Expr* expr) {
  for (const Expr* operand : {leftOf(expr), rightOf(expr)}) {
    if (!wantsParentheses(expr->kind, bareOperator(operand))) continue;
    context.warn("parentheses", operand->location,
                 "suggest parentheses around this operation, which binds more tightly than the one "
                 "beside it");
  }
  const Expr* left = beforeConversion(leftOf(expr));
  if (!left->is(LogicalNot) || left->isParenthesized || operandOf(left)->is(LogicalNot) ||
      isTruthValue(operandOf(left)) || isTruthValue(rightOf(expr))) {
    return;
  }
  if (isComparison(expr->kind)) {
    context.warn("logical-not-parentheses", expr->location,
                 "'!' applies only to the left side of the comparison");
  } else if (expr->is(And) || expr->is(Or)) {
    context.warn("parentheses", left->location, "'!' applies only to the left operand");
  }
}

/// False unless it is plain that the value may be below zero.
bool mayBeNegative(const Expr* value) {
  if (!value->type->isSigned || value->type->enumeration) return false;
  switch (value->kind) {
    case LocalName: return !localOf(value)->constantValue;
    case GlobalName: return !globalOf(value)->isReadOnly();
    case Call: {
      const Global* callee = addressedGlobal(value->as<CallExpr>().callee);
      return !callee || callee->builtin == Builtin::None;
    }
    case MemberAccess:
    case Dereference: return true;
    case Convert:
      return operandOf(value)->type->size <= value->type->size && mayBeNegative(operandOf(value));
    case Add:
    case Subtract:
    case Multiply:
      return value->isWritten && (mayBeNegative(leftOf(value)) || mayBeNegative(rightOf(value)));
    default: return false;
  }
}

void checkSigns(Context& context, const Expr* comparison, const Expr* operand, const Expr* other) {
  const Type* type = operand->type;
  if (!type->isInteger() || type->isSigned) return;
  const Expr* original = beforeConversion(operand);
  bool isWidened = other->is(Convert) && operandOf(other)->type->size < type->size;
  // A signed number equals a small constant just when its conversion does.
  bool isSmall = other->is(Integer) && integerOf(other) >> (type->bits() - 1) == 0;
  if (mayBeNegative(original) && !isWidened && !(isSmall && !isOrdering(comparison->kind))) {
    context.warn("sign-compare", comparison->location,
                 "comparison of integers of different signedness: ", original->type->plain, " and ",
                 type->plain);
  }
  bool isLeft = operand == leftOf(comparison);
  bool isDecided = isLeft ? comparison->is(Less) || comparison->is(GreaterEqual)
                          : comparison->is(Greater) || comparison->is(LessEqual);
  if (isDecided && other->is(Integer) && integerOf(other) == 0 && !original->type->isSigned &&
      !original->type->enumeration && !isInMacro(context, comparison->location) &&
      !isInMacro(context, other->location)) {
    context.warn("type-limits", comparison->location,
                 "an unsigned number is never below zero, so this is always ",
                 comparison->is(Less) || comparison->is(Greater) ? "false" : "true");
  }
}

void checkComparison(Context& context, const Expr* expr) {
  checkSigns(context, expr, leftOf(expr), rightOf(expr));
  checkSigns(context, expr, rightOf(expr), leftOf(expr));
  const Expr* left = beforeConversion(leftOf(expr));
  const Expr* right = beforeConversion(rightOf(expr));
  if (isInMacro(context, expr->location) || isInMacro(context, left->location) ||
      isInMacro(context, right->location)) {
    return;
  }
  if (localOf(left) && localOf(left) == localOf(right) && !expr->hasSideEffects &&
      (left->type->isInteger() || left->type->isPointer())) {
    context.warn("tautological-compare", expr->location, localOf(left)->name,
                 " is compared with itself");
  }
  auto isLiteral = [](const Expr* side) {
    return side->is(AddressOf) && isString(operandOf(side));
  };
  if ((isLiteral(left) && !right->is(Integer)) || (isLiteral(right) && !left->is(Integer))) {
    context.warn("address", expr->location,
                 "this compares the address of a string literal, not its text");
  }
}

void checkShift(Context& context, const Expr* expr) {
  if (!rightOf(expr)->is(Integer) || !expr->type->isInteger()) return;
  if (Int128 count = integerOf(rightOf(expr)); count < 0) {
    context.warn("shift-count-negative", expr->location, "the shift count is negative");
  } else if (count >= expr->type->bits()) {
    context.warn("shift-count-overflow", expr->location,
                 "the shift count is not below the width of ", expr->type);
  }
}

void checkCast(Context& context, const Expr* cast) {
  const Type* from = operandOf(cast)->type;
  const Type* to = cast->type;
  if (from->size == to->size) return;
  if (from->isPointer() && to->isInteger() && !to->isBool()) {
    context.warn("pointer-to-int-cast", cast->location,
                 "cast from a pointer to an integer of a different size");
  } else if (from->isInteger() && to->isPointer()) {
    context.warn("int-to-pointer-cast", cast->location,
                 "cast to a pointer from an integer of a different size");
  }
}

/// `i = i++`, and `a[i] = i++`.
void checkSequence(Context& context, const Expr* assignment) {
  const Expr* value = beforeConversion(rightOf(assignment));
  const Local* stepped = value->is(Update) ? localOf(value->as<UpdateExpr>().target) : nullptr;
  if (!stepped) return;
  const Expr* target = leftOf(assignment);
  if (target->is(Dereference) && operandOf(target)->is(PointerAdd)) {
    target = rightOf(operandOf(target));
    target = beforeConversion(target->is(Multiply) ? leftOf(target) : target);
  }
  if (localOf(target) == stepped)
    context.warn("sequence-point", assignment->location, "the operation on ", stepped->name,
                 " may be undefined");
}

/// The variable or function that `pointer` plainly points into, or null.
const Expr* addressedObject(const Expr* pointer) {
  if (!pointer->is(AddressOf)) return nullptr;
  const Expr* object = operandOf(pointer);
  while (object->is(MemberAccess)) object = object->as<MemberExpr>().record;
  return object->is(LocalName) || object->is(GlobalName) ? object : nullptr;
}

}  // namespace

void checkOperation(Context& context, const Expr* expr, bool mayRun) {
  if (expr->is(Convert)) return checkCast(context, expr);
  if (expr->is(Assign)) return checkSequence(context, expr);
  if (expr->is(Comma)) return checkDroppedValue(context, leftOf(expr));
  if (expr->kind < Multiply || expr->kind > LogicalOr) return;
  checkParentheses(context, expr);
  if (isComparison(expr->kind)) return checkComparison(context, expr);
  if (!mayRun || isInMacro(context, expr->location)) return;
  if (expr->is(ShiftLeft) || expr->is(ShiftRight)) checkShift(context, expr);
  if ((expr->is(Divide) || expr->is(Remainder)) && rightOf(expr)->is(Integer) &&
      integerOf(rightOf(expr)) == 0)
    context.warn("div-by-zero", expr->location, "division by zero");
}

void checkTruthValue(Context& context, const Expr* condition) {
  if (bareOperator(condition) == Assign && !condition->type->isBool()) {
    context.warn("parentheses", condition->location,
                 "suggest parentheses around an assignment that is used as a truth value");
  }
  if (condition->is(LogicalNot)) condition = operandOf(condition);
  const Expr* object = addressedObject(condition);
  if (!object || condition->isParenthesized || isInMacro(context, condition->location)) return;
  const Global* global = globalOf(object);
  if (global &&
      (!global->name || global->attributes.has(Attributes::kWeak | Attributes::kWeakReference)))
    return;
  context.warn("address", condition->location, "the address of ",
               global ? global->name : localOf(object)->name, " is never null");
}

void checkDroppedValue(Context& context, const Expr* expr) {
  while (expr->is(Comma) && expr->isWritten) expr = rightOf(expr);
  if (expr->is(Call) && !expr->type->isVoid()) {
    const Global* callee = addressedGlobal(expr->as<CallExpr>().callee);
    if (callee && callee->attributes.has(Attributes::kWantsResultUsed))
      context.warn("unused-result", expr->location, "the result of ", callee->name, " is ignored");
    return;
  }
  bool isComputed = expr->isWritten && expr->kind >= Multiply && expr->kind <= NotEqual;
  bool isRead = expr->isLvalue && !expr->is(CompoundLiteral) && !expr->type->holdsVolatile() &&
                !expr->type->has(kAtomic) && !expr->type->isVariablyModified &&
                !expr->type->isVoid();
  if ((isComputed || isRead) && !expr->isParenthesized && !isInMacro(context, expr->location)) {
    context.warn(
        "unused-value", expr->location,
        expr->hasSideEffects ? "the value that is computed is not used" : "this has no effect");
  }
}

void checkIndex(Context& context, const Expr* element) {
  const Expr* sum = operandOf(element);
  if (!sum->is(PointerAdd) || sum->isWritten || isInMacro(context, element->location)) return;
  const Expr* offset = rightOf(sum);
  const Expr* index = beforeConversion(offset->is(Multiply) ? leftOf(offset) : offset);
  if (index->type->is(TypeKind::Char) && !index->is(Integer))
    context.warn("char-subscripts", element->location, "the subscript has the type 'char'");

  const Expr* array = leftOf(sum)->is(AddressOf) ? operandOf(leftOf(sum)) : nullptr;
  if (!array || array->kind > GlobalName || !array->type->isArray() || array->type->size == 0 ||
      array->type->base != element->type || !offset->is(Integer)) {
    return;
  }
  if (Int128 bytes = integerOf(offset); bytes < 0 || bytes >= array->type->size) {
    context.warn("array-bounds", element->location, "subscript ",
                 static_cast<int64_t>(bytes / element->type->size), " is outside the bounds of ",
                 array->type);
  }
}

void checkReturnedValue(Context& context, const Expr* value) {
  if (!value->type->isPointer()) return;
  const Expr* object = addressedObject(value->is(Convert) ? operandOf(value) : value);
  if (object && localOf(object) && localOf(object)->name) {
    context.warn("return-local-addr", value->location,
                 "the function returns the address of the local variable ", localOf(object)->name);
  }
}

}  // namespace minicc::c
