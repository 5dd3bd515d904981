#include "passes/edit/loop_code.h"

#include <bit>

#include "mir/ir/evaluate.h"

namespace minicc {

namespace {

/// Code that is added after selection is never folded, so this does the least of that.
Operand emit(Builder& builder, Opcode opcode, const Operand& a, const Operand& b) {
  if (b.isImmediate(opcode == Opcode::Mul)) return a;
  if (a.isImmediate(0) && opcode == Opcode::Add) return b;
  if (a.isImmediate() && b.isImmediate()) return *evaluate(opcode, a.type, a, b);
  return builder.binary(opcode, a, b);
}

Operand emit(Builder& builder, Opcode opcode, const Operand& a, uint64_t b) {
  return emit(builder, opcode, a, Operand::ofBits(a.type, b));
}

}  // namespace

Operand emitSum(Builder builder, const Sum& sum, Type type) {
  Operand total = Operand::ofInteger(type, 0);
  for (bool subtracts : {false, true}) {
    for (const auto& [value, factor, times] : sum.terms) {
      if (subtracts != (factor < 0)) continue;
      Operand term = builder.resizeInteger(type, value, true);
      if (times) term = builder.binary(Opcode::Mul, term, builder.resizeInteger(type, times, true));
      term = emit(builder, Opcode::Mul, term, subtracts ? -uint64_t(factor) : factor);
      total = emit(builder, subtracts ? Opcode::Sub : Opcode::Add, total, term);
    }
  }
  return emit(builder, Opcode::Add, total, sum.constant);
}

// The constant goes last, so that neighbouring addresses share the rest.
Operand emitPointer(Builder builder, const Operand& base, const Sum& sum) {
  Sum offset = sum.plus(Sum::of(base), -1);
  Operand pointer = emit(builder, Opcode::PointerAdd, base, emitSum(builder, {0, offset.terms}));
  return emit(builder, Opcode::PointerAdd, pointer, offset.constant);
}

// The body runs once, and again for each test that passes. Counted from one step before the first
// test, the select asks what the guard before the loop has asked, and folds away.
Operand emitTripCount(Builder builder, const TripCount& trips) {
  if (trips.constant) return Operand::ofBits(Type::I64, *trips.constant);
  const Recurrence& counter = trips.counter;
  Condition continues = trips.test.continues;
  Sum from = counter.start.plus(counter.step, -int64_t{trips.isOneStepOn});
  Sum distance = trips.rises() ? trips.limit.plus(from, -1) : from.plus(trips.limit, -1);
  uint64_t size = trips.stepSize();
  auto stepsIn = [&](const Sum& length) {
    Operand x = emitSum(builder, length, counter.type);
    return std::has_single_bit(size) ? emit(builder, Opcode::LShr, x, std::countr_zero(size))
                                     : emit(builder, Opcode::UDiv, x, size);
  };
  Operand zero = Operand::ofInteger(counter.type, 0);
  bool isStrict = !holds(continues, zero, zero);
  Operand passes = continues == Condition::Ne || (isStrict && size == 1)
                       ? stepsIn(distance)
                       : emit(builder, Opcode::Add, stepsIn(distance.plus({isStrict}, -1)), 1);
  if (continues != Condition::Ne) {
    Operand first = emitSum(builder, from, counter.type);
    passes = builder.select(continues, first, emitSum(builder, trips.limit, counter.type), passes,
                            Operand::ofInteger(counter.type, trips.isOneStepOn));
  }
  return emit(builder, Opcode::Add, builder.resizeInteger(Type::I64, passes, false),
              !trips.isOneStepOn);
}

Operand emitValueAfter(Builder builder, const InductionVariable& variable, const Sum& iterations) {
  Operand count = emitSum(builder, iterations, variable.phi->type);
  return emit(builder, variable.addition, variable.start,
              emit(builder, Opcode::Mul, count, variable.step));
}

InductionVariable addInductionVariable(const LoopView& loop, Opcode addition, Operand start,
                                       Operand step, Instruction& before) {
  Builder builder(loop.function(), before);
  Instruction& phi = builder.phi(loop.blocks().front(), start.type);
  Operand next = builder.binary(addition, phi.result(), step);
  for (uint32_t i = 0; i < phi.useCount(); ++i) phi.use(i) = i == loop.entryIndex() ? start : next;
  return {&phi, &builder.last(), start, step, addition, 1, false};
}

}  // namespace minicc
