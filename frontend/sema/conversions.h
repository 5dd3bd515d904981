// C's conversions (C17 6.3), implicit and by a cast.
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

Expr* decayOrCheck(Context& context, Expr* expr);

/// `expr` used for its value: arrays and functions become pointers. It may still be void.
inline Expr* rvalue(Context& context, Expr* expr) {
  bool isReady =
      expr->type->isScalar() && expr->type->isComplete && !context.build.mayReadConstants();
  return isReady ? expr : decayOrCheck(context, expr);
}

/// The type of an rvalue after the integer promotions, which depend on a bit-field's width.
const Type* promotedType(Context& context, const Expr* value);
inline Expr* promote(Context& context, Expr* value) {
  return context.build.convert(value, promotedType(context, value));
}
/// The default argument promotions.
Expr* promoteArgument(Context& context, Expr* value);

bool isNullPointerConstant(const Expr* value);

/// Why a value is converted as if by assignment. It words the messages.
struct Purpose {
  enum Kind : uint8_t { Assignment, Initialization, Return, Argument };
  Kind kind;
  uint32_t argumentNumber = 0;
  const Identifier* callee = nullptr;
};
void appendPart(std::string& text, Purpose purpose);

/// Converts as if by assignment. A pointer may keep its own pointer type.
Expr* convertForAssignment(Context& context, Expr* expr, const Type* type, Purpose purpose,
                           Location location);

Expr* checkCast(Context& context, const Type* type, Expr* operand, Location location);
/// The controlling expression of an if, a loop or a logical operator.
Expr* checkCondition(Context& context, Expr* expr);
/// Returns an IntegerExpr. `what` names the expression in the message.
Expr* checkIntegerConstant(Context& context, Expr* expr, std::string_view what);

}  // namespace minicc::c
