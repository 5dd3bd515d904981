// The operators of GNU C's vectors, and the built-in functions that take them.
#pragma once

#include "frontend/sema/context.h"

namespace minicc::c {

/// Whether both are vectors whose lanes have one size, and are integers or the same floating type.
/// Such vectors mix without a cast.
bool areVectorsAlike(const Type* a, const Type* b);
/// Gives both operands the type of the one that is a vector, unless the right one is the count of a
/// shift. Returns false if they do not suit the operator.
bool matchVectorOperands(Context& context, ExprKind kind, Expr*& left, Expr*& right);
Expr* buildVectorOperation(Context& context, ExprKind kind, Expr* left, Expr* right,
                           Location location);
/// Negate, Complement, or Convert for `+`.
Expr* checkVectorUnary(Context& context, ExprKind kind, Expr* operand, Location location);
/// To or from a vector: the bits stay as they are.
Expr* castVector(Context& context, const Type* type, Expr* value, Location location);
Expr* checkConvertVector(Context& context, Expr* operand, const Type* type, Location location);

}  // namespace minicc::c
