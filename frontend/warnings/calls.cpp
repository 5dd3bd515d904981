// The arguments of calls: formats of printf and scanf, null pointers, and sizes.
#include <algorithm>

#include "frontend/ast/constant.h"
#include "frontend/warnings/checks.h"
#include "frontend/warnings/warnings.h"

namespace minicc::c {

namespace {

using Format = Attributes::Format;

/// glibc leaves the attribute off the functions that gcc knows by name.
constexpr std::pair<std::string_view, Format> kKnownFormats[] = {
    {"printf", {false, 1, 2}},   {"fprintf", {false, 2, 3}}, {"sprintf", {false, 2, 3}},
    {"snprintf", {false, 3, 4}}, {"scanf", {true, 1, 2}},    {"fscanf", {true, 2, 3}},
    {"sscanf", {true, 2, 3}}};

/// The modifiers of a conversion, each before those that it starts with, and the integers they
/// mean.
constexpr std::pair<std::string_view, TypeKind> kLengths[] = {
    {"hh", TypeKind::SignedChar}, {"h", TypeKind::Short},    {"ll", TypeKind::LongLong},
    {"l", TypeKind::Long},        {"L", TypeKind::LongLong}, {"q", TypeKind::LongLong},
    {"j", TypeKind::Long},        {"z", TypeKind::Long},     {"Z", TypeKind::Long},
    {"t", TypeKind::Long},        {"", TypeKind::Int}};

constexpr std::string_view kDigits = "0123456789";

std::string_view libraryName(const Global& function) {
  constexpr std::string_view kPrefix = "__builtin_";
  std::string_view name = function.name ? function.name->name() : "";
  if (function.linkage != Linkage::External) return "";
  return name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : name;
}

Format formatOf(const Context& context, const Global& callee) {
  if (callee.attributes.format.string || !context.language.builtins)
    return callee.attributes.format;
  for (auto [name, format] : kKnownFormats) {
    if (name == libraryName(callee)) return format;
  }
  return {};
}

/// Compares the conversions of one format with the arguments.
class FormatChecker {
 public:
  FormatChecker(Context& context, std::string_view format, Location location,
                std::span<Expr* const> arguments, size_t first)
      : context_(context),
        types_(context.types),
        rest_(format),
        location_(location),
        arguments_(arguments),
        next_(first) {}

  void check(bool isScanf) {
    // Numbered arguments may come in any order.
    if (rest_.find('$') != std::string_view::npos) return;
    for (size_t percent; (percent = rest_.find('%')) != std::string_view::npos;) {
      conversion_ = rest_ = rest_.substr(percent);
      rest_.remove_prefix(1);
      if (!take("%") && !(isScanf ? checkInput() : checkOutput())) return;
    }
    if (next_ < arguments_.size())
      context_.warn("format-extra-args", location_, "too many arguments for the format");
  }

 private:
  bool take(std::string_view prefix) {
    return rest_.starts_with(prefix) && (rest_.remove_prefix(prefix.size()), true);
  }
  void skipAny(std::string_view characters) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(characters), rest_.size()));
  }
  std::string_view conversion() const {
    return conversion_.substr(0, conversion_.size() - rest_.size());
  }

  /// Reads the length and the letter. Returns the type of the value, or null if it knows none.
  const Type* readType(bool isScanf) {
    auto [length, integer] =
        *std::ranges::find_if(kLengths, [&](const auto& row) { return take(row.first); });
    letter_ = rest_.empty() ? '\0' : rest_[0];
    rest_.remove_prefix(letter_ != '\0');
    auto isAnyOf = [&](std::string_view letters) {
      return letters.find(letter_) != std::string_view::npos;
    };
    if (isAnyOf("dinbB")) return types_.basic(integer);
    if (isAnyOf("ouxX")) return types_.toUnsigned(types_.basic(integer));
    if (isAnyOf("aAeEfFgG")) {
      return types_.basic(integer == TypeKind::LongLong ? TypeKind::LongDouble
                          : isScanf && length.empty()   ? TypeKind::Float
                                                        : TypeKind::Double);
    }
    if (isAnyOf(isScanf ? "cs[CS" : "csCS"))
      return length.empty() && !isAnyOf("CS") ? types_.charType() : types_.intType();
    if (letter_ == 'p') return types_.voidPointer();
    // Those that are left are for decimal floating point, or have a width in bits.
    if (!isAnyOf("HDw"))
      context_.warn("format", location_, "'", conversion(), "' is no conversion of a format");
    return nullptr;
  }

  /// These return whether the rest of the format can be checked.
  bool checkOutput() {
    skipAny("-+ #0'I");
    do {
      if (take("*") && !expect(types_.intType())) return false;
      skipAny(kDigits);
    } while (take("."));
    if (take("m")) return true;
    const Type* type = readType(false);
    if (!type) return false;
    bool isPointer = letter_ == 's' || letter_ == 'S' || letter_ == 'n';
    return expect(isPointer ? types_.pointerTo(type) : types_.promoted(type));
  }

  bool checkInput() {
    bool isSuppressed = take("*");
    skipAny("0123456789'I");
    bool allocates = take("m");
    // In GNU C89, `a` is the same as `m`.
    if (rest_.starts_with("as") || rest_.starts_with("aS") || rest_.starts_with("a[")) return false;
    const Type* type = readType(true);
    if (!type) return false;
    if (letter_ == '[') {
      take("^");
      size_t end = rest_.find(']', 1);
      if (end == std::string_view::npos) return false;
      rest_.remove_prefix(end + 1);
    }
    return isSuppressed || expect(types_.pointerTo(allocates ? types_.pointerTo(type) : type));
  }

  bool suits(const Type* wanted, const Type* given) const {
    if (wanted->isPointer())
      return given->isPointer() && (wanted->base->isVoid() || suits(wanted->base, given->base));
    if (wanted->isInteger())
      return given->isInteger() && types_.toUnsigned(wanted) == types_.toUnsigned(given);
    return wanted->kind == given->kind;
  }

  bool expect(const Type* wanted) {
    if (next_ >= arguments_.size()) {
      context_.warn("format", location_, "'", conversion(), "' expects an argument of type ",
                    wanted, ", but there is none");
      return false;
    }
    const Expr* argument = arguments_[next_++];
    if (!suits(wanted, argument->type) && !bitFieldOf(beforeConversion(argument))) {
      context_.warn("format", location_, "'", conversion(), "' expects the type ", wanted,
                    ", but argument ", next_, " has the type ", argument->type->plain);
    }
    return true;
  }

  Context& context_;
  TypeTable& types_;
  std::string_view rest_, conversion_;
  char letter_ = 0;
  Location location_;
  std::span<Expr* const> arguments_;
  size_t next_;
};

