// An induction variable is a phi that an invariant is added to. Sums and multiples of such
// variables are recurrences, and a loop that compares a recurrence with an invariant is counted.
//
//     %i = phi 0, %next             0 + 1 i
//     %p = ptradd %a, (mul %i, 4)   a + 4 i
//     %next = add %i, 1             1 + 1 i
//     branch slt %next, %n          n iterations, or one
//
// That a number does not wrap is proved here and nowhere else: from its `nsw` flag, or from the
// exit test. Above, %i is 0 or below some %n, so %next fits in its type with or without the flag.
//
// Nothing is cached, so a pass may ask while it edits. Each question looks a bounded distance.

#include "passes/analysis/induction.h"

#include <algorithm>
#include <tuple>

#include "mir/ir/evaluate.h"

namespace minicc {

namespace {

using enum Condition;

/// How many operations may lie between an induction variable and what is asked about.
constexpr unsigned kDeepestExpression = 7;
constexpr size_t kMostTerms = 6;
/// How many blocks before a loop may hold the test that guards it.
constexpr unsigned kFurthestGuard = 4;
/// With steps no larger, a 64-bit counter takes 2^48 iterations to go all the way round.
constexpr uint64_t kLargestSweepingStep = 1 << 16;

// These wrap, as the machine does.
int64_t product(int64_t a, int64_t b) { return int64_t(uint64_t(a) * uint64_t(b)); }
void addProduct(int64_t& to, int64_t a, int64_t b) { to = int64_t(uint64_t(to) + product(a, b)); }

/// Integers as in mathematics, from `low` to `high`.
struct Interval {
  __int128 low;
  __int128 high;

