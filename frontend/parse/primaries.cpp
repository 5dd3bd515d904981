// Names, literals, _Generic, and the builtins that have a syntax of their own.
#include "frontend/lex/literals.h"
#include "frontend/parse/parser.h"
#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"
#include "frontend/sema/vectors.h"

namespace minicc::c {

using K = TokenKind;

namespace {

/// Indexed by NumberType.
constexpr TypeKind kNumberTypes[] = {
    TypeKind::Int,        TypeKind::UnsignedInt,      TypeKind::Long,    TypeKind::UnsignedLong,
    TypeKind::LongLong,   TypeKind::UnsignedLongLong, TypeKind::Float,   TypeKind::Double,
    TypeKind::LongDouble, TypeKind::Float16,          TypeKind::Float128};

/// Indexed by Encoding.
constexpr TypeKind kUnitTypes[] = {TypeKind::Char, TypeKind::Char, TypeKind::UnsignedShort,
                                   TypeKind::UnsignedInt, TypeKind::Int};

}  // namespace

Expr* Parser::parseName() {
  Identifier* name = token_.identifier;
  const Binding* binding = name->ordinary;
  if (!binding) return parseUndeclaredName(name, advance());
  Decl* decl = binding->decl;
  switch (decl->kind) {
    case DeclKind::Local: return build_.local(static_cast<Local*>(decl), advance());
    case DeclKind::Enumerator:
      return build_.integer(static_cast<Enumerator*>(decl)->value, decl->type, advance());
    case DeclKind::Global: return parseGlobalName(*binding, advance());
    default: rejectToken("an expression");
  }
}

Expr* Parser::parseGlobalName(const Binding& binding, Location location) {
  auto* global = static_cast<Global*>(binding.decl);
  if (global->builtin >= Builtin::ChooseExpr && global->builtin <= Builtin::VaArg) {
    return parseSpecialBuiltin(global->builtin, location);
  }
  if (global->attributes.has(Attributes::kUnavailable))
    context_.error(location, global->name, " is unavailable");
  if (global->attributes.has(Attributes::kDeprecated))
    context_.warn("deprecated-declarations", location, global->name, " is deprecated");
  return build_.global(global, binding.type, location);
}

Expr* Parser::parseUndeclaredName(Identifier* name, Location location) {
  std::string_view text = name->name();
  if (text == "__func__" || text == "__FUNCTION__" || text == "__PRETTY_FUNCTION__") {
    if (context_.function) return context_.function->nameString(location);
    return build_.string("", types_.charType(), location);
  }
  if (const Binding* builtin = declareBuiltin(context_, name)) {
    return parseGlobalName(*builtin, location);
  }
  if (text.starts_with("__builtin_")) {
    context_.reject(location, "the built-in function ", name, " is not supported");
  }
  if (rejectedNames_.contains(name)) throw Rejection();
  if (at(K::LeftParen))
    return parseGlobalName(*declareImplicitly(context_, name, location), location);
  if (!reportedNames_.insert(name).second) throw Rejection();
  context_.reject(location, name, " is undeclared");
}

Expr* Parser::parseNumber() {
  NumberLiteral literal = decodeNumber(token_, context_.diagnostics);
  if (token_.length > 2 && (token_.text[1] | 0x20) == 'b' && token_.text[0] == '0')
    context_.noteExtension(token_.location, "binary constants", Standard::C23);
  Location location = advance();
  // The rest are in the order of Twin.
  auto index = static_cast<size_t>(literal.type);
  const Type* type = index < std::size(kNumberTypes)
                         ? types_.basic(kNumberTypes[index])
                         : types_.twin(static_cast<Twin>(index - std::size(kNumberTypes) + 1));
  Expr* value = type->is(TypeKind::Float128) ? build_.quadruple(literal.quadruple, location)
                : literal.isFloating()       ? build_.real(literal.floating, type, location)
                                             : build_.integer(literal.integer, type, location);
  if (!literal.imaginary) return value;
  return build_.binary(ExprKind::MakeComplex, build_.zero(type, location), value, location);
}

Expr* Parser::parseCharacter() {
  CharacterLiteral literal =
      decodeCharacter(token_, context_.language.unsignedChar, context_.diagnostics);
  TypeKind kind = kUnitTypes[static_cast<int>(literal.encoding)];
  if (literal.encoding == Encoding::Plain) kind = TypeKind::Int;
  if (literal.encoding == Encoding::Utf8) kind = TypeKind::UnsignedChar;
  return build_.integer(literal.value, types_.basic(kind), advance());
}

/// `true`, `false` or `nullptr`.
Expr* Parser::parseKeywordConstant() {
  const Type* type = at(K::KwNullptr) ? types_.twin(Twin::NullPointer) : types_.boolType();
  bool isTrue = at(K::KwTrue);
  return build_.integer(isTrue, type, advance());
}

Expr* Parser::parseString() {
  Location location = token_.location;
  for (strings_.clear(); at(K::String); advance()) strings_.push_back(token_);
  StringLiteral literal = decodeStrings(strings_, context_.diagnostics);
  const Type* unit = types_.basic(kUnitTypes[static_cast<int>(literal.encoding)]);
  if (literal.encoding == Encoding::Utf8 && context_.language.standard >= Standard::C23)
    unit = types_.basic(TypeKind::UnsignedChar);
  return build_.string(literal.bytes, unit, location);
}

Expr* Parser::parseGeneric() {
  Nested nested(*this);
  context_.noteExtension(advance(), "'_Generic'", Standard::C11);
  expect(K::LeftParen);
  Location location = token_.location;
  const Type* controlling = [&] {
    Override plain(build_.folding, Folding::Plain);
    return rvalue(context_, parseAssignment())->type->plain;
  }();
  std::vector<const Type*> listed;
  Expr* chosen = nullptr;
  Expr* fallback = nullptr;
  expect(K::Comma);
  do {
    Location place = token_.location;
    const Type* type = accept(K::KwDefault) ? nullptr : parseTypeName().type;
    expect(K::Colon);
    Expr* value = parseAssignment();
    if (!type) {
      if (std::exchange(fallback, value))
        context_.error(place, "duplicate 'default' in '_Generic'");
      continue;
    }
    if (!type->isComplete || type->isVariablyModified) {
      context_.error(place, "'_Generic' cannot select the type ", type);
    }
    for (const Type* earlier : listed) {
      if (types_.compatible(earlier, type))
        context_.error(place, "'_Generic' lists ", type, " twice");
    }
    listed.push_back(type);
    if (types_.compatible(controlling, type)) chosen = value;
  } while (accept(K::Comma));
  expect(K::RightParen);
  if (!chosen && !fallback) context_.reject(location, "'_Generic' has no case for ", controlling);
  if (!chosen) chosen = fallback;
  chosen->isParenthesized = true;
  return chosen;
}

Expr* Parser::parseSpecialBuiltin(Builtin builtin, Location location) {
  Nested nested(*this);
  expect(K::LeftParen);
  Expr* result = nullptr;
  if (builtin == Builtin::Offsetof) {
    result = parseOffsetof(location);
  } else if (builtin == Builtin::HasAttribute) {
    result = parseHasAttribute(location);
  } else if (builtin == Builtin::ChooseExpr) {
    Expr* condition = nullptr;
    {
      // Macros choose by whether an expression is constant in the standard's sense.
      Override plain(build_.folding, Folding::Immediate);
      condition = checkIntegerConstant(context_, parseConditional(),
                                       "the condition of '__builtin_choose_expr'");
    }
    bool choosesFirst = integerOf(condition) != 0;
    for (bool isFirst : {true, false}) {
      expect(K::Comma);
      Expr* value = parseAssignment();
      if (isFirst == choosesFirst) result = value;
    }
  } else if (builtin == Builtin::TypesCompatible) {
    const Type* first = parseTypeName().type;
    expect(K::Comma);
    result = build_.truth(types_.compatibleUnqualified(first, parseTypeName().type), location);
  } else {
    Expr* list = parseAssignment();
    expect(K::Comma);
    TypeName name = parseTypeName();
    result = builtin == Builtin::ConvertVector
                 ? checkConvertVector(context_, list, name.type, location)
                 : build_.sequence(name.sizes, checkVaArg(context_, list, name.type, location));
  }
  expect(K::RightParen);
  result->isParenthesized = true;
  return result;
}

/// The address of the member in an object at address 0.
Expr* Parser::parseOffsetof(Location location) {
  Expr* part = build_.zero(types_.pointerTo(parseTypeName().type), location);
  expect(K::Comma);
  part = checkMember(context_, part, expectIdentifier(), true, location);
  while (!at(K::RightParen)) {
    if (accept(K::Dot)) {
      part = checkMember(context_, part, expectIdentifier(), false, location);
      continue;
    }
    expect(K::LeftBracket);
    if (!part->type->isArray()) context_.reject(location, "'offsetof' can index only an array");
    part = checkSubscript(context_, part, parseExpression(), location);
    expect(K::RightBracket);
  }
  return build_.convert(checkAddressOf(context_, part, location), types_.sizeType());
}

}  // namespace minicc::c
