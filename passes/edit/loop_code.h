// Writes generic code for what analysis/induction.h describes.
#pragma once

#include "mir/ir/builder.h"
#include "passes/analysis/induction.h"

namespace minicc {

/// Adds at the end of the preheader.
inline Builder builderBefore(const LoopView& loop) {
  return {loop.function(), loop.function().block(loop.preheader()).terminator()};
}

// These give an immediate where they can.
Operand emitSum(Builder builder, const Sum& sum, Type type = Type::I64);
/// The sum as a pointer that is derived from `base`.
Operand emitPointer(Builder builder, const Operand& base, const Sum& sum);
/// As an i64. The count must have a formula.
Operand emitTripCount(Builder builder, const TripCount& trips);
/// The variable's value after an i64 number of iterations.
Operand emitValueAfter(Builder builder, const InductionVariable& variable, const Sum& iterations);

/// Adds a phi, and its increment before `before`, which must run in every iteration.
InductionVariable addInductionVariable(const LoopView& loop, Opcode addition, Operand start,
                                       Operand step, Instruction& before);

}  // namespace minicc
