// Spells a type in C's inside-out declarator syntax.
#include "frontend/ast/type.h"
#include "frontend/lex/token.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

// In the order of TypeKind.
// clang-format off
constexpr std::string_view kBasicNames[] = {
    "_Bool", "char", "signed char", "unsigned char", "short", "unsigned short", "int",
    "unsigned int", "long", "unsigned long", "long long", "unsigned long long", "__int128",
    "unsigned __int128", "_Float16", "float", "double", "long double", "_Float128",
};
// In the order of Twin.
constexpr std::string_view kTwinNames[] = {
    "", "_Float32x", "_Float64x", "_Float32", "_Float64", "nullptr_t",
};
// clang-format on

/// Typedefs can describe types whose spelling is exponentially long.
constexpr size_t kLongestSpelling = 400;

std::string spellQualifiers(const Type* type) {
  return concat(type->has(kAtomic) ? "_Atomic " : "", type->has(kConst) ? "const " : "",
                type->has(kVolatile) ? "volatile " : "", type->has(kRestrict) ? "restrict " : "");
}

std::string spellTag(std::string_view keyword, const Identifier* tag) {
  return concat(keyword, ' ', tag ? tag->name() : "<anonymous>");
}

std::string spellSpecifier(const Type* type) {
  if (type->twin != Twin::None) return std::string(kTwinNames[static_cast<int>(type->twin)]);
  if (type->enumeration) return spellTag("enum", type->enumeration->tag);
  if (type->record)
    return spellTag(type->is(TypeKind::Union) ? "union" : "struct", type->record->tag);
  if (type->isComplex()) return concat("_Complex ", spellSpecifier(type->base));
  if (type->isVector()) return concat("__vector(", type->length, ") ", spellSpecifier(type->base));
  return std::string(type->isVoid() ? "void" : kBasicNames[static_cast<int>(type->kind)]);
}

std::string spellWithin(const Type* type, size_t room);

std::string spellParameters(const Type* function, size_t room) {
  std::string text;
  for (const Type* parameter : function->parameters) {
    if (!text.empty()) text += ", ";
    if (text.size() >= room) return text + "...";
    text += spellWithin(parameter, room / 2);
  }
  if (function->isVariadic) return text + ", ...";
  return text.empty() && function->hasPrototype ? "void" : text;
}

std::string spellWithin(const Type* type, size_t room) {
  std::string declarator;
  for (; type->base && type->twin == Twin::None && !type->isComplex() && !type->isVector();
       type = type->base) {
    if (declarator.size() >= room) return "..." + declarator;
    if (type->isPointer()) {
      declarator = concat('*', spellQualifiers(type), declarator);
      if (declarator.back() == ' ') declarator.pop_back();
      if (type->base->isArray() || type->base->isFunction())
        declarator = concat('(', declarator, ')');
    } else if (type->isFunction()) {
      append(declarator, '(', spellParameters(type, room), ')',
             type->isMicrosoftAbi ? " [[gnu::ms_abi]]" : "");
    } else if (type->hasConstantLength()) {
      append(declarator, '[', type->length, ']');
    } else {
      declarator += type->isComplete ? "[*]" : "[]";
    }
  }
  bool needsSpace = !declarator.empty() && declarator.front() != '[';
  return concat(spellQualifiers(type), spellSpecifier(type), needsSpace ? " " : "", declarator);
}

}  // namespace

std::string spell(const Type* type) { return spellWithin(type, kLongestSpelling); }

void appendPart(std::string& text, const Type* type) { append(text, '\'', spell(type), '\''); }

void appendPart(std::string& text, const Identifier* name) {
  append(text, '\'', name ? name->name() : "<anonymous>", '\'');
}

}  // namespace minicc::c
