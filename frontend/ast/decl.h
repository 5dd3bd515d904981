// The things that a name can stand for: variables, functions, typedefs and enumerators.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "frontend/ast/builtin.h"
#include "frontend/ast/type.h"
#include "frontend/options.h"

namespace minicc::c {

struct Expr;
struct Global;

/// What attributes, _Alignas, _Noreturn and an asm label say about a declaration.
struct Attributes {
  enum Flag : uint64_t {
    kPacked = 1 << 0,
    kMayAlias = 1 << 1,
    kTransparentUnion = 1 << 2,
    kWeak = 1 << 3,
    kWeakReference = 1 << 4,
    kUsed = 1 << 5,
    kCommon = 1 << 6,
    kNoCommon = 1 << 7,
    kConstructor = 1 << 8,
    kDestructor = 1 << 9,
    kNoReturn = 1 << 10,
    kReturnsTwice = 1 << 11,
    kNoInline = 1 << 12,
    kAlwaysInline = 1 << 13,
    kGnuInline = 1 << 14,
    kCold = 1 << 15,
    kPure = 1 << 16,
    kConstFunction = 1 << 17,
    kNoReorder = 1 << 18,
    kHasVisibility = 1 << 19,
    kHasAlignas = 1 << 20,
    kHasMode = 1 << 21,
    kSimd = 1 << 22,
    kUnavailable = 1 << 23,
    kRetain = 1 << 24,
    kInitialExec = 1 << 25,
    kOpaque = 1 << 26,
    kStackProtect = 1 << 27,
    kNoPlt = 1 << 28,
    kUntracked = 1 << 29,
    kMustTail = 1 << 30,
    kHasThreadModel = 1ULL << 31,
    kMicrosoftAbi = 1ULL << 32,
    kMaybeUnused = 1ULL << 33,
    kWantsResultUsed = 1ULL << 34,
    kDeprecated = 1ULL << 35,
    kFallthrough = 1ULL << 36,
    kExternallyVisible = 1ULL << 37,
  };
  static constexpr uint16_t kDefaultPriority = UINT16_MAX;

  uint64_t flags = 0;
  uint32_t alignment = 0;   ///< 0 if none is asked for
  uint32_t vectorSize = 0;  ///< in bytes; 0 if the type is no vector
  uint16_t constructorPriority = kDefaultPriority;
  uint16_t destructorPriority = kDefaultPriority;
  DefaultVisibility visibility = DefaultVisibility::Default;
  TypeKind mode = TypeKind::Void;  ///< a type of the width that the mode attribute names
  bool modeIsComplex = false;
  const Identifier* asmName = nullptr;
  const Identifier* section = nullptr;
  const Identifier* alias = nullptr;
  const Identifier* options = nullptr;  ///< flags for this function alone, between spaces
  Global* cleanup = nullptr;
  const Identifier* diagnostic = nullptr;  ///< the text of `error` or `warning`
  bool isDiagnosticError = false;
  bool isIndirect = false;             ///< `alias` names the resolver of an `ifunc`
  const Identifier* clones = nullptr;  ///< what `target_clones` lists, between commas
  uint8_t allocationSize[2] = {};  ///< the arguments, from 1, whose product is the result's size

  const Identifier* versions = nullptr;  ///< what each `symver` names, between spaces
  // These count the arguments from 1 too.
  struct Format {
    bool isScanf = false;
    uint8_t string = 0;
    uint8_t firstValue = 0;
  } format = {};
  uint8_t translatedFormat = 0;   ///< `format_arg`
  uint32_t nonNullArguments = 0;  ///< a bit for each
  /// `access`: four bits for each pointer, naming the argument that counts its elements.
  uint64_t lengthArguments = 0;
  static constexpr unsigned kLengthBits = 4, kLastLength = 15;

  unsigned lengthOfArgument(size_t pointer) const {
    return pointer > kLastLength ? 0 : lengthArguments >> kLengthBits * pointer & kLastLength;
  }
  bool has(uint64_t wanted) const { return (flags & wanted) != 0; }
};

enum class DeclKind : uint8_t { Typedef, Enumerator, Local, Global };

struct Decl {
  DeclKind kind;
  Location location;
  const Identifier* name;  ///< null for what the compiler makes up
  const Type* type;
};

struct Enumerator : Decl {
  int64_t value;  ///< to be read as its type says
};

/// A parameter, an automatic variable, or a temporary.
struct Local : Decl {
  uint32_t index;  ///< dense within a function
  uint32_t alignment = 0;
  bool isRegister = false;
  bool isMaybeUnused = false;
  bool isArrayParameter = false;
  bool isAssigned = false;  ///< so far, by `=`
  uint32_t mentions = 0;
  const Decl* shadowed = nullptr;  ///< what its name meant before
  Expr* constantValue = nullptr;   ///< of a const variable that is initialized with a number
  const Identifier* asmRegister = nullptr;
  const Global* cleanup = nullptr;
};

/// An address in static data: `target + addend`, less the address of `minus` if there is one.
struct AddressConstant {
  Global* target = nullptr;  ///< null for a plain number
  Global* minus = nullptr;
  int64_t addend = 0;
};

/// The initial contents of a static object. The bytes past `bytes` are zero.
struct StaticData {
  struct Address {
    uint64_t offset;
    uint64_t size;
    AddressConstant value;
  };

  std::string_view bytes;
  std::span<const Address> addresses;  ///< by rising offset
  uint64_t extent = 0;  ///< exceeds the type's size if a flexible array member is initialized
};

enum class Linkage : uint8_t { None, Internal, External };

/// Anything that has an address at link time. All declarations of it share one Global.
struct Global : Decl {
  enum class Role : uint8_t { Declared, String, CompoundLiteral, Label };

  uint32_t index;     ///< dense within the translation unit
  uint32_t rank = 0;  ///< the place of its definition among those of the unit
  Role role = Role::Declared;
  Linkage linkage = Linkage::None;
  Builtin builtin = Builtin::None;
  bool builtinIsKnown : 1 = false;  ///< `builtin` is looked up at the first call
  bool isDefined : 1 = false;       ///< has a body or an initializer
  bool isTentative : 1 = false;     ///< is zero unless an initializer turns up
  bool hasInitializer : 1 = false;
  bool isBeingInitialized : 1 = false;
  bool isThreadLocal : 1 = false;
  bool isConstexpr : 1 = false;
  // Of a function, when its definition began.
  bool lacksDeclaration : 1 = false;
  bool lacksPrototype : 1 = false;
  bool hasNoAddress : 1 = false;  ///< a compound literal in a block, read by a static initializer
  bool isImplicit : 1 = false;    ///< so far declared only by a call
  bool isMentioned : 1 = false;
  bool isInline : 1 = false;
  bool isInlineOnly : 1 = false;  ///< the body provides no external definition
  bool hasExternalDeclaration : 1 = false;
  bool hasPlainInlineDeclaration : 1 = false;
  /// An inline function that wants to know how much room its arguments point to.
  bool asksObjectSize : 1 = false;
  /// A bit for each argument whose room ends with the member that it points into.
  uint16_t memberArguments = 0;
  static constexpr size_t kMostMemberArguments = 16;
  Attributes attributes{};
  StaticData data{};
  const Type* oldStyleType = nullptr;  ///< a prototype made from a definition that had none

  bool isFunction() const { return type->isFunction(); }
  /// Whether nothing in the running program can change it.
  bool isReadOnly() const {
    return role == Role::String ||
           (type->innermostElement()->qualifiers & (kConst | kVolatile | kAtomic)) == kConst;
  }
};

}  // namespace minicc::c
