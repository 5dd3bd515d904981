#include "frontend/lower/debug_describer.h"

#include "frontend/lex/token.h"

namespace minicc::c {
namespace {

using Kind = DebugTypeKind;

constexpr std::pair<Qualifiers, Kind> kQualifierKinds[] = {{kConst, Kind::Const},
                                                           {kVolatile, Kind::Volatile},
                                                           {kRestrict, Kind::Restrict},
                                                           {kAtomic, Kind::Atomic}};

Kind kindOfNumber(const Type* type) {
  if (type->isBool()) return Kind::Boolean;
  if (type->isComplex()) return Kind::Complex;
  if (type->isFloating()) return Kind::Float;
  if (type->isCharacter()) return type->isSigned ? Kind::SignedChar : Kind::UnsignedChar;
  return type->isSigned ? Kind::Signed : Kind::Unsigned;
}

}  // namespace

DebugDescriber::DebugDescriber(Module& module, TypeTable& types)
    : module_(module), types_(types), info_(*(module.debugInfo = std::make_unique<DebugInfo>())) {}

std::string_view DebugDescriber::nameOf(const Identifier* name) {
  return name ? module_.keep(name->name()) : std::string_view();
}

DebugTypeId DebugDescriber::describe(const Type* type) {
  if (type->qualifiers == 0 && !type->typedefDecl) type = type->plain;
  if (type == types_.voidType()) return {};
  if (auto known = known_.find(type); known != known_.end()) return known->second;
  DebugTypeId id = info_.types.add(describeNew(type));
  known_.emplace(type, id);
  return id;
}

/// Peels off one qualifier, or else a typedef.
DebugType DebugDescriber::describeNew(const Type* type) {
  const Decl* name = type->typedefDecl;
  Qualifiers own = type->qualifiers & ~(name ? name->type->qualifiers : 0);
  for (auto [qualifier, kind] : kQualifierKinds) {
    if (own & qualifier) return {.kind = kind, .base = describe(types_.without(type, qualifier))};
  }
  if (!name) return describePlain(type);
  return {Kind::Typedef, nameOf(name->name), 0, describe(name->type), name->location};
}

DebugType DebugDescriber::describePlain(const Type* type) {
  if (type->record || type->enumeration) {
    tagged_.push_back(type);
    return {type->enumeration           ? Kind::Enum
            : type->is(TypeKind::Union) ? Kind::Union
                                        : Kind::Struct};
  }
  if (type->isArithmetic()) return {kindOfNumber(type), module_.keep(spell(type)), type->size};
  DebugType derived{.kind = Kind::Pointer, .size = type->size, .base = describe(type->base)};
  if (type->isArray() || type->isVector()) {
    derived.kind = Kind::Array;
    derived.isVector = type->isVector();
    if (type->hasConstantLength()) derived.count = type->length;
  } else if (type->isFunction()) {
    derived.kind = Kind::Function;
    derived.isIncomplete = !type->hasPrototype;
    derived.isVariadic = type->isVariadic;
    for (const Type* parameter : type->parameters)
      derived.members.push_back({.type = describe(parameter)});
  }
  return derived;
}

void DebugDescriber::addMembers(const Type* type) {
  DebugTypeId id = known_.at(type);
  DebugType described{
      .kind = info_.types[id].kind, .size = type->size, .isIncomplete = !type->isComplete};
  if (const Enumeration* enumeration = type->enumeration) {
    described.name = nameOf(enumeration->tag);
    described.location = enumeration->location;
    described.base = describe(types_.basic(type->kind));
    for (const Enumerator* each : enumeration->enumerators) {
      described.members.push_back({.name = nameOf(each->name), .number = each->value});
    }
  } else {
    described.name = nameOf(type->record->tag);
    described.location = type->record->location;
    for (const Member& member : type->record->members) {
      if (member.isPadding()) continue;
      auto position = static_cast<int64_t>(member.offset * 8 + member.bitOffset);
      described.members.push_back(
          {nameOf(member.name), describe(member.type), position, member.bitWidth});
    }
  }
  info_.types[id] = std::move(described);
}

DebugVariableId DebugDescriber::describe(const Decl& variable, DebugVariable details) {
  details.name = nameOf(variable.name);
  details.type = describe(variable.type);
  details.location = variable.location;
  return info_.variables.add(details);
}

void DebugDescriber::addGlobal(const Global& variable, SymbolId symbol) {
  info_.globals.push_back(describe(variable, {.symbol = symbol}));
}

void DebugDescriber::beginFunction(const FunctionDefinition& definition, SymbolId symbol) {
  const Global& function = *definition.function;
  info_.functions.push_back(
      {symbol, nameOf(function.name), describe(definition.type), function.location});
  scope_ = 0;
  openScope(function.location, definition.body->end);
}

void DebugDescriber::openScope(Location begin, Location end) {
  std::vector<DebugScope>& scopes = info_.functions.back().scopes;
  scopes.push_back({begin, end, scope_});
  scope_ = scopes.size() - 1;
}

void DebugDescriber::closeScope() {
  std::vector<DebugScope>& scopes = info_.functions.back().scopes;
  uint32_t closed = std::exchange(scope_, scopes[scope_].parent);
  if (closed + 1 == scopes.size() && scopes.back().variables.empty()) scopes.pop_back();
}

DebugVariableId DebugDescriber::addVariable(const Decl& variable, DebugVariable details) {
  return info_.functions.back().scopes[scope_].variables.emplace_back(describe(variable, details));
}

void DebugDescriber::noteLength(const Type* array, DebugVariableId length) {
  DebugTypeId id = describe(array->plain);
  info_.types[id].countVariable = length;
}

void DebugDescriber::finish() {
  // Members bring in more structures.
  while (!tagged_.empty()) {
    const Type* type = tagged_.back();
    tagged_.pop_back();
    addMembers(type);
  }
}

}  // namespace minicc::c
