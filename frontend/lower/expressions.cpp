// The order in which an expression's parts are evaluated, and the control flow inside it.
#include "frontend/ast/constant.h"
#include "frontend/ast/known_truth.h"
#include "frontend/lower/function_lowering.h"

namespace minicc::c {

using K = ExprKind;

namespace {

bool isLogical(const Expr* expr) { return expr->is(K::LogicalAnd) || expr->is(K::LogicalOr); }

/// Strips conversions that cannot change whether a value is zero.
const Expr* truthSource(const Expr* expr) {
  while (expr->is(K::Convert)) {
    const Type* from = operandOf(expr)->type;
    bool widens = expr->type->isInteger() && from->isInteger() && expr->type->size >= from->size;
    if (!widens && !expr->type->isBool()) break;
    expr = operandOf(expr);
  }
  return expr;
}

}  // namespace

Value FunctionLowering::constant(Int128 number, const Type* type) {
  if (!type->isInt128()) return {Operand::ofBits(registerTypeOf(type), number)};
  return {Operand::ofBits(MirType::I64, number), Operand::ofBits(MirType::I64, number >> 64)};
}

Value FunctionLowering::realConstant(long double number, const Type* type) {
  UInt128 bits = encodeReal(number, type);
  if (fitsRegister(type)) return {Operand::ofBits(registerTypeOf(type), bits)};
  std::string_view bytes(reinterpret_cast<const char*>(&bits), sizeof bits);
  return {Operand::ofSymbol(unit_.constant(bytes, type->size, type->plain->alignment)).at()};
}

Value FunctionLowering::evaluate(const Expr* expr) {
  switch (expr->kind) {
    case K::Integer: return constant(integerOf(expr), expr->type);
    case K::Real: return realConstant(realOf(expr), expr->type);
    case K::LocalName:
    case K::GlobalName:
    case K::MemberAccess:
    case K::Dereference:
    case K::CompoundLiteral:
    case K::RealPart:
    case K::ImaginaryPart: return lowerLoad(expr);
    case K::AddressOf:
    case K::PointerAdd: return lowerAddress(expr);
    case K::Negate:
    case K::Complement:
    case K::Convert:
    case K::Reinterpret: return lowerUnary(expr->as<UnaryExpr>());
    case K::Less:
    case K::Greater:
    case K::LessEqual:
    case K::GreaterEqual:
    case K::Equal:
    case K::NotEqual:
    case K::Unordered:
    case K::LogicalNot:
      return expr->type->isVector() ? lowerBinary(expr->as<BinaryExpr>())
                                    : Value{truthOf(testOf(expr))};
    case K::LogicalAnd:
    case K::LogicalOr: return {lowerLogical(expr)};
    case K::Comma: discard(leftOf(expr)); return evaluate(rightOf(expr));
    case K::Assign: return lowerAssign(expr->as<BinaryExpr>(), true);
    case K::Update: return lowerUpdate(expr->as<UpdateExpr>(), true);
    case K::Conditional:
      return lowerConditional(expr->as<ConditionalExpr>(), !expr->type->isVoid());
    case K::Call: return lowerCall(expr->as<CallExpr>());
    case K::Primitive: return lowerBuiltin(expr->as<BuiltinExpr>());
    case K::Statements: return lowerStatements(expr->as<StatementsExpr>());
    default: return lowerBinary(expr->as<BinaryExpr>());
  }
}

void FunctionLowering::discard(const Expr* expr) {
  bool mayRaise = function_.is(FunctionFlag::FloatEnvironment) &&
                  (expr->type->isScalar() || expr->type->isComplex() || expr->type->isVoid());
  if (!expr->hasSideEffects && !mayRaise) return;
  switch (expr->kind) {
    case K::Convert:
      if (!mayRaise || expr->type->isVoid()) return discard(operandOf(expr));
      evaluate(expr);
      return;
    case K::Comma: discard(leftOf(expr)); return discard(rightOf(expr));
    case K::Assign: lowerAssign(expr->as<BinaryExpr>(), false); return;
    case K::Update: lowerUpdate(expr->as<UpdateExpr>(), false); return;
    case K::Conditional: lowerConditional(expr->as<ConditionalExpr>(), false); return;
    case K::LogicalAnd:
    case K::LogicalOr: {
      BlockId right = newBlock();
      BlockId end = newBlock();
      expr->is(K::LogicalAnd) ? branch(leftOf(expr), right, end) : branch(leftOf(expr), end, right);
      continueAt(right);
      if (isLive_) discard(rightOf(expr));
      return continueAt(end);
    }
    default: evaluate(expr);
  }
}

Value FunctionLowering::lowerLoad(const Expr* expr) {
  if (!expr->isLvalue && (expr->is(K::RealPart) || expr->is(K::ImaginaryPart))) {
    Value pair = evaluate(operandOf(expr));
    return {expr->is(K::RealPart) ? pair.first : pair.second};
  }
  if (expr->is(K::CompoundLiteral) && expr->type->isVector()) {
    if (Operand built =
            buildFromInitializer(expr->type, expr->as<CompoundLiteralExpr>().initializer))
      return {built};
  }
  Place place = placeOf(expr);
  builder_.location = expr->location;
  return load(place);
}

Value FunctionLowering::lowerAddress(const Expr* expr) {
  // A row that only decays is not accessed, so it may be the one past the end.
  const Expr* row = expr->is(K::AddressOf) ? operandOf(expr) : nullptr;
  if (row && row->is(K::Dereference) && row->type->isArray()) return evaluate(operandOf(row));
  Operand address = pointeeOf(expr).address;
  builder_.location = expr->location;
  return {emit().pointerTo(address)};
}

Value FunctionLowering::lowerUnary(const UnaryExpr& expr) {
  const Type* type = expr.type;
  if (type->isVoid()) return discard(expr.operand), Value();
  if (type->isBool() && expr.is(K::Convert) && !expr.operand->type->isBool()) {
    Operand truth = isLogical(expr.operand) ? scalar(expr.operand) : truthOf(testOf(expr.operand));
    return {emit().resizeInteger(MirType::I8, truth, false)};
  }
  if (expr.is(K::Convert) && expr.operand->type->is(TypeKind::Float16) && type->isReal())
    return convert(evaluateAsFloat(expr.operand), types_.basic(TypeKind::Float), type);
  Value x = evaluate(expr.operand);
  builder_.location = expr.location;
  if (expr.is(K::Convert)) return convert(x, expr.operand->type, type);
  if (expr.is(K::Reinterpret)) return reinterpret(x, expr.operand->type, type);
  if (type->isVector()) return invertVector(expr.kind, type, x);
  if (expr.is(K::Negate) && checksArithmetic_ && type->isInteger())
    return computeChecked(K::Negate, type, zero(type), x, type);
  if (expr.is(K::Negate)) return negate(type, x);
  if (type->isComplex()) return {x.first, negate(type->base, {x.second}).first};
  auto invert = [&](Operand half) { return half ? emit().unary(Opcode::Not, half) : half; };
  return {invert(x.first), invert(x.second)};
}

Value FunctionLowering::lowerBinary(const BinaryExpr& expr) {
  if (expr.type->is(TypeKind::Float16))
    return convert(evaluateAsFloat(&expr), types_.basic(TypeKind::Float), expr.type);
  Value a = evaluate(expr.left);
  Value b = evaluate(expr.right);
  builder_.location = expr.location;
  if (checksArithmetic_ && expr.isWritten && expr.type->isInteger())
    return computeChecked(expr.kind, expr.type, a, b, expr.right->type);
  return expr.is(K::MakeComplex)
             ? Value{a.first, b.first}
             : compute(expr.kind, expr.type->isVector() ? expr.left->type->plain : expr.type, a, b);
}

/// The right side comes first, so that no address has to outlive a call in it.
Value FunctionLowering::lowerAssign(const BinaryExpr& expr, bool isUsed) {
  Value value = evaluate(expr.right);
  assigned_ = expr.left;
  Place place = placeOf(expr.left);
  builder_.location = expr.location;
  return isUsed ? assign(place, value) : (store(place, value), Value());
}

Value FunctionLowering::lowerUpdate(const UpdateExpr& update, bool isUsed) {
  // The operand is scaled by a size that a cast in the target may compute.
  bool isTargetFirst = update.type->isVariablyModified;
  Place place = isTargetFirst ? placeOf(update.target) : Place();
  bool isHalf = update.computationType->is(TypeKind::Float16);
  Value operand = isHalf ? evaluateAsFloat(update.operand) : evaluate(update.operand);
  if (!isTargetFirst) place = placeOf(update.target);
  builder_.location = update.location;
  if (place.type->has(kAtomic)) return updateAtomically(update, place, operand);
  Value old = load(place);
  if (isUsed && !update.yieldsOldValue) return assign(place, updated(update, old, operand));
  if (isUsed) old = snapshot(old, update.type);
  store(place, updated(update, old, operand));
  return old;
}

Value FunctionLowering::updated(const UpdateExpr& update, Value old, Value operand) {
  const Type* type = update.computationType;
  if (type->is(TypeKind::Float16)) type = types_.basic(TypeKind::Float);
  bool staysReal = type->isComplex() && !update.type->isComplex() && update.operation != K::Divide;
  Value left = convert(old, update.type, staysReal ? type->base : type);
  Value result = checksArithmetic_ && !update.target->type->has(kAtomic)
                     ? computeChecked(update.operation, type, left, operand, update.operand->type)
                     : compute(update.operation, type, left, operand);
  return convert(result, type, update.type);
}

Value FunctionLowering::lowerConditional(const ConditionalExpr& expr, bool isUsed) {
  const BlockId arms[] = {newBlock(), newBlock()};
  BlockId end = newBlock();
  branch(expr.condition, arms[0], arms[1]);
  // The arms' values meet in a phi if they fit a register, and else in memory.
  bool usesPhi = isUsed && fitsRegister(expr.type);
  Place shared = isUsed && !usesPhi ? temporary(expr.type) : Place();
  Operand incoming[2];
  uint32_t count = 0;
  for (int i = 0; i < 2; ++i) {
    continueAt(arms[i]);
    if (!isLive_) continue;
    const Expr* arm = i == 0 ? expr.ifTrue : expr.ifFalse;
    if (usesPhi) {
      incoming[count] = scalar(arm);
    } else {
      isUsed ? store(shared, evaluate(arm)) : discard(arm);
    }
    if (isLive_) ++count;
    jumpTo(end);
  }
  continueAt(end);
  builder_.location = expr.location;
  if (!usesPhi) return isUsed ? load(shared) : Value();
  return {merge(registerTypeOf(expr.type), {incoming, count})};
}

/// At the start of a block: the value that is `incoming[i]` when coming from predecessor i.
Operand FunctionLowering::merge(MirType type, std::span<const Operand> incoming) {
  if (incoming.size() < 2) return incoming.empty() ? Operand::ofInteger(type, 0) : incoming[0];
  Instruction& phi = builder_.phi(builder_.block(), type);
  std::copy(incoming.begin(), incoming.end(), phi.uses().begin());
  return phi.result();
}

/// Every operand but the last decides the result by branching to the end.
Operand FunctionLowering::lowerLogical(const Expr* expr) {
  BlockId right = newBlock();
  BlockId end = newBlock();
  expr->is(K::LogicalAnd) ? branch(leftOf(expr), right, end) : branch(leftOf(expr), end, right);
  std::vector<Operand> incoming(function_.block(end).predecessors.size(),
                                Operand::ofInteger(MirType::I32, expr->is(K::LogicalOr)));
  continueAt(right);
  if (isLive_) {
    const Expr* last = truthSource(rightOf(expr));
    Operand truth = isLogical(last) ? scalar(last) : truthOf(testOf(last));
    if (isLive_) incoming.push_back(truth);
  }
  continueAt(end);
  return merge(MirType::I32, incoming);
}

void FunctionLowering::branch(const Expr* condition, BlockId ifTrue, BlockId ifFalse, Hint hint) {
  condition = truthSource(condition);
  auto opposite = static_cast<Hint>(-static_cast<int>(hint));
  switch (condition->kind) {
    case K::Integer: return jumpTo(integerOf(condition) != 0 ? ifTrue : ifFalse);
    case K::LogicalNot: return branch(operandOf(condition), ifFalse, ifTrue, opposite);
    case K::Comma:
      discard(leftOf(condition));
      return branch(rightOf(condition), ifTrue, ifFalse, hint);
    case K::LogicalAnd:
    case K::LogicalOr: {
      // Expecting `a && b` to hold says the same of `a`; expecting it to fail says nothing of `a`.
      BlockId right = newBlock();
      if (condition->is(K::LogicalAnd)) {
        branch(leftOf(condition), right, ifFalse, std::max(hint, Hint::None));
      } else {
        branch(leftOf(condition), ifTrue, right, std::min(hint, Hint::None));
      }
      continueAt(right);
      if (isLive_) branch(rightOf(condition), ifTrue, ifFalse, hint);
      return;
    }
    case K::Equal:
    case K::NotEqual:
      if (!rightOf(condition)->is(K::Integer) || integerOf(rightOf(condition)) != 0) break;
      if (condition->is(K::Equal)) return branch(leftOf(condition), ifFalse, ifTrue, opposite);
      return branch(leftOf(condition), ifTrue, ifFalse, hint);
    case K::Primitive: {
      const auto& call = condition->as<BuiltinExpr>();
      if (call.builtin != Builtin::Expect) break;
      hint = integerOf(call.arguments[1]) != 0 ? Hint::True : Hint::False;
      return branch(call.arguments[0], ifTrue, ifFalse, hint);
    }
    default: break;
  }
  if (std::optional<bool> truth = knownTruth(condition);
      truth && !checksArithmetic_ && !function_.is(FunctionFlag::FloatEnvironment))
    return jumpTo(*truth ? ifTrue : ifFalse);
  branchOn(testOf(condition), ifTrue, ifFalse, hint);
}

Test FunctionLowering::testOf(const Expr* condition) {
  condition = truthSource(condition);
  if (condition->is(K::LogicalNot)) {
    Test test = testOf(operandOf(condition));
    test.condition = negated(test.condition);
    return test;
  }
  if (!isComparison(condition->kind)) return isNonzero(condition->type, evaluate(condition));
  const Type* type = leftOf(condition)->type;
  bool isHalf = type->is(TypeKind::Float16);
  Value a = isHalf ? evaluateAsFloat(leftOf(condition)) : evaluate(leftOf(condition));
  Value b = isHalf ? evaluateAsFloat(rightOf(condition)) : evaluate(rightOf(condition));
  builder_.location = condition->location;
  return compare(condition->kind, isHalf ? types_.basic(TypeKind::Float) : type, a, b);
}

}  // namespace minicc::c
