// The prolog starts iterations without asking, so the loop's own test is made ahead of time for
// each of them. That is exact whatever the condition, and even if the counter wraps.
//
// Streams that move in step need only keep out of a window of a few iterations around each other,
// so an array may be updated in place. Others must be apart over the whole loop.

#include "passes/pipeliner/expand/guards.h"

#include <algorithm>
#include <bit>

#include "mir/ir/evaluate.h"

namespace minicc {

namespace {

Operand integer(int64_t number) { return Operand::ofInteger(Type::I64, number); }

Stream streamOf(const Access& access) {
  Progression base = *access.address;
  int64_t offset = std::exchange(base.constant, 0);
  return {base, offset, offset + access.size, access.location};
}

bool isSameStream(const Stream& a, const Stream& b) {
  return a.base.stride == b.base.stride && a.base.terms == b.base.terms;
}

void widen(Stream& stream, const Stream& more) {
  stream.low = std::min(stream.low, more.low);
  stream.high = std::max(stream.high, more.high);
}

/// Notes that `b` of iteration i + k now runs before `a` of iteration i, for k from 1 to `reach`.
void requireApart(std::vector<OverlapTest>& tests, const Access& a, const Access& b,
                  int32_t reach) {
  if (reach < 1) return;
  Stream first = streamOf(a);
  Stream second = streamOf(b);
  // They overlap if first.low < difference + second.high + k * stride, and so on.
  int64_t stride = second.base.stride;
  int64_t low = first.low - second.high + 1 - std::max(stride, reach * stride);
  int64_t high = first.high - second.low - 1 - std::min(stride, reach * stride);

  auto test = std::ranges::find_if(tests, [&](const OverlapTest& each) {
    return (isSameStream(each.first, first) && isSameStream(each.second, second)) ||
           (isSameStream(each.first, second) && isSameStream(each.second, first));
  });
  if (test == tests.end()) test = tests.insert(test, {first, second});
  if (!isSameStream(test->first, first)) {
    std::swap(first, second);
    low = -std::exchange(high, -low);
  }
  widen(test->first, first);
  widen(test->second, second);
  test->low = std::min(test->low, low);
  test->high = std::max(test->high, high);
}

int64_t constantIn(const Progression& progression, int64_t iteration) {
  return int64_t(uint64_t(progression.constant) + uint64_t(iteration * progression.stride));
}

class GuardWriter {
 public:
  GuardWriter(Builder& builder, const CountedLoop& loop, BlockId fallback)
      : builder_(builder), loop_(loop), fallback_(fallback), limit_(firstValue(loop.limit)) {}

  void requireIterations(int32_t count) {
    Operand terms = sumOfTerms(*loop_.counter);
    for (int32_t iteration = 0; iteration + 1 < count; ++iteration) {
      Operand counter = plus(terms, constantIn(*loop_.counter, iteration));
      require(loop_.continues, narrowed(counter), limit_);
    }
  }

  void requireApart(const OverlapTest& test) {
    Progression difference = test.second.base;
    difference.add(test.first.base, -1);
    Operand gap = sumOfTerms(difference);
    if (difference.stride == 0) {
      return require(Condition::UGt, plus(gap, -test.low), integer(test.high - test.low));
    }
    // With both swept over the whole loop, the second must start above the first or end below it.
    int64_t firstStride = test.first.base.stride;
    int64_t secondStride = test.second.base.stride;
    int64_t fall = std::max<int64_t>(secondStride, 0) - std::min<int64_t>(firstStride, 0);
    int64_t rise = std::max<int64_t>(firstStride, 0) - std::min<int64_t>(secondStride, 0);
    int64_t low = test.first.low - test.second.high + 1;
    int64_t high = test.first.high - test.second.low - 1;
    Operand aboveLowest = add(plus(gap, -low), times(lastIteration(), fall));
    require(Condition::UGt, aboveLowest, plus(times(lastIteration(), fall + rise), high - low));
  }

