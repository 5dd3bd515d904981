#include "frontend/sema/tree_builder.h"

#include <algorithm>
#include <bit>

#include "frontend/ast/constant.h"
#include "frontend/ast/limits.h"
#include "mir/support/error.h"
#include "mir/support/large_stack.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

const uint32_t kHeightThatFits = kMaxExpressionHeight * largeStackSize() / kFullStackSize;

[[noreturn, gnu::cold]] void refuseHeight(Location location) {
  throw CompileError{location, concat("expression is more than ", kHeightThatFits,
                                      " operators deep, which is minicc's limit")};
}

/// The pointer that `lvalue` is at a constant distance from, if that pointer is a plain number.
const Expr* numericBase(const Expr* lvalue) {
  while (lvalue->is(ExprKind::MemberAccess)) lvalue = lvalue->as<MemberExpr>().record;
  bool isNumeric = lvalue->is(ExprKind::Dereference) && operandOf(lvalue)->is(ExprKind::Integer);
  return isNumeric ? operandOf(lvalue) : nullptr;
}

bool isPartOfConstexpr(const Expr* lvalue) {
  while (lvalue->is(ExprKind::MemberAccess)) lvalue = lvalue->as<MemberExpr>().record;
  return globalOf(lvalue) && globalOf(lvalue)->isConstexpr;
}

}  // namespace

void TreeBuilder::adopt(Expr* parent, const Expr* child) {
  if (child->hasSideEffects) parent->hasSideEffects = true;
  if (child->height < parent->height) return;
  if (child->height >= kHeightThatFits) refuseHeight(parent->location);
  parent->height = child->height + 1;
}

Expr* TreeBuilder::markLvalue(Expr* expr) {
  expr->isLvalue = true;
  if (expr->type->has(kVolatile | kAtomic)) expr->hasSideEffects = true;
  return expr;
}

Expr* TreeBuilder::makeUnary(ExprKind kind, const Type* type, Expr* operand, Location location) {
  Expr* expr = make<UnaryExpr>(kind, type, location, operand);
  adopt(expr, operand);
  return expr;
}

Expr* TreeBuilder::makeBinary(ExprKind kind, const Type* type, Expr* left, Expr* right,
                              Location location) {
  Expr* expr = make<BinaryExpr>(kind, type, location, left, right);
  adopt(expr, left);
  adopt(expr, right);
  return expr;
}

Expr* TreeBuilder::integer(Int128 value, const Type* type, Location location) {
  bool fitsAnyType = static_cast<UInt128>(value) <= INT8_MAX;
  if (!fitsAnyType) value = wrapToBits(value, type->bits(), type->isSigned);
  return make<IntegerExpr>(ExprKind::Integer, type->plain, location, value);
}

Expr* TreeBuilder::quadruple(__float128 value, Location location) {
  return reinterpret(
      integer(std::bit_cast<Int128>(value), types_.basic(TypeKind::UnsignedInt128), location),
      types_.basic(TypeKind::Float128));
}

Expr* TreeBuilder::real(long double value, const Type* type, Location location) {
  if (type->is(TypeKind::Float128)) return quadruple(value, location);
  if (type->is(TypeKind::Float16)) value = decodeReal(encodeReal(value, type), type);
  if (type->is(TypeKind::Float)) value = static_cast<float>(value);
  if (type->is(TypeKind::Double)) value = static_cast<double>(value);
  return make<RealExpr>(ExprKind::Real, type->plain, location, value);
}

Expr* TreeBuilder::string(std::string_view bytes, const Type* element, Location location) {
  const Type* type = types_.arrayOf(element, bytes.size() / element->size + 1);
  Global* object = unit_.addGlobal(nullptr, type, location);
  object->role = Global::Role::String;
  object->isDefined = true;
  object->data.bytes = unit_.arena.copy(bytes);
  return global(object, type, location);
}

Expr* TreeBuilder::local(Local* local, Location location) {
  ++local->mentions;
  return markLvalue(make<LocalExpr>(ExprKind::LocalName, local->type, location, local));
}

