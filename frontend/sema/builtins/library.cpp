// Calls of the C library that are worked out at once, or replaced by a little code.
#include <cmath>

#include "frontend/ast/constant.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/calls.h"
#include "frontend/sema/function_checker.h"
#include "frontend/sema/operators.h"

namespace minicc::c {
namespace {

using enum ExprKind;
using Wide = long double;

struct MathRow {
  std::string_view name;
  Wide (*ofOne)(Wide) = nullptr;
  Wide (*ofTwo)(Wide, Wide) = nullptr;
};

// clang-format off
constexpr MathRow kMath[] = {
  {"sin", sinl},   {"cos", cosl},   {"tan", tanl},   {"asin", asinl}, {"acos", acosl}, {"atan", atanl},
  {"sinh", sinhl}, {"cosh", coshl}, {"tanh", tanhl}, {"cbrt", cbrtl}, {"exp", expl},   {"exp2", exp2l},
  {"log", logl},   {"log2", log2l}, {"log10", log10l},
  {"floor", floorl}, {"ceil", ceill}, {"trunc", truncl}, {"round", roundl},
  {"pow", nullptr, powl},   {"atan2", nullptr, atan2l}, {"hypot", nullptr, hypotl},
  {"fmod", nullptr, fmodl}, {"fmin", nullptr, fminl},   {"fmax", nullptr, fmaxl},
};
// clang-format on

/// gcc's limit: a longer comparison is left to the library.
constexpr size_t kMostBytesCompared = 3;

class LibraryRewriter {
 public:
  explicit LibraryRewriter(const BuiltinCall& call)
      : call_(call), context_(call.context), build_(context_.build), type_(call.type->base) {}

  Expr* rewrite(std::string_view name) {
    if (type_->is(TypeKind::Float) && name.ends_with('f')) name.remove_suffix(1);
    bool isMath = type_->is(TypeKind::Float) || type_->is(TypeKind::Double);
    Expr* result = isMath ? evaluate(name) : evaluateString(name);
    if (!result && context_.function && options().level >= Level::O1)
      result = isMath ? expandMath(name) : expandString(name);
    return result ? build_.sequence(setup_, result) : nullptr;
  }

 private:
  const FunctionOptions& options() const { return context_.function->definition().options; }
  bool mayGrow() const { return !options().flags.has(FunctionFlag::Small); }
  Expr* argument(size_t index) { return build_.share(call_.arguments[index], setup_); }
  Expr* compute(ExprKind kind, Expr* a, Expr* b) {
    return checkBinary(context_, kind, a, b, call_.location);
  }
  Expr* choose(Expr* condition, Expr* a, Expr* b) {
    return build_.conditional(condition, a, b, call_.location);
  }
  Expr* bitsOf(Expr* x) {
    return build_.reinterpret(x, context_.types.integer(type_->size, false));
  }

  /// The result is computed with 11 more bits. It is taken only if it is clear how the true one
  /// rounds, so that it is the same on every host, and only if the library would report no error.
  Expr* evaluate(std::string_view name) {
    constexpr Wide kDoubt = 0x1p-60L;
    auto isNumber = [](const Expr* x) { return x->is(Real) && std::isfinite(realOf(x)); };
    if (!std::ranges::all_of(call_.arguments, isNumber)) return nullptr;
    const MathRow* row = std::ranges::find(kMath, name, &MathRow::name);
    if (row == std::end(kMath) || (build_.hasFloatEnvironment && !build_.readsConstants()))
      return nullptr;
    Wide x = realOf(call_.arguments[0]);
    Wide result = row->ofOne ? row->ofOne(x) : row->ofTwo(x, realOf(call_.arguments[1]));
    auto rounded = [&](Wide y) { return type_->is(TypeKind::Float) ? Wide{float(y)} : double(y); };
    bool isInRange =
        type_->is(TypeKind::Float) ? std::isnormal(float(result)) : std::isnormal(double(result));
    bool isTrueZero = result == 0 && !name.starts_with("exp") && name != "pow";
    bool isClear = rounded(result * (1 - kDoubt)) == rounded(result * (1 + kDoubt));
    if (!(isInRange || isTrueZero) || !(isClear || build_.readsConstants())) return nullptr;
    return build_.real(rounded(result), type_, call_.location);
  }

  Expr* evaluateString(std::string_view name) {
    std::span<Expr*> arguments = call_.arguments;
    bool searches = name == "strchr" || name == "strrchr";
    if ((!searches && name != "strncmp" && name != "memcmp") || !arguments.back()->is(Integer))
      return nullptr;
    std::optional<std::string_view> text = readConstantString(arguments[0]);
    if (!text) return nullptr;
    Int128 number = integerOf(arguments.back());
    if (searches) {
      size_t place = char(number) == 0  ? text->size()
                     : name == "strchr" ? text->find(char(number))
                                        : text->rfind(char(number));
      if (place == std::string_view::npos) return build_.zero(type_, call_.location);
      Expr* offset = build_.integer(place, context_.types.longType(), call_.location);
      return build_.cast(compute(Add, arguments[0], offset), type_, call_.location);
    }
    std::optional<std::string_view> other = readConstantString(arguments[1]);
    if (!other || (name == "memcmp" && number > std::min(text->size(), other->size()) + 1))
      return nullptr;
    int order = text->substr(0, number).compare(other->substr(0, number));
    return build_.integer((order > 0) - (order < 0), type_, call_.location);
  }