  static Interval of(const Known& known, Type type, bool isSigned) {
    if (isSigned) return {known.min, known.max};
    return {zeroExtend(int64_t(known.unsignedMin()), type),
            zeroExtend(int64_t(known.unsignedMax()), type)};
  }
  /// Whether these numbers fit in a type, and still do after a step.
  bool hasRoomFor(int64_t step, Type type, bool isSigned) const {
    Interval all = of(Known::anyOf(type), type, isSigned);
    return low + std::min<int64_t>(step, 0) >= all.low &&
           high + std::max<int64_t>(step, 0) <= all.high;
  }
};

Condition strictOrder(bool rises, bool isSigned) {
  return isSigned ? (rises ? SLt : SGt) : (rises ? ULt : UGt);
}

/// The value nearest to the limit with which a counter passes the test. None unless the test stops
/// a counter that goes this way.
std::optional<Interval> lastToPass(const LoopView& loop, const ExitTest& test, bool rises,
                                   unsigned depth) {
  bool isSigned = isSignedOrder(test.continues);
  bool isStrict = test.continues == strictOrder(rises, isSigned);
  if (!isStrict && test.continues != negated(strictOrder(!rises, isSigned))) return std::nullopt;
  Interval limit = Interval::of(rangeOf(loop, test.limit, depth), test.limit.type, isSigned);
  __int128 last = rises ? limit.high - isStrict : limit.low + isStrict;
  return Interval{last, last};
}

/// Whether the loop is entered only if `a condition b`.
bool isGuardedBy(const LoopView& loop, Operand a, Condition condition, Operand b) {
  Edge edge = loop.entry();
  for (unsigned distance = 0; distance < kFurthestGuard; ++distance) {
    const Block& block = loop.function().block(edge.block);
    if (const Instruction& guard = block.terminator(); guard.opcode == Opcode::Branch) {
      Condition fact = edge.index == 0 ? guard.condition : negated(guard.condition);
      if (fact == Ne && condition == UGt && guard.use(1).isImmediate(0)) fact = UGt;
      if (guard.use(0) == a && guard.use(1) == b && fact == condition) return true;
      if (guard.use(0) == b && guard.use(1) == a && fact == mirrored(condition)) return true;
    }
    if (block.predecessors.size() != 1) break;
    edge = block.predecessors[0];
  }
  return false;
}

/// The values of the phi, if the exit test keeps it from wrapping. Each is the start, or has
/// passed.
std::optional<Interval> boundsOf(const LoopView& loop, const InductionVariable& variable,
                                 unsigned depth) {
  std::optional<ExitTest> test = loop.exitTest();
  if (test && test->limit == variable.increment->result()) test = test->swapped();
  if (!test || test->tested != variable.increment->result() || !variable.step.isImmediate())
    return std::nullopt;
  int64_t step = variable.step.number;
  bool rises = step > 0;
  // A counter that starts short of its limit, and visits every number, stops there.
  for (Condition order : {strictOrder(rises, true), strictOrder(rises, false)}) {
    if (test->continues == Ne && (step == 1 || step == -1) &&
        isGuardedBy(loop, variable.start, order, test->limit))
      test->continues = order;
  }
  std::optional<Interval> last = lastToPass(loop, *test, rises, depth);
  if (!last) return std::nullopt;
  Type type = variable.phi->type;
  bool isSigned = isSignedOrder(test->continues);
  Interval values = Interval::of(rangeOf(loop, variable.start, depth), type, isSigned);
  bool hasPassed = isGuardedBy(loop, variable.start, test->continues, test->limit);
  if (rises) values.high = std::max(hasPassed ? values.low : values.high, last->high);
  if (!rises) values.low = std::min(hasPassed ? values.high : values.low, last->low);
  return values.hasRoomFor(step, type, isSigned) ? std::optional(values) : std::nullopt;
}

/// An instruction as one use that varies, plus an invariant; or two empty operands.
std::pair<Operand, Operand> asAddition(const LoopView& loop, const Instruction& sum) {
  Opcode meaning = loop.function().info(sum).meaning;
  if (meaning == Opcode::PointerAdd && sum.useCount() == 1)
    return {sum.use(0), Operand::ofInteger(Type::I64, sum.use(0).number)};
  if (sum.useCount() != 2 || sum.address()) return {};
  const Operand& a = sum.use(0);
  const Operand& b = sum.use(1);
  if (meaning == Opcode::Sub && b.isImmediate()) return {a, *evaluate(Opcode::Neg, b.type, b, b)};
  if ((meaning == Opcode::Add || meaning == Opcode::PointerAdd) && loop.isInvariant(b))
    return {a, b};
  if (meaning == Opcode::Add && loop.isInvariant(a)) return {b, a};
  return {};
}

bool isDefined(const Operand& x) {
  return x.isConstant() || (x.isValue() && !x.is(OperandFlag::Undef));
}

/// Returns false if a term would be more than a product of two values.
bool multiply(Sum& sum, const Operand& by) {
  if (!by.isValue() || by != by.plain()) return false;
  for (Sum::Term& term : sum.terms) {
    if (std::exchange(term.times, by)) return false;  // the order of the terms stays right
  }
  sum.add({by}, std::exchange(sum.constant, 0));
  return true;
}

/// Finds a recurrence by adding up its parts.
class Accumulator {
 public:
  explicit Accumulator(const LoopView& loop) : loop_(loop) {}
  Recurrence total;

  /// These add `factor` times their argument, or return false if that is no recurrence.
  bool add(const Operand& x, int64_t factor, unsigned depth) {
    if (!isDefined(x)) return false;
    if (loop_.isInvariant(x)) return addInvariant(total.start, x, factor);
    Instruction& source = *loop_.function().definition(x);
    if (depth == kDeepestExpression || !isInteger(source.type) || x.type > source.def().type)
      return false;
    total.isExact &= x.type == source.def().type;
    return source.isPhi() ? addVariable(source, factor) : addResult(source, factor, depth + 1);
  }

  bool addAddress(const Instruction& access, int64_t factor, unsigned depth) {
    return std::ranges::all_of(access.uses(), [&](const Operand& use) {
      if (use.is(OperandFlag::Index)) return add(use, product(factor, use.number), depth);
      if (use.isAddress() && use.isValue()) addProduct(total.start.constant, use.number, factor);
      return !use.isAddress() || add(use, factor, depth);
    });
  }

 private:
  bool addInvariant(Sum& sum, const Operand& x, int64_t factor) {
    if (!isDefined(x)) return false;
    if (std::exchange(isAtBase_, false)) total.base = x.plain();
    Operand term = x.plain();
    addProduct(sum.constant, std::exchange(term.number, 0), factor);
    if (!term.isImmediate()) sum.add({term}, factor);
    return sum.terms.size() <= kMostTerms;
  }

