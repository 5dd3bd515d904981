// Construction of types and their variants, and the rules that relate types to each other.
#include "frontend/ast/type.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "frontend/ast/limits.h"

namespace minicc::c {
namespace {

constexpr uint64_t kPointerSize = 8;
constexpr uint64_t kLargestAtomicSize = 16;

uint64_t basicSize(TypeKind kind) {
  using enum TypeKind;
  if (kind <= UnsignedChar || kind == Void) return 1;
  if (kind <= UnsignedShort || kind == Float16) return 2;
  if (kind <= UnsignedInt || kind == Float) return 4;
  if (kind <= UnsignedLongLong || kind == Double) return 8;
  return 16;
}

TypeKind unsignedTwin(TypeKind kind) { return static_cast<TypeKind>(static_cast<int>(kind) | 1); }

/// Sets the alignment of a variant that takes it from its plain type.
void inheritAlignment(Type& type) {
  if (type.hasOwnAlignment) return;
  type.alignment = type.plain->alignment;
  if (type.has(kAtomic) && std::has_single_bit(type.size) && type.size <= kLargestAtomicSize) {
    type.alignment = std::max<uint32_t>(type.alignment, type.size);
  }
}

bool sameVariant(const Type& left, const Type& right) {
  return left.qualifiers == right.qualifiers && left.mayAlias == right.mayAlias &&
         left.marks == right.marks && left.hasOwnAlignment == right.hasOwnAlignment &&
         left.typedefDecl == right.typedefDecl &&
         (!left.hasOwnAlignment || left.alignment == right.alignment);
}

}  // namespace

const Member* Record::find(const Identifier* name) const {
  auto entry = std::partition_point(index.begin(), index.end(),
                                    [&](const IndexEntry& other) { return other.name < name; });
  return entry != index.end() && entry->name == name ? entry->member : nullptr;
}

const Type* Type::innermostElement() const {
  const Type* type = this;
  while (type->isArray()) type = type->base;
  return type;
}

TypeTable::TypeTable(Arena& arena, bool charIsSigned) : arena_(arena) {
  for (size_t i = 0; i < basic_.size(); ++i) {
    Type& type = basic_[i];
    type.kind = static_cast<TypeKind>(i);
    type.plain = &type;
    type.isComplete = !type.isVoid();
    type.size = type.alignment = basicSize(type.kind);
    type.isSigned = type.isInteger() && !type.isBool() && unsignedTwin(type.kind) != type.kind;
  }
  basic_[static_cast<int>(TypeKind::Char)].isSigned = charIsSigned;

  auto addTwin = [&](Twin which, const Type* original) {
    Type& type = twins_[static_cast<int>(which)] = *original;
    type.plain = &type;
    type.twin = which;
  };
  addTwin(Twin::Float32, basic(TypeKind::Float));
  addTwin(Twin::Float64, doubleType());
  addTwin(Twin::Float32x, doubleType());
  addTwin(Twin::Float64x, basic(TypeKind::LongDouble));
  addTwin(Twin::NullPointer, voidPointer());
}

const Type* TypeTable::integer(uint64_t size, bool isSigned) const {
  using enum TypeKind;
  constexpr TypeKind kBySize[] = {SignedChar, Short, Int, Long, Int128};
  TypeKind kind = kBySize[std::countr_zero(size)];
  return basic(isSigned ? kind : unsignedTwin(kind));
}

const Type* TypeTable::toUnsigned(const Type* integer) const {
  return basic(integer->isCharacter() ? TypeKind::UnsignedChar : unsignedTwin(integer->kind));
}

Type* TypeTable::add(TypeKind kind, const Type* base) {
  Type* type = arena_.make<Type>();
  type->kind = kind;
  type->plain = type;
  type->base = base;
  type->isVariablyModified = base && base->isVariablyModified;
  if (base) type->partCount += base->partCount;
  return type;
}

const Type* TypeTable::addPointer(const Type* type) {
  Type* pointer = add(TypeKind::Pointer, type);
  pointer->isComplete = true;
  pointer->size = pointer->alignment = kPointerSize;
  return type->pointer = pointer;
}

const Type* TypeTable::complexOf(const Type* part) {
  part = part->enumeration ? basic(part->kind) : part->plain;
  for (const Type* known : complex_) {
    if (known->base == part) return known;
  }
  Type* type = add(TypeKind::Complex, part);
  type->isComplete = true;
  type->size = 2 * part->size;
  type->alignment = type->base->alignment;
  return complex_.emplace_back(type);
}

const Type* TypeTable::vectorOf(const Type* element, uint64_t length) {
  for (const Type* known : vectors_) {
    if (known->base == element && known->length == length) return known;
  }
  Type* type = add(TypeKind::Vector, element);
  type->isComplete = true;
  type->length = length;
  type->size = type->alignment = element->size * length;
  return vectors_.emplace_back(type);
}

const Type* TypeTable::unsizedArrayOf(const Type* element) {
  Type* type = add(TypeKind::Array, element);
  type->alignment = element->alignment;
  return type;
}

const Type* TypeTable::arrayOf(const Type* element, uint64_t length) {
  return variableArrayOf(element, length, nullptr, nullptr);
}

const Type* TypeTable::variableArrayOf(const Type* element, uint64_t length, Local* sizeVariable,
                                       Local* lengthVariable) {
  Type* type = add(TypeKind::Array, element);
  type->isComplete = true;
  type->alignment = element->alignment;
  type->length = length;
  type->size = sizeVariable ? 0 : element->size * length;
  type->sizeVariable = sizeVariable;
  type->lengthVariable = lengthVariable;
  if (sizeVariable) type->isVariablyModified = true;
  return type;
}

const Type* TypeTable::withElement(const Type* array, const Type* element) {
  if (element == array->base) return array;
  const Type* type = array->isComplete ? variableArrayOf(element, array->length,
                                                         array->sizeVariable, array->lengthVariable)
                                       : unsizedArrayOf(element);
  return array->hasOwnAlignment ? aligned(type, array->alignment) : type;
}

const Type* TypeTable::function(const Type* result, std::span<const Type* const> parameters,
                                bool isVariadic) {
  Type* type = add(TypeKind::Function, result);
  type->size = 1;  // GNU C steps function pointers by bytes
  type->hasPrototype = true;
  type->isVariadic = isVariadic;
  type->parameters = arena_.copy(parameters);
  for (const Type* parameter : parameters) {
    type->partCount = std::min(type->partCount + parameter->partCount, kMaxTypeParts + 1);
  }
  return type;
}

const Type* TypeTable::functionWithoutPrototype(const Type* result) {
  Type* type = add(TypeKind::Function, result);
  type->size = 1;
  return type;
}

const Type* TypeTable::newRecord(TypeKind kind, const Identifier* tag, Location location) {
  Type* type = add(kind, nullptr);
  type->record = arena_.make<Record>();
  type->record->tag = tag;
  type->record->location = location;
  return type;
}

const Type* TypeTable::newEnumeration(const Identifier* tag, Location location) {
  Type* type = add(TypeKind::UnsignedInt, nullptr);
  type->size = type->alignment = intType()->size;
  type->enumeration = arena_.make<Enumeration>();
  type->enumeration->tag = tag;
  type->enumeration->location = location;
  return type;
}

void TypeTable::completeRecord(const Type* type, uint64_t size, uint32_t alignment, bool mayAlias) {
  Type* plain = const_cast<Type*>(type->plain);
  plain->alignment = alignment;
  for (Type* variant = plain; variant; variant = variant->nextVariant) {
    variant->isComplete = true;
    variant->size = size;
    if (mayAlias) variant->mayAlias = true;
    inheritAlignment(*variant);
  }
}

void TypeTable::completeEnumeration(const Type* type, const Type* underlying, bool mayAlias) {
  completeRecord(type, underlying->size, underlying->alignment, mayAlias);
  for (Type* variant = const_cast<Type*>(type->plain); variant; variant = variant->nextVariant) {
    variant->kind = underlying->kind;
    variant->isSigned = underlying->isSigned;
  }
}

// The variants that no typedef names come first in the list, and those of each typedef together.
const Type* TypeTable::variant(const Type& wanted) {
  const Type* unnamed = wanted.plain;
  const Type*& first = wanted.typedefDecl ? firstVariantOf_[wanted.typedefDecl] : unnamed;
  const Type* last = first ? first : wanted.plain;
  for (;; last = last->nextVariant) {
    if (sameVariant(*last, wanted)) return last;
    if (!last->nextVariant || last->nextVariant->typedefDecl != last->typedefDecl) break;
  }
  Type* type = arena_.make<Type>(wanted);
  type->pointer = nullptr;
  type->nextVariant = last->nextVariant;
  inheritAlignment(*type);
  if (!first) first = type;
  return last->nextVariant = type;
}

const Type* TypeTable::addQualifiers(const Type* type, Qualifiers qualifiers) {
  if (type->isArray()) return withElement(type, qualified(type->base, qualifiers));
  if (type->isFunction()) return type;
  Type wanted = *type;
  wanted.qualifiers |= qualifiers;
  return variant(wanted);
}

const Type* TypeTable::unqualified(const Type* type) {
  return type->isArray() ? withElement(type->plain, unqualified(type->base)) : type->plain;
}

const Type* TypeTable::without(const Type* type, Qualifiers qualifiers) {
  Type wanted = *type;
  wanted.qualifiers &= ~qualifiers;
  return variant(wanted);
}

const Type* TypeTable::aligned(const Type* type, uint32_t alignment) {
  Type wanted = *type;
  wanted.hasOwnAlignment = true;
  wanted.alignment = alignment;
  return variant(wanted);
}

const Type* TypeTable::aliasingAnything(const Type* type) {
  Type wanted = *type;
  wanted.mayAlias = true;
  return variant(wanted);
}

const Type* TypeTable::marked(const Type* type, Mark mark) {
  if (mark != Mark::MaybeUnused && type->isPointer() && type->base->isFunction()) {
    return qualified(pointerTo(marked(type->base, mark)), type->qualifiers);
  }
  Type wanted = *type;
  wanted.marks.set(mark);
  return variant(wanted);
}

const Type* TypeTable::withMicrosoftAbi(const Type* type) {
  if (type->isArray()) return withElement(type, withMicrosoftAbi(type->base));
  if (type->isPointer())
    return qualified(pointerTo(withMicrosoftAbi(type->base)), type->qualifiers);
  if (!type->isFunction() || type->isMicrosoftAbi) return type;
  // It is a type of its own, which is compatible with no function that lacks the attribute.
  Type* made = arena_.make<Type>(*type);
  made->plain = made;
  made->pointer = made->nextVariant = nullptr;
  made->typedefDecl = nullptr;
  made->isMicrosoftAbi = true;
  return made;
}

const Type* TypeTable::named(const Type* type, const Decl* typedefDecl) {
  Type wanted = *type;
  wanted.typedefDecl = typedefDecl;
  return variant(wanted);
}

const Type* TypeTable::promoted(const Type* type) const {
  if (type->kind < TypeKind::Int) return intType();
  return type->isInteger() ? basic(type->kind) : type->plain;
}

const Type* TypeTable::promotedArgument(const Type* type) const {
  return type->plain == basic(TypeKind::Float) ? doubleType() : promoted(type);
}

const Type* TypeTable::commonInteger(const Type* left, const Type* right) const {
  if (left->kind < right->kind) std::swap(left, right);
  // `left` now has the higher rank. It wins, but loses its sign if it cannot hold all of `right`.
  bool losesSign = left->isSigned && !right->isSigned && left->size == right->size;
  return basic(losesSign ? unsignedTwin(left->kind) : left->kind);
}

const Type* TypeTable::common(const Type* left, const Type* right) {
  if (left->isComplex() || right->isComplex()) {
    if (left->plain == right->plain) return left->plain;
    return complexOf(
        common(left->isComplex() ? left->base : left, right->isComplex() ? right->base : right));
  }
  if (left->isFloating() || right->isFloating()) {
    // Among types of one format, `_Float64` wins over `double`, and that over `_Float32x`.
    auto rank = [](const Type* type) {
      return std::pair(type->kind, type->twin == Twin::None      ? 1
                                   : type->twin >= Twin::Float32 ? 2
                                                                 : 0);
    };
    return (rank(left) < rank(right) ? right : left)->plain;
  }
  return commonInteger(promoted(left), promoted(right));
}

bool TypeTable::compatible(const Type* left, const Type* right) const {
  return left == right ||
         (left->innermostElement()->qualifiers == right->innermostElement()->qualifiers &&
          compatibleUnqualified(left, right));
}

bool TypeTable::compatibleUnqualified(const Type* left, const Type* right) const {
  if (left->plain == right->plain) return true;
  if (left->kind != right->kind || left->twin != right->twin) return false;
  switch (left->kind) {
    case TypeKind::Pointer: return compatible(left->base, right->base);
    case TypeKind::Array:
      return compatibleUnqualified(left->base, right->base) &&
             (!left->hasConstantLength() || !right->hasConstantLength() ||
              left->length == right->length);
    case TypeKind::Function: return compatibleFunctions(left, right);
    default:
      // An enumeration is compatible with its underlying type, but not with another enumeration.
      return left->isInteger() && !(left->enumeration && right->enumeration);
  }
}

bool TypeTable::compatibleParameters(const Type* left, const Type* right) const {
  if (left->has(kAtomic) != right->has(kAtomic)) return false;
  if (compatibleUnqualified(left, right)) return true;
  if (right->record && right->record->isTransparent) std::swap(left, right);
  if (!left->record || !left->record->isTransparent) return false;
  return std::any_of(
      left->record->members.begin(), left->record->members.end(),
      [&](const Member& member) { return compatibleUnqualified(member.type, right); });
}

bool TypeTable::compatibleFunctions(const Type* left, const Type* right) const {
  if (!compatibleUnqualified(left->base, right->base) ||
      left->isMicrosoftAbi != right->isMicrosoftAbi ||
      left->base->has(kAtomic) != right->base->has(kAtomic))
    return false;
  if (!left->hasPrototype) std::swap(left, right);
  if (!right->hasPrototype) {
    return !left->isVariadic &&
           std::all_of(left->parameters.begin(), left->parameters.end(), [&](const Type* type) {
             return promotedArgument(type)->kind == type->kind;
           });
  }
  return left->isVariadic == right->isVariadic &&
         std::equal(left->parameters.begin(), left->parameters.end(), right->parameters.begin(),
                    right->parameters.end(),
                    [&](const Type* a, const Type* b) { return compatibleParameters(a, b); });
}

const Type* TypeTable::composite(const Type* left, const Type* right) {
  if (left->plain == right->plain || left->kind != right->kind || !left->base) return left;
  const Type* base = composite(left->base, right->base);
  if (left->isPointer()) return qualified(pointerTo(base), left->qualifiers);
  if (left->isArray()) {
    bool rightKnowsMore =
        !left->isComplete || (!left->hasConstantLength() && right->hasConstantLength());
    const Type* sized = rightKnowsMore ? right : left;
    return sized->base->isVariablyModified ? sized : withElement(sized, base);
  }
  if (!left->hasPrototype) std::swap(left, right);
  auto likeLeft = [&](const Type* made) {
    return left->isMicrosoftAbi ? withMicrosoftAbi(made) : made;
  };
  if (!left->hasPrototype)
    return base == left->base ? left : likeLeft(functionWithoutPrototype(base));
  std::vector<const Type*> parameters(left->parameters.begin(), left->parameters.end());
  for (size_t i = 0; i < right->parameters.size(); ++i) {
    parameters[i] = composite(parameters[i], right->parameters[i]);
  }
  bool isSame = base == left->base &&
                std::equal(parameters.begin(), parameters.end(), left->parameters.begin());
  return isSame ? left : likeLeft(function(base, parameters, left->isVariadic));
}

}  // namespace minicc::c
