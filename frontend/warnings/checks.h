// What the checks share: ways to look into the tree, and each other's entry points.
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

/// Visits an expression's operands, but not the statements inside it.
void forEachOperand(const Expr* expr, const auto& visit) {
  using enum ExprKind;
  switch (expr->kind) {
    case Integer:
    case Real:
    case LocalName:
    case GlobalName:
    case Statements: return;
    case MemberAccess: return visit(expr->as<MemberExpr>().record);
    case Update: return visit(expr->as<UpdateExpr>().operand), visit(expr->as<UpdateExpr>().target);
    case Conditional: {
      const auto& choice = expr->as<ConditionalExpr>();
      return visit(choice.condition), visit(choice.ifTrue), visit(choice.ifFalse);
    }
    case Call:
      visit(expr->as<CallExpr>().callee);
      for (const Expr* argument : expr->as<CallExpr>().arguments) visit(argument);
      return;
    case Primitive:
      for (const Expr* argument : expr->as<BuiltinExpr>().arguments) visit(argument);
      return;
    case CompoundLiteral:
      for (const InitializerEntry& entry : expr->as<CompoundLiteralExpr>().initializer.entries) {
        if (entry.value) visit(entry.value);
      }
      return;
    default:
      if (expr->kind < Multiply) return visit(operandOf(expr));
      return visit(leftOf(expr)), visit(rightOf(expr));
  }
}

/// The expression as it was written, before C converted it.
inline const Expr* beforeConversion(const Expr* expr) {
  while (expr->is(ExprKind::Convert) && !expr->isWritten && !expr->isParenthesized)
    expr = operandOf(expr);
  return expr;
}

/// The variable that `expr` names, or null.
inline const Local* localOf(const Expr* expr) {
  return expr->is(ExprKind::LocalName) ? expr->as<LocalExpr>().local : nullptr;
}

inline bool isInMacro(const Context& context, Location location) {
  return context.diagnostics.sources().expansion(location) != nullptr;
}

inline bool neverReturns(const CallExpr& call) {
  const Global* callee = addressedGlobal(call.callee);
  return callee ? callee->attributes.has(Attributes::kNoReturn)
                : call.callee->type->base->marks.has(Mark::NoReturn);
}

// expressions.cpp
/// Checks one node. `mayRun` is false behind a constant condition, where nothing can go wrong.
void checkOperation(Context& context, const Expr* expr, bool mayRun);
void checkTruthValue(Context& context, const Expr* condition);
void checkDroppedValue(Context& context, const Expr* expr);
void checkIndex(Context& context, const Expr* element);
void checkReturnedValue(Context& context, const Expr* value);

// calls.cpp
void checkArguments(Context& context, const CallExpr& call, bool mayRun);

// switches.cpp
void checkSwitch(Context& context, const SwitchStmt& statement);

// uninitialized.cpp
void findUninitializedReads(Context& context, const FunctionDefinition& definition);

}  // namespace minicc::c