Expr* TreeBuilder::global(Global* global, const Type* type, Location location) {
  global->isMentioned = true;
  Expr* expr = make<GlobalExpr>(ExprKind::GlobalName, type, location, global);
  return type->isFunction() ? expr : markLvalue(expr);
}

Expr* TreeBuilder::member(Expr* record, const Member* member, const Type* type, Location location) {
  Expr* expr = make<MemberExpr>(ExprKind::MemberAccess, type, location, record, member);
  adopt(expr, record);
  return record->isLvalue ? markLvalue(expr) : expr;
}

Expr* TreeBuilder::dereference(Expr* pointer, Location location) {
  Expr* expr = makeUnary(ExprKind::Dereference, pointer->type->base, pointer, location);
  return expr->type->isFunction() ? expr : markLvalue(expr);
}

Expr* TreeBuilder::addressOf(Expr* lvalue, const Type* pointerType, Location location) {
  // The traditional offsetof, `&((T *)0)->member`, must give a constant.
  if (numericBase(lvalue)) return integer(evaluateLvalue(lvalue)->addend, pointerType, location);
  return makeUnary(ExprKind::AddressOf, pointerType, lvalue, location);
}

Expr* TreeBuilder::cast(Expr* expr, const Type* type, Location location) {
  type = type->plain;
  if (((isConstantNumber(expr) || isQuadruple(expr)) && !type->isVector()) ||
      (inStaticInitializer() && type->isBool())) {
    if (Expr* folded = foldCast(expr, type, location)) return folded;
  }
  return makeUnary(ExprKind::Convert, type, expr, location);
}

Expr* TreeBuilder::reinterpret(Expr* expr, const Type* type) {
  if (expr->is(ExprKind::Real) && type->isInteger()) {
    return integer(encodeReal(realOf(expr), expr->type), type, expr->location);
  }
  if (isQuadruple(expr) && type->isInteger()) return convert(operandOf(expr), type);
  return makeUnary(ExprKind::Reinterpret, type->plain, expr, expr->location);
}

Expr* TreeBuilder::unary(ExprKind kind, Expr* operand, Location location) {
  if (Expr* folded = foldUnary(kind, operand, location)) return folded;
  if (kind == ExprKind::LogicalNot) return makeUnary(kind, types_.intType(), operand, location);
  if (kind != ExprKind::RealPart && kind != ExprKind::ImaginaryPart) {
    return makeUnary(kind, operand->type->plain, operand, location);
  }
  const Type* type = types_.qualified(operand->type->base, operand->type->qualifiers & ~kAtomic);
  Expr* part = makeUnary(kind, type, operand, location);
  return operand->isLvalue ? markLvalue(part) : part;
}

Expr* TreeBuilder::binary(ExprKind kind, Expr* left, Expr* right, Location location) {
  const Type* type = left->type->plain;
  if (kind >= ExprKind::Less && kind <= ExprKind::Unordered) {
    type = type->isVector() ? types_.masksOf(type) : types_.intType();
  } else if (kind == ExprKind::Comma || right->type->isComplex()) {
    type = right->type->plain;
  } else if (kind == ExprKind::MakeComplex) {
    type = types_.complexOf(type);
  }
  if (isConstantNumber(left) || (inStaticInitializer() && !type->isVector())) {
    if (Expr* folded = foldBinary(kind, type, left, right, location)) return folded;
  }
  return makeBinary(kind, type, left, right, location);
}

Expr* TreeBuilder::assign(Expr* target, Expr* value, Location location) {
  Expr* expr = makeBinary(ExprKind::Assign, target->type->plain, target, value, location);
  expr->hasSideEffects = true;
  return expr;
}

Expr* TreeBuilder::update(ExprKind operation, Expr* target, Expr* operand,
                          const Type* computationType, bool yieldsOldValue, Location location) {
  Expr* expr = make<UpdateExpr>(ExprKind::Update, target->type->plain, location, target, operand,
                                computationType, operation, yieldsOldValue);
  adopt(expr, target);
  adopt(expr, operand);
  expr->hasSideEffects = true;
  return expr;
}

