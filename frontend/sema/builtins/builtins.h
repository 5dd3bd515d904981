// The functions that the compiler knows: `__builtin_` names, the atomic families, and the part of
// the C library whose meaning helps to make good code.
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

/// For __has_builtin.
bool isBuiltinName(std::string_view name);

/// Declares an undeclared name at file scope if it is a builtin's; returns null otherwise. Nothing
/// is declared ahead of its use, so a builtin costs nothing at start-up.
Binding* declareBuiltin(Context& context, Identifier* name);
/// Declares __builtin_va_list and the other built-in names of types.
void declareBuiltinTypes(Context& context);

inline bool isBuiltinBinding(const Binding* binding) {
  return binding->decl->kind == DeclKind::Global && !binding->decl->location;
}

/// The prototype of the library function of this name, or null.
const Type* libraryFunctionType(Context& context, const Identifier* name);
/// Adds what is known of a function that the program has declared, if it is the library's.
void recognizeLibraryFunction(Context& context, Global& function);
/// Gives another symbol to a `static inline` function that has a library function's name, since
/// `__builtin_memset` within such a `memset` means the library's. Call it before the first use.
void yieldLibraryName(Context& context, Global& function);

/// A builtin that is declared as `f(...)` takes its arguments unpromoted, and checks them itself.
inline bool isTypeGeneric(const Type* function) {
  return function->isVariadic && function->parameters.empty();
}

struct BuiltinCall {
  Context& context;
  const Global& function;
  const Type* type;
  std::span<Expr*> arguments;
  Location location;

  void requireArguments(size_t count) const;
  FunctionChecker& enclosingFunction() const;
  template <class... Parts>
  [[noreturn]] void rejectArgument(size_t index, Parts... requirement) const {
    context.reject(arguments[index]->location, "argument ", index + 1, " of ", function.name,
                   " must be ", requirement...);
  }
  /// Evaluates the arguments from `first` on for their effects, and then `result`.
  Expr* afterArguments(size_t first, Expr* result) const;
};

/// Returns null if the call is to stay a call of the library's function.
Expr* rewriteBuiltinCall(const BuiltinCall& call);
Expr* rewriteLibraryCall(const BuiltinCall& call);
Expr* rewriteIntegerBuiltin(const BuiltinCall& call);
Expr* rewriteFloatingBuiltin(const BuiltinCall& call);
Expr* rewriteAtomicBuiltin(const BuiltinCall& call);
Expr* rewriteMachineBuiltin(const BuiltinCall& call);

// vectors.cpp
/// As declareBuiltin, for the names of <immintrin.h>.
Binding* declareIntrinsic(Context& context, Identifier* name);
Expr* rewriteVectorBuiltin(const BuiltinCall& call);
/// Null unless the function's features have an instruction for this function of the library.
Expr* rewriteAsInstruction(const BuiltinCall& call, std::string_view name);

// questions.cpp
Expr* rewriteConstantP(const BuiltinCall& call);
Expr* rewriteObjectSize(const BuiltinCall& call, int kind);
Expr* rewriteCheckedFunction(const BuiltinCall& call);
/// Adds to the arguments of a function that asks for their sizes what only C's types can tell.
void noteObjectSizes(Context& context, const Global& callee, std::span<Expr*> arguments);

/// What a name like `__atomic_fetch_add` or `__sync_or_and_fetch` does.
struct AtomicUpdate {
  ExprKind operation;
  bool yieldsOldValue;
};
std::optional<AtomicUpdate> findAtomicUpdate(std::string_view name);
/// Removes the size in bytes from a name like `__sync_fetch_and_add_4`, and returns it; or else 0.
unsigned takeAtomicSize(std::string_view& name);

Expr* checkVaArg(Context& context, Expr* list, const Type* type, Location location);

}  // namespace minicc::c
