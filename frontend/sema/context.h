// What the semantic checks share. The checks themselves are free functions, grouped by topic, which
// the parser calls as soon as it has read a construct.
#pragma once

#include <unordered_map>
#include <vector>

#include "frontend/ast/unit.h"
#include "frontend/lex/identifier_table.h"
#include "frontend/sema/scopes.h"
#include "frontend/sema/tree_builder.h"
#include "mir/support/diagnostics.h"
#include "mir/support/text.h"

namespace minicc::c {

class FunctionChecker;

/// Thrown after an error that leaves nothing to go on with. The parser catches it, and skips to the
/// end of the declarator, condition or statement. So no check ever meets a broken operand.
struct Rejection {};

struct Context {
  Context(Unit& unit, const LanguageOptions& language, IdentifierTable& identifiers,
          Diagnostics& diagnostics)
      : unit(unit),
        types(unit.types),
        language(language),
        identifiers(identifiers),
        diagnostics(diagnostics),
        scopes(unit.arena),
        build(unit) {}

  /// Reports an error, after which checking goes on.
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] void error(Location location, const Parts&... parts) {
    diagnostics.error(location, concat(parts...));
  }
  template <class... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void reject(Location location, const Parts&... parts) {
    error(location, parts...);
    throw Rejection();
  }
  template <class... Parts>
  [[gnu::cold, gnu::noinline]] void warn(WarningName warning, Location location,
                                         const Parts&... parts) {
    if (diagnostics.mayWarn(warning)) diagnostics.warning(warning, location, concat(parts...));
  }
  /// For -pedantic: the program uses what no standard has, or none before `since`.
  void noteExtension(Location location, std::string_view what, std::optional<Standard> since = {}) {
    if (!diagnostics.mayWarn("pedantic") || inExtension || (since && language.standard >= *since))
      return;
    warn("pedantic", location, since ? "this version of " : "", "ISO C does not have ", what);
  }

  void addPendingSize(Expr* size) { pendingSizes = build.sequence(pendingSizes, size); }

  Unit& unit;
  TypeTable& types;
  const LanguageOptions& language;
  IdentifierTable& identifiers;
  Diagnostics& diagnostics;
  Scopes scopes;
  TreeBuilder build;
  bool inExtension = false;  ///< after `__extension__`
  /// The latest `sizeof` of a pointer variable, and that variable.
  std::pair<const Expr*, const Local*> pointerSize;
  FunctionChecker* function = nullptr;  ///< null outside a function's body

  /// Computes the sizes of the variable-length arrays in the type that is being read. Whoever uses
  /// the type takes this expression, and evaluates it first.
  Expr* pendingSizes = nullptr;
  /// Things with linkage that only a block has declared, and that are therefore out of sight.
  std::unordered_map<const Identifier*, Global*> hiddenExterns;
  /// What pragmas have said about names that were not declared yet.
  std::unordered_map<const Identifier*, Attributes> pendingAttributes;
  std::vector<DefaultVisibility> visibilityStack;  ///< #pragma GCC visibility
  const Type* vaListTag = nullptr;                 ///< the element of __builtin_va_list
};

/// Gives a variable another value for the lifetime of this object.
template <class T>
class Override {
 public:
  Override(T& variable, std::type_identity_t<T> value)
      : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

}  // namespace minicc::c
