// The constraints on declarations (C17 6.7, 6.9), and how several declarations of one name combine.
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

/// After None, in the order of the keywords.
enum class Storage : uint8_t { None, Typedef, Extern, Static, Auto, Register };

/// What stands before the declarators of a declaration.
struct Specifiers {
  const Type* type = nullptr;
  Location location;
  Storage storage = Storage::None;
  bool isThreadLocal = false;
  bool isConstexpr = false;
  bool isInline = false;
  bool isNoReturn = false;
  bool isAutoType = false;  ///< `type` then only carries the qualifiers
  bool isImplicitInt = false;
  bool definesRecord = false;
  Attributes attributes;
};

struct ParameterList {
  std::span<Local* const> parameters;
  bool hasPrototype = false;
  bool isVariadic = false;
  bool hasUnspecifiedLength = false;  ///< a `[*]`
  Binding* bindings = nullptr;        ///< all that the list declares, for a body to see again
  Expr* sizes = nullptr;              ///< see Context::pendingSizes
};

struct Declarator {
  Identifier* name = nullptr;
  Location location = {};
  const Type* type = nullptr;
  Attributes attributes = {};                 ///< those of the specifiers too
  const ParameterList* parameters = nullptr;  ///< if the name itself is followed by one
  Qualifiers arrayQualifiers = 0;             ///< in a parameter's brackets
};

void mergeAttributes(Context& context, Attributes& into, const Attributes& from);
/// Extends a list of Attributes that has spaces between its words.
void addWords(Context& context, const Identifier*& list, std::string_view words);
/// The type that the mode attribute makes of `type`.
const Type* applyMode(Context& context, const Type* type, const Attributes& attributes,
                      Location location);
/// Makes a vector of the declarator's type, before any pointer or array is derived from it.
void applyVectorSize(Context& context, Declarator& declarator);
/// Applies the attributes that belong to the type in a typedef or a type name.
const Type* applyTypeAttributes(Context& context, const Type* type, const Attributes& attributes);
const Type* checkQualifiers(Context& context, const Type* type, Qualifiers qualifiers,
                            Location location);

/// `length` is null for `[]`.
const Type* checkArrayType(Context& context, const Type* element, Expr* length, Location location);
const Type* checkFunctionType(Context& context, const Type* result, const ParameterList& list,
                              Location location);
void checkAlignas(Context& context, const Declarator& declarator);

/// Refuses a name that the innermost scope has declared already.
void requireNewName(Context& context, const Identifier* name, Location location);

void declareTypedef(Context& context, const Specifiers& specifiers, const Declarator& declarator);
/// The type that a parameter has inside its function.
const Type* checkParameterType(Context& context, const Specifiers& specifiers,
                               const Declarator& declarator);
Local* declareLocal(Context& context, const Specifiers& specifiers, const Declarator& declarator);
/// A function, or a variable that is not automatic. `isDefinition`: a body or initializer follows.
Global* declareGlobal(Context& context, const Specifiers& specifiers, const Declarator& declarator,
                      bool isDefinition);
/// For a call of a name that is not declared.
Binding* declareImplicitly(Context& context, Identifier* name, Location location);

/// Checks a variable that needs storage, once its initializer has been read.
void requireStorage(Context& context, const Decl& variable);
/// At the end of the file.
void finishTentativeDefinitions(Context& context);

}  // namespace minicc::c
