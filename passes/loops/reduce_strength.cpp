// An address that is a linear function of a counter need not be computed afresh in each iteration.
//
//     a[row + i]       =>    base = a + row, before the loop;  base[i]
//     a[i * n + k]     =>    p = a + k, before the loop;       *p;  p += n
//
// The first form is for strides that an addressing mode can scale by, since it needs no counter of
// its own. Afterwards, a counter that only counts iterations is dropped, and the loop ends when
// some other counter reaches its final value. Linear in the size of the function.

#include "passes/loops/reduce_strength.h"

#include <bit>

#include "passes/analysis/use_counts.h"
#include "passes/edit/dead_code.h"
#include "passes/edit/loop_code.h"
#include "passes/edit/preheader.h"

namespace minicc {

namespace {

/// Each new pointer takes a register for the whole loop.
constexpr unsigned kMostPointers = 6;
/// With steps no larger, a 64-bit counter cannot wrap in 2^32 iterations.
constexpr int64_t kLargestStep = 1 << 24;

/// Whether the sum is `base + counter * scale` already, or just a step from another address.
bool fitsAddressingMode(const Function& function, const LoopView& loop, const Instruction& sum) {
  if (sum.use(1).isImmediate()) return true;
  const Instruction* index = function.definition(sum.use(1));
  if (index && index->opcode == Opcode::Shl && index->use(1).number <= 3)
    index = function.definition(index->use(0));
  for (const Instruction& phi : loop.header().phis()) {
    if (index == &phi || index == function.definition(phi.use(loop.entryIndex() == 0)))
      return loop.isInvariant(sum.use(0));
  }
  return false;
}

/// Returns whether that took another register.
bool reduce(Function& function, PassContext& context, const LoopView& loop, Instruction& sum) {
  if (fitsAddressingMode(function, loop, sum)) return false;
  std::optional<Recurrence> address = recurrenceOf(loop, sum.result());
  // An address that is made from an integer must not come to look derived from its first value.
  if (!address || !address->base || !address->phi) return false;
  InductionVariable counter = *inductionVariableAt(loop, *address->phi);
  if (counter.addition != Opcode::Add) return false;

  Builder before = builderBefore(loop);
  for (int64_t scale : {1, 2, 4, 8}) {
    if (counter.phi->type != Type::I64 || !address->step.plus(Sum::of(counter.step), -scale).is(0))
      continue;
    Operand base =
        emitPointer(before, address->base, address->start.plus(Sum::of(counter.start), -scale));
    Operand index = Builder(function, sum).binary(Opcode::Mul, counter.phi->result(), scale);
    function.rewrite(sum, Opcode::PointerAdd, {base, index});
    context.count("addresses rebased");
    return true;
  }
  Operand start = emitPointer(before, address->base, address->start);
  InductionVariable pointer = addInductionVariable(
      loop, Opcode::PointerAdd, start, emitSum(before, address->step), *counter.increment);
  function.rewrite(sum, Opcode::Copy, {pointer.phi->result()});
  context.remarks.done(sum, "address stepped through the loop instead of multiplied");
  context.count("addresses turned into counters");
  return true;
}

void reduceAddresses(Function& function, PassContext& context, const LoopView& loop) {
  const Frequencies& frequencies = context.analyses.frequencies();
  unsigned pointers = 0;
  for (BlockId block : loop.blocks()) {
    // A pointer is stepped in every iteration, so it must be needed in most.
    if (!loop.owns(block) || frequencies.of(block) < frequencies.of(loop.loop().header) / 2)
      continue;
    for (Instruction& instruction : function.block(block).body()) {
      if (instruction.opcode == Opcode::PointerAdd && pointers < kMostPointers)
        pointers += reduce(function, context, loop, instruction);
    }
  }
}

bool replaceExitTest(const LoopView& loop, const IdVector<ValueId, int32_t>& useCounts) {
  std::optional<ExitTest> test = loop.exitTest();
  std::optional<InductionVariable> old;
  for (Instruction& phi : loop.header().phis()) {
    if (test && (test->tested == phi.result() || test->tested == phi.use(1 - loop.entryIndex())))
      old = inductionVariableAt(loop, phi);
  }
  // Each of the two values feeds the other, and one of them the test.
  if (!old || useCounts[old->phi->def().value()] + useCounts[old->increment->def().value()] != 3)
    return false;
  std::optional<TripCount> trips = findTripCount(loop);
  if (!trips || !(trips->constant || (trips->hasFormula && std::has_single_bit(trips->stepSize()))))
    return false;

  for (Instruction& phi : loop.header().phis()) {
    std::optional<InductionVariable> other =
        phi.type == Type::I64 && &phi != old->phi ? inductionVariableAt(loop, phi) : std::nullopt;
    if (!other || other->additions != 1 || !other->step.isImmediate() || other->step.number == 0 ||
        other->step.number > kLargestStep || other->step.number < -kLargestStep ||
        other->start.isUndef()) {
      continue;
    }
    // The other counter must not come to its final value early by wrapping round. No loop that has
    // to run to its end is long enough for that.
    if (old->phi->type == Type::I64 && std::abs(other->step.number) != 1 && !loop.endsOnlyAtTest())
      continue;
    Builder before = builderBefore(loop);
    Operand end = emitValueAfter(before, *other, Sum::of(emitTripCount(before, *trips)));
    Instruction& branch = *test->branch;
    other->increment->flags.clear(InstructionFlag::NoSignedWrap);
    branch.type = Type::I64;
    branch.condition = test->backEdge == 0 ? Condition::Ne : Condition::Eq;
    branch.use(0) = other->increment->result();
    branch.use(1) = end;
    return true;
  }
  return false;
}

}  // namespace

void reduceStrength(Function& function, PassContext& context) {
  std::vector<LoopView> loops = prepareLoops(function, context);
  if (loops.empty()) return;
  for (const LoopView& loop : loops) reduceAddresses(function, context, loop);

  removeDeadCode(function, context);
  IdVector<ValueId, int32_t> useCounts = countUses(function);
  for (const LoopView& loop : loops) {
    if (!replaceExitTest(loop, useCounts)) continue;
    context.remarks.done(loop.location(), "counter dropped: the loop tests another instead");
    context.count("exit tests replaced");
  }
}

}  // namespace minicc
