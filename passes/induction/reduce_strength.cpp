// An address that is a linear function of a counter need not be computed afresh in each iteration.
//
//     a[row + i]       =>    base = a + row, before the loop;  base[i]
//     a[i * n + k]     =>    p = a + k, before the loop;       *p;  p += n
//
// The first form is for strides that an addressing mode can scale by, since it needs no counter of
// its own. Afterwards, a counter that only counts iterations is dropped, and the loop ends when
// some other counter reaches its final value. Linear in the size of the function.

#include "passes/induction/reduce_strength.h"

#include <algorithm>

#include "mir/ir/evaluate.h"
#include "passes/cleanup/dead_code.h"
#include "passes/induction/loop_view.h"

namespace minicc {

namespace {

/// How many operations may lie between a counter and an address.
constexpr unsigned kDeepestExpression = 5;
/// Each new pointer takes a register for the whole loop.
constexpr unsigned kMostPointers = 6;
/// With steps no larger, a 64-bit counter cannot wrap in 2^32 iterations.
constexpr int64_t kLargestStep = 1 << 24;

constexpr Operand kZero = Operand::ofInteger(Type::I64, 0);
constexpr Operand kOne = Operand::ofInteger(Type::I64, 1);

class Reducer {
 public:
  Reducer(Function& function, PassContext& context, const LoopView& loop)
      : function_(function), context_(context), loop_(loop), before_(loop.beforeLoop()) {}

  void run(const Frequencies& frequencies) {
    for (BlockId block : loop_.blocks()) {
      // A pointer is stepped in every iteration, so it must be needed in most.
      if (!loop_.owns(block) || frequencies.of(block) < frequencies.of(loop_.loop().header) / 2)
        continue;
      for (Instruction& instruction : function_.block(block).body()) {
        if (instruction.opcode == Opcode::PointerAdd && pointers_ < kMostPointers)
          reduce(instruction);
      }
    }
  }

 private:
  /// Whether `x` is `a * counter + b` for invariant a and b. The first counter met is the one.
  bool isLinear(const Operand& x, unsigned depth) {
    if (loop_.isInvariant(x)) return true;
    Instruction& source = *function_.definition(x);
    if (source.type != Type::I64 || depth == 0) return false;
    auto both = [&] {
      return isLinear(source.use(0), depth - 1) && isLinear(source.use(1), depth - 1);
    };
    switch (source.opcode) {
      case Opcode::Phi:
        if (!counter_ && source.block == loop_.loop().header) counter_ = loop_.counterAt(source);
        return counter_ && counter_->phi == &source && counter_->increment->opcode == Opcode::Add;
      case Opcode::PointerAdd:
      case Opcode::Add:
      case Opcode::Sub: return both();
      case Opcode::Neg: return isLinear(source.use(0), depth - 1);
      case Opcode::Shl:
        return source.use(1).isImmediate() && source.use(1).unsignedNumber() < 64 && both();
      case Opcode::Mul:
        return (loop_.isInvariant(source.use(0)) || loop_.isInvariant(source.use(1))) && both();
      default: return false;
    }
  }

  /// Computes before the loop, but evaluates constants at once so that strides can be recognized.
  Operand emit(Opcode opcode, const Operand& a, const Operand& b) {
    if (a.isImmediate() && b.isImmediate()) return *evaluate(opcode, Type::I64, a, b);
    return before_.binary(opcode, a, b);
  }

  Operand valueAt(const Operand& x, const Operand& count) {
    if (loop_.isInvariant(x)) return x;
    const Instruction& source = *function_.definition(x);
    if (source.isPhi()) return count;
    Operand a = valueAt(source.use(0), count);
    return source.opcode == Opcode::Neg ? emit(Opcode::Sub, kZero, a)
                                        : emit(source.opcode, a, valueAt(source.use(1), count));
  }

  /// How much `x` grows when the counter grows by one.
  Operand slopeOf(const Operand& x) {
    if (loop_.isInvariant(x)) return kZero;
    const Instruction& source = *function_.definition(x);
    if (source.isPhi()) return kOne;
    if (source.opcode == Opcode::Neg) return emit(Opcode::Sub, kZero, slopeOf(source.use(0)));
    if (source.opcode == Opcode::Mul || source.opcode == Opcode::Shl) {
      uint32_t factor = loop_.isInvariant(source.use(1));
      return emit(source.opcode, slopeOf(source.use(1 - factor)), source.use(factor));
    }
    Operand a = slopeOf(source.use(0));
    return emit(source.opcode == Opcode::Sub ? Opcode::Sub : Opcode::Add, a,
                slopeOf(source.use(1)));
  }

