#include "frontend/ast/known_truth.h"

#include "frontend/ast/constant.h"

namespace minicc::c {

namespace {

using enum ExprKind;

/// Conditions are short, and each must cost little.
constexpr int kMaxDepth = 4;

/// Of an integer, extended to 128 bits: the bits that are 1, and those that may be.
struct Bits {
  Int128 surely = 0;
  Int128 maybe = -1;
};

bool isSameVariable(const Expr* a, const Expr* b) {
  if (a->is(LocalName) && b->is(LocalName))
    return a->as<LocalExpr>().local == b->as<LocalExpr>().local;
  return globalOf(a) && globalOf(a) == globalOf(b);
}

Bits bitsOf(const Expr* expr, int depth = 0) {
  const Type* type = expr->type;
  if (!type->isInteger() || type->isInt128() || depth > kMaxDepth) return {};
  Bits any = {0, type->isSigned ? -1 : (Int128{1} << type->bits()) - 1};
  switch (expr->kind) {
    case Integer: return {integerOf(expr), integerOf(expr)};
    case LocalName: {
      const Expr* value = expr->as<LocalExpr>().local->constantValue;
      return value ? bitsOf(value, depth + 1) : any;
    }
    case GlobalName: {
      bool isOwn = globalOf(expr)->linkage != Linkage::External;
      std::optional<StoredConstant> stored = isOwn ? readConstant(expr) : std::nullopt;
      if (!stored || stored->address) return any;
      Int128 value = wrapToBits(stored->bits, type->bits(), type->isSigned);
      return {value, value};
    }
    case Convert: {
      const Type* from = operandOf(expr)->type;
      bool keepsValue = from->size < type->size && (type->isSigned || !from->isSigned);
      return keepsValue && from->isInteger() ? bitsOf(operandOf(expr), depth + 1) : any;
    }
    case And:
    case Or: {
      Bits a = bitsOf(leftOf(expr), depth + 1), b = bitsOf(rightOf(expr), depth + 1);
      return expr->is(And) ? Bits{a.surely & b.surely, a.maybe & b.maybe}
                           : Bits{a.surely | b.surely, a.maybe | b.maybe};
    }
    case Conditional: {
      Bits a = bitsOf(expr->as<ConditionalExpr>().ifTrue, depth + 1);
      Bits b = bitsOf(expr->as<ConditionalExpr>().ifFalse, depth + 1);
      return {a.surely & b.surely, a.maybe | b.maybe};
    }
    case Subtract:
    case Xor: return isSameVariable(leftOf(expr), rightOf(expr)) ? Bits{0, 0} : any;
    case Remainder: return bitsOf(rightOf(expr), depth + 1).maybe == 1 ? Bits{0, 0} : any;
    case ShiftLeft:
    case ShiftRight: return bitsOf(leftOf(expr), depth + 1).maybe == 0 ? Bits{0, 0} : any;
    default: return any;
  }
}

std::optional<bool> compareBits(ExprKind kind, Bits bits, Int128 number) {
  if (kind == Equal || kind == NotEqual) {
    if ((bits.surely & ~number) != 0 || (number & ~bits.maybe) != 0) return kind == NotEqual;
    return bits.surely == bits.maybe ? std::optional(kind == Equal) : std::nullopt;
  }
  if (bits.maybe < 0) return std::nullopt;
  // Now it lies from `surely` to `maybe`, and the question is whether it is below `bound`.
  Int128 bound = kind == Less || kind == GreaterEqual ? number : number + 1;
  if (bits.surely < bound && bits.maybe >= bound) return std::nullopt;
  return (bits.maybe < bound) == (kind == Less || kind == LessEqual);
}

}  // namespace

std::optional<bool> knownTruth(const Expr* condition) {
  if (condition->hasSideEffects) return std::nullopt;
  if (condition->is(Real)) return realOf(condition) != 0;
  if (!isComparison(condition->kind)) return compareBits(NotEqual, bitsOf(condition), 0);
  const Expr* left = leftOf(condition);
  const Expr* right = rightOf(condition);
  if (!left->type->isInteger() || left->type->isInt128()) return std::nullopt;
  if (right->is(Integer)) return compareBits(condition->kind, bitsOf(left), integerOf(right));
  return isSameVariable(left, right) ? compareBits(condition->kind, {0, 0}, 0) : std::nullopt;
}

}  // namespace minicc::c
