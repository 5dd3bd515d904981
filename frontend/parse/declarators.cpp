// Declarators (C17 6.7.6). A declarator is read from left to right but means something from the
// outside in, so its steps are first listed, starting at the name, and then applied backwards:
//
//     int *(*table[4])(void)        table: array, pointer, function, pointer        ◄── int
#include "frontend/parse/parser.h"
#include "frontend/sema/conversions.h"

namespace minicc::c {

using K = TokenKind;

Declarator Parser::parseDeclarator(const Specifiers& specifiers, Naming naming) {
  Declarator declarator{nullptr, token_.location, specifiers.type, specifiers.attributes};
  try {
    completeDeclarator(specifiers, declarator, naming);
  } catch (const Rejection&) {
    rejectedNames_.insert(declarator.name);
    throw;
  }
  return declarator;
}

void Parser::completeDeclarator(const Specifiers& specifiers, Declarator& declarator,
                                Naming naming) {
  StackedList steps(derivations_);
  parseDerivations(declarator, naming);
  if (naming == Naming::Named && accept(K::KwAsm)) {
    expect(K::LeftParen);
    declarator.attributes.asmName = expectSymbolName();
    expect(K::RightParen);
  }
  parseAttributes(declarator.attributes);

  if (declarator.attributes.vectorSize != 0) applyVectorSize(context_, declarator);
  auto derivationsLeft = std::ranges::count_if(
      steps.items(), [](const Derivation& step) { return step.kind != Derivation::Attribute; });
  for (size_t i = steps.items().size(); i-- > 0;) {
    // Wherever the attribute stands, it is safe to give it to all that the declarator leads to.
    if (declarator.attributes.has(Attributes::kMayAlias) && !declarator.type->isFunction()) {
      declarator.type = types_.aliasingAnything(declarator.type);
    }
    const Derivation& step = steps.items()[i];
    if (step.kind == Derivation::Attribute) {
      applyInnerAttributes(declarator, step);
    } else {
      derive(declarator, step, --derivationsLeft == 0 && naming == Naming::Parameter);
    }
  }
  if (declarator.attributes.has(Attributes::kNoReturn) && declarator.type->isPointer()) {
    declarator.type = types_.marked(declarator.type, Mark::NoReturn);
  }
  if (declarator.attributes.has(Attributes::kUntracked)) {
    declarator.type = types_.marked(declarator.type, Mark::Untracked);
  }
  if (declarator.attributes.has(Attributes::kMicrosoftAbi)) {
    declarator.type = types_.withMicrosoftAbi(declarator.type);
  }
  if (declarator.attributes.has(Attributes::kHasMode)) {
    declarator.type =
        applyMode(context_, declarator.type, declarator.attributes, declarator.location);
  }
  if (specifiers.isAutoType && !steps.items().empty()) {
    context_.reject(declarator.location,
                    "'__auto_type' needs a plain identifier as its declarator");
  }
  if (specifiers.isImplicitInt && context_.language.standard != Standard::C89) {
    context_.warn("implicit-int", declarator.location, "the type defaults to 'int'");
  }
}

void Parser::parseDerivations(Declarator& declarator, Naming naming) {
  parseAttributes(declarator.attributes);
  if (at(K::Star)) return parsePointer(declarator, naming);
  if (at(K::Identifier) && naming != Naming::Abstract) {
    declarator.name = token_.identifier;
    declarator.location = advance();
  } else if (at(K::LeftParen)) {
    Nested nested(*this);
    Location location = advance();
    Attributes& attributes = declarator.attributes;
    uint64_t flagsBefore = attributes.flags;
    uint32_t alignmentBefore = std::exchange(attributes.alignment, 0);
    parseAttributes(attributes);
    Derivation inner{Derivation::Attribute, location};
    inner.alignment = std::exchange(attributes.alignment, alignmentBefore);
    // In `void (__attribute__((noreturn)) *f())()`, it is f's result that does not return.
    constexpr uint64_t kOfPointee = Attributes::kNoReturn | Attributes::kPure |
                                    Attributes::kConstFunction | Attributes::kMicrosoftAbi;
    if (at(K::Star)) inner.flags = attributes.flags & ~flagsBefore & kOfPointee;
    attributes.flags &= ~inner.flags;
    if (atNestedDeclarator(naming)) {
      parseDerivations(declarator, naming);
      parseAttributes(attributes);
      expect(K::RightParen);
      if (inner.alignment != 0 || inner.flags != 0) derivations_.push_back(inner);
    } else {
      derivations_.push_back(parseParameterList(location));
    }
  } else if (naming == Naming::Named) {
    rejectToken("an identifier or '('");
  }
  for (;;) {
    if (at(K::LeftParen)) {
      derivations_.push_back(parseParameterList(advance()));
    } else if (!at(K::LeftBracket)) {
      return;
    } else if (atAttribute()) {
      parseAttributeList(declarator.attributes);
    } else {
      derivations_.push_back(parseArraySuffix(naming));
    }
  }
}

void Parser::parsePointer(Declarator& declarator, Naming naming) {
  Nested nested(*this);
  Derivation pointer{Derivation::Pointer, advance()};
  // Most of the attributes here belong to the declaration, and not to the pointer.
  Attributes& attributes = declarator.attributes;
  uint64_t flagsBefore = attributes.flags;
  uint32_t alignmentBefore = std::exchange(attributes.alignment, 0);
  pointer.qualifiers = parseQualifiers(attributes);
  Derivation inner{Derivation::Attribute, pointer.location};
  inner.alignment = std::exchange(attributes.alignment, alignmentBefore);
  inner.flags = attributes.flags & ~flagsBefore & (Attributes::kPacked | Attributes::kMicrosoftAbi);
  attributes.flags &= ~inner.flags;
  parseDerivations(declarator, naming);
  if (inner.alignment != 0 || inner.flags != 0) derivations_.push_back(inner);
  derivations_.push_back(pointer);
}

void Parser::applyInnerAttributes(Declarator& declarator, const Derivation& step) {
  const Type*& type = declarator.type;
  if (step.alignment != 0 && !type->isFunction()) type = types_.aligned(type, step.alignment);
  if (step.flags & Attributes::kNoReturn) type = types_.marked(type, Mark::NoReturn);
  if (!(step.flags & Attributes::kMicrosoftAbi)) return;
  if (type->isFunction() || (type->isPointer() && type->base->isFunction())) {
    type = types_.withMicrosoftAbi(type);
  } else {
    declarator.attributes.flags |= Attributes::kMicrosoftAbi;
  }
}

/// After a `(`: whether a declarator follows, and not the parameters of an unnamed function.
bool Parser::atNestedDeclarator(Naming naming) {
  if (naming == Naming::Named) return true;
  if (at(K::Identifier)) return naming == Naming::Parameter && !isTypedefName(token_.identifier);
  return at(K::Star) || at(K::LeftParen) || at(K::LeftBracket);
}

Qualifiers Parser::parseQualifiers(Attributes& attributes) {
  for (Qualifiers qualifiers = 0;; advance()) {
    parseAttributes(attributes);
    if (token_.kind < K::KwConst || token_.kind > K::KwAtomic) return qualifiers;
    qualifiers |= qualifierOf(token_.kind);
  }
}

Parser::Derivation Parser::parseArraySuffix(Naming naming) {
  Derivation array{Derivation::Array, advance()};
  Attributes ignored;
  array.qualifiers = parseQualifiers(ignored);
  array.isStatic = accept(K::KwStatic);
  array.qualifiers |= parseQualifiers(ignored);
  if (at(K::Star) && peek().is(K::RightBracket) && !array.isStatic) {
    if (!openParameters_ || naming == Naming::Named) {
      context_.reject(token_.location, "'[*]' is allowed only in a prototype");
    }
    openParameters_->hasUnspecifiedLength = true;
    array.length =
        build_.local(build_.newLocal(nullptr, types_.intType(), advance()), array.location);
  } else if (!at(K::RightBracket) || array.isStatic) {
    // Where no array can vary, a `const` variable counts as a constant, as in clang.
    bool mustBeConstant = inMember_ || context_.scopes.atFileScope();
    Override plain(build_.folding, mustBeConstant ? Folding::Constant : Folding::Immediate);
    array.length = rvalue(context_, parseAssignment());
  }
  expect(K::RightBracket);
  return array;
}

/// Starts after the `(`.
Parser::Derivation Parser::parseParameterList(Location location) {
  Nested nested(*this);
  ParameterList& list = *build_.arena().make<ParameterList>();
  Scopes::Scope scope(context_.scopes);
  Override open(openParameters_, &list);
  Override ownSizes(context_.pendingSizes, nullptr);
  StackedList parameters(parameters_);
  if (at(K::Identifier) && !atDeclaration()) {
    parseIdentifierList(parameters);
  } else if (!at(K::RightParen)) {
    parseParameterDeclarations(list, parameters);
  } else {
    list.hasPrototype = context_.language.standard >= Standard::C23;
    // A definition may lean on an earlier prototype.
    if (!list.hasPrototype && context_.diagnostics.mayWarn("strict-prototypes") &&
        !peek().is(K::LeftBrace))
      context_.warn("strict-prototypes", location,
                    "this declaration of a function is not a prototype");
  }
  expect(K::RightParen);
  list.parameters = build_.arena().copy<Local*>(parameters.items());
  list.bindings = context_.scopes.innermostBindings();
  list.sizes = context_.pendingSizes;
  return {.kind = Derivation::Function, .location = location, .parameters = &list};
}

void Parser::parseParameterDeclarations(ParameterList& list, StackedList<Local*>& parameters) {
  list.hasPrototype = true;
  do {
    bool mayEnd = !parameters.items().empty() || context_.language.standard >= Standard::C23;
    if (mayEnd && accept(K::Ellipsis)) {
      list.isVariadic = true;
      return;
    }
    if (!atDeclaration() && !atAttribute()) {
      if (at(K::Identifier))
        context_.reject(token_.location, "unknown type name ", token_.identifier);
      rejectToken("a parameter's declaration");
    }
    Specifiers specifiers = parseSpecifiers();
    Declarator declarator = parseDeclarator(specifiers, Naming::Parameter);
    const Type* type = checkParameterType(context_, specifiers, declarator);
    if (type->isVoid() && !declarator.name) {
      if (!parameters.items().empty() || !at(K::RightParen) || type->qualifiers != 0 ||
          specifiers.storage != Storage::None) {
        context_.reject(specifiers.location, "'void' must be the only parameter, and unqualified");
      }
      return;
    }
    Local* parameter = addParameter(declarator.name, type, declarator.location);
    parameter->isRegister = specifiers.storage == Storage::Register;
    parameter->isMaybeUnused = declarator.attributes.has(Attributes::kMaybeUnused);
    parameter->isArrayParameter = declarator.type->isArray();
    parameters.add(parameter);
  } while (accept(K::Comma));
}

void Parser::parseIdentifierList(StackedList<Local*>& parameters) {
  do {
    if (at(K::Identifier) && isTypedefName(token_.identifier)) rejectToken("a parameter's name");
    Location location = token_.location;
    parameters.add(addParameter(expectIdentifier(), types_.intType(), location));
  } while (accept(K::Comma));
}

Local* Parser::addParameter(Identifier* name, const Type* type, Location location) {
  Local* parameter = build_.newLocal(name, type, location);
  if (!name) return parameter;
  requireNewName(context_, name, location);
  if (name->ordinary) parameter->shadowed = name->ordinary->decl;
  context_.scopes.bind(name, parameter);
  return parameter;
}

void Parser::derive(Declarator& declarator, const Derivation& step, bool isParameterItself) {
  const Type*& type = declarator.type;
  Location location = declarator.name ? declarator.location : step.location;
  declarator.parameters = step.parameters;
  if (step.kind == Derivation::Function) {
    type = checkFunctionType(context_, type, *step.parameters, location);
  } else if (step.kind == Derivation::Pointer) {
    type = types_.pointerTo(type);
    if (step.qualifiers != 0) type = checkQualifiers(context_, type, step.qualifiers, location);
  } else {
    if ((step.qualifiers != 0 || step.isStatic) && !isParameterItself) {
      context_.error(location,
                     "'static' and qualifiers belong only in a parameter's first brackets");
    }
    declarator.arrayQualifiers = step.qualifiers;
    // A parameter becomes a pointer, so nothing will ask for its size.
    bool needsNoSize = isParameterItself && step.length && step.length->type->isInteger() &&
                       !step.length->is(ExprKind::Integer) && !step.length->hasSideEffects;
    type = checkArrayType(context_, type, needsNoSize ? nullptr : step.length, location);
  }
}

Parser::TypeName Parser::parseTypeName() {
  if (!startsTypeName(token_)) rejectToken("a type");
  Override ownSizes(context_.pendingSizes, nullptr);
  Specifiers specifiers = parseSpecifiers();
  requirePlainType(specifiers, "a type name");
  Declarator declarator = parseDeclarator(specifiers, Naming::Abstract);
  if (specifiers.attributes.has(Attributes::kHasAlignas) &&
      !(at(K::RightParen) && peek().is(K::LeftBrace))) {
    context_.error(specifiers.location, "alignment specified for a type name");
  }
  checkAlignas(context_, declarator);
  return {applyTypeAttributes(context_, declarator.type, declarator.attributes),
          context_.pendingSizes};
}

}  // namespace minicc::c
