// Declaration specifiers (C17 6.7.1 to 6.7.5), with the bodies of structures and enumerations.
#include <algorithm>

#include "frontend/parse/parser.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/tags.h"

namespace minicc::c {
namespace {

using K = TokenKind;

/// The keywords that spell a basic type, which may come in any order: `long unsigned int long`.
class TypeWords {
 public:
  bool isOnlyComplex() const {
    return complexes_ == 1 && base_ == K::EndOfFile && !shorts_ && !longs_ && sign_ == K::EndOfFile;
  }
  bool isLongLong() const { return longs_ == 2; }
  bool empty() const { return base_ == K::EndOfFile && !hasModifiers(); }

  /// Returns false if the word cannot go with those before it.
  bool add(TokenKind word) {
    switch (word) {
      case K::KwShort: ++shorts_; break;
      case K::KwLong: ++longs_; break;
      case K::KwComplex: ++complexes_; break;
      case K::KwSigned:
      case K::KwUnsigned:
        if (std::exchange(sign_, word) != K::EndOfFile) return false;
        break;
      default:
        if (std::exchange(base_, word) != K::EndOfFile) return false;
    }
    return isValid();
  }

  const Type* type(TypeTable& types) const {
    const Type* real = types.basic(kind());
    if (sign_ == K::KwUnsigned) real = types.toUnsigned(real);
    return complexes_ ? types.complexOf(real) : real;
  }

 private:
  bool hasModifiers() const { return shorts_ || longs_ || complexes_ || sign_ != K::EndOfFile; }

  bool isValid() const {
    if (shorts_ > 1 || longs_ > 2 || complexes_ > 1 || (shorts_ && longs_)) return false;
    bool hasSign = sign_ != K::EndOfFile;
    switch (base_) {
      case K::KwVoid:
      case K::KwBool: return !hasModifiers();
      case K::KwChar: return !shorts_ && !longs_;
      case K::KwInt128: return !shorts_ && !longs_ && !complexes_;
      case K::KwFloat:
      case K::KwFloat128: return !shorts_ && !longs_ && !hasSign;
      case K::KwDouble: return !shorts_ && longs_ < 2 && !hasSign;
      default: return true;
    }
  }

  TypeKind kind() const {
    switch (base_) {
      case K::KwVoid: return TypeKind::Void;
      case K::KwBool: return TypeKind::Bool;
      case K::KwChar: return sign_ == K::KwSigned ? TypeKind::SignedChar : TypeKind::Char;
      case K::KwInt128: return TypeKind::Int128;
      case K::KwFloat: return TypeKind::Float;
      case K::KwFloat128: return TypeKind::Float128;
      case K::KwDouble: return longs_ ? TypeKind::LongDouble : TypeKind::Double;
      default: break;
    }
    if (shorts_) return TypeKind::Short;
    if (longs_) return longs_ == 1 ? TypeKind::Long : TypeKind::LongLong;
    return isOnlyComplex() ? TypeKind::Double : TypeKind::Int;
  }