  /// Whether the sum is `base + counter * scale` already, or just a step from another address.
  bool fitsAddressingMode(const Instruction& sum) const {
    if (sum.use(1).isImmediate()) return true;
    const Instruction* index = function_.definition(sum.use(1));
    if (index && index->opcode == Opcode::Shl && index->use(1).number <= 3)
      index = function_.definition(index->use(0));
    return loop_.isInvariant(sum.use(0)) &&
           (index == counter_->phi || index == counter_->increment);
  }

  void reduce(Instruction& sum) {
    counter_.reset();
    if (!isLinear(sum.result(), kDeepestExpression) || !counter_ || fitsAddressingMode(sum)) return;
    // The base must be the invariant, or the result would seem to come from another object.
    Operand base = sum.use(0);
    for (const Instruction* inner; !loop_.isInvariant(base); base = inner->use(0)) {
      if ((inner = function_.definition(base))->opcode != Opcode::PointerAdd) return;
    }

    ++pointers_;
    Operand slope = slopeOf(sum.result());
    if (slope.isImmediate() && slope.number > 0 && slope.number <= 8 &&
        std::has_single_bit(uint64_t(slope.number))) {
      Operand start = valueAt(sum.result(), kZero);
      Operand index = Builder(function_, sum).binary(Opcode::Mul, counter_->phi->result(), slope);
      function_.rewrite(sum, Opcode::PointerAdd, {start, index});
      context_.count("addresses rebased");
      return;
    }
    Operand start = valueAt(sum.result(), counter_->start);
    Counter pointer = loop_.addCounter(
        Opcode::PointerAdd, start, emit(Opcode::Mul, slope, counter_->step), *counter_->increment);
    function_.rewrite(sum, Opcode::Copy, {pointer.phi->result()});
    context_.remarks.done(sum.location, "address stepped through the loop instead of multiplied");
    context_.count("addresses turned into counters");
  }

  Function& function_;
  PassContext& context_;
  const LoopView& loop_;
  Builder before_;
  std::optional<Counter> counter_;
  unsigned pointers_ = 0;
};

IdVector<ValueId, uint32_t> countUses(const Function& function) {
  IdVector<ValueId, uint32_t> counts(function.valueCount());
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (use.isValue()) ++counts[use.value()];
      }
    }
  }
  return counts;
}

bool replaceExitTest(const LoopView& loop, const IdVector<ValueId, uint32_t>& useCounts) {
  std::optional<ExitTest> test = loop.exitTest();
  if (!test) return false;
  // Each of the two values feeds the other, and one of them the test.
  const Counter& old = test->counter;
  if (useCounts[old.phi->def().value()] + useCounts[old.increment->def().value()] != 3)
    return false;

  for (Instruction& phi : loop.header().phis()) {
    std::optional<Counter> other =
        phi.type == Type::I64 && &phi != old.phi ? loop.counterAt(phi) : std::nullopt;
    if (!other || !other->step.isImmediate() || other->step.number == 0 ||
        other->step.number > kLargestStep || other->step.number < -kLargestStep ||
        other->start.isUndef()) {
      continue;
    }
    // The other counter must not come to its final value early by wrapping round. No loop that has
    // to run to its end is long enough for that.
    if (old.phi->type == Type::I64 && std::abs(other->step.number) != 1 && !loop.endsOnlyAtTest())
      continue;
    Operand trips = loop.emitTripCount(*test);
    if (!trips) return false;
    Builder builder = loop.beforeLoop();
    Operand end = builder.binary(other->increment->opcode, other->start,
                                 builder.binary(Opcode::Mul, trips, other->step));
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
  for (const LoopView& loop : loops)
    Reducer(function, context, loop).run(context.analyses.frequencies());

  removeDeadCode(function, context);
  IdVector<ValueId, uint32_t> useCounts = countUses(function);
  for (const LoopView& loop : loops) {
    if (!replaceExitTest(loop, useCounts)) continue;
    context.remarks.done(loop.location(), "counter dropped: the loop tests another instead");
    context.count("exit tests replaced");
  }
}

}  // namespace minicc
