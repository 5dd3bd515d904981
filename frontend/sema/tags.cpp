#include "frontend/sema/tags.h"

#include <algorithm>

#include "frontend/ast/constant.h"
#include "frontend/ast/layout.h"
#include "frontend/ast/limits.h"
#include "frontend/sema/conversions.h"

namespace minicc::c {
namespace {

TokenKind keywordOf(const Type* type) {
  if (type->enumeration) return TokenKind::KwEnum;
  return type->is(TypeKind::Union) ? TokenKind::KwUnion : TokenKind::KwStruct;
}

bool& isBeingDefined(const Type* type) {
  return type->record ? type->record->isBeingDefined : type->enumeration->isBeingDefined;
}

const Type* declareTag(Context& context, TokenKind keyword, Identifier* name, Location location) {
  TypeKind kind = keyword == TokenKind::KwUnion ? TypeKind::Union : TypeKind::Struct;
  const Type* type = keyword == TokenKind::KwEnum ? context.types.newEnumeration(name, location)
                                                  : context.types.newRecord(kind, name, location);
  if (name) context.scopes.bind(name->tag, type, nullptr);
  return type;
}

uint8_t checkBitWidth(Context& context, const Declarator& declarator, Expr* width) {
  const Type* type = declarator.type;
  Location location = declarator.location;
  if (!type->isInteger() || type->has(kAtomic)) {
    context.reject(location, "bit-field has the invalid type ", type);
  }
  if (declarator.attributes.has(Attributes::kHasAlignas)) {
    context.error(location, "alignment specified for a bit-field");
  }
  Int128 bits = integerOf(checkIntegerConstant(context, width, "the width of a bit-field"));
  if (bits < 0) context.reject(location, "bit-field has a negative width");
  if (bits == 0 && declarator.name) {
    context.reject(location, "the bit-field ", declarator.name, " has zero width");
  }
  if (bits > (type->isBool() ? 1 : type->bits())) {
    context.reject(location, "the width of the bit-field exceeds its type ", type);
  }
  return bits;
}

void checkFlexibleArrays(Context& context, const Type* type) {
  std::span<const Member> members = type->record->members;
  bool followsName = false;
  for (const Member& member : members) {
    if (!member.type->isComplete) {
      context.noteExtension(member.location, "flexible array members", Standard::C99);
      std::string_view fault = type->is(TypeKind::Union)    ? " is in a union"
                               : &member != &members.back() ? " is not at the end of its struct"
                               : !followsName               ? " is the only named member"
                                                            : "";
      if (!fault.empty()) {
        context.error(member.location, "the flexible array member ", member.name, fault);
      }
    }
    if (!member.isPadding()) followsName = true;
  }
}

void indexMembers(Context& context, Record& record) {
  auto innerIndex = [](const Member& member) {
    return member.name || member.isBitField ? std::span<Record::IndexEntry>()
                                            : member.type->record->index;
  };
  size_t count = 0;
  for (const Member& member : record.members) count += member.name ? 1 : innerIndex(member).size();
  record.index = {context.unit.arena.allocate<Record::IndexEntry>(count), count};
  auto next = record.index.begin();
  for (const Member& member : record.members) {
    if (member.name) *next++ = {member.name, &member};
    for (const Record::IndexEntry& inner : innerIndex(member)) *next++ = {inner.name, &member};
  }
  std::sort(record.index.begin(), record.index.end(), [](const auto& a, const auto& b) {
    return a.name != b.name ? a.name < b.name : a.member < b.member;
  });

  // The index is in order of address, but which duplicate is reported must not depend on that.
  const Record::IndexEntry* duplicate = nullptr;
  auto rank = [](const Record::IndexEntry* entry) {
    return std::pair(entry->member, entry->name->name());
  };
  for (size_t i = 1; i < count; ++i) {
    const Record::IndexEntry* entry = &record.index[i];
    if (entry->name != record.index[i - 1].name) continue;
    if (!duplicate || rank(entry) < rank(duplicate)) duplicate = entry;
  }
  if (!duplicate) return;
  const Member* member = duplicate->member;
  while (!member->name) member = member->type->record->find(duplicate->name);
  context.error(member->location, "duplicate member ", member->name);
}

Int128 valueOf(const Enumerator& enumerator) {
  return wrapToBits(enumerator.value, enumerator.type->bits(), enumerator.type->isSigned);
}

bool fits(Int128 value, const Type* type) {
  return wrapToBits(value, type->bits(), type->isSigned) == value;
}

}  // namespace

const Type* checkTag(Context& context, TokenKind keyword, Identifier* name, TagUse use,
                     Location location) {
  const Binding* known = name ? name->tag : nullptr;
  if (use != TagUse::Reference && !context.scopes.isInnermost(known)) known = nullptr;
  const Type* type = known ? known->type : declareTag(context, keyword, name, location);
  if (keywordOf(type) != keyword) context.reject(location, name, " is the wrong kind of tag");
  if (use != TagUse::Definition) return type;
  bool hasContents = type->record ? type->isComplete : !type->enumeration->enumerators.empty();
  if (hasContents || isBeingDefined(type)) {
    context.error(location, "redefinition of ", type);
    type = declareTag(context, keyword, name, location);
  }
  isBeingDefined(type) = true;
  (type->record ? type->record->location : type->enumeration->location) = location;
  return type;
}

Member checkMemberDeclaration(Context& context, const Declarator& declarator, Expr* width) {
  const Type* type = declarator.type;
  Location location = declarator.location;
  if (type->isFunction()) context.reject(location, "a member cannot be a function");
  if (!type->isComplete && !type->isArray()) {
    context.reject(location, "member has the incomplete type ", type);
  }
  if (type->isVariableLength() || (type->isVariablyModified && !context.function)) {
    context.reject(location, "a member of variably modified type is not supported");
  }
  if (!width) checkAlignas(context, declarator);
  return {.name = declarator.name,
          .type = type,
          .location = location,
          .alignment = declarator.attributes.alignment,
          .isPacked = declarator.attributes.has(Attributes::kPacked),
          .isBitField = width != nullptr,
          .bitWidth = width ? checkBitWidth(context, declarator, width) : uint8_t{0}};
}

void completeRecord(Context& context, const Type* type, std::span<const Member> members,
                    const Attributes& attributes, uint32_t packing) {
  Record& record = *type->record;
  bool isUnion = type->is(TypeKind::Union);
  record.members = context.unit.arena.copy(members);
  record.isBeingDefined = false;
  record.isMaybeUnused = attributes.has(Attributes::kMaybeUnused);
  record.isTransparent = isUnion && attributes.has(Attributes::kTransparentUnion);
  record.hasConstMember = std::any_of(members.begin(), members.end(), [](const Member& member) {
    const Type* element = member.type->innermostElement();
    return element->has(kConst) || (element->record && element->record->hasConstMember);
  });
  record.hasVolatileMember = std::ranges::any_of(
      members, [](const Member& member) { return member.type->holdsVolatile(); });
  if (members.empty()) context.noteExtension(record.location, "empty structures or unions");
  checkFlexibleArrays(context, type);
  indexMembers(context, record);
  LayoutRules rules{isUnion, attributes.has(Attributes::kPacked), attributes.alignment, packing};
  auto [size, alignment] = layOutMembers(record.members, rules);
  if (size > kMaxTypeSize) {
    context.reject(record.location, type, " is larger than ", kMaxTypeSize,
                   " bytes, which is minicc's limit");
  }
  context.types.completeRecord(type, size, alignment, attributes.has(Attributes::kMayAlias));
}

void fixUnderlyingType(Context& context, const Type* type, const Type* underlying,
                       Location location) {
  if (!underlying->isInteger() || underlying->enumeration || underlying->isInt128()) {
    context.reject(location, underlying, " cannot underlie an enumeration");
  }
  if (type->isComplete && (!type->enumeration->hasFixedType || type->kind != underlying->kind)) {
    context.reject(location, type, " has another underlying type already");
  }
  type->enumeration->hasFixedType = true;
  context.types.completeEnumeration(type, underlying->plain, false);
}

Enumerator* declareEnumerator(Context& context, const Type* enumeration, Identifier* name,
                              Expr* value, const Enumerator* previous, Location location) {
  const Type* type = context.types.intType();
  Int128 number = 0;
  if (value) {
    value = checkIntegerConstant(context, value, "the value of an enumerator");
    number = integerOf(value);
    // Until the list ends, what is no int keeps the type of its expression.
    type = value->type->isInt128()
               ? context.types.integer(sizeof(int64_t), number <= INT64_MAX)
               : context.types.integer(value->type->size, value->type->isSigned);
  } else if (previous) {
    number = valueOf(*previous) + 1;
    type = number > UINT32_MAX && previous->type->size < sizeof(int64_t)
               ? context.types.integer(sizeof(int64_t), false)
               : previous->type;
    if (context.language.standard >= Standard::C23 && !fits(number, type))
      type = context.types.integer(sizeof(int64_t), type->isSigned);
  }
  bool isFixed = enumeration->enumeration->hasFixedType;
  if (isFixed) type = enumeration;
  if (!fits(number, type) || (type->isBool() && number > 1))
    context.error(location, "overflow in enumeration values");
  requireNewName(context, name, location);
  if (!isFixed && fits(number, context.types.intType())) type = context.types.intType();
  if (!isFixed && type != context.types.intType())
    context.noteExtension(location, "enumerators outside the range of 'int'", Standard::C23);
  auto* enumerator = context.unit.arena.make<Enumerator>(
      Decl{DeclKind::Enumerator, location, name, type}, static_cast<int64_t>(number));
  context.scopes.bind(name, enumerator);
  return enumerator;
}

void completeEnumeration(Context& context, const Type* type,
                         std::span<Enumerator* const> enumerators, const Attributes& attributes) {
  Enumeration& enumeration = *type->enumeration;
  enumeration.isBeingDefined = false;
  enumeration.enumerators = context.unit.arena.copy(enumerators);
  if (enumeration.hasFixedType) return;

  TypeTable& types = context.types;
  Int128 lowest = 0;
  Int128 highest = 0;
  for (const Enumerator* enumerator : enumerators) {
    lowest = std::min(lowest, valueOf(*enumerator));
    highest = std::max(highest, valueOf(*enumerator));
  }
  auto holdsAll = [&](const Type* other) { return fits(lowest, other) && fits(highest, other); };
  uint64_t size = attributes.has(Attributes::kPacked) ? 1 : types.intType()->size;
  const Type* underlying = types.integer(size, lowest < 0);
  while (!holdsAll(underlying) && size < sizeof(int64_t)) {
    underlying = types.integer(size *= 2, lowest < 0);
  }
  if (attributes.has(Attributes::kHasMode)) {
    underlying = applyMode(context, underlying, attributes, enumeration.location);
  }
  if (!holdsAll(underlying)) {
    context.error(enumeration.location, "the enumeration's values do not fit in ", underlying);
  }
  types.completeEnumeration(type, underlying, attributes.has(Attributes::kMayAlias));
  for (Enumerator* enumerator : enumerators) {
    if (enumerator->type != types.intType()) enumerator->type = type;
  }
}

}  // namespace minicc::c
