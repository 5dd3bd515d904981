// C's types, with the sizes that the x86-64 psABI gives them.
//
// A type is one pointer. `const int` is a *variant* of `int`: a copy that differs only in its
// qualifiers and attributes, and whose `plain` field leads back to the original. An enumeration has
// the kind of its underlying integer type, so arithmetic never needs to know about enumerations.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "mir/support/arena.h"
#include "mir/support/flags.h"
#include "mir/support/location.h"

namespace minicc::c {

struct Decl;
struct Enumerator;
struct Identifier;
struct Local;
struct Type;

/// Integers are in order of rank, each signed type before its unsigned twin.
enum class TypeKind : uint8_t {
  Bool,
  Char,
  SignedChar,
  UnsignedChar,
  Short,
  UnsignedShort,
  Int,
  UnsignedInt,
  Long,
  UnsignedLong,
  LongLong,
  UnsignedLongLong,
  Int128,
  UnsignedInt128,
  Float16,
  Float,
  Double,
  LongDouble,
  Float128,
  Complex,
  Pointer,
  Void,
  Vector,
  Array,
  Function,
  Struct,
  Union,
};

enum class Twin : uint8_t { None, Float32x, Float64x, Float32, Float64, NullPointer };

using Qualifiers = uint8_t;
inline constexpr Qualifiers kConst = 1;
inline constexpr Qualifiers kVolatile = 2;
inline constexpr Qualifiers kRestrict = 4;
inline constexpr Qualifiers kAtomic = 8;

struct Member {
  const Identifier* name = nullptr;  ///< null for padding and for an anonymous struct or union
  const Type* type = nullptr;
  uint64_t offset = 0;  ///< in bytes; for a bit-field, that of the unit through which it is reached
  Location location = {};
  uint32_t alignment = 0;  ///< what the declaration asks for, until layout settles it
  bool isPacked = false;
  bool isBitField = false;
  uint8_t bitWidth = 0;
  uint8_t bitOffset = 0;  ///< from the unit's least significant bit
  uint8_t unitSize = 0;   ///< the bytes that an access to the bit-field may touch

  bool isPadding() const { return isBitField && !name; }
};

/// A struct or a union.
struct Record {
  struct IndexEntry {
    const Identifier* name;
    const Member* member;
  };

  const Identifier* tag = nullptr;
  Location location;
  bool isBeingDefined = false;
  bool hasConstMember = false;
  bool hasVolatileMember = false;
  bool isMaybeUnused = false;
  bool isTransparent = false;  ///< a union that is passed as its first member
  std::span<Member> members;
  std::span<IndexEntry> index;  ///< every name in reach, sorted by its address

  /// The member called `name`, or the anonymous member that holds it, or null.
  const Member* find(const Identifier* name) const;
};

struct Enumeration {
  const Identifier* tag = nullptr;
  Location location;
  bool isBeingDefined = false;
  bool hasFixedType = false;  ///< `enum e : long`
  std::span<Enumerator*> enumerators;
};

/// What an attribute says of a variant of a type. It stays compatible with the others.
enum class Mark : uint8_t {
  Untracked = 1 << 0,  ///< a function with `nocf_check`
  NoReturn = 1 << 1,   ///< a function that a pointer leads to; it only silences warnings
  MaybeUnused = 1 << 2,
};

struct Type {
  TypeKind kind = TypeKind::Void;
  Qualifiers qualifiers = 0;
  bool isComplete : 1 = false;
  bool isSigned : 1 = false;
  bool isVariablyModified : 1 = false;  ///< has a variable-length array somewhere inside
  bool hasPrototype : 1 = false;
  bool isVariadic : 1 = false;
  bool mayAlias : 1 = false;
  bool isMicrosoftAbi : 1 = false;  ///< a function type that `ms_abi` has made
  /// `_Float32` is a *twin* of `float`: a type of its own that works the same way. So is
  /// `nullptr_t` of `void *`.
  Twin twin : 3 = Twin::None;
  bool hasOwnAlignment : 1 = false;  ///< a variant whose alignment an attribute has set
  Flags<Mark> marks = {};
  uint32_t alignment = 1;
  uint32_t partCount = 1;  ///< itself, and the types that it is derived from
  uint64_t size = 0;
  const Type* plain = nullptr;
  const Type* base = nullptr;       ///< the pointee, the element, the result or the complex part
  uint64_t length = 0;              ///< of a vector, or an array of constant length
  Local* sizeVariable = nullptr;    ///< holds `sizeof` a variable-length array at run time
  Local* lengthVariable = nullptr;  ///< holds its length, unless that is a constant
  std::span<const Type* const> parameters;
  Record* record = nullptr;
  Enumeration* enumeration = nullptr;
  /// Kept only for debug information. Its type is the one that the name stands for.
  const Decl* typedefDecl = nullptr;
  mutable const Type* pointer = nullptr;  ///< the pointer to this type, once it is made
  mutable Type* nextVariant = nullptr;