 private:
  Operand add(Operand a, Operand b) {
    if (a.isImmediate()) std::swap(a, b);
    if (b.isImmediate(0)) return a;
    return a.isImmediate() ? *evaluate(Opcode::Add, Type::I64, a, b)
                           : builder_.binary(Opcode::Add, a, b);
  }
  Operand plus(Operand x, int64_t constant) { return add(x, integer(constant)); }
  Operand times(Operand x, int64_t factor) {
    if (factor == 0 || factor == 1) return factor ? x : integer(0);
    return x.isImmediate() ? *evaluate(Opcode::Mul, Type::I64, x, integer(factor))
           : factor == -1  ? builder_.unary(Opcode::Neg, x)
                           : builder_.binary(Opcode::Mul, x, factor);
  }
  Operand narrowed(Operand x) { return builder_.resizeInteger(loop_.counter->type, x, true); }
  Operand firstValue(const Progression& of) { return narrowed(plus(sumOfTerms(of), of.constant)); }

  Operand sumOfTerms(const Progression& progression) {
    Operand sum = integer(0);
    for (const Progression::Term& term : progression.terms) {
      sum = add(sum, times(builder_.resizeInteger(Type::I64, term.value, true), term.factor));
    }
    return sum;
  }

  /// The number of the last iteration, or one more. The first test has passed by now.
  Operand lastIteration() {
    if (lastIteration_) return lastIteration_;
    const Progression& counter = *loop_.counter;
    Operand from = firstValue(counter);
    Operand to = limit_;
    if (counter.stride < 0) std::swap(from, to);
    Operand distance =
        builder_.resizeInteger(Type::I64, builder_.binary(Opcode::Sub, to, from), false);

    uint64_t step = std::abs(counter.stride);
    bool stopsAtLimit = !holds(loop_.continues, integer(0), integer(0));
    distance = plus(distance, int64_t(step) - stopsAtLimit);
    lastIteration_ = step == 1 ? distance
                     : std::has_single_bit(step)
                         ? builder_.binary(Opcode::LShr, distance, std::countr_zero(step))
                         : builder_.binary(Opcode::UDiv, distance, int64_t(step));
    return lastIteration_;
  }

  void require(Condition condition, Operand a, Operand b) {
    if (a.isImmediate() && b.isImmediate() && holds(condition, a, b)) return;
    BlockId passed = builder_.function().newBlock(builder_.block());
    builder_.branch(condition, a, b, passed, fallback_).flags.set(InstructionFlag::Likely);
    builder_.moveToEnd(passed);
  }

  Builder& builder_;
  const CountedLoop& loop_;
  BlockId fallback_;
  Operand limit_;
  Operand lastIteration_;
};

}  // namespace

std::vector<OverlapTest> findOverlapTests(const DependenceGraph& graph,
                                          const ModuloSchedule& schedule) {
  std::vector<OverlapTest> tests;
  for (auto [a, b] : graph.assumptions) {
    requireApart(tests, *a, *b, schedule.overtaking(a->node, b->node));
    requireApart(tests, *b, *a, schedule.overtaking(b->node, a->node));
  }
  return tests;
}

bool isKnownShorterThan(const CountedLoop& loop, int32_t count) {
  if (!loop.counter->terms.empty() || !loop.limit.terms.empty()) return false;
  Operand limit = Operand::ofInteger(loop.limit.type, loop.limit.constant);
  for (int32_t iteration = 0; iteration + 1 < count; ++iteration) {
    Operand counter = Operand::ofInteger(loop.limit.type, constantIn(*loop.counter, iteration));
    if (!holds(loop.continues, counter, limit)) return true;
  }
  return false;
}

void addGuards(Builder& builder, const CountedLoop& loop, int32_t stageCount,
               std::span<const OverlapTest> tests, BlockId fallback) {
  GuardWriter writer(builder, loop, fallback);
  writer.requireIterations(stageCount);
  for (const OverlapTest& test : tests) writer.requireApart(test);
}

}  // namespace minicc