Expr* TreeBuilder::conditional(Expr* condition, Expr* ifTrue, Expr* ifFalse, Location location) {
  const Type* type = ifTrue->type->plain;
  if (auto truth = constantTruth(condition)) return cast(*truth ? ifTrue : ifFalse, type, location);
  Expr* expr =
      make<ConditionalExpr>(ExprKind::Conditional, type, location, condition, ifTrue, ifFalse);
  for (const Expr* child : {condition, ifTrue, ifFalse}) adopt(expr, child);
  return expr;
}

Expr* TreeBuilder::call(Expr* callee, std::span<Expr* const> arguments, Location location) {
  const Type* result = callee->type->base->base->plain;
  Expr* expr = make<CallExpr>(ExprKind::Call, result, location, callee, arena_->copy(arguments));
  adopt(expr, callee);
  for (const Expr* argument : arguments) adopt(expr, argument);
  expr->hasSideEffects = true;
  return expr;
}

Expr* TreeBuilder::builtin(Builtin builtin, const Type* type, std::span<Expr* const> arguments,
                           Location location) {
  Expr* expr = make<BuiltinExpr>(ExprKind::Primitive, type->plain, location, builtin,
                                 arena_->copy(arguments));
  for (const Expr* argument : arguments) adopt(expr, argument);
  bool isPure = builtin == Builtin::Expect ||
                (builtin >= Builtin::ConstantP && builtin <= Builtin::ObjectWithin) ||
                (builtin >= Builtin::Clz && builtin <= Builtin::Sqrt);
  if (!isPure) expr->hasSideEffects = true;
  return expr;
}

Expr* TreeBuilder::compoundLiteral(Local* local, Initializer initializer) {
  Expr* expr = make<CompoundLiteralExpr>(ExprKind::CompoundLiteral, local->type, local->location,
                                         local, initializer);
  for (const InitializerEntry& entry : initializer.entries) {
    if (entry.value) adopt(expr, entry.value);
  }
  expr->hasSideEffects = true;
  return markLvalue(expr);
}

Expr* TreeBuilder::statements(BlockStmt* body, ExprStmt* result, Location location) {
  const Type* type = result ? result->expr->type->plain : types_.voidType();
  if (result && body->first == result && isConstantNumber(result->expr)) return result->expr;
  Expr* expr = make<StatementsExpr>(ExprKind::Statements, type, location, body, result);
  if (result) adopt(expr, result->expr);
  expr->hasSideEffects = true;
  return expr;
}

Expr* TreeBuilder::share(Expr* value, Expr*& setup) {
  if (isConstantNumber(value) || isQuadruple(value) ||
      (inStaticInitializer() && evaluateAddress(value)))
    return value;
  Expr* temporary = local(newLocal(nullptr, value->type->plain, value->location), value->location);
  setup = sequence(setup, assign(temporary, value, value->location));
  return temporary;
}

Expr* TreeBuilder::readIfConstant(Expr* lvalue) {
  if (!readsConstants() && !(hasConstexpr && isPartOfConstexpr(lvalue))) return lvalue;
  if (lvalue->is(ExprKind::LocalName)) {
    Expr* value = lvalue->as<LocalExpr>().local->constantValue;
    return value ? value : lvalue;
  }
  auto stored = readConstant(lvalue);
  if (!stored) return lvalue;
  const Type* type = lvalue->type;
  Location location = lvalue->location;
  if (type->is(TypeKind::Float128))
    return quadruple(std::bit_cast<__float128>(stored->bits), location);
  if (type->isFloating()) return real(decodeReal(stored->bits, type), type, location);
  if (!stored->address) return integer(stored->bits, type, location);
  Global* target = stored->address->target;
  Expr* addend = integer(stored->address->addend, types_.longType(), location);
  Expr* start = addressOf(global(target, target->type, location));
  return convert(binary(ExprKind::PointerAdd, start, addend, location), type);
}

}  // namespace minicc::c
