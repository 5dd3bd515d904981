// The arithmetic behind TreeBuilder's folding. Integers are computed in 128 bits and then wrapped;
// floating-point values are computed in their own type, so that they are rounded only once.
#include <bit>
#include <cmath>
#include <complex>

#include "frontend/ast/constant.h"
#include "frontend/sema/tree_builder.h"

namespace minicc::c {
namespace {

template <class Number>
bool compare(ExprKind kind, Number left, Number right) {
  switch (kind) {
    case ExprKind::Less: return left < right;
    case ExprKind::Greater: return left > right;
    case ExprKind::LessEqual: return left <= right;
    case ExprKind::GreaterEqual: return left >= right;
    case ExprKind::Equal: return left == right;
    case ExprKind::NotEqual: return left != right;
    default: return !(left <= right) && !(left > right);
  }
}

std::optional<Int128> divide(ExprKind kind, bool isSigned, Int128 left, Int128 right) {
  bool wantsRemainder = kind == ExprKind::Remainder;
  UInt128 dividend = left;
  if (right == 0) return std::nullopt;
  if (!isSigned) return wantsRemainder ? dividend % right : dividend / right;
  if (right == -1) return wantsRemainder ? 0 : -dividend;
  return wantsRemainder ? left % right : left / right;
}

std::optional<Int128> computeInteger(ExprKind kind, const Type* type, Int128 left, Int128 right) {
  UInt128 a = left;
  UInt128 b = right;
  if (isComparison(kind)) return type->isSigned ? compare(kind, left, right) : compare(kind, a, b);
  switch (kind) {
    case ExprKind::Multiply: return a * b;
    case ExprKind::Divide:
    case ExprKind::ExactDivide:
    case ExprKind::Remainder: return divide(kind, type->isSigned, left, right);
    case ExprKind::Add:
    case ExprKind::PointerAdd: return a + b;
    case ExprKind::Subtract: return a - b;
    case ExprKind::ShiftLeft:
    case ExprKind::ShiftRight:
      if (right < 0) return std::nullopt;
      if (right >= type->bits())
        return kind == ExprKind::ShiftRight && type->isSigned && left < 0 ? -1 : 0;
      if (kind == ExprKind::ShiftLeft) return a << right;
      return type->isSigned ? left >> right : static_cast<Int128>(a >> right);
    case ExprKind::And: return a & b;
    case ExprKind::Xor: return a ^ b;
    case ExprKind::Or: return a | b;
    default: return std::nullopt;
  }
}

template <class Real>
Real computeIn(ExprKind kind, Real left, Real right) {
  switch (kind) {
    case ExprKind::Multiply: return left * right;
    case ExprKind::Divide: return left / right;
    case ExprKind::Add: return left + right;
    default: return left - right;
  }
}

long double computeReal(ExprKind kind, const Type* type, long double left, long double right) {
  long double result = type->is(TypeKind::Float)    ? computeIn<float>(kind, left, right)
                       : type->is(TypeKind::Double) ? computeIn<double>(kind, left, right)
                                                    : computeIn(kind, left, right);
  // The processor gives 0.0 / 0.0 a minus sign; as a constant, other compilers do not.
  return std::isnan(result) && !std::isnan(left) && !std::isnan(right) ? std::fabs(result) : result;
}

__float128 quadrupleOf(const Expr* constant) {
  return std::bit_cast<__float128>(integerOf(operandOf(constant)));
}

/// For a _Float16, the caller rounds the result once more.
template <class Number>
long double roundedTo(Number value, const Type* type) {
  if (type->is(TypeKind::Float)) return static_cast<float>(value);
  if (type->is(TypeKind::Double)) return static_cast<double>(value);
  return static_cast<long double>(value);
}

/// Out of range the result is undefined. Like gcc's, it saturates.
Int128 realToInteger(long double value, const Type* type) {
  if (std::isnan(value)) return 0;
  int valueBits = static_cast<int>(type->bits()) - (type->isSigned ? 1 : 0);
  UInt128 largest = ~UInt128{0} >> (128 - valueBits);
  long double limit = std::ldexp(1.0L, valueBits);
  if (value >= limit) return largest;
  if (value >= 0) return static_cast<UInt128>(value);
  if (!type->isSigned) return 0;
  return value <= -limit ? static_cast<Int128>(~largest) : static_cast<Int128>(value);
}

/// Whether `address` is that of an object which certainly exists.
bool isNeverNull(const AddressConstant& address) {
  return address.target && !address.minus &&
         !address.target->attributes.has(Attributes::kWeak | Attributes::kWeakReference);
}

}  // namespace

std::optional<bool> TreeBuilder::constantTruth(const Expr* expr) const {
  if (expr->is(ExprKind::Integer)) return integerOf(expr) != 0;
  if (expr->is(ExprKind::Real)) return realOf(expr) != 0;
  if (isQuadruple(expr)) return quadrupleOf(expr) != 0;
  if (isConstantNumber(expr)) return *constantTruth(leftOf(expr)) || *constantTruth(rightOf(expr));
  if (expr->is(ExprKind::AddressOf) && isString(operandOf(expr))) return true;
  if (!inStaticInitializer() || !expr->type->isPointer()) return std::nullopt;
  auto address = evaluateAddress(expr);
  return address && isNeverNull(*address) ? std::optional(true) : std::nullopt;
}

/// An operation that raises an exception, or that the rounding mode may change, is left to run.
bool TreeBuilder::mayFoldReal(long double result, bool isExact, long double a,
                              long double b) const {
  if (folding != Folding::Plain) return true;
  if (hasFloatEnvironment && !isExact) return false;
  if (std::isnan(result)) return std::isnan(a) || std::isnan(b);
  return std::isfinite(result) || std::isinf(a) || std::isinf(b);
}

Expr* TreeBuilder::foldCast(Expr* expr, const Type* type, Location location) {
  if (type->isBool()) {
    auto value = constantTruth(expr);
    return value ? integer(*value, type, location) : nullptr;
  }
  const Type* part = type->isComplex() ? type->base : type;
  if (!part->isScalar()) return nullptr;
  bool isComplex = expr->is(ExprKind::MakeComplex);
  if (type->isComplex()) {
    Expr* realPart = cast(isComplex ? leftOf(expr) : expr, part, location);
    Expr* imaginaryPart = isComplex ? cast(rightOf(expr), part, location) : zero(part, location);
    return makeBinary(ExprKind::MakeComplex, type, realPart, imaginaryPart, location);
  }
  if (isComplex) return cast(leftOf(expr), type, location);
  if (isQuadruple(expr)) {
    if (type->is(TypeKind::Float128)) return quadruple(quadrupleOf(expr), location);
    if (folding == Folding::Plain) return nullptr;
    if (type->isFloating()) return real(roundedTo(quadrupleOf(expr), type), type, location);
    return integer(type->isSigned ? static_cast<Int128>(quadrupleOf(expr))
                                  : static_cast<UInt128>(quadrupleOf(expr)),
                   type, location);
  }
  if (type->is(TypeKind::Float128)) {
    return quadruple(expr->is(ExprKind::Real) ? static_cast<__float128>(realOf(expr))
                     : expr->type->isSigned
                         ? static_cast<__float128>(integerOf(expr))
                         : static_cast<__float128>(static_cast<UInt128>(integerOf(expr))),
                     location);
  }
  if (expr->is(ExprKind::Real)) {
    long double value = realOf(expr);
    if (!type->isFloating()) return integer(realToInteger(value, type), type, location);
    Expr* result = real(value, type, location);
    return mayFoldReal(realOf(result), realOf(result) == value, value, value) ? result : nullptr;
  }
  Int128 value = integerOf(expr);
  if (!type->isFloating()) return integer(value, type, location);
  Expr* result =
      real(expr->type->isSigned ? roundedTo(value, type) : roundedTo<UInt128>(value, type), type,
           location);
  bool isExact = realToInteger(realOf(result), types_.basic(TypeKind::Int128)) == value;
  return mayFoldReal(realOf(result), isExact, 0, 0) ? result : nullptr;
}

Expr* TreeBuilder::foldUnary(ExprKind kind, Expr* operand, Location location) {
  if (kind == ExprKind::LogicalNot) {
    auto value = constantTruth(operand);
    return value ? truth(!*value, location) : nullptr;
  }
  if (isQuadruple(operand)) return quadruple(-quadrupleOf(operand), location);
  if (!isConstantNumber(operand)) return nullptr;
  if (operand->is(ExprKind::Real)) return real(-realOf(operand), operand->type, location);
  if (operand->is(ExprKind::Integer)) {
    UInt128 value = integerOf(operand);
    return integer(kind == ExprKind::Negate ? -value : ~value, operand->type, location);
  }
  if (kind == ExprKind::RealPart) return leftOf(operand);
  if (kind == ExprKind::ImaginaryPart) return rightOf(operand);
  // The complement of a complex number is its conjugate.
  Expr* realPart =
      kind == ExprKind::Negate ? unary(kind, leftOf(operand), location) : leftOf(operand);
  return binary(ExprKind::MakeComplex, realPart,
                unary(ExprKind::Negate, rightOf(operand), location), location);
}

Expr* TreeBuilder::foldBinary(ExprKind kind, const Type* type, Expr* left, Expr* right,
                              Location location) {
  if (kind == ExprKind::LogicalAnd || kind == ExprKind::LogicalOr) {
    return foldLogical(kind, left, right, location);
  }
  if (kind >= ExprKind::MakeComplex) return nullptr;
  if (isQuadruple(left) && isQuadruple(right))
    return foldQuadruples(kind, quadrupleOf(left), quadrupleOf(right), location);
  if (!isConstantNumber(left) || !isConstantNumber(right)) {
    return inStaticInitializer() ? foldAddresses(kind, type, left, right, location) : nullptr;
  }
  if (left->type->isComplex() || right->type->isComplex()) {
    return foldComplex(kind, left, right, location);
  }
  if (left->is(ExprKind::Integer)) {
    auto value = computeInteger(kind, left->type, integerOf(left), integerOf(right));
    return value ? integer(*value, type, location) : nullptr;
  }
  long double a = realOf(left);
  long double b = realOf(right);
  if (isComparison(kind)) {
    bool signals = kind <= ExprKind::GreaterEqual && std::isunordered(a, b);
    return signals && folding == Folding::Plain ? nullptr : truth(compare(kind, a, b), location);
  }
  long double value = computeReal(kind, type, a, b);
  return mayFoldReal(value, false, a, b) ? real(value, type, location) : nullptr;
}

Expr* TreeBuilder::foldQuadruples(ExprKind kind, __float128 a, __float128 b, Location location) {
  return isComparison(kind) ? truth(compare(kind, a, b), location)
                            : quadruple(computeIn(kind, a, b), location);
}

Expr* TreeBuilder::foldLogical(ExprKind kind, Expr* left, Expr* right, Location location) {
  auto first = constantTruth(left);
  if (!first) return nullptr;
  if (*first == (kind == ExprKind::LogicalOr)) return truth(*first, location);
  auto second = constantTruth(right);
  return second ? truth(*second, location) : nullptr;
}

/// Compares addresses that are known to be equal or to differ.
Expr* TreeBuilder::foldAddresses(ExprKind kind, const Type* type, Expr* left, Expr* right,
                                 Location location) {
  if (!isComparison(kind) || !left->type->isPointer()) return nullptr;
  auto a = evaluateAddress(left);
  auto b = evaluateAddress(right);
  if (!a || !b || a->minus || b->minus) return nullptr;
  if (a->target == b->target) return integer(compare(kind, a->addend, b->addend), type, location);
  if (a->target) std::swap(a, b);
  bool isEquality = kind == ExprKind::Equal || kind == ExprKind::NotEqual;
  auto isOwnObject = [](const AddressConstant& address) {
    return isNeverNull(address) && address.addend == 0 && !address.target->attributes.alias;
  };
  bool differ = a->target ? isOwnObject(*a) && isOwnObject(*b) : a->addend == 0 && isNeverNull(*b);
  if (!isEquality || !differ) return nullptr;
  return truth(kind == ExprKind::NotEqual, location);
}

/// Folds by the school formulas. They mistreat infinities and can overflow on the way, so a product
/// or quotient of two complex floating-point numbers is left to the library.
Expr* TreeBuilder::foldComplex(ExprKind kind, Expr* left, Expr* right, Location location) {
  using enum ExprKind;
  auto compute = [&](ExprKind op, Expr* x, Expr* y) { return binary(op, x, y, location); };
  Expr* a = left->is(MakeComplex) ? leftOf(left) : left;
  Expr* b = left->is(MakeComplex) ? rightOf(left) : nullptr;
  Expr* c = right->is(MakeComplex) ? leftOf(right) : right;
  Expr* d = right->is(MakeComplex) ? rightOf(right) : nullptr;
  if (isComparison(kind)) {
    return compute(kind == Equal ? LogicalAnd : LogicalOr, compute(kind, a, c),
                   compute(kind, b, d));
  }
  if (kind == Add || kind == Subtract) {
    Expr* imaginary = !d            ? b
                      : b           ? compute(kind, b, d)
                      : kind == Add ? d
                                    : unary(Negate, d, location);
    return compute(MakeComplex, compute(kind, a, c), imaginary);
  }
  if (!b || !d)
    return compute(MakeComplex, compute(kind, a, c), compute(kind, b ? b : a, d ? d : c));
  const Type* part = a->type;
  if (part->isFloating()) {
    if (!inStaticInitializer()) return nullptr;
    std::complex<long double> x(realOf(a), realOf(b)), y(realOf(c), realOf(d));
    x = kind == Divide ? x / y : x * y;
    return compute(MakeComplex, real(x.real(), part, location), real(x.imag(), part, location));
  }
  if (kind == Divide) d = unary(Negate, d, location);
  Expr* x = compute(Subtract, compute(Multiply, a, c), compute(Multiply, b, d));
  Expr* y = compute(Add, compute(Multiply, a, d), compute(Multiply, b, c));
  if (kind == Divide) {
    Expr* norm = compute(Add, compute(Multiply, c, c), compute(Multiply, d, d));
    x = compute(Divide, x, norm);
    y = compute(Divide, y, norm);
  }
  return compute(MakeComplex, x, y);
}

}  // namespace minicc::c