  TokenKind base_ = K::EndOfFile;
  TokenKind sign_ = K::EndOfFile;
  uint8_t shorts_ = 0;
  uint8_t longs_ = 0;
  uint8_t complexes_ = 0;
};

/// `_Float32` and its kin.
bool isFloatKeyword(const Token& token) {
  return token.is(K::Identifier) && isTypedefName(token.identifier) &&
         !token.identifier->ordinary->decl->location &&
         token.identifier->ordinary->type->isFloating();
}

}  // namespace

bool Parser::atDeclaration() {
  if (at(K::Identifier)) return isTypedefName(token_.identifier) || atUnknownTypeName();
  return token_.kind >= K::KwTypedef && token_.kind <= K::KwAutoType;
}

/// An undeclared name that stands where only a type could.
bool Parser::atUnknownTypeName() {
  return !token_.identifier->ordinary && (peek().is(K::Identifier) || peek().is(K::Star));
}

Specifiers Parser::parseSpecifiers(const Attributes& leading) {
  Specifiers specifiers{.location = token_.location, .attributes = leading};
  TypeWords words;
  const Type* named = nullptr;
  Qualifiers qualifiers = 0;
  bool hasAuto = false;
  auto rejectSecondType = [&] {
    context_.reject(token_.location, '\'', token_.spelling(),
                    "' cannot be combined with the type specifiers before it");
  };
  for (;;) {
    TokenKind kind = token_.kind;
    if (kind >= K::KwVoid && kind <= K::KwComplex) {
      bool goesWithName = kind == K::KwComplex && named && named->isFloating();
      if ((named && !goesWithName) || !words.add(kind)) rejectSecondType();
      if (kind == K::KwInt128) context_.noteExtension(token_.location, "'__int128'");
      if (kind == K::KwLong && words.isLongLong() && context_.language.standard == Standard::C89 &&
          !context_.inExtension)
        context_.warn("long-long", token_.location,
                      "this version of ISO C does not have 'long long'");
      advance();
    } else if (kind == K::Identifier) {
      if (named ||
          (words.empty() ? !atDeclaration() : !words.isOnlyComplex() || !isFloatKeyword(token_)))
        break;
      named = parseNamedType(specifiers);
    } else if ((kind > K::KwComplex && kind <= K::KwAutoType) ||
               (kind == K::KwAtomic && peek().is(K::LeftParen))) {
      if (named || !words.empty()) rejectSecondType();
      named = parseNamedType(specifiers);
    } else if (kind >= K::KwConst && kind <= K::KwAtomic) {
      qualifiers |= qualifierOf(kind);
      advance();
    } else if (kind == K::KwAuto && !hasAuto) {
      hasAuto = accept(kind);
    } else if (kind >= K::KwTypedef && kind <= K::KwNoreturn) {
      parseStorageClass(specifiers);
    } else if (kind == K::KwAlignas) {
      parseAlignas(specifiers.attributes);
    } else if (atAttribute()) {
      parseAttributeList(specifiers.attributes);
    } else {
      break;
    }
  }
  specifiers.isImplicitInt = !named && words.empty();
  if (specifiers.isImplicitInt && hasAuto && context_.language.standard >= Standard::C23) {
    specifiers.isImplicitInt = false;
    specifiers.isAutoType = true;
  } else if (hasAuto && std::exchange(specifiers.storage, Storage::Auto) != Storage::None) {
    context_.error(specifiers.location, "multiple storage classes in one declaration");
  }
  if (named && !words.empty()) named = types_.complexOf(named);
  specifiers.type = named ? named : words.type(types_);
  if (qualifiers != 0) {
    specifiers.type = checkQualifiers(context_, specifiers.type, qualifiers, specifiers.location);
  }
  return specifiers;
}

void Parser::parseStorageClass(Specifiers& specifiers) {
  if (at(K::KwInline)) {
    specifiers.isInline = true;
  } else if (at(K::KwConstexpr)) {
    specifiers.isConstexpr = true;
  } else if (at(K::KwNoreturn)) {
    context_.noteExtension(token_.location, "'_Noreturn'", Standard::C11);
    specifiers.isNoReturn = true;
    specifiers.attributes.flags |= Attributes::kNoReturn;
  } else if (at(K::KwThreadLocal) ? specifiers.isThreadLocal
                                  : specifiers.storage != Storage::None) {
    context_.error(token_.location, "multiple storage classes in one declaration");
  } else if (at(K::KwThreadLocal)) {
    specifiers.isThreadLocal = true;
  } else {
    specifiers.storage =
        Storage(1 + static_cast<int>(token_.kind) - static_cast<int>(K::KwTypedef));
  }
  advance();
}

/// A type specifier that is complete by itself.
const Type* Parser::parseNamedType(Specifiers& specifiers) {
  switch (token_.kind) {
    case K::Identifier: {
      const Identifier* name = token_.identifier;
      const Binding* binding = name->ordinary;
      Location location = advance();
      if (binding) return binding->type;
      context_.error(location, "unknown type name ", name);
      return types_.intType();
    }
    case K::KwTypeof: return parseTypeof();
    case K::KwTypeofUnqual: return types_.unqualified(parseTypeof());
    case K::KwAtomic: return parseAtomicType();
    case K::KwAutoType:
      advance();
      specifiers.isAutoType = true;
      return types_.intType();
    case K::KwImaginary:
      context_.reject(token_.location, token_.identifier, " types are not supported");
    default: return parseTagged(specifiers);
  }
}

const Type* Parser::parseTypeof() {
  Nested nested(*this);
  advance();
  expect(K::LeftParen);
  TypeName name{};
  if (startsTypeName(token_)) {
    name = parseTypeName();
  } else {
    Override plain(build_.folding, Folding::Plain);
    Expr* operand = parseExpression();
    if (bitFieldOf(operand)) context_.reject(operand->location, "'typeof' applied to a bit-field");
    name.type = operand->type;
    if (name.type->isVariablyModified) name.sizes = rvalue(context_, operand);
  }
  if (name.sizes) context_.addPendingSize(name.sizes);
  expect(K::RightParen);
  return name.type;
}

const Type* Parser::parseAtomicType() {
  Nested nested(*this);
  Location location = advance();
  expect(K::LeftParen);
  TypeName name = parseTypeName();
  const Type* type = name.type;
  if (name.sizes) context_.addPendingSize(name.sizes);
  expect(K::RightParen);
  if (type->qualifiers != 0) context_.error(location, "'_Atomic' applied to a qualified type");
  return checkQualifiers(context_, type, kAtomic, location);
}

void Parser::parseAlignas(Attributes& attributes) {
  Nested nested(*this);
  Location location = advance();
  expect(K::LeftParen);
  Expr* value = startsTypeName(token_) ? checkAlignofType(context_, parseTypeName().type, location)
                                       : parseConditional();
  expect(K::RightParen);
  attributes.alignment = std::max(attributes.alignment, checkAlignment(value));
  attributes.flags |= Attributes::kHasAlignas;
}

const Type* Parser::parseTagged(Specifiers& specifiers) {
  TokenKind keyword = token_.kind;
  bool standsFirst = token_.location == specifiers.location;
  Location location = advance();
  Attributes attributes;
  parseAttributes(attributes);
  Identifier* name = nullptr;
  if (!at(K::LeftBrace) && !(keyword == K::KwEnum && at(K::Colon))) {
    location = token_.location;
    if (!at(K::Identifier)) rejectMissing(K::LeftBrace);
    name = expectIdentifier();
  }
  Nested nested(*this);
  const Type* underlying = keyword == K::KwEnum ? parseUnderlyingType() : nullptr;
  if (!name && !at(K::LeftBrace)) rejectMissing(K::LeftBrace);
  TagUse use = at(K::LeftBrace)                  ? TagUse::Definition
               : standsFirst && at(K::Semicolon) ? TagUse::Declaration
                                                 : TagUse::Reference;
  if (use == TagUse::Definition && context_.language.standard >= Standard::C23 && name &&
      context_.scopes.isInnermost(name->tag) && name->tag->type->isRecord() &&
      name->tag->type->isComplete) {
    return parseRedefinition(checkTag(context_, keyword, name, TagUse::Reference, location),
                             attributes, location);
  }
  const Type* type = checkTag(context_, keyword, name, use, location);
  if (underlying) fixUnderlyingType(context_, type, underlying, location);
  if (use != TagUse::Definition) return type;
  if (keyword == K::KwEnum) {
    parseEnumerators(type, attributes);
  } else {
    parseMembers(type, attributes);
    specifiers.definesRecord = true;
  }
  return type;
}

/// Null if there is none. A colon may also start the width of a bit-field.
const Type* Parser::parseUnderlyingType() {
  if (!at(K::Colon) || !startsTypeName(peek())) return nullptr;
  context_.noteExtension(advance(), "underlying types for enumerations", Standard::C23);
  Specifiers specifiers = parseSpecifiers();
  requirePlainType(specifiers, "an underlying type");
  return specifiers.type;
}

/// C23 lets a structure or a union be defined again, with the same members.
const Type* Parser::parseRedefinition(const Type* earlier, Attributes& attributes,
                                      Location location) {
  const Type* again = types_.newRecord(earlier->kind, earlier->record->tag, location);
  parseMembers(again, attributes);
  auto isSame = [&](const Member& a, const Member& b) {
    return a.name == b.name && a.offset == b.offset && a.bitWidth == b.bitWidth &&
           types_.compatible(a.type, b.type);
  };
  if (!std::ranges::equal(earlier->record->members, again->record->members, isSame))
    context_.error(location, "redefinition of ", earlier, " with other members");
  return earlier;
}

void Parser::parseMembers(const Type* type, Attributes& attributes) {
  StackedList members(members_);
  advance();
  for (int32_t depth = braceDepth_; !at(K::RightBrace);) {
    try {
      parseMemberDeclaration(members);
    } catch (const Rejection&) {
      skipStatement(depth);
    }
  }
  uint32_t packing = packing_;
  advance();
  while (at(K::KwAttribute)) parseAttributeList(attributes);
  completeRecord(context_, type, members.items(), attributes, packing);
}

void Parser::parseMemberDeclaration(StackedList<Member>& members) {
  auto extension = skipExtension();
  Override inMember(inMember_, true);
  if (accept(K::Semicolon)) return;
  if (at(K::KwStaticAssert)) return parseStaticAssert();
  if (!atDeclaration() && !atAttribute()) rejectToken("a member's type");
  Specifiers specifiers = parseSpecifiers();
  requirePlainType(specifiers, "a member");
  if (accept(K::Semicolon) || at(K::RightBrace)) {
    if (specifiers.definesRecord && !specifiers.type->record->tag) {
      context_.noteExtension(specifiers.location, "anonymous members", Standard::C11);
      Declarator anonymous{nullptr, specifiers.location, specifiers.type, specifiers.attributes};
      // To gcc, an attribute in front has no declaration to belong to.
      anonymous.attributes.flags &= ~Attributes::kPacked;
      if (!specifiers.attributes.has(Attributes::kHasAlignas)) anonymous.attributes.alignment = 0;
      members.add(checkMemberDeclaration(context_, anonymous, nullptr));
    }
    return;
  }
  do {
    Declarator declarator =
        parseDeclarator(specifiers, at(K::Colon) ? Naming::Abstract : Naming::Named);
    Expr* width = accept(K::Colon) ? parseConstantExpression() : nullptr;
    if (width) {
      parseAttributes(declarator.attributes);
      if (declarator.attributes.vectorSize != 0) applyVectorSize(context_, declarator);
      if (declarator.attributes.has(Attributes::kHasMode)) {
        declarator.type =
            applyMode(context_, declarator.type, declarator.attributes, declarator.location);
      }
    }
    members.add(checkMemberDeclaration(context_, declarator, width));
  } while (accept(K::Comma));
  if (!at(K::RightBrace)) expectSemicolon();
}

void Parser::parseEnumerators(const Type* type, Attributes& attributes) {
  StackedList enumerators(enumerators_);
  advance();
  Enumerator* previous = nullptr;
  do {
    if (previous && at(K::RightBrace)) {
      context_.noteExtension(previousLocation_, "a comma after the last enumerator", Standard::C99);
      break;
    }
    Location location = token_.location;
    Identifier* name = expectIdentifier();
    skipAttributes();
    Expr* value = accept(K::Equal) ? parseConstantExpression() : nullptr;
    previous = declareEnumerator(context_, type, name, value, previous, location);
    enumerators.add(previous);
  } while (accept(K::Comma));
  expect(K::RightBrace);
  while (at(K::KwAttribute)) parseAttributeList(attributes);
  completeEnumeration(context_, type, enumerators.items(), attributes);
}

void Parser::requirePlainType(const Specifiers& specifiers, std::string_view what) {
  if (specifiers.storage != Storage::None || specifiers.isThreadLocal || specifiers.isInline ||
      specifiers.isAutoType || specifiers.isNoReturn || specifiers.isConstexpr) {
    context_.error(specifiers.location, "this kind of specifier is not allowed in ", what);
  }
}

}  // namespace minicc::c
