#include "frontend/sema/conversions.h"

#include "frontend/sema/function_checker.h"

#include "frontend/ast/constant.h"
#include "frontend/sema/initializer_builder.h"
#include "frontend/sema/operators.h"
#include "frontend/sema/vectors.h"

namespace minicc::c {
namespace {

/// The bit-field whose width the value of `expr` has, or null.
const Member* sourceBitField(const Expr* expr) {
  while (expr->is(ExprKind::Comma)) expr = rightOf(expr);
  if (expr->is(ExprKind::Assign)) return bitFieldOf(leftOf(expr));
  return bitFieldOf(expr->is(ExprKind::Update) ? expr->as<UpdateExpr>().target : expr);
}

bool differOnlyInSign(const Type* left, const Type* right) {
  if (!left->isInteger() || !right->isInteger()) return false;
  if (left->isCharacter() && right->isCharacter()) return true;
  return (static_cast<int>(left->kind) ^ static_cast<int>(right->kind)) == 1 && !left->isBool() &&
         !right->isBool();
}

bool pointeesMatch(Context& context, const Type* to, const Type* from) {
  if (to->isVoid() || from->isVoid()) return true;
  return to->has(kAtomic) == from->has(kAtomic) && context.types.compatibleUnqualified(to, from);
}

void checkPointerAssignment(Context& context, const Type* to, const Type* from, Purpose purpose,
                            Location location) {
  if (!pointeesMatch(context, to->base, from->base) && !differOnlyInSign(to->base, from->base)) {
    context.warn("incompatible-pointer-types", location, purpose, " makes ", to,
                 " from the incompatible pointer type ", from);
    return;
  }
  if (!pointeesMatch(context, to->base, from->base) && !to->base->enumeration &&
      !from->base->enumeration) {
    context.warn("pointer-sign", location, purpose, " makes ", to, " from ", from,
                 ", whose target differs in signedness");
  }
  if (to->base->isFunction() != from->base->isFunction())
    context.noteExtension(location, "conversions between pointers to functions and 'void *'");
  Qualifiers lost = from->base->innermostElement()->qualifiers &
                    ~to->base->innermostElement()->qualifiers & (kConst | kVolatile);
  if (lost != 0) {
    context.warn("discarded-qualifiers", location, purpose, " discards the '",
                 (lost & kConst) != 0 ? "const" : "volatile", "' qualifier from the target of ",
                 from);
  }
}

/// A constant that fits the other signedness keeps its bits, which is most likely meant.
void warnOfLostBits(Context& context, const Expr* constant, const Type* type) {
  if (!type->isInteger() || type->isBool()) return;
  Int128 number = wrapToBits(integerOf(constant), constant->type->bits(), true);
  Int128 kept = wrapToBits(number, type->bits(), type->isSigned);
  if (wrapToBits(number, type->bits(), number < 0) == number) return;
  context.warn("overflow", constant->location, "conversion to ", type, " changes the value from ",
               static_cast<int64_t>(number), " to ", static_cast<int64_t>(kept));
}

/// The member of a transparent union that takes `value`, or null.
const Member* transparentMember(Context& context, const Type* type, const Expr* value) {
  for (const Member& member : type->record->members) {
    if (context.types.compatibleUnqualified(member.type, value->type)) return &member;
    if (!member.type->isPointer()) continue;
    if (isNullPointerConstant(value)) return &member;
    if (value->type->isPointer() && pointeesMatch(context, member.type->base, value->type->base)) {
      return &member;
    }
  }
  return nullptr;
}

Expr* makeUnion(Context& context, const Type* type, const Member& member, Expr* value) {
  InitializerBuilder builder(context, type->plain, context.build.inStaticInitializer());
  builder.openBrace(value->location);
  builder.beginDesignation();
  builder.designate(member);
  builder.addValue(value);
  builder.closeBrace(value->location);
  return context.build.cast(builder.finishCompoundLiteral(value->location), type, value->location);
}

Expr* castToRecord(Context& context, const Type* type, Expr* value, Location location) {
  if (value->type->plain == type->plain) return context.build.cast(value, type, location);
  if (!type->is(TypeKind::Union))
    context.reject(location, "cannot cast to the non-scalar type ", type);
  context.noteExtension(location, "casts to a union");
  for (const Member& member : type->record->members) {
    if (context.types.compatibleUnqualified(member.type, value->type)) {
      return makeUnion(context, type, member, value);
    }
  }
  context.reject(location, type, " has no member of type ", value->type, " to cast from");
}

[[noreturn]] void rejectVoidValue(Context& context, const Expr* value) {
  context.reject(value->location, "void value not ignored as it ought to be");
}

}  // namespace

Expr* decayOrCheck(Context& context, Expr* expr) {
  const Type* type = expr->type;
  if (type->isFunction()) return checkAddressOf(context, expr, expr->location);
  if (type->isArray()) {
    refuseRegisterAddress(context, expr, expr->location);
    return context.build.addressOf(expr, context.types.pointerTo(type->base), expr->location);
  }
  if (!type->isComplete && !type->isVoid()) {
    context.reject(expr->location, "invalid use of the incomplete type ", type);
  }
  return expr->isLvalue ? context.build.readIfConstant(expr) : expr;
}

const Type* promotedType(Context& context, const Expr* value) {
  const Type* type = context.types.promoted(value->type);
  if (type->is(TypeKind::Int) || !type->isInteger()) return type;
  const Member* bitField = sourceBitField(value);
  const Type* intType = context.types.intType();
  if (!bitField || bitField->bitWidth > intType->bits()) return type;
  return context.types.integer(intType->size,
                               type->isSigned || bitField->bitWidth < intType->bits());
}

Expr* promoteArgument(Context& context, Expr* value) {
  if (value->type->isVoid()) rejectVoidValue(context, value);
  return context.build.convert(value, context.types.promotedArgument(promotedType(context, value)));
}

bool isNullPointerConstant(const Expr* value) {
  return value->is(ExprKind::Integer) && integerOf(value) == 0 &&
         (value->type->isInteger() || value->isNullPointer ||
          value->type->twin == Twin::NullPointer);
}

void appendPart(std::string& text, Purpose purpose) {
  switch (purpose.kind) {
    case Purpose::Assignment: text += "assignment"; break;
    case Purpose::Initialization: text += "initialization"; break;
    case Purpose::Return: text += "return"; break;
    case Purpose::Argument:
      append(text, "passing argument ", purpose.argumentNumber);
      if (purpose.callee) append(text, " of ", purpose.callee);
      break;
  }
}

Expr* convertForAssignment(Context& context, Expr* expr, const Type* type, Purpose purpose,
                           Location location) {
  Expr* value = rvalue(context, expr);
  const Type* from = value->type->plain;
  const Type* to = type->plain;
  if (from->isVoid()) rejectVoidValue(context, value);
  if (from == to) return value;
  if (areVectorsAlike(from, to)) return context.build.reinterpret(value, to);
  if (!to->isComplete) context.reject(location, purpose, " needs the incomplete type ", to);
  bool isNull = isNullPointerConstant(value);
  if ((to->twin == Twin::NullPointer && !isNull) ||
      (from->twin == Twin::NullPointer && !to->isPointer() && !to->isBool() && !to->isRecord())) {
    context.reject(location, "incompatible types: ", purpose, " needs ", to, " but has ", from);
  }
  if (to->isPointer() && from->isPointer()) {
    if (!isNull) checkPointerAssignment(context, to, from, purpose, location);
    return value;
  }
  if (to->isPointer() && from->isInteger()) {
    if (!isNull) {
      context.warn("int-conversion", location, purpose, " makes the pointer ", to, " from ", from,
                   " without a cast");
    }
  } else if (to->isInteger() && from->isPointer()) {
    if (!to->isBool()) {
      context.warn("int-conversion", location, purpose, " makes ", to, " from the pointer ", from,
                   " without a cast");
    }
  } else if (!to->isArithmetic() || !from->isArithmetic()) {
    if (purpose.kind == Purpose::Argument && to->record && to->record->isTransparent) {
      if (const Member* member = transparentMember(context, to, value)) {
        return makeUnion(context, to, *member, context.build.convert(value, member->type));
      }
    }
    context.reject(location, "incompatible types: ", purpose, " needs ", to, " but has ", from);
  } else if (value->is(ExprKind::Integer) && to->size < from->size) {
    warnOfLostBits(context, value, to);
  }
  return context.build.convert(value, to);
}

Expr* checkCast(Context& context, const Type* type, Expr* operand, Location location) {
  Expr* value = rvalue(context, operand);
  const Type* from = value->type;
  if (type->isVoid()) return context.build.cast(value, type, location);
  if (type->isArray() || type->isFunction()) {
    context.reject(location, "cannot cast to the ", type->isArray() ? "array" : "function",
                   " type ", type);
  }
  if (from->isVoid()) rejectVoidValue(context, value);
  if (type->isVector() || (from->isVector() && !type->isRecord()))
    return castVector(context, type, value, location);
  if (!type->isComplete) context.reject(location, "cannot cast to the incomplete type ", type);
  if (type->isRecord()) return castToRecord(context, type, value, location);
  auto suitsPointer = [](const Type* other) { return other->isPointer() || other->isInteger(); };
  if (!from->isScalar() || (type->isPointer() && !suitsPointer(from)) ||
      (from->isPointer() && !suitsPointer(type))) {
    context.reject(location, "cannot cast ", from, " to ", type);
  }
  if (from->isPointer() != type->isPointer() && from->size != type->size && context.function &&
      !value->is(ExprKind::Integer)) {
    context.function->definition().isSuspect = true;
  }
  Expr* result = context.build.cast(value, type, location);
  if (type->isPointer() && type->base->isVoid() && type->base->qualifiers == 0) {
    result->isNullPointer = from->isInteger() && isNullPointerConstant(value);
  }
  return result;
}

Expr* checkCondition(Context& context, Expr* expr) {
  Expr* value = rvalue(context, expr);
  if (value->type->isVoid()) rejectVoidValue(context, value);
  if (!value->type->isScalar()) {
    context.reject(value->location, "a scalar is required here, not ", value->type);
  }
  return value;
}

Expr* checkIntegerConstant(Context& context, Expr* expr, std::string_view what) {
  if (!expr->type->isInteger()) {
    context.reject(expr->location, what, " has the non-integer type ", expr->type);
  }
  if (!expr->is(ExprKind::Integer)) {
    context.reject(expr->location, what, " is not an integer constant expression");
  }
  return expr;
}

}  // namespace minicc::c
