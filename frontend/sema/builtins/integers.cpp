// The builtins that count bits and that check arithmetic for overflow.
#include <bit>

#include "frontend/ast/constant.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/function_checker.h"

namespace minicc::c {
namespace {

using enum ExprKind;

/// Clz, Ctz, Popcount or ByteSwap, with the type of its unsigned operand.
Expr* bitOperation(TreeBuilder& build, Builtin builtin, Expr* x) {
  if (!x->is(Integer)) return build.builtin(builtin, x->type, {x}, x->location);
  auto bits = static_cast<uint64_t>(integerOf(x));
  int width = static_cast<int>(x->type->bits());
  Int128 result = std::popcount(bits);
  if (builtin == Builtin::Clz) result = width - static_cast<int>(std::bit_width(bits));
  if (builtin == Builtin::Ctz) result = std::min(width, std::countr_zero(bits));
  if (builtin == Builtin::ByteSwap) result = __builtin_bswap64(bits) >> (64 - width);
  return build.integer(result, x->type, x->location);
}

Expr* swapWideBytes(Context& context, Expr* x) {
  TreeBuilder& build = context.build;
  auto swapped = [&](Expr* half) {
    half = build.convert(half, context.types.sizeType());
    return build.convert(bitOperation(build, Builtin::ByteSwap, half), x->type);
  };
  return build.binary(Or, build.binary(ShiftLeft, swapped(x), 64),
                      swapped(build.binary(ShiftRight, x, 64)), x->location);
}

/// Whether `type` has every value of `other`.
bool includes(const Type* type, const Type* other) {
  if (type->isSigned == other->isSigned) return type->size >= other->size;
  return type->isSigned && type->size > other->size;
}

bool holds(const Type* type, const Expr* value) {
  if (!value->is(Integer)) return includes(type, value->type);
  Int128 number = integerOf(value);
  return wrapToBits(number, type->bits(), type->isSigned) == number &&
         (number >= 0 || type->isSigned == value->type->isSigned);
}

/// Builds `__builtin_add_overflow` and its kin: the operation is done with wrapping in a type that
/// holds both operands and any valid result, and then that result is narrowed.
class OverflowCheck {
 public:
  explicit OverflowCheck(const BuiltinCall& call)
      : call_(call), build_(call.context.build), types_(call.context.types) {}

  Expr* build(ExprKind operation) {
    call_.requireArguments(3);
    std::span<Expr*> arguments = call_.arguments;
    bool storesResult = !call_.function.name->name().ends_with("_p");
    if (call_.type->parameters.size() == 3) {
      arguments[2] = build_.convert(arguments[2], call_.type->parameters[2]);
    }
    const Type* result = resultType(storesResult);
    const Type* wide = wideType(result);
    if (!wide) return buildWithSigns(operation, result, storesResult);
    Expr* a = share(build_.convert(arguments[0], wide));
    Expr* b = share(build_.convert(arguments[1], wide));
    const Type* bits = types_.toUnsigned(wide);
    Expr* wrapped = compute(operation, build_.convert(a, bits), build_.convert(b, bits));
    wrapped = share(build_.convert(wrapped, wide));
    Expr* overflows =
        operation == Multiply ? productWraps(a, b, wrapped) : sumWraps(operation, a, b, wrapped);
    Expr* narrowed = build_.convert(wrapped, result);
    if (result->size != wide->size) {
      overflows =
          compute(Or, overflows, compute(NotEqual, build_.convert(narrowed, wide), wrapped));
    }
    return finish(narrowed, overflows, storesResult);
  }

 private:
  Expr* finish(Expr* narrowed, Expr* overflows, bool storesResult) {
    Expr* last = call_.arguments[2];
    if (const Member* field = bitFieldOf(last); field && field->bitWidth < narrowed->type->bits()) {
      // What fits the field is, counted from the field's lowest value, below 2 to its width.
      const Type* bits = types_.toUnsigned(types_.promoted(narrowed->type));
      Int128 lowest = narrowed->type->isSigned ? -(Int128{1} << (field->bitWidth - 1)) : 0;
      Expr* distance = build_.binary(Subtract, build_.convert(narrowed, bits), lowest);
      overflows =
          compute(LogicalOr, overflows, build_.binary(ShiftRight, distance, field->bitWidth));
    }
    Expr* effect = last->hasSideEffects ? last : nullptr;
    if (storesResult)
      effect = build_.assign(build_.dereference(last, call_.location), narrowed, call_.location);
    return build_.sequence(setup_,
                           build_.sequence(effect, build_.convert(overflows, types_.boolType())));
  }

  /// No type holds both `unsigned __int128` and a negative number. So each number here is 128 low
  /// bits, and an int that counts in units of 2^128.
  Expr* buildWithSigns(ExprKind operation, const Type* result, bool storesResult) {
    const Type* bits = types_.basic(TypeKind::UnsignedInt128);
    auto minus = [&](Expr* x) { return build_.unary(Negate, x, call_.location); };
    auto split = [&](Expr* x) {
      x = share(build_.convert(x, types_.promoted(x->type)));
      return std::pair(share(build_.convert(x, bits)), share(minus(build_.binary(Less, x, 0))));
    };
    auto [a, aHigh] = split(call_.arguments[0]);
    auto [b, bHigh] = split(call_.arguments[1]);
    Expr* low = share(compute(operation, a, b));
    Expr* narrowed = build_.convert(low, result);
    auto [kept, keptHigh] = split(narrowed);
    Expr* overflows = compute(NotEqual, kept, low);
    Expr* high = nullptr;
    if (operation == Multiply) {
      Expr* x = share(build_.conditional(aHigh, minus(a), a, call_.location));
      Expr* y = share(build_.conditional(bHigh, minus(b), b, call_.location));
      overflows = compute(Or, overflows, productWraps(x, y, share(compute(Multiply, x, y))));
      high = minus(compute(LogicalAnd, compute(Xor, aHigh, bHigh), low));
    } else {
      high = compute(operation, compute(operation, aHigh, bHigh), sumWraps(operation, a, b, low));
    }
    return finish(narrowed, compute(Or, overflows, compute(NotEqual, high, keptHigh)),
                  storesResult);
  }

