// The builtins that make, classify, compare and take apart floating-point numbers.
#include <cfloat>
#include <cmath>
#include <cstdlib>

#include "frontend/ast/constant.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"

namespace minicc::c {
namespace {

using enum ExprKind;

struct Format {
  long double smallestNormal;
  unsigned signBit;
  unsigned quietBit;  ///< of a NaN; its payload lies below
};

Format formatOf(const Type* type) {
  if (type->is(TypeKind::Float)) return {FLT_MIN, 31, 22};
  if (type->is(TypeKind::Double)) return {DBL_MIN, 63, 51};
  if (type->is(TypeKind::Float16)) return {0x1p-14, 15, 9};
  if (type->is(TypeKind::Float128)) return {LDBL_MIN, 127, 111};
  return {LDBL_MIN, 79, 62};
}

class FloatingRewriter {
 public:
  explicit FloatingRewriter(const BuiltinCall& call)
      : call_(call),
        build_(call.context.build),
        types_(call.context.types),
        location_(call.location) {}

  Expr* rewrite() {
    Expr* result = rewriteAfterSetup();
    return result ? build_.sequence(setup_, result) : nullptr;
  }

 private:
  Expr* compute(ExprKind kind, Expr* a, Expr* b) { return build_.binary(kind, a, b, location_); }
  Expr* choose(Expr* condition, Expr* a, Expr* b) {
    return build_.conditional(condition, a, b, location_);
  }
  Expr* integer(int value) { return build_.integer(value, types_.intType(), location_); }
  Expr* share(Expr* value) { return build_.share(value, setup_); }
  Expr* bitsOf(Expr* x) { return build_.reinterpret(x, types_.integer(x->type->size, false)); }

  Expr* magnitude(Expr* x) {
    if (x->is(Real)) return build_.real(std::fabs(realOf(x)), x->type, location_);
    if (x->type->isSoftFloat()) {
      return build_.reinterpret(
          build_.binary(And, bitsOf(x), ~(Int128{1} << formatOf(x->type).signBit)), x->type);
    }
    return build_.builtin(Builtin::Fabs, x->type, {x}, location_);
  }
  Expr* compareMagnitude(ExprKind kind, Expr* x, long double bound) {
    return compute(kind, magnitude(x), build_.real(bound, x->type, location_));
  }
  // `<` and its kin raise an exception on a NaN, and none of these builtins may.
  Expr* isOrdered(Expr* x, Expr* y) {
    return build_.unary(LogicalNot, compute(Unordered, x, y), location_);
  }
  Expr* isInfinite(Expr* x) { return compareMagnitude(Equal, x, HUGE_VALL); }
  Expr* isFinite(Expr* x) {
    if (x->type->is(TypeKind::LongDouble))
      return compute(LogicalAnd, isOrdered(x, x), compareMagnitude(NotEqual, x, HUGE_VALL));
    return build_.binary(Less, bitsOf(magnitude(x)), encodeReal(HUGE_VALL, x->type));
  }
  Expr* isLarge(Expr* x) {
    return compareMagnitude(GreaterEqual, x, formatOf(x->type).smallestNormal);
  }
  Expr* signOf(Expr* x) {
    Expr* shifted = compute(ShiftRight, bitsOf(x), integer(formatOf(x->type).signBit));
    return build_.binary(And, build_.convert(shifted, types_.intType()), 1);
  }

  Expr* floatingArgument(size_t index) {
    Expr* argument = call_.arguments[index];
    if (!argument->type->isFloating()) call_.rejectArgument(index, "a floating-point number");
    return argument;
  }

  Expr* notANumber(bool isQuiet) {
    auto text = readConstantString(call_.arguments[0]);
    if (!text && isQuiet) return nullptr;
    if (!text) call_.rejectArgument(0, "a string literal");
    const Type* type = call_.type->base;
    UInt128 quiet = UInt128{1} << formatOf(type).quietBit;
    UInt128 payload = std::strtoull(std::string(*text).c_str(), nullptr, 0) & (quiet - 1);
    UInt128 bits = encodeReal(HUGE_VALL, type) | payload;
    if (isQuiet) bits |= quiet;
    if (isQuiet && !type->is(TypeKind::Float128))
      return build_.real(decodeReal(bits, type), type, location_);
    // A RealExpr would be quieted on its way through the host's registers.
    if (payload == 0 && !isQuiet) bits |= quiet >> 1;
    return build_.reinterpret(build_.integer(bits, types_.integer(type->size, false), location_),
                              type);
  }

  Expr* copySign(Expr* x, Expr* y) {
    if (x->is(Real) && y->is(Real)) {
      return build_.real(std::copysign(realOf(x), realOf(y)), x->type, location_);
    }
    Expr* sign = build_.binary(And, bitsOf(y), Int128{1} << formatOf(x->type).signBit);
    return build_.reinterpret(compute(Or, bitsOf(magnitude(x)), sign), x->type);
  }