  bool addVariable(Instruction& phi, int64_t factor) {
    std::optional<InductionVariable> variable = inductionVariableAt(loop_, phi);
    if (!variable) return false;
    if (!total.phi) total.phi = &phi;
    isAtBase_ &= variable->addition == Opcode::PointerAdd;
    total.isExact &=
        phi.type == Type::I64 ? variable->isMarkedNoWrap : neverWraps(loop_, *variable, true);
    return addInvariant(total.start, variable->start, factor) &&
           addInvariant(total.step, variable->step, factor);
  }

  bool addResult(const Instruction& source, int64_t factor, unsigned depth) {
    using enum Opcode;
    Opcode meaning = loop_.function().info(source).meaning;
    if (source.useCount() == 0 || (source.address() && meaning != PointerAdd)) return false;
    const Operand& a = source.use(0);
    const Operand& b = source.uses().back();
    isAtBase_ &= meaning == PointerAdd || meaning == Copy;
    auto noteWrap = [&](bool isRecurrence) {
      total.isExact = isRecurrence && total.isExact && neverWraps(loop_, source);
      return isRecurrence;
    };
    switch (meaning) {
      case Copy: return a.type == source.def().type && add(a, factor, depth);
      case Trunc: total.isExact = false; return add(a, factor, depth);
      case SExt: return addExactly(a, {}, factor, depth);
      case PointerAdd:
        if (source.address()) return noteWrap(addAddress(source, factor, depth));
        [[fallthrough]];
      case Add: return noteWrap(add(a, factor, depth) && add(b, factor, depth));
      case Sub: return noteWrap(add(a, factor, depth) && add(b, product(factor, -1), depth));
      case Neg: return noteWrap(add(a, product(factor, -1), depth));
      case Shl:
        return b.isImmediate() && b.unsignedNumber() + 1 < bitsOf(source.type) &&
               noteWrap(add(a, product(factor, int64_t{1} << b.number), depth));
      case Mul:
        if (b.isImmediate()) return noteWrap(add(a, product(factor, b.number), depth));
        return noteWrap(loop_.isInvariant(b)
                            ? addExactly(a, b, factor, depth)
                            : loop_.isInvariant(a) && addExactly(b, a, factor, depth));
      default: return false;
    }
  }

  /// Adds `x`, which must be right in all 64 bits, times the invariant `by` if there is one.
  bool addExactly(const Operand& x, const Operand& by, int64_t factor, unsigned depth) {
    Accumulator inner(loop_);
    Recurrence& part = inner.total;
    if (!inner.add(x, factor, depth) || (x.type != Type::I64 && !part.isExact)) return false;
    if (by && !(multiply(part.start, by) && multiply(part.step, by))) return false;
    total.start = total.start.plus(part.start);
    total.step = total.step.plus(part.step);
    total.isExact &= part.isExact;
    if (!total.phi) total.phi = part.phi;
    return true;
  }

