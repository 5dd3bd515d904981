#include "frontend/sema/operators.h"

#include <algorithm>

#include "frontend/ast/constant.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"
#include "frontend/sema/vectors.h"

namespace minicc::c {
namespace {

using enum ExprKind;

std::string_view operatorSpelling(ExprKind kind) {
  int distance = static_cast<int>(kind) - static_cast<int>(Multiply);
  return spelling(static_cast<TokenKind>(static_cast<int>(TokenKind::Star) + distance));
}

[[noreturn]] void rejectOperands(Context& context, ExprKind kind, const Expr* left,
                                 const Expr* right, Location location) {
  context.reject(location, "invalid operands to binary ", operatorSpelling(kind), " (have ",
                 left->type->plain, " and ", right->type->plain, ')');
}

const Type* commonType(Context& context, const Expr* left, const Expr* right) {
  const Type* type = promotedType(context, left);
  const Type* other = promotedType(context, right);
  if (type == other) return type;
  type = context.types.common(type, other);
  if (type->isComplex() && type->base->isInt128())
    context.reject(left->location, "values of type ", type, " are not supported");
  return type;
}

/// The type in which `kind` computes on two arithmetic operands.
const Type* computationType(Context& context, ExprKind kind, const Expr* left, const Expr* right,
                            Location location) {
  bool takesAnyNumber = kind == Multiply || kind == Divide || kind == Add || kind == Subtract;
  bool isValid = takesAnyNumber ? left->type->isArithmetic() && right->type->isArithmetic()
                                : left->type->isInteger() && right->type->isInteger();
  if (!isValid) rejectOperands(context, kind, left, right, location);
  if (kind == ShiftLeft || kind == ShiftRight) return promotedType(context, left);
  return commonType(context, left, right);
}

/// A real operand of a complex operation stays real: `2.0 * z` must not multiply an infinity by 0.
Expr* convertKeepingDomain(Context& context, Expr* operand, const Type* type) {
  bool staysReal = type->isComplex() && !operand->type->isComplex();
  return context.build.convert(operand, staysReal ? type->base : type);
}

Expr* convertRightOperand(Context& context, ExprKind kind, Expr* right, const Type* type) {
  if (kind == ShiftLeft || kind == ShiftRight) return promote(context, right);
  return convertKeepingDomain(context, right, type);
}

Expr* sizeOf(Context& context, const Type* type, Location location) {
  if (type->isVariableLength()) return context.build.local(type->sizeVariable, location);
  return context.build.integer(type->size, context.types.sizeType(), location);
}

/// The size of what `pointer` points to, as a long. GNU C gives void and functions the size 1.
Expr* strideOf(Context& context, const Type* pointer, Location location) {
  const Type* element = pointer->base;
  if (!element->isComplete && !element->isVoid() && !element->isFunction()) {
    context.reject(location, "arithmetic on a pointer to the incomplete type ", element);
  }
  if (!element->isComplete) {
    if (!context.inExtension)
      context.warn("pointer-arith", location, "arithmetic on ", pointer->plain);
    context.noteExtension(location, "arithmetic on pointers to void or to functions");
  }
  const Type* longType = context.types.longType();
  if (!element->isVariableLength()) return context.build.integer(element->size, longType, location);
  return context.build.convert(sizeOf(context, element, location), longType);
}

bool isOne(const Expr* expr) { return expr->is(Integer) && integerOf(expr) == 1; }

/// The bytes by which adding or subtracting `index` moves a pointer.
Expr* byteOffset(Context& context, ExprKind kind, const Type* pointer, Expr* index,
                 Location location) {
  Expr* stride = strideOf(context, pointer, location);
  Expr* offset = context.build.convert(index, stride->type);
  if (!isOne(stride)) offset = context.build.binary(Multiply, offset, stride, location);
  return kind == Subtract ? context.build.unary(Negate, offset, location) : offset;
}

Expr* offsetPointer(Context& context, ExprKind kind, Expr* pointer, Expr* index,
                    Location location) {
  Expr* offset = byteOffset(context, kind, pointer->type, index, location);
  return context.build.binary(PointerAdd, pointer, offset, location);
}

Expr* subtractPointers(Context& context, Expr* left, Expr* right, Location location) {
  auto isAtomic = [](const Expr* pointer) {
    return pointer->type->base->innermostElement()->has(kAtomic);
  };
  if (!context.types.compatibleUnqualified(left->type->base, right->type->base) ||
      isAtomic(left) != isAtomic(right)) {
    rejectOperands(context, Subtract, left, right, location);
  }
  TreeBuilder& build = context.build;
  strideOf(context, right->type, location);
  Expr* stride = strideOf(context, left->type, location);
  // The subtraction is unsigned, because addresses in both halves of memory may be subtracted.
  const Type* address = context.types.sizeType();
  Expr* bytes =
      build.binary(Subtract, build.convert(left, address), build.convert(right, address), location);
  if (auto known = evaluateAddress(bytes); known && !known->target) {
    bytes = build.integer(known->addend, address, location);
  }
  bytes = build.convert(bytes, stride->type);
  return isOne(stride) ? bytes : build.binary(ExactDivide, bytes, stride, location);
}

Expr* checkPointerComparison(Context& context, ExprKind kind, Expr* left, Expr* right,
                             Location location) {
  const Type* pointer = left->type->isPointer() ? left->type : right->type;
  const Expr* other = left->type->isPointer() ? right : left;
  if (other->type->isPointer()) {
    const Type* a = pointer->base;
    const Type* b = other->type->base;
    if (!a->isVoid() && !b->isVoid() && !context.types.compatibleUnqualified(a, b)) {
      context.warn("compare-distinct-pointer-types", location,
                   "comparison of the distinct pointer types ", pointer->plain, " and ",
                   other->type->plain, " lacks a cast");
    }
    return context.build.binary(kind, left, right, location);
  }
  if (!other->type->isInteger()) rejectOperands(context, kind, left, right, location);
  if (!isNullPointerConstant(other)) {
    context.warn("int-conversion", location, "comparison between a pointer and an integer");
  }
  return context.build.binary(kind, context.build.convert(left, pointer),
                              context.build.convert(right, pointer), location);
}

Expr* checkComparison(Context& context, ExprKind kind, Expr* left, Expr* right, Location location) {
  if (left->type->isPointer() || right->type->isPointer()) {
    return checkPointerComparison(context, kind, left, right, location);
  }
  bool isValid = kind == Equal || kind == NotEqual
                     ? left->type->isArithmetic() && right->type->isArithmetic()
                     : left->type->isReal() && right->type->isReal();
  if (!isValid) rejectOperands(context, kind, left, right, location);
  const Type* type = commonType(context, left, right);
  return context.build.binary(kind, context.build.convert(left, type),
                              context.build.convert(right, type), location);
}

const Type* conditionalPointerType(Context& context, const Expr* left, const Expr* right,
                                   Location location) {
  auto isNull = [](const Expr* x) {
    return isNullPointerConstant(x) || x->type->twin == Twin::NullPointer;
  };
  if (isNull(right) && left->type->isPointer()) return left->type;
  if (isNull(left) && right->type->isPointer()) return right->type;
  if (!left->type->isPointer() || !right->type->isPointer()) {
    context.warn("int-conversion", location,
                 "pointer/integer type mismatch in conditional expression");
    return left->type->isPointer() ? left->type : right->type;
  }
  TypeTable& types = context.types;
  const Type* a = left->type->base;
  const Type* b = right->type->base;
  if (a == b) return left->type;
  Qualifiers qualifiers = a->innermostElement()->qualifiers | b->innermostElement()->qualifiers;
  if (types.compatibleUnqualified(a, b)) {
    if (a->marks.has(Mark::NoReturn)) std::swap(a, b);
    return types.pointerTo(types.qualified(types.composite(a, b), qualifiers));
  }
  if (!a->isVoid() && !b->isVoid()) {
    context.warn("incompatible-pointer-types", location,
                 "pointer type mismatch in conditional expression");
  }
  return types.pointerTo(types.qualified(types.voidType(), qualifiers & ~kAtomic));
}

const Type* conditionalType(Context& context, const Expr* left, const Expr* right,
                            Location location) {
  const Type* a = left->type->plain;
  const Type* b = right->type->plain;
  if (a->isArithmetic() && b->isArithmetic()) return commonType(context, left, right);
  if (a == b) return a;
  if (areVectorsAlike(a, b)) return a;
  if (a->isVoid() || b->isVoid()) return context.types.voidType();
  if ((a->isPointer() || a->isInteger()) && (b->isPointer() || b->isInteger())) {
    return conditionalPointerType(context, left, right, location);
  }
  context.reject(location, "type mismatch in conditional expression: ", a, " and ", b);
}

Expr* checkComplexPart(Context& context, ExprKind kind, Expr* operand, Location location) {
  if (operand->type->isComplex()) return context.build.unary(kind, operand, location);
  if (kind == RealPart) return operand;
  return context.build.sequence(operand->hasSideEffects ? operand : nullptr,
                                context.build.zero(operand->type, location));
}

void requireSize(Context& context, const Type* type, std::string_view keyword, Location location) {
  if (!type->isComplete && !type->isVoid() && !type->isFunction()) {
    context.reject(location, "invalid application of '", keyword, "' to the incomplete type ",
                   type);
  }
}

}  // namespace

Expr* checkUnary(Context& context, ExprKind kind, Expr* operand, Location location) {
  if (kind == LogicalNot)
    return context.build.unary(kind, checkCondition(context, operand), location);
  Expr* value = rvalue(context, operand);
  const Type* type = value->type;
  if (type->isVector() &&
      (kind == Convert || kind == Negate || (kind == Complement && type->base->isInteger())))
    return checkVectorUnary(context, kind, value, location);
  if (!type->isArithmetic() || (kind == Complement && type->isFloating())) {
    context.reject(location, "invalid operand of type ", type->plain, " to a unary operator");
  }
  if (kind == RealPart || kind == ImaginaryPart) {
    return checkComplexPart(context, kind, operand, location);
  }
  if (kind == Convert) return context.build.cast(value, promotedType(context, value), location);
  return context.build.unary(kind, promote(context, value), location);
}

void refuseRegisterAddress(Context& context, const Expr* lvalue, Location location) {
  while (lvalue->is(ExprKind::MemberAccess)) lvalue = lvalue->as<MemberExpr>().record;
  if (lvalue->is(ExprKind::LocalName) && lvalue->as<LocalExpr>().local->isRegister) {
    context.error(location, "address of the register variable ",
                  lvalue->as<LocalExpr>().local->name, " requested");
  }
}

Expr* checkAddressOf(Context& context, Expr* operand, Location location) {
  if (const Global* global = globalOf(operand); global && global->isFunction()) {
    if (global->linkage == Linkage::None) {
      context.reject(location, "the built-in function ", global->name, " must be called directly");
    }
  } else if (!operand->isLvalue && !operand->type->isFunction()) {
    context.reject(location, "lvalue required as the operand of unary '&'");
  }
  if (const Member* bitField = bitFieldOf(operand)) {
    context.reject(location, "cannot take the address of the bit-field ", bitField->name);
  }
  refuseRegisterAddress(context, operand, location);
  return context.build.addressOf(operand, context.types.pointerTo(operand->type), location);
}

Expr* checkDereference(Context& context, Expr* operand, Location location) {
  Expr* pointer = rvalue(context, operand);
  if (!pointer->type->isPointer()) {
    context.reject(location, "invalid operand of unary '*' (have ", pointer->type->plain, ')');
  }
  return context.build.dereference(pointer, location);
}

Expr* checkSubscript(Context& context, Expr* left, Expr* right, Location location) {
  // gcc lets a register array be indexed.
  auto decay = [&](Expr* expr) {
    if (!expr->type->isArray() && !expr->type->isVector()) return rvalue(context, expr);
    const Type* element =
        context.types.qualified(expr->type->base, expr->type->qualifiers & (kConst | kVolatile));
    return context.build.addressOf(expr, context.types.pointerTo(element), expr->location);
  };
  Expr* pointer = decay(left);
  Expr* index = decay(right);
  if (!pointer->type->isPointer()) std::swap(pointer, index);
  if (!pointer->type->isPointer()) {
    context.reject(location, "subscripted value is neither an array nor a pointer");
  }
  if (!index->type->isInteger()) context.reject(location, "array subscript is not an integer");
  if (pointer->type->base->isFunction()) {
    context.reject(location, "subscripted value is a pointer to a function");
  }
  return context.build.dereference(offsetPointer(context, Add, pointer, index, location), location);
}

Expr* checkMember(Context& context, Expr* left, const Identifier* name, bool isArrow,
                  Location location) {
  if (isArrow) {
    left = rvalue(context, left);
    if (!left->type->isPointer()) {
      context.reject(location, "invalid operand of '->' (have ", left->type->plain, ')');
    }
    left = context.build.dereference(left, location);
  }
  const Type* type = left->type;
  if (!type->isRecord()) {
    bool wantsArrow = !isArrow && type->isPointer() && type->base->isRecord();
    context.reject(location, "request for member ", name, " in ", type->plain,
                   ", which is not a structure or union", wantsArrow ? "; did you mean '->'?" : "");
  }
  if (!type->isComplete)
    context.reject(location, "invalid use of the incomplete type ", type->plain);
  for (;;) {
    const Member* member = left->type->record->find(name);
    if (!member) context.reject(location, type->plain, " has no member named ", name);
    Qualifiers inherited = left->type->qualifiers & (kConst | kVolatile);
    left = context.build.member(left, member, context.types.qualified(member->type, inherited),
                                location);
    if (member->name) return left;
  }
}

Expr* checkBinary(Context& context, ExprKind kind, Expr* left, Expr* right, Location location) {
  if (kind == LogicalAnd || kind == LogicalOr) {
    left = checkCondition(context, left);
    return context.build.binary(kind, left, checkCondition(context, right), location);
  }
  left = rvalue(context, left);
  right = rvalue(context, right);
  if (left->type->isVector() || right->type->isVector()) {
    if (!matchVectorOperands(context, kind, left, right))
      rejectOperands(context, kind, left, right, location);
    return buildVectorOperation(context, kind, left, right, location);
  }
  if (isComparison(kind)) return checkComparison(context, kind, left, right, location);
  if (kind == Add && right->type->isPointer() && left->type->isInteger()) std::swap(left, right);
  if (left->type->isPointer() && (kind == Add || kind == Subtract)) {
    if (right->type->isInteger()) return offsetPointer(context, kind, left, right, location);
    if (kind == Subtract && right->type->isPointer()) {
      return subtractPointers(context, left, right, location);
    }
  }
  const Type* type = computationType(context, kind, left, right, location);
  if (right->is(Integer) && context.function) {
    Int128 number = integerOf(right);
    bool isShift = kind == ShiftLeft || kind == ShiftRight;
    context.function->definition().isSuspect |=
        isShift ? number < 0 || number >= type->bits()
                : number == 0 && (kind == Divide || kind == Remainder);
  }
  left = kind == Divide ? context.build.convert(left, type)
                        : convertKeepingDomain(context, left, type);
  return context.build.binary(kind, left, convertRightOperand(context, kind, right, type),
                              location);
}

Expr* checkComma(Context& context, Expr* left, Expr* right, Location location) {
  left = rvalue(context, left);
  return context.build.binary(Comma, left, rvalue(context, right), location);
}

Expr* checkConditional(Context& context, Expr* condition, Expr* ifTrue, Expr* ifFalse,
                       Location location) {
  TreeBuilder& build = context.build;
  Expr* setup = nullptr;
  condition = checkCondition(context, condition);
  if (!ifTrue) ifTrue = condition = build.share(promote(context, condition), setup);
  ifTrue = rvalue(context, ifTrue);
  ifFalse = rvalue(context, ifFalse);
  const Type* type = conditionalType(context, ifTrue, ifFalse, location);
  return build.sequence(setup, build.conditional(condition, build.convert(ifTrue, type),
                                                 build.convert(ifFalse, type), location));
}

void requireModifiable(Context& context, const Expr* target, std::string_view action,
                       Location location) {
  const Type* type = target->type;
  if (!target->isLvalue) context.reject(location, "lvalue required as the target of ", action);
  if (type->isArray()) context.reject(location, action, " of an expression with array type");
  if (!type->isComplete) context.reject(location, action, " of the incomplete type ", type);
  if (!type->has(kConst) && !(type->record && type->record->hasConstMember)) return;
  if (target->is(ExprKind::MemberAccess)) {
    context.error(location, action, " of the read-only member ",
                  target->as<MemberExpr>().member->name);
  } else if (target->is(ExprKind::LocalName) || target->is(ExprKind::GlobalName)) {
    context.error(location, action, " of the read-only variable ",
                  globalOf(target) ? globalOf(target)->name : target->as<LocalExpr>().local->name);
  } else {
    context.error(location, action, " of a read-only location");
  }
}

Expr* checkUpdate(Context& context, ExprKind operation, Expr* target, Expr* value,
                  bool yieldsOldValue, Location location) {
  const Type* type = target->type->plain;
  if (type->isVector()) {
    if (!matchVectorOperands(context, operation, target, value))
      rejectOperands(context, operation, target, value, location);
    return context.build.update(operation, target, value, type, yieldsOldValue, location);
  }
  if (type->isPointer() && value->type->isInteger() &&
      (operation == Add || operation == Subtract)) {
    Expr* offset = byteOffset(context, operation, type, value, location);
    return context.build.update(PointerAdd, target, offset, type, yieldsOldValue, location);
  }
  if (type->isInteger() && value->type->isPointer() && operation == Add) {
    // `n += p` means `n = n + p`, which draws a warning but no error.
    Expr* setup = nullptr;
    Expr* place = context.build.dereference(
        context.build.share(context.build.addressOf(target), setup), location);
    Expr* sum = checkBinary(context, Add, place, value, location);
    return context.build.sequence(setup, checkAssignment(context, place, sum, location));
  }
  type = computationType(context, operation, target, value, location);
  value = convertRightOperand(context, operation, value, type);
  return context.build.update(operation, target, value, type, yieldsOldValue, location);
}

Expr* checkAssignment(Context& context, Expr* target, Expr* value, Location location) {
  if (target->is(LocalName)) target->as<LocalExpr>().local->isAssigned = true;
  requireModifiable(context, target, "assignment", location);
  value = convertForAssignment(context, value, target->type, {Purpose::Assignment}, location);
  return context.build.assign(target, value, location);
}

Expr* checkCompoundAssignment(Context& context, ExprKind operation, Expr* target, Expr* value,
                              Location location) {
  requireModifiable(context, target, "assignment", location);
  return checkUpdate(context, operation, target, rvalue(context, value), false, location);
}

Expr* checkIncrement(Context& context, ExprKind operation, Expr* target, bool isPostfix,
                     Location location) {
  std::string_view action = operation == Add ? "increment" : "decrement";
  requireModifiable(context, target, action, location);
  if (!target->type->isScalar() && !target->type->isVector())
    context.reject(location, "cannot ", action, ' ', target->type);
  // As in gcc, an unsigned bit-field wraps, though it is promoted to `int`.
  bool wraps = bitFieldOf(target) && !target->type->isSigned && !target->type->isBool();
  Expr* one = context.build.integer(1, context.types.integer(sizeof(int32_t), !wraps), location);
  return checkUpdate(context, operation, target, one, isPostfix, location);
}

Expr* checkSizeofType(Context& context, const Type* type, Location location) {
  requireSize(context, type, "sizeof", location);
  Expr* size = sizeOf(context, type, location);
  return size->isLvalue ? context.build.cast(size, size->type, location) : size;
}

Expr* checkSizeof(Context& context, Expr* operand, Location location) {
  if (bitFieldOf(operand)) context.reject(location, "'sizeof' applied to a bit-field");
  Expr* size = checkSizeofType(context, operand->type, location);
  if (operand->is(LocalName) && operand->type->isPointer()) {
    const Local* pointer = operand->as<LocalExpr>().local;
    context.pointerSize = {size, pointer};
    if (pointer->isArrayParameter) {
      context.warn("sizeof-array-argument", operand->location, "'sizeof' of the array parameter ",
                   pointer->name, " is the size of ", operand->type);
    }
  }
  if (!operand->type->isVariableLength()) return size;
  return context.build.sequence(context.build.addressOf(operand), size);
}

Expr* checkAlignofType(Context& context, const Type* type, Location location) {
  requireSize(context, type, "_Alignof", location);
  return context.build.integer(type->alignment, context.types.sizeType(), location);
}

Expr* checkAlignof(Context& context, Expr* operand, Location location) {
  if (bitFieldOf(operand)) context.reject(location, "'_Alignof' applied to a bit-field");
  uint32_t declared = 0;
  if (operand->is(ExprKind::MemberAccess)) declared = operand->as<MemberExpr>().member->alignment;
  if (operand->is(ExprKind::LocalName)) declared = operand->as<LocalExpr>().local->alignment;
  if (operand->is(ExprKind::GlobalName)) declared = globalOf(operand)->attributes.alignment;
  if (declared == 0 && operand->type->isArray()) declared = operand->type->alignment;
  if (declared == 0) return checkAlignofType(context, operand->type, location);
  return context.build.integer(declared, context.types.sizeType(), location);
}

}  // namespace minicc::c