  /// The instruction serves unless it gives a NaN, when the library may have to set errno.
  Expr* squareRoot(Expr* x) {
    const Type* type = x->type;
    if (x->is(Real) && realOf(x) >= 0 && (!build_.hasFloatEnvironment || build_.readsConstants())) {
      long double root = type->is(TypeKind::LongDouble) ? std::sqrt(realOf(x))
                                                        : std::sqrt(static_cast<double>(realOf(x)));
      return build_.real(root, type, location_);
    }
    if (type->is(TypeKind::LongDouble) || type->isSoftFloat()) return nullptr;
    FunctionChecker* function = call_.context.function;
    if (function && !function->definition().options.setsErrno())
      return build_.builtin(Builtin::Sqrt, type, {x}, location_);
    x = share(x);
    Expr* callee = build_.global(const_cast<Global*>(&call_.function), call_.type, location_);
    Expr* root = share(build_.builtin(Builtin::Sqrt, type, {x}, location_));
    Expr* fails = build_.builtin(Builtin::Expect, types_.intType(),
                                 {compute(Unordered, root, root), integer(0)}, location_);
    return choose(fails, build_.call(build_.addressOf(callee), {&x, 1}, location_), root);
  }

  Expr* classify() {
    call_.requireArguments(6);
    auto answer = [&](size_t index) {
      return build_.convert(checkIntegerConstant(call_.context, call_.arguments[index], "a class"),
                            types_.intType());
    };
    Expr* x = share(floatingArgument(5));
    Expr* small = choose(x, answer(3), answer(4));
    Expr* number = choose(isInfinite(x), answer(1), choose(isLarge(x), answer(2), small));
    return choose(compute(Unordered, x, x), answer(0), number);
  }

  Expr* test(Builtin builtin) {
    call_.requireArguments(1);
    Expr* x = floatingArgument(0);
    if (builtin == Builtin::Signbit) return signOf(x);
    if (builtin == Builtin::IsInf) return isInfinite(x);
    x = share(x);
    if (builtin == Builtin::IsFinite) return isFinite(x);
    if (builtin == Builtin::IsNan) return compute(Unordered, x, x);
    if (builtin == Builtin::IsNormal) return compute(LogicalAnd, isFinite(x), isLarge(x));
    return choose(isInfinite(x), choose(signOf(x), integer(-1), integer(1)), integer(0));
  }

  Expr* compare(ExprKind kind) {
    call_.requireArguments(2);
    Expr* x = call_.arguments[0];
    Expr* y = call_.arguments[1];
    if (!x->type->isReal()) call_.rejectArgument(0, "a real number");
    if (!y->type->isReal() || !x->type->isFloating()) floatingArgument(1);
    const Type* type = types_.common(x->type, y->type);
    x = build_.convert(x, type);
    y = build_.convert(y, type);
    if (kind == Unordered) return compute(kind, x, y);
    x = share(x);
    y = share(y);
    return compute(LogicalAnd, isOrdered(x, y), compute(kind, x, y));
  }

  Expr* makeComplex() {
    call_.requireArguments(2);
    if (floatingArgument(0)->type->plain != call_.arguments[1]->type->plain) {
      call_.rejectArgument(1, "of the first one's type");
    }
    return compute(MakeComplex, call_.arguments[0], call_.arguments[1]);
  }

  Expr* rewriteAfterSetup() {
    std::span<Expr*> arguments = call_.arguments;
    switch (call_.function.builtin) {
      case Builtin::MakeComplex: return makeComplex();
      case Builtin::RealPart: return part(RealPart);
      case Builtin::ImaginaryPart: return part(ImaginaryPart);
      case Builtin::Conjugate: return build_.unary(Complement, arguments[0], location_);
      case Builtin::Infinity: return build_.real(HUGE_VALL, call_.type->base, location_);
      case Builtin::QuietNan: return notANumber(true);
      case Builtin::SignalingNan: return notANumber(false);
      case Builtin::Copysign: return copySign(arguments[0], arguments[1]);
      case Builtin::Fabs: return magnitude(arguments[0]);
      case Builtin::Sqrt: return squareRoot(arguments[0]);
      case Builtin::FpClassify: return classify();
      case Builtin::IsGreater: return compare(Greater);
      case Builtin::IsGreaterEqual: return compare(GreaterEqual);
      case Builtin::IsLess: return compare(Less);
      case Builtin::IsLessEqual: return compare(LessEqual);
      case Builtin::IsLessGreater: return compare(NotEqual);
      case Builtin::IsUnordered: return compare(Unordered);
      default: return test(call_.function.builtin);
    }
  }

  Expr* part(ExprKind kind) {
    return build_.cast(build_.unary(kind, call_.arguments[0], location_), call_.type->base,
                       location_);
  }

  const BuiltinCall& call_;
  TreeBuilder& build_;
  TypeTable& types_;
  Location location_;
  Expr* setup_ = nullptr;
};

}  // namespace

Expr* rewriteFloatingBuiltin(const BuiltinCall& call) { return FloatingRewriter(call).rewrite(); }

}  // namespace minicc::c