  bool is(TypeKind other) const { return kind == other; }
  bool isVoid() const { return kind == TypeKind::Void; }
  bool isBool() const { return kind == TypeKind::Bool; }
  bool isInteger() const { return kind <= TypeKind::UnsignedInt128; }
  bool isInt128() const { return kind == TypeKind::Int128 || kind == TypeKind::UnsignedInt128; }
  bool isCharacter() const { return kind >= TypeKind::Char && kind <= TypeKind::UnsignedChar; }
  bool isFloating() const { return kind >= TypeKind::Float16 && kind <= TypeKind::Float128; }
  /// The processor cannot compute with it, so libgcc does.
  bool isSoftFloat() const { return kind == TypeKind::Float16 || kind == TypeKind::Float128; }
  bool isReal() const { return kind <= TypeKind::Float128; }
  bool isComplex() const { return kind == TypeKind::Complex; }
  bool isArithmetic() const { return kind <= TypeKind::Complex; }
  bool isPointer() const { return kind == TypeKind::Pointer; }
  bool isScalar() const { return kind <= TypeKind::Pointer; }
  bool isVector() const { return kind == TypeKind::Vector; }
  bool isArray() const { return kind == TypeKind::Array; }
  bool isFunction() const { return kind == TypeKind::Function; }
  bool isRecord() const { return kind >= TypeKind::Struct; }
  bool isAggregate() const { return isArray() || isRecord(); }
  bool isVariableLength() const { return sizeVariable != nullptr; }
  /// An array whose own length is a constant, whatever its elements' sizes are.
  bool hasConstantLength() const { return isComplete && length != kVariableLength; }
  bool has(Qualifiers wanted) const { return (qualifiers & wanted) != 0; }
  unsigned bits() const { return size * 8; }

  /// The type itself, or for an array of any rank, the type of its scalars or records.
  const Type* innermostElement() const;
  /// Whether it is volatile, or any part of it is.
  bool holdsVolatile() const {
    const Type* element = innermostElement();
    return element->has(kVolatile) || (element->record && element->record->hasVolatileMember);
  }

  static constexpr uint64_t kVariableLength = UINT64_MAX;
};

/// Makes and owns the types of one translation unit.
class TypeTable {
 public:
  TypeTable(Arena& arena, bool charIsSigned);

  /// `void`, or an integer or real floating type.
  const Type* basic(TypeKind kind) const { return &basic_[static_cast<int>(kind)]; }
  const Type* voidType() const { return basic(TypeKind::Void); }
  const Type* boolType() const { return basic(TypeKind::Bool); }
  const Type* charType() const { return basic(TypeKind::Char); }
  const Type* intType() const { return basic(TypeKind::Int); }
  const Type* longType() const { return basic(TypeKind::Long); }
  const Type* sizeType() const { return basic(TypeKind::UnsignedLong); }
  const Type* doubleType() const { return basic(TypeKind::Double); }
  const Type* twin(Twin which) const { return &twins_[static_cast<int>(which)]; }
  const Type* voidPointer() { return pointerTo(voidType()); }
  /// The integer type of lowest rank that has `size` bytes.
  const Type* integer(uint64_t size, bool isSigned) const;