/// Looks through casts, and calls such as that of `gettext`.
const Expr* untranslated(const Expr* format) {
  while (format->is(ExprKind::Convert)) format = operandOf(format);
  const Global* callee =
      format->is(ExprKind::Call) ? addressedGlobal(format->as<CallExpr>().callee) : nullptr;
  size_t position = callee ? callee->attributes.translatedFormat : 0;
  if (position == 0 || position > format->as<CallExpr>().arguments.size()) return format;
  return untranslated(format->as<CallExpr>().arguments[position - 1]);
}

/// Whether it is plain that a format is made while the program runs.
bool isComputed(const Expr* format) {
  if (format->is(ExprKind::AddressOf)) {
    format = operandOf(format);
    return format->type->isArray() && !isString(format) && !format->type->base->has(kConst);
  }
  return format->is(ExprKind::Call) || (format->isLvalue && !format->type->has(kConst));
}

void checkFormat(Context& context, const CallExpr& call, Format format) {
  std::span<Expr* const> arguments = call.arguments;
  if (format.string == 0 || format.string > arguments.size() || format.firstValue == 0 ||
      arguments.back()->is(ExprKind::Primitive)) {  // It may be __builtin_va_arg_pack().
    return;
  }
  const Expr* string = untranslated(arguments[format.string - 1]);
  if (!string->type->isPointer() || !string->type->base->isCharacter()) return;
  if (std::optional<std::string_view> text = readConstantString(string)) {
    if (text->empty())
      return context.warn("format-zero-length", string->location, "the format is empty");
    FormatChecker(context, *text, string->location, arguments, format.firstValue - 1)
        .check(format.isScanf);
  } else if (arguments.size() >= format.firstValue && isComputed(string)) {
    context.warn("format-nonliteral", call.location,
                 "the format is not a string literal, so it cannot be checked");
  } else if (isComputed(string)) {
    context.warn("format-security", call.location,
                 "the format is not a string literal, and has no arguments");
  }
}

}  // namespace

void checkArguments(Context& context, const CallExpr& call, bool mayRun) {
  const Global* callee = addressedGlobal(call.callee);
  if (!callee) return;
  if (callee->type->isVariadic &&
      (context.diagnostics.mayWarn("format") || context.diagnostics.mayWarn("format-security") ||
       context.diagnostics.mayWarn("format-nonliteral"))) {
    checkFormat(context, call, formatOf(context, *callee));
  }
  uint32_t wanted = mayRun ? callee->attributes.nonNullArguments : 0;
  for (size_t i = 0;
       i < call.arguments.size() && i < callee->type->parameters.size() && (wanted >>= 1) != 0;
       ++i) {
    const Expr* argument = call.arguments[i];
    if ((wanted & 1) && argument->type->isPointer() && argument->is(ExprKind::Integer) &&
        integerOf(argument) == 0)
      context.warn("nonnull", call.location, "argument ", i + 1, " of ", callee->name,
                   " must not be null");
  }
}

void warnAboutPointerSize(Context& context, const Global& callee,
                          std::span<Expr* const> arguments) {
  constexpr std::string_view kSized[] = {"memset",  "memcpy",  "memmove", "memcmp",
                                         "strncpy", "strncmp", "strncat"};
  const Local* pointer = context.pointerSize.second;
  if (arguments.size() != 3 || std::ranges::count(kSized, libraryName(callee)) == 0 ||
      (localOf(arguments[0]) != pointer && localOf(arguments[1]) != pointer) ||
      pointer->type->base->isPointer()) {
    return;
  }
  context.warn("sizeof-pointer-memaccess", arguments.back()->location,
               "this is the size of the pointer ", pointer->name, ", not of what it points to");
}

}  // namespace minicc::c
