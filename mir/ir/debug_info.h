// What a debugger needs to know about the source: its types, functions, scopes and variables.
//
// It lies beside the code, not in it, so no pass can be swayed by it. Instructions name no scope:
// a scope is a stretch of the source, and an instruction is in the scopes that hold its location.
// The only link from a function is Slot::variable.
//
// A front end fills this in at its own pace. Nothing reads it until the module is complete.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mir/ir/operand.h"
#include "mir/support/location.h"

namespace minicc {

/// An id that refers to nothing means `void`.
using DebugTypeId = Id<struct DebugTypeTag>;
using DebugVariableId = Id<struct DebugVariableTag>;

enum class DebugTypeKind : uint8_t {
  // These have a name and a size.
  Boolean,
  Signed,
  Unsigned,
  SignedChar,
  UnsignedChar,
  Float,
  Complex,
  // These derive from `base`.
  Pointer,
  Const,
  Volatile,
  Restrict,
  Atomic,
  Typedef,
  Array,
  Function,  ///< `base` is the result, and the members are the parameters.
  Enum,      ///< `base` is the integer type, and the members are the enumerators.
  // These have members and a size.
  Struct,
  Union,
};

struct DebugMember {
  std::string_view name = {};
  DebugTypeId type = {};
  int64_t number = 0;     ///< A field's offset in bits, or an enumerator's value.
  uint32_t bitWidth = 0;  ///< Non-zero for a bit-field.
};

struct DebugType {
  DebugTypeKind kind;
  std::string_view name = {};
  uint64_t size = 0;
  DebugTypeId base = {};
  Location location = {};
  /// A structure, union or enumeration that is only declared; a function without a prototype.
  bool isIncomplete = false;
  bool isVector = false;  ///< An array that is passed and computed with as a whole.
  bool isVariadic = false;
  std::optional<uint64_t> count = {};  ///< An array's length, if it is a constant.
  DebugVariableId countVariable = {};  ///< Or the nameless local variable that holds it.
  std::vector<DebugMember> members = {};
};

struct DebugVariable {
  std::string_view name = {};
  DebugTypeId type = {};
  Location location = {};
  /// Where a global or a static local is. Any other variable is in the slot that names it.
  SymbolId symbol = {};
  bool isParameter = false;
  /// The slot holds the variable's address, as for an array of variable length.
  bool isIndirect = false;
  uint32_t alignment = 1;  ///< What its slot asks for.
};

struct DebugScope {
  Location begin = {};  ///< Its first token.
  Location end = {};    ///< Its last token.
  uint32_t parent = 0;  ///< An index in DebugFunction::scopes.
  std::vector<DebugVariableId> variables = {};
};

struct DebugFunction {
  SymbolId symbol;
  std::string_view name = {};
  DebugTypeId type = {};
  Location location = {};
  /// In the order in which they open. The first is the body, and lists the parameters first.
  std::vector<DebugScope> scopes = {};
};

/// A `#define` or an `#undef`.
struct DebugMacro {
  Location location;  ///< None if it holds from before the source begins.
  std::string text;   ///< "NAME VALUE" or "NAME(a,b) VALUE"; to remove it, "NAME".
};

/// Names must live as long as the module: see Module::keep.
struct DebugInfo {
  IdVector<DebugTypeId, DebugType> types;
  IdVector<DebugVariableId, DebugVariable> variables;
  std::vector<DebugVariableId> globals;
  /// Every function with a body, even one that is only inlined.
  std::vector<DebugFunction> functions;
  std::vector<DebugMacro> macros;  ///< In the order in which they were read.
};

}  // namespace minicc
