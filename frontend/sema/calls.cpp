#include "frontend/sema/calls.h"

#include "frontend/sema/builtins/builtins.h"
#include "frontend/sema/conversions.h"
#include "frontend/sema/function_checker.h"
#include "frontend/warnings/warnings.h"

namespace minicc::c {
namespace {

void convertArguments(Context& context, const Type* type, const Global* function,
                      std::span<Expr*> arguments, Location location) {
  const Identifier* name = function ? function->name : nullptr;
  size_t expected = type->parameters.size();
  if (type->hasPrototype && arguments.size() != expected &&
      (arguments.size() < expected || !type->isVariadic)) {
    context.reject(location, "too ", arguments.size() < expected ? "few" : "many", " arguments to ",
                   name ? concat("function ", name) : "the function");
  }
  for (uint32_t i = 0; i < arguments.size(); ++i) {
    Expr*& argument = arguments[i];
    if (i < expected) {
      argument = convertForAssignment(context, argument, type->parameters[i],
                                      {Purpose::Argument, i + 1, name}, argument->location);
    } else if (function && function->builtin != Builtin::None && isTypeGeneric(type)) {
      argument = rvalue(context, argument);
    } else {
      argument = promoteArgument(context, rvalue(context, argument));
    }
  }
}

}  // namespace

Expr* checkCall(Context& context, Expr* callee, std::span<Expr*> arguments, Location location) {
  while (callee->is(ExprKind::Dereference) && operandOf(callee)->is(ExprKind::AddressOf)) {
    callee = operandOf(operandOf(callee));  // (*f)() calls f directly.
  }
  Global* function = callee->type->isFunction() ? globalOf(callee) : nullptr;
  if (function && !function->builtinIsKnown) recognizeLibraryFunction(context, *function);
  callee = function ? context.build.addressOf(callee) : rvalue(context, callee);
  if (!callee->type->isPointer() || !callee->type->base->isFunction()) {
    context.reject(location, "called object of type ", callee->type, " is not a function");
  }
  const Type* type = callee->type->base;
  if (!type->base->isComplete && !type->base->isVoid()) {
    context.reject(location, "the called function returns the incomplete type ", type->base);
  }
  if (function && !arguments.empty() && arguments.back() == context.pointerSize.first)
    warnAboutPointerSize(context, *function, arguments);
  convertArguments(context, type, function, arguments, location);
  if (function && context.function && function->attributes.has(Attributes::kWantsResultUsed))
    context.function->definition().isSuspect = true;
  if (function && function->builtin != Builtin::None && context.function) {
    Global& caller = *context.function->definition().function;
    if (caller.name == function->attributes.asmName) yieldLibraryName(context, caller);
  }
  if (function && function->builtin >= Builtin::Library && !function->isDefined) {
    BuiltinCall call{context, *function, type, arguments, location};
    if (Expr* rewritten = rewriteBuiltinCall(call)) return rewritten;
  }
  if (function && function->asksObjectSize) noteObjectSizes(context, *function, arguments);
  return context.build.call(callee, arguments, location);
}

}  // namespace minicc::c