  const Type* toUnsigned(const Type* integer) const;

  const Type* pointerTo(const Type* type) {
    return type->pointer ? type->pointer : addPointer(type);
  }
  const Type* complexOf(const Type* part);
  const Type* vectorOf(const Type* element, uint64_t length);
  /// What comparing two such vectors gives.
  const Type* masksOf(const Type* vector) {
    return vectorOf(integer(vector->base->size, true), vector->length);
  }
  const Type* arrayOf(const Type* element, uint64_t length);
  const Type* unsizedArrayOf(const Type* element);
  const Type* variableArrayOf(const Type* element, uint64_t length, Local* sizeVariable,
                              Local* lengthVariable);
  const Type* function(const Type* result, std::span<const Type* const> parameters,
                       bool isVariadic);
  const Type* functionWithoutPrototype(const Type* result);
  const Type* newRecord(TypeKind kind, const Identifier* tag, Location location);
  const Type* newEnumeration(const Identifier* tag, Location location);

  /// Gives a record and all its variants their size.
  void completeRecord(const Type* type, uint64_t size, uint32_t alignment, bool mayAlias);
  void completeEnumeration(const Type* type, const Type* underlying, bool mayAlias);

  /// Adds qualifiers. Those of an array go to its elements.
  const Type* qualified(const Type* type, Qualifiers qualifiers) {
    return (qualifiers & ~type->qualifiers) != 0 ? addQualifiers(type, qualifiers) : type;
  }
  /// Drops the qualifiers, also those of an array's elements.
  const Type* unqualified(const Type* type);
  const Type* without(const Type* type, Qualifiers qualifiers);
  const Type* aligned(const Type* type, uint32_t alignment);
  const Type* aliasingAnything(const Type* type);
  /// A mark of a function goes through a pointer to it.
  const Type* marked(const Type* type, Mark mark);
  /// Of a function, or of pointers to one, or arrays of those. Any other type stays as it is.
  const Type* withMicrosoftAbi(const Type* type);
  const Type* named(const Type* type, const Decl* typedefDecl);

  /// The type after the integer promotions.
  const Type* promoted(const Type* type) const;
  /// The type after the default argument promotions.
  const Type* promotedArgument(const Type* type) const;
  /// The result of the usual arithmetic conversions.
  const Type* common(const Type* left, const Type* right);

  /// Whether two types are compatible (C17 6.2.7), their outermost qualifiers included.
  bool compatible(const Type* left, const Type* right) const;
  /// The same, apart from the outermost qualifiers (for arrays, those of their elements).
  bool compatibleUnqualified(const Type* left, const Type* right) const;
  /// What two compatible types know together.
  const Type* composite(const Type* left, const Type* right);

 private:
  Type* add(TypeKind kind, const Type* base);
  const Type* addPointer(const Type* type);
  const Type* addQualifiers(const Type* type, Qualifiers qualifiers);
  const Type* variant(const Type& wanted);
  const Type* withElement(const Type* array, const Type* element);
  const Type* commonInteger(const Type* left, const Type* right) const;
  bool compatibleFunctions(const Type* left, const Type* right) const;
  bool compatibleParameters(const Type* left, const Type* right) const;

  Arena& arena_;
  std::array<Type, static_cast<int>(TypeKind::Void) + 1> basic_;
  std::array<Type, static_cast<int>(Twin::NullPointer) + 1> twins_;
  std::vector<const Type*> complex_;
  std::vector<const Type*> vectors_;
  std::unordered_map<const Decl*, const Type*> firstVariantOf_;
};

/// libgcc names a function after the "modes" of its types: `__floattidf`, `__muldc3`.
inline char modeLetter(const Type* real) {
  return "hsdxt"[static_cast<int>(real->kind) - static_cast<int>(TypeKind::Float16)];
}

/// The type as a cast would spell it: `int (*)[4]`.
std::string spell(const Type* type);

/// In a message, types and names stand in single quotes.
void appendPart(std::string& text, const Type* type);
void appendPart(std::string& text, const Identifier* name);

}  // namespace minicc::c