  const LoopView& loop_;
  bool isAtBase_ = true;  ///< Only the pointer operands of ptradds have led here.
};

/// A 64-bit counter that missed its limit would go on until such an access left the address space.
bool sweepsMemory(const LoopView& loop) {
  for (const Instruction& access : loop.header().body()) {
    if (!access.address() || !loop.function().has(access, {Trait::Loads, Trait::Stores})) continue;
    std::optional<Recurrence> address = recurrenceOfAddress(loop, access);
    if (address && address->step.terms.empty() && !address->step.is(0))
      return loop.endsOnlyAtTest();
  }
  return false;
}

bool hasFormula(const LoopView& loop, const TripCount& trips) {
  const Recurrence& counter = trips.counter;
  bool isSigned = isSignedOrder(trips.test.continues);
  if (trips.test.continues != Ne) {
    std::optional<Interval> last = lastToPass(loop, trips.test, trips.rises(), 0);
    if (!last) return false;
    if (last->hasRoomFor(counter.step.constant, counter.type, isSigned)) return true;
    // `i++ <= n` may pass for every i, as long as the loop ends elsewhere before i overflows.
    Operand zero = Operand::ofInteger(counter.type, 0);
    bool isStrict = !holds(trips.test.continues, zero, zero);
    if (isSigned && counter.isExact && (isStrict || trips.isOneStepOn || loop.endsOnlyAtTest()))
      return true;
  } else if (trips.stepSize() == 1) {
    return true;
  }
  return counter.type == Type::I64 && trips.stepSize() <= kLargestSweepingStep &&
         sweepsMemory(loop);
}

std::optional<uint64_t> constantOf(const TripCount& trips) {
  const auto& [start, terms] = trips.counter.start;
  Condition continues = trips.test.continues;
  // A pointer that runs up through one array counts like its offset.
  bool isInArray = trips.counter.type == Type::I64 && terms.size() == 1 &&
                   terms[0] == Sum::Term{terms[0].value} && !terms[0].value.isValue() &&
                   trips.rises() && start >= 0 && trips.limit.constant >= 0;
  if (terms != trips.limit.terms || !(terms.empty() || isInArray || continues == Ne)) return {};
  Type type = trips.counter.type;
  if (!holds(continues, Operand::ofInteger(type, start),
             Operand::ofInteger(type, trips.limit.constant)))
    return 1;
  uint64_t rise = uint64_t(trips.limit.constant) - uint64_t(start);
  uint64_t distance = zeroExtend(int64_t(trips.rises() ? rise : -rise), type);
  if (distance > INT64_MAX) return {};
  if (continues == Ne && distance % trips.stepSize() == 0) return distance / trips.stepSize() + 1;
  if (continues == Ne || !(trips.hasFormula || (isInArray && continues == ULt))) return {};
  bool isStrict = continues == strictOrder(trips.rises(), isSignedOrder(continues));
  return (distance - isStrict) / trips.stepSize() + 2;
}

}  // namespace

Sum Sum::of(const Operand& invariant) {
  Operand term = invariant.plain();
  int64_t offset = std::exchange(term.number, 0);
  return term.isImmediate() ? Sum{offset} : Sum{offset, {{term}}};
}

void Sum::add(const Term& term, int64_t factor) {
  auto key = [](const Term& x) {
    return std::tuple(x.value.kind, x.value.id, x.value.type, x.times.id, x.times.type);
  };
  auto at = std::ranges::lower_bound(terms, key(term), {}, key);
  if (at == terms.end() || key(*at) != key(term))
    at = terms.insert(at, {term.value, 0, term.times});
  addProduct(at->factor, term.factor, factor);
  if (at->factor == 0) terms.erase(at);
}

Sum Sum::plus(const Sum& other, int64_t factor) const {
  Sum sum = *this;
  addProduct(sum.constant, other.constant, factor);
  for (const Term& term : other.terms) sum.add(term, factor);
  return sum;
}

std::optional<InductionVariable> inductionVariableAt(const LoopView& loop, Instruction& phi) {
  if (!isInteger(phi.type) || &loop.function().blockOf(phi) != &loop.header()) return std::nullopt;
  uint32_t entry = loop.entryIndex();
  Operand next = phi.use(entry == 0);
  for (uint32_t i = 0; i < phi.useCount(); ++i) {
    if (i != entry && phi.use(i) != next) return std::nullopt;
  }
  InductionVariable variable{&phi, loop.function().definition(next), phi.use(entry), {}};
  for (const Instruction* at = variable.increment; at != &phi; ++variable.additions) {
    if (!at || at->type != phi.type || !loop.contains(at->block)) return std::nullopt;
    auto [earlier, step] = asAddition(loop, *at);
    if (!step) return std::nullopt;
    variable.isMarkedNoWrap &= at->is(InstructionFlag::NoSignedWrap);
    if (variable.step) {
      if (!step.isImmediate() || !variable.step.isImmediate()) return std::nullopt;
      variable.isMarkedNoWrap &= neverWraps(Opcode::Add, phi.type, Known::exactly(step.number),
                                            Known::exactly(variable.step.number));
      step = *evaluate(Opcode::Add, phi.type, step, variable.step);
    }
    variable.step = step;
    if (at->opcode != Opcode::PointerAdd) variable.addition = Opcode::Add;
    at = loop.function().definition(earlier);
  }
  return variable.step ? std::optional(variable) : std::nullopt;
}

std::optional<Recurrence> recurrenceOf(const LoopView& loop, const Operand& x) {
  Accumulator accumulator(loop);
  accumulator.total.type = x.type;
  if (!accumulator.add(x, 1, 0)) return std::nullopt;
  return std::move(accumulator.total);
}

std::optional<Recurrence> recurrenceOfAddress(const LoopView& loop, const Instruction& access) {
  Accumulator accumulator(loop);
  if (!accumulator.addAddress(access, 1, 0)) return std::nullopt;
  return std::move(accumulator.total);
}

std::optional<TripCount> findTripCount(const LoopView& loop) {
  std::optional<ExitTest> test = loop.exitTest();
  std::optional<Recurrence> counter = test ? recurrenceOf(loop, test->tested) : std::nullopt;
  std::optional<Recurrence> limit = counter ? recurrenceOf(loop, test->limit) : std::nullopt;
  if (!limit) return std::nullopt;
  if (counter->step.is(0)) {
    std::swap(counter, limit);
    test = test->swapped();
  }
  int64_t& step = counter->step.constant;
  counter->isExact &= step == signExtend(step, counter->type);
  step = signExtend(step, counter->type);
  if (!limit->step.is(0) || !counter->step.terms.empty() || step == 0 || step == INT64_MIN)
    return std::nullopt;

  InductionVariable variable = *inductionVariableAt(loop, *counter->phi);
  TripCount trips{*test, std::move(*counter), std::move(limit->start)};
  trips.isOneStepOn = test->continues != Ne && test->tested == variable.increment->result() &&
                      neverWraps(loop, variable, isSignedOrder(test->continues));
  trips.hasFormula = hasFormula(loop, trips);
  trips.constant = constantOf(trips);
  trips.hasFormula |= trips.constant.has_value();
  if (uint64_t greatest = loop.header().loopFacts.greatestTripCount) trips.greatest = greatest;
  trips.greatest = trips.constant.value_or(trips.greatest);
  return trips;
}

bool neverWraps(const LoopView& loop, const InductionVariable& variable, bool isSigned) {
  if (isSigned && variable.isMarkedNoWrap) return true;
  std::optional<Interval> values = boundsOf(loop, variable, 0);
  return values && values->hasRoomFor(variable.step.number, variable.phi->type, isSigned);
}

bool staysUnsigned(const LoopView& loop, const InductionVariable& variable, int64_t offset) {
  std::optional<Interval> values = boundsOf(loop, variable, 0);
  return values && values->hasRoomFor(offset, variable.phi->type, false);
}

bool neverWraps(const LoopView& loop, const Instruction& instruction) {
  if (instruction.is(InstructionFlag::NoSignedWrap)) return true;
  Opcode opcode = instruction.opcode;
  bool isShift = opcode == Opcode::Shl && instruction.use(1).isImmediate() &&
                 instruction.use(1).unsignedNumber() < bitsOf(instruction.type);
  if (instruction.type == Type::I64 ||
      !(isShift || opcode == Opcode::Add || opcode == Opcode::Sub || opcode == Opcode::Mul)) {
    return false;
  }
  return neverWraps(isShift ? Opcode::Mul : opcode, instruction.type,
                    rangeOf(loop, instruction.use(0)),
                    isShift ? Known::exactly(int64_t{1} << instruction.use(1).number)
                            : rangeOf(loop, instruction.use(1)));
}

Known rangeOf(const LoopView& loop, const Operand& x, unsigned depth) {
  if (x.isImmediate()) return Known::exactly(x.number);
  Known any = Known::anyOf(x.type);
  Instruction* source = loop.function().definition(x);
  if (!source || loop.function().form != Form::Generic || ++depth == kDeepestExpression) return any;
  if (loop.function().info(*source).family == Family::Arithmetic && isInteger(source->type)) {
    Known a = rangeOf(loop, source->use(0), depth);
    return knownResult(*source, a,
                       source->useCount() > 1 ? rangeOf(loop, source->use(1), depth) : a);
  }
  std::optional<LoopView> own = source->isPhi() ? loop.loopAt(source->block) : std::nullopt;
  std::optional<InductionVariable> variable =
      own ? inductionVariableAt(*own, *source) : std::nullopt;
  std::optional<Interval> values = variable ? boundsOf(*own, *variable, depth) : std::nullopt;
  if (!values || !values->hasRoomFor(0, x.type, true)) return any;
  return Known::inRange(int64_t(values->low), int64_t(values->high));
}

}  // namespace minicc
