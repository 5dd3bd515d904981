// _Float16 and _Float128, which the processor cannot compute with. Their values stay in memory, and
// libgcc does the work. As in gcc, an expression of _Float16 is computed in `float`, and rounded
// only at its end.
#include "frontend/lower/function_lowering.h"
#include "mir/support/text.h"

namespace minicc::c {

using enum ExprKind;

Value FunctionLowering::evaluateAsFloat(const Expr* half) {
  const Type* single = types_.basic(TypeKind::Float);
  if (half->is(Negate)) return negate(single, evaluateAsFloat(operandOf(half)));
  if (half->kind < Multiply || half->kind > Subtract)
    return convert(evaluate(half), half->type, single);
  Value a = evaluateAsFloat(leftOf(half));
  Value b = evaluateAsFloat(rightOf(half));
  builder_.location = half->location;
  return compute(half->kind, single, a, b);
}

Value FunctionLowering::computeSoft(ExprKind kind, const Type* type, Value a, Value b) {
  if (type->is(TypeKind::Float16)) {
    const Type* single = types_.basic(TypeKind::Float);
    a = convert(a, type, single);
    return convert(compute(kind, single, a, convert(b, type, single)), single, type);
  }
  const char* name = kind == Add        ? "add"
                     : kind == Subtract ? "sub"
                     : kind == Multiply ? "mul"
                                        : "div";
  return callRuntime(concat("__", name, "tf3"), type, {{type, a}, {type, b}});
}

Value FunctionLowering::negateSoft(const Type* type, Value x) {
  const Type* bits = types_.integer(type->size, false);
  Value sign = constant(Int128{1} << (type->bits() - 1), bits);
  return reinterpret(compute(Xor, bits, reinterpret(x, type, bits), sign), bits, type);
}

Test FunctionLowering::compareSoft(ExprKind kind, const Type* type, Value a, Value b) {
  if (type->is(TypeKind::Float16)) {
    const Type* single = types_.basic(TypeKind::Float);
    a = convert(a, type, single);
    return compare(kind, single, a, convert(b, type, single));
  }
  // In the order of Less to NotEqual. Each returns a number that compares with 0 as `a` does with
  // `b`.
  constexpr std::string_view kNames[] = {"lt", "gt", "le", "ge", "eq", "ne"};
  std::string_view name =
      kind == Unordered ? "unord" : kNames[static_cast<int>(kind) - static_cast<int>(Less)];
  const Type* result = types_.intType();
  Value order = callRuntime(concat("__", name, "tf2"), result, {{type, a}, {type, b}});
  return compare(kind == Unordered ? NotEqual : kind, result, order, zero(result));
}

/// Between real types, of which one at least is soft.
Value FunctionLowering::convertSoft(Value x, const Type* from, const Type* to) {
  auto through = [&](const Type* step) { return convert(convert(x, from, step), step, to); };
  if (from->is(TypeKind::Float16) && !to->is(TypeKind::Float))
    return through(types_.basic(TypeKind::Float));
  // Every integer that a _Float16 can come near is exact as a float.
  if (to->is(TypeKind::Float16) && from->isInteger()) return through(types_.basic(TypeKind::Float));
  if (from->isFloating() && to->isFloating()) {
    return callRuntime(concat(from->kind < to->kind ? "__extend" : "__trunc", modeLetter(from), 'f',
                              modeLetter(to), "f2"),
                       to, {{from, x}});
  }
  const Type* integer = from->isInteger() ? from : to;
  if (integer->isInt128()) return convertWide(x, from, to);
  if (integer->size < sizeof(int64_t)) return through(types_.longType());
  return callRuntime(integer == from ? concat("__float", from->isSigned ? "" : "un", "ditf")
                                     : concat("__fix", to->isSigned ? "" : "uns", "tfdi"),
                     to, {{from, x}});
}

}  // namespace minicc::c
