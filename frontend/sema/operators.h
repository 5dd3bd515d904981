// The constraints on each operator (C17 6.5). Each function checks its operands, converts them, and
// returns the finished node.
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

/// Negate, Complement, LogicalNot, RealPart, ImaginaryPart; and Convert for unary plus.
Expr* checkUnary(Context& context, ExprKind kind, Expr* operand, Location location);
Expr* checkAddressOf(Context& context, Expr* operand, Location location);
Expr* checkDereference(Context& context, Expr* operand, Location location);
Expr* checkSubscript(Context& context, Expr* left, Expr* right, Location location);
Expr* checkMember(Context& context, Expr* left, const Identifier* name, bool isArrow,
                  Location location);

/// Any operator from Multiply to LogicalOr.
Expr* checkBinary(Context& context, ExprKind kind, Expr* left, Expr* right, Location location);
Expr* checkComma(Context& context, Expr* left, Expr* right, Location location);
/// `ifTrue` is null in GNU's `a ?: b`.
Expr* checkConditional(Context& context, Expr* condition, Expr* ifTrue, Expr* ifFalse,
                       Location location);

Expr* checkAssignment(Context& context, Expr* target, Expr* value, Location location);
/// `target op= value`, for a target that is known to be modifiable and an rvalue.
Expr* checkUpdate(Context& context, ExprKind operation, Expr* target, Expr* value,
                  bool yieldsOldValue, Location location);
Expr* checkCompoundAssignment(Context& context, ExprKind operation, Expr* target, Expr* value,
                              Location location);
/// `operation` is Add for ++ and Subtract for --.
Expr* checkIncrement(Context& context, ExprKind operation, Expr* target, bool isPostfix,
                     Location location);

Expr* checkSizeofType(Context& context, const Type* type, Location location);
Expr* checkSizeof(Context& context, Expr* operand, Location location);
Expr* checkAlignofType(Context& context, const Type* type, Location location);
Expr* checkAlignof(Context& context, Expr* operand, Location location);

/// `action` names what would modify `target`: "assignment".
void requireModifiable(Context& context, const Expr* target, std::string_view action,
                       Location location);
void refuseRegisterAddress(Context& context, const Expr* lvalue, Location location);

}  // namespace minicc::c
