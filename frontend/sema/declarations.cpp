#include "frontend/sema/declarations.h"

#include "frontend/ast/limits.h"
#include "frontend/sema/builtins/builtins.h"

namespace minicc::c {
namespace {

template <class... Parts>
[[noreturn]] void rejectConflict(Context& context, Location location, const Decl& previous,
                                 Parts... parts) {
  context.error(location, parts...);
  if (previous.location) context.diagnostics.note(previous.location, "previously declared here");
  throw Rejection();
}

Global* linkedGlobal(const Binding* binding) {
  if (!binding || binding->decl->kind != DeclKind::Global) return nullptr;
  auto* global = static_cast<Global*>(binding->decl);
  return global->linkage == Linkage::None ? nullptr : global;
}

/// What an earlier declaration with linkage made of `name`, whether it is in sight or not.
Global* findLinked(Context& context, const Identifier* name) {
  for (const Binding* binding = name->ordinary; binding; binding = binding->shadowed) {
    if (Global* global = linkedGlobal(binding)) return global;
  }
  if (context.hiddenExterns.empty()) return nullptr;
  auto hidden = context.hiddenExterns.find(name);
  return hidden == context.hiddenExterns.end() ? nullptr : hidden->second;
}

void obeyVisibilityPragma(const Context& context, Attributes& attributes) {
  if (context.visibilityStack.empty() || attributes.has(Attributes::kHasVisibility)) return;
  attributes.flags |= Attributes::kHasVisibility;
  attributes.visibility = context.visibilityStack.back();
}

Global* addLinked(Context& context, const Identifier* name, const Type* type, Location location) {
  Global* global = context.unit.addGlobal(name, type, location);
  global->linkage = Linkage::External;
  if (!context.scopes.atFileScope()) context.hiddenExterns.emplace(name, global);
  obeyVisibilityPragma(context, global->attributes);
  if (context.pendingAttributes.empty()) return global;
  if (auto pending = context.pendingAttributes.extract(name)) {
    mergeAttributes(context, global->attributes, pending.mapped());
  }
  return global;
}

void checkStorage(Context& context, const Specifiers& specifiers, const Declarator& declarator) {
  Location location = declarator.location;
  Storage storage = specifiers.storage;
  if (declarator.type->isFunction()) {
    if (storage >= Storage::Auto || specifiers.isThreadLocal ||
        (storage == Storage::Static && !context.scopes.atFileScope())) {
      context.reject(location, "invalid storage class for the function ", declarator.name);
    }
  } else if (storage == Storage::Register && declarator.attributes.asmName) {
    context.reject(location, "global register variables are not supported");
  } else if (storage >= Storage::Auto) {
    context.error(location, "file-scope declaration of ", declarator.name, " specifies ",
                  storage == Storage::Auto ? "'auto'" : "'register'");
  }
  checkAlignas(context, declarator);
}

/// Whether the parameters of an old-style definition are what a later prototype says.
bool agreesWithDefinition(Context& context, const Global& previous, const Type* type) {
  return !previous.oldStyleType || !type->hasPrototype ||
         context.types.compatible(previous.oldStyleType, type);
}

void mergeTypes(Context& context, Global& previous, const Declarator& declarator,
                bool isDefinition) {
  const Type* type = declarator.type;
  if (previous.isFunction() != type->isFunction()) {
    rejectConflict(context, declarator.location, previous, declarator.name,
                   " redeclared as a different kind of symbol");
  }
  // FunctionChecker compares the parameters of an old-style definition with the prototype's.
  if (isDefinition && previous.type->hasPrototype && !type->hasPrototype &&
      context.types.compatibleUnqualified(previous.type->base, type->base)) {
    return;
  }
  if (context.types.compatible(previous.type, type) &&
      agreesWithDefinition(context, previous, type)) {
    uint32_t alignment = std::max(previous.type->alignment, type->alignment);
    previous.type = context.types.composite(previous.type, type);
    if (alignment > previous.type->alignment) {  // One of the two is an aligned typedef.
      previous.attributes.alignment = std::max(previous.attributes.alignment, alignment);
    }
    return;
  }
  // The type of an implicit declaration was a guess, and a harmless one if nothing is returned.
  if (!previous.isImplicit || (!type->base->isVoid() && previous.builtin == Builtin::None)) {
    rejectConflict(context, declarator.location, previous, "conflicting types for ",
                   declarator.name, ": ", type, " and ", previous.type);
  }
  previous.type = type;
  previous.builtin = Builtin::None;
}

void checkRedeclaration(Context& context, Global& previous, const Specifiers& specifiers,
                        const Declarator& declarator, bool isDefinition) {
  Location location = declarator.location;
  const Identifier* name = declarator.name;
  mergeTypes(context, previous, declarator, isDefinition);
  bool inheritsLinkage = previous.isFunction() ||
                         (specifiers.storage == Storage::Extern && linkedGlobal(name->ordinary));
  // GNU's `extern inline` body gives way to a real one.
  bool isReplaceable = previous.isInlineOnly && previous.attributes.has(Attributes::kGnuInline) &&
                       !(specifiers.isInline && specifiers.storage == Storage::Extern);
  if (specifiers.storage == Storage::Static && isReplaceable && isDefinition) {
    previous.linkage = Linkage::Internal;
    previous.isInlineOnly = false;
  }
  if (specifiers.storage == Storage::Static && previous.linkage == Linkage::External) {
    rejectConflict(context, location, previous, "static declaration of ", name,
                   " follows a non-static one");
  }
  if (specifiers.storage != Storage::Static && !inheritsLinkage &&
      previous.linkage == Linkage::Internal) {
    rejectConflict(context, location, previous, "non-static declaration of ", name,
                   " follows a static one");
  }
  if (specifiers.isThreadLocal != previous.isThreadLocal) {
    rejectConflict(context, location, previous, "only one declaration of ", name,
                   " is thread-local");
  }
  if (isDefinition && previous.isDefined && !isReplaceable) {
    rejectConflict(context, location, previous, "redefinition of ", name);
  }
  const Attributes& before = previous.attributes;
  const Attributes& now = declarator.attributes;
  if (before.section && now.section && before.section != now.section) {
    rejectConflict(context, location, previous, "conflicting sections for ", name);
  }
  if (before.asmName && now.asmName && before.asmName != now.asmName) {
    rejectConflict(context, location, previous, "conflicting asm labels for ", name);
  }
}

/// Decides whether a function's body is its external definition (C17 6.7.4). GNU's older rule is
/// nearly the opposite of the standard's.
void noteInlining(Context& context, Global& function, const Specifiers& specifiers,
                  bool isDefinition) {
  bool isExtern = specifiers.storage == Storage::Extern;
  if (specifiers.isInline) {
    function.isInline = true;
    if (context.language.gnu89Inline) function.attributes.flags |= Attributes::kGnuInline;
  }
  if (!context.scopes.atFileScope() || function.linkage != Linkage::External) return;
  if (!specifiers.isInline || isExtern) function.hasExternalDeclaration = true;
  if (specifiers.isInline && !isExtern) function.hasPlainInlineDeclaration = true;
  if (isDefinition) function.isInlineOnly = specifiers.isInline;
  if (function.attributes.has(Attributes::kGnuInline) ? function.hasPlainInlineDeclaration
                                                      : function.hasExternalDeclaration) {
    function.isInlineOnly = false;
  }
}

Global* declareStaticLocal(Context& context, const Specifiers& specifiers,
                           const Declarator& declarator) {
  requireNewName(context, declarator.name, declarator.location);
  if (declarator.type->isVariableLength()) {
    context.reject(declarator.location, "storage size of ", declarator.name, " is not constant");
  }
  Global* global = context.unit.addGlobal(declarator.name, declarator.type, declarator.location);
  global->isThreadLocal = specifiers.isThreadLocal;
  global->isDefined = true;
  global->rank = ++context.unit.definitionCount;
  global->attributes = declarator.attributes;
  context.scopes.bind(declarator.name, global);
  return global;
}

void bindLinked(Context& context, const Declarator& declarator, Global* global) {
  Binding* visible = declarator.name->ordinary;
  const Type* type = declarator.type;
  if (linkedGlobal(visible) == global && !global->isImplicit) {
    type = context.types.composite(visible->type, type);
  }
  if (context.scopes.isInnermost(visible)) {
    visible->type = type;
    visible->decl = global;
  } else {
    context.scopes.bind(declarator.name->ordinary, type, global);
  }
}

}  // namespace

void requireNewName(Context& context, const Identifier* name, Location location) {
  if (!context.scopes.isInnermost(name->ordinary)) return;
  rejectConflict(context, location, *name->ordinary->decl, "redeclaration of ", name);
}

void declareTypedef(Context& context, const Specifiers& specifiers, const Declarator& declarator) {
  Identifier* name = declarator.name;
  Location location = declarator.location;
  if (specifiers.isThreadLocal) context.error(location, "a typedef cannot be thread-local");
  if (declarator.attributes.has(Attributes::kHasAlignas)) {
    context.error(location, "alignment specified for the typedef ", name);
  }
  const Type* type = applyTypeAttributes(context, declarator.type, declarator.attributes);
  if (type->isVariablyModified && context.scopes.atFileScope()) {
    context.reject(location, "variably modified ", name, " at file scope");
  }
  if (context.scopes.isInnermost(name->ordinary) && !name->ordinary->decl->location &&
      type->isFloating()) {
    // For a compiler that does not claim to be gcc, glibc makes `_Float32` and its kin itself.
  } else if (context.scopes.isInnermost(name->ordinary) && isTypedefName(name)) {
    Location earlier = name->ordinary->decl->location;
    if (context.diagnostics.mayWarn("pedantic") &&
        !context.diagnostics.sources().isInSystemHeader(earlier))
      context.noteExtension(location, "repeated typedefs", Standard::C11);
    const Type* previous = name->ordinary->type;
    bool isSame = context.types.compatible(previous, type) && !type->isVariablyModified &&
                  previous->isComplete == type->isComplete &&
                  previous->hasPrototype == type->hasPrototype &&
                  previous->enumeration == type->enumeration;
    if (!isSame) {
      rejectConflict(context, location, *name->ordinary->decl, "conflicting types for ", name, ": ",
                     type, " and ", previous);
    }
    if (type->alignment <= previous->alignment) return;
  } else {
    requireNewName(context, name, location);
  }
  Decl* decl = context.unit.arena.make<Decl>(DeclKind::Typedef, location, name, type);
  context.scopes.bind(name->ordinary,
                      context.language.debugInfo ? context.types.named(type, decl) : type, decl);
}

Local* declareLocal(Context& context, const Specifiers& specifiers, const Declarator& declarator) {
  Identifier* name = declarator.name;
  Location location = declarator.location;
  const Attributes& attributes = declarator.attributes;
  requireNewName(context, name, location);
  Local* local = context.build.newLocal(name, declarator.type, location);
  local->alignment = attributes.alignment;
  local->isMaybeUnused = attributes.has(Attributes::kMaybeUnused);
  if (name->ordinary) local->shadowed = name->ordinary->decl;
  local->isRegister = specifiers.storage == Storage::Register;
  if (local->isRegister) local->asmRegister = attributes.asmName;
  context.scopes.bind(name, local);
  if (specifiers.isThreadLocal) {
    context.error(location, "the thread-local ", name, " must be static or extern");
  }
  if (attributes.section || attributes.alias || attributes.has(Attributes::kWeak)) {
    context.error(location, "an attribute of ", name, " is not allowed on a local variable");
  }
  if (local->isRegister && attributes.has(Attributes::kHasAlignas)) {
    context.error(location, "alignment specified for the register variable ", name);
  }
  checkAlignas(context, declarator);
  return local;
}

Global* declareGlobal(Context& context, const Specifiers& specifiers, const Declarator& declarator,
                      bool isDefinition) {
  Identifier* name = declarator.name;
  Location location = declarator.location;
  bool atFileScope = context.scopes.atFileScope();
  checkStorage(context, specifiers, declarator);
  if (!atFileScope && specifiers.storage == Storage::Static) {
    return declareStaticLocal(context, specifiers, declarator);
  }
  if (declarator.type->isVariablyModified) {
    context.reject(location, "variably modified ", name,
                   atFileScope ? " at file scope" : " cannot have linkage");
  }
  if (isDefinition && !atFileScope) {
    context.reject(location, name, " has both 'extern' and an initializer");
  }
  if (name->ordinary && !linkedGlobal(name->ordinary) && !isBuiltinBinding(name->ordinary)) {
    requireNewName(context, name, location);
  }

  Global* global = findLinked(context, name);
  bool isFirst = !global;
  bool hadPrototype = global && global->type->hasPrototype;
  if (global) {
    checkRedeclaration(context, *global, specifiers, declarator, isDefinition);
    obeyVisibilityPragma(context, global->attributes);
  } else {
    global = addLinked(context, name, declarator.type, location);
    if (specifiers.storage == Storage::Static) global->linkage = Linkage::Internal;
    global->isThreadLocal = specifiers.isThreadLocal;
  }
  if (isDefinition && global->isFunction()) {
    global->lacksDeclaration = isFirst || global->isImplicit;
    global->lacksPrototype = global->lacksDeclaration || !hadPrototype;
  }
  bindLinked(context, declarator, global);
  global->isImplicit = false;
  mergeAttributes(context, global->attributes, declarator.attributes);
  if (global->attributes.has(Attributes::kWeak) && global->linkage == Linkage::Internal) {
    context.error(location, "weak declaration of ", name, " must be public");
  }
  if (isDefinition) {
    global->isDefined = true;
    global->rank = ++context.unit.definitionCount;
    global->location = location;
  }
  if (global->isFunction()) {
    noteInlining(context, *global, specifiers, isDefinition);
    // Headers define many inline functions, so a definition waits until it calls a builtin.
    if (isFirst && !isDefinition) yieldLibraryName(context, *global);
  } else if (specifiers.storage != Storage::Extern && !isDefinition) {
    global->isTentative = true;
    if (!global->isDefined) global->location = location;
    if (global->rank == 0) global->rank = ++context.unit.definitionCount;
  }
  return global;
}

Binding* declareImplicitly(Context& context, Identifier* name, Location location) {
  Global* global = findLinked(context, name);
  if (!global) {
    if (context.language.standard != Standard::C89) {
      context.warn("implicit-function-declaration", location, "implicit declaration of function ",
                   name);
    }
    const Type* type = libraryFunctionType(context, name);
    if (!type) type = context.types.functionWithoutPrototype(context.types.intType());
    global = addLinked(context, name, type, location);
    global->isImplicit = true;
  }
  return context.scopes.bind(name->ordinary, global->type, global);
}

void requireStorage(Context& context, const Decl& variable) {
  const Type* type = variable.type;
  if (type->isVoid()) {
    context.error(variable.location, "variable ", variable.name, " is declared void");
  } else if (!type->isComplete) {
    context.error(variable.location, "storage size of ", variable.name, " is not known");
  } else if (type->size > kMaxObjectSize) {
    context.error(variable.location, variable.name, " is larger than ", kMaxObjectSize,
                  " bytes, which is minicc's limit");
  }
}

void finishTentativeDefinitions(Context& context) {
  for (Global* global : context.unit.globals) {
    if (!global->isTentative || global->isDefined) continue;
    if (global->type->isArray() && !global->type->isComplete) {
      context.warn("tentative-definition-array", global->location, "array ", global->name,
                   " is assumed to have one element");
      global->type = context.types.arrayOf(global->type->base, 1);
    }
    requireStorage(context, *global);
  }
}

}  // namespace minicc::c