  Expr* compute(ExprKind kind, Expr* a, Expr* b) {
    return build_.binary(kind, a, b, call_.location);
  }
  Expr* share(Expr* value) { return build_.share(value, setup_); }

  const Type* resultType(bool storesResult) const {
    for (size_t i = 0; i < 2; ++i) {
      if (!call_.arguments[i]->type->isInteger()) call_.rejectArgument(i, "an integer");
    }
    const Expr* last = call_.arguments[2];
    const Type* type = storesResult && last->type->isPointer() ? last->type->base : last->type;
    if (!type->isInteger() || type->isBool() || type->enumeration ||
        (storesResult && (!last->type->isPointer() || type->has(kConst | kAtomic)))) {
      call_.rejectArgument(2, storesResult ? "a pointer to " : "", "a plain integer");
    }
    return type;
  }

  /// Null if there is none.
  const Type* wideType(const Type* result) const {
    for (const Type* type :
         {types_.promoted(result), types_.longType(), types_.basic(TypeKind::Int128)}) {
      if (includes(type, result) && holds(type, call_.arguments[0]) &&
          holds(type, call_.arguments[1])) {
        return type;
      }
    }
    return nullptr;
  }

  Expr* sumWraps(ExprKind operation, Expr* a, Expr* b, Expr* sum) {
    if (!a->type->isSigned) return operation == Add ? compute(Less, sum, a) : compute(Less, a, b);
    // The result has lost a's sign, although b pulled in a's direction.
    Expr* other = operation == Add ? compute(Xor, b, sum) : compute(Xor, a, b);
    return build_.binary(Less, compute(And, compute(Xor, a, sum), other), 0);
  }

  Expr* productWraps(Expr* a, Expr* b, Expr* product) {
    const Type* type = a->type;
    if (!type->isInt128()) {
      const Type* twice = types_.integer(2 * type->size, type->isSigned);
      Expr* exact = compute(Multiply, build_.convert(a, twice), build_.convert(b, twice));
      return compute(NotEqual, exact, build_.convert(product, twice));
    }
    Expr* differs = compute(LogicalAnd, a, compute(NotEqual, compute(Divide, product, a), b));
    if (!type->isSigned) return differs;
    // Dividing by -1 could itself overflow. Only the lowest number is its own negation, besides 0.
    Expr* isLowest = compute(LogicalAnd, b, compute(Equal, product, b));
    return build_.conditional(build_.binary(Equal, a, -1), isLowest, differs, call_.location);
  }

  const BuiltinCall& call_;
  TreeBuilder& build_;
  TypeTable& types_;
  Expr* setup_ = nullptr;
};

/// The builtins that use their operand more than once, so `x` must be shared.
Expr* rewriteWithSign(const BuiltinCall& call, Expr* x) {
  TreeBuilder& build = call.context.build;
  Location location = call.location;
  const Type* bits = call.context.types.toUnsigned(x->type);
  if (call.function.builtin == Builtin::Ffs) {
    Expr* position =
        build.binary(Add, bitOperation(build, Builtin::Ctz, build.convert(x, bits)), 1);
    return build.conditional(x, position, build.zero(bits, location), location);
  }
  if (call.context.function && call.function.builtin == Builtin::Abs) {
    const FunctionOptions& options = call.context.function->definition().options;
    if (options.trapv || (options.sanitized & kCheckOverflow))
      return build.conditional(build.binary(Less, x, 0), build.unary(Negate, x, location), x,
                               location);
  }
  Expr* sign = build.convert(build.binary(ShiftRight, x, x->type->bits() - 1), bits);
  Expr* flipped = build.binary(Xor, build.convert(x, bits), sign, location);
  if (call.function.builtin == Builtin::Abs) return build.binary(Subtract, flipped, sign, location);
  return bitOperation(build, Builtin::Clz,
                      build.binary(Or, build.binary(ShiftLeft, flipped, 1), 1));
}

}  // namespace

Expr* rewriteIntegerBuiltin(const BuiltinCall& call) {
  TreeBuilder& build = call.context.build;
  Expr* setup = nullptr;
  Expr* result = nullptr;
  switch (call.function.builtin) {
    case Builtin::AddOverflow: return OverflowCheck(call).build(Add);
    case Builtin::SubtractOverflow: return OverflowCheck(call).build(Subtract);
    case Builtin::MultiplyOverflow: return OverflowCheck(call).build(Multiply);
    case Builtin::Abs:
    case Builtin::Ffs:
    case Builtin::Clrsb:
      result = rewriteWithSign(call, build.share(call.arguments[0], setup));
      break;
    case Builtin::Parity:
      result = build.binary(And, bitOperation(build, Builtin::Popcount, call.arguments[0]), 1);
      break;
    default:
      result = call.arguments[0]->type->isInt128()
                   ? swapWideBytes(call.context, build.share(call.arguments[0], setup))
                   : bitOperation(build, call.function.builtin, call.arguments[0]);
  }
  return build.sequence(setup, build.convert(result, call.type->base));
}

}  // namespace minicc::c