  Expr* expandMath(std::string_view name) {
    if (name == "pow") return power();
    if (!mayGrow() || options().flags.has(FunctionFlag::GeneralRegistersOnly)) return nullptr;
    if (name == "fmin" || name == "fmax") return extreme(name == "fmin" ? Less : Greater);
    // Before C23 these may raise FE_INEXACT.
    bool rounds = name == "floor" || name == "ceil" || name == "trunc";
    return rounds && !build_.hasFloatEnvironment && context_.language.standard < Standard::C23
               ? wholeNumber(name)
               : nullptr;
  }

  /// As in gcc and clang, a square that overflows leaves errno alone.
  Expr* power() {
    const Expr* exponent = call_.arguments[1];
    if (!exponent->is(Real) || (realOf(exponent) != 1 && realOf(exponent) != 2)) return nullptr;
    Expr* x = argument(0);
    return realOf(exponent) == 1 ? build_.cast(x, type_, call_.location) : compute(Multiply, x, x);
  }

  /// A NaN loses to a number, and raises no exception.
  Expr* extreme(ExprKind order) {
    Expr* x = argument(0);
    Expr* y = argument(1);
    Expr* best = choose(compute(order, x, y), x, y);
    auto isNan = [&](Expr* z) { return build_.binary(Unordered, z, z, call_.location); };
    return choose(isNan(x), y, choose(isNan(y), x, best));
  }

  /// Goes through an integer. A number that is too large for that is whole already.
  Expr* wholeNumber(std::string_view name) {
    Int128 signBit = Int128{1} << (type_->bits() - 1);
    Int128 large = encodeReal(type_->is(TypeKind::Float) ? 0x1p23 : 0x1p52, type_);
    Expr* x = argument(0);
    Expr* steps = nullptr;
    Expr* whole = build_.share(build_.convert(x, context_.types.longType()), steps);
    if (name != "trunc") {
      Expr* overshoots = compute(name == "floor" ? Greater : Less, build_.convert(whole, type_), x);
      whole = compute(name == "floor" ? Subtract : Add, whole, overshoots);
    }
    // A zero keeps the sign too.
    Expr* bits =
        compute(Or, bitsOf(build_.convert(whole, type_)), build_.binary(And, bitsOf(x), signBit));
    Expr* isSmall = build_.binary(Less, build_.binary(And, bitsOf(x), signBit - 1), large);
    return choose(isSmall, build_.sequence(steps, build_.reinterpret(bits, type_)), x);
  }

  Expr* expandString(std::string_view name) {
    std::span<Expr*> arguments = call_.arguments;
    if (name == "strcpy") {
      std::optional<std::string_view> text = readConstantString(arguments[1]);
      if (!text) return nullptr;
      Expr* size = build_.integer(text->size() + 1, context_.types.sizeType(), call_.location);
      return build_.builtin(Builtin::Memcpy, type_, {arguments[0], arguments[1], size},
                            call_.location);
    }
    if (name != "strcmp" && (name != "strncmp" || !arguments[2]->is(Integer))) return nullptr;
    std::optional<std::string_view> text = readConstantString(arguments[1]);
    if (!text || !mayGrow()) return nullptr;
    Int128 length = text->size() + 1;
    if (name == "strncmp") length = std::min(length, integerOf(arguments[2]));
    if (length == 0 || length > kMostBytesCompared) return nullptr;
    const Type* bytes = context_.types.pointerTo(context_.types.basic(TypeKind::UnsignedChar));
    Expr* string = build_.share(build_.convert(arguments[0], bytes), setup_);
    return compareFrom(0, length, string, *text);
  }

  /// No byte is read after one that differs.
  Expr* compareFrom(size_t index, size_t length, Expr* string, std::string_view text) {
    auto number = [&](size_t n) { return build_.integer(n, type_, call_.location); };
    Expr* difference =
        compute(Subtract, checkSubscript(context_, string, number(index), call_.location),
                number(index < text.size() ? uint8_t(text[index]) : 0));
    if (index + 1 == length) return difference;
    Expr* setup = nullptr;
    difference = build_.share(difference, setup);
    Expr* rest = compareFrom(index + 1, length, string, text);
    return build_.sequence(setup, choose(difference, difference, rest));
  }

  const BuiltinCall& call_;
  Context& context_;
  TreeBuilder& build_;
  const Type* type_;
  Expr* setup_ = nullptr;
};

}  // namespace

Expr* rewriteLibraryCall(const BuiltinCall& call) {
  if (!call.type->hasPrototype) return nullptr;
  const Identifier* symbol =
      call.function.attributes.asmName ? call.function.attributes.asmName : call.function.name;
  auto isNumber = [](const Expr* x) { return x->is(Real); };
  Expr* instruction =
      std::ranges::all_of(call.arguments, isNumber) && call.context.build.readsConstants()
          ? nullptr
          : rewriteAsInstruction(call, symbol->name());
  return instruction ? instruction : LibraryRewriter(call).rewrite(symbol->name());
}

}  // namespace minicc::c
