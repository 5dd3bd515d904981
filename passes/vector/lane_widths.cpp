// Two things let lanes be narrower than their type. A walk forwards finds that a value is small,
// and a walk backwards that only its low bits are wanted.
//
//     %a = zext (load i8)     0 to 255      8 bits
//     %b = mul %a, 77         0 to 19635    16 bits
//     %c = add %b, %k         any           16 bits, as only those reach the store
//     store i8 (lshr %c, 8)                 8 bits

#include "passes/vector/lane_widths.h"

#include <algorithm>
#include <ranges>

namespace minicc {

namespace {

using enum Opcode;

unsigned signedBits(const Known& range) {
  return 1 + std::bit_width(uint64_t(std::max(range.max, ~range.min)));
}

unsigned bitsFor(const Known& range) {
  return range.isNonNegative() ? std::bit_width(uint64_t(range.max)) : signedBits(range);
}

/// Whether the low bits of the result follow from as many low bits of the operands.
bool keepsLowBits(const Instruction& instruction) {
  switch (instruction.opcode) {
    case Phi:
    case Copy:
    case Add:
    case Sub:
    case Mul:
    case Neg:
    case Not:
    case And:
    case Or:
    case Xor:
    case SExt:
    case ZExt:
    case Trunc:
    case Select: return isInteger(instruction.def().type);
    default: return false;
  }
}

bool goesDown(const Instruction& instruction) {
  Opcode opcode = instruction.opcode;
  return opcode == LShr || opcode == AShr || opcode == UDiv || opcode == SDiv;
}

/// Those that the result is made of, rather than chosen or shifted by.
std::span<const Operand> ingredientsOf(const Instruction& instruction) {
  if (instruction.opcode == Select) return instruction.uses().last(2);
  return instruction.opcode == Shl || goesDown(instruction) ? instruction.uses().first(1)
                                                            : instruction.uses();
}

}  // namespace

LaneWidths::LaneWidths(const LoopView& loop, const VectorPlan& plan) : loop_(loop) {
  for (const Instruction* each : plan.instructions) {
    widths_[each->id.index()] = each->defCount ? lookBack(*each) : Width();
    // A counter can be made in lanes of any width.
    if (std::ranges::count(plan.counters, each, &InductionVariable::phi) != 0)
      widths_[each->id.index()].natural = 0;
  }
  for (const Reduction& reduction : plan.reductions) need(reduction.last->result());
  for (const Operand& value : plan.lastValues) need(value);
  // The phis of an inner loop pass their needs to instructions below them, which takes more rounds.
  do {
    hasGrown_ = false;
    for (const Instruction* each : plan.instructions | std::views::reverse) {
      if (each->opcode != Branch || (each != plan.trips.test.branch && !plan.takesOnePath))
        passNeedOn(*each);
    }
  } while (hasGrown_ && plan.takesOnePath);
}

LaneWidths::Width LaneWidths::widthOf(const Operand& x) const {
  if (!loop_.isInvariant(x)) return widthOf(*loop_.function().definition(x));
  return {isInteger(x.type) ? minicc::rangeOf(loop_, x) : Known()};
}

Known LaneWidths::rangeOf(const Operand& x) const { return widthOf(x).range; }

bool LaneWidths::isWhole(const Operand& x) const {
  Width width = widthOf(x);
  return loop_.isInvariant(x) ||
         (width.right() >= bitsOf(width.lanes) && width.enough <= width.needed);
}

Known LaneWidths::rangeOfResult(const Instruction& instruction) const {
  const Operand& result = instruction.def();
  if (!isInteger(result.type)) return {};
  if (instruction.opcode == Compare) return Known::inRange(0, 1);
  if (isCarried(instruction)) return minicc::rangeOf(loop_, instruction.result());
  if (instruction.isPhi()) {
    Known all = rangeOf(instruction.use(0));
    for (const Operand& use : instruction.uses()) all = all.unionWith(rangeOf(use));
    return all;
  }
  if (instruction.opcode == Select) {
    auto armIf = [&](const Operand& arm, Condition condition) {
      const Operand& a = instruction.use(0);
      const Operand& b = instruction.use(1);
      if (arm == a) return rangeOf(a).given(condition, rangeOf(b));
      return arm == b ? rangeOf(b).given(mirrored(condition), rangeOf(a)) : rangeOf(arm);
    };
    return armIf(instruction.use(2), instruction.condition)
        .unionWith(armIf(instruction.use(3), negated(instruction.condition)));
  }
  if (loop_.function().info(instruction).family != Family::Arithmetic ||
      !isInteger(instruction.type))
    return Known::anyOf(result.type);
  return knownResult(instruction, rangeOf(instruction.use(0)), rangeOf(instruction.uses().back()));
}

LaneWidths::Width LaneWidths::lookBack(const Instruction& instruction) const {
  unsigned whole = bitsOf(instruction.def().type);
  Width width{rangeOfResult(instruction), whole, whole};
  bool isNarrowable = instruction.opcode == Compare || instruction.opcode == Shl ||
                      keepsLowBits(instruction) || goesDown(instruction);
  if (isCarried(instruction) || !isNarrowable) return width;

  width.natural = 0;
  width.enough = bitsFor(width.range);
  if (instruction.opcode != Compare) {
    for (const Operand& use : ingredientsOf(instruction)) {
      width.natural = std::max(width.natural, widthOf(use).natural);
      width.enough = std::max(width.enough, widthOf(use).enough);
    }
  }
  if (width.natural == 0 && loop_.function().has(instruction, Trait::Conditional))
    width.natural = bitsOf(comparisonIn(instruction).lanes);
  return {width.range, std::min(width.natural, whole), std::min(width.enough, whole)};
}

Type LaneWidths::operatingTypeOf(const Instruction& instruction) const {
  Known x = rangeOf(instruction.use(0));
  bool isSigned = instruction.opcode == AShr || instruction.opcode == SDiv;
  unsigned bits = isSigned || x.isNonNegative() ? bitsFor(x) : bitsOf(instruction.type);
  const Operand& count = instruction.use(1);
  if (instruction.opcode == UDiv || instruction.opcode == SDiv) {
    bits = std::max({bits, bitsOf(Type::I16), unsigned(std::bit_width(uint64_t(count.number)))});
  } else if (count.isImmediate() && count.unsignedNumber() < bits) {
    bits = std::min<unsigned>(bits, widthOf(instruction).right() + count.number);
  } else if (!loop_.isInvariant(count)) {
    bits = bitsOf(instruction.type);
  }
  return std::min(instruction.type, integerFor(std::max(bits, widthOf(instruction).natural)));
}

LaneWidths::Comparison LaneWidths::comparisonIn(const Instruction& instruction) const {
  Condition condition = instruction.condition;
  if (!isInteger(instruction.type)) return {instruction.type, condition};
  Width a = widthOf(instruction.use(0));
  Width b = widthOf(instruction.use(1));
  Known both = a.range.unionWith(b.range);
  Type lanes = integerFor(std::max({bitsFor(both), a.natural, b.natural}));
  lanes = std::min(lanes, instruction.type);

  // A test of a range, `x + 9 <= 18` without sign, needs no room for the sum.
  const Instruction* sum = loop_.function().definition(instruction.use(0));
  if (isUnsignedOrder(condition) && instruction.use(1).isImmediate() && sum && sum->opcode == Add &&
      sum->use(1).isImmediate() && !loop_.isInvariant(instruction.use(0))) {
    Known x = rangeOf(sum->use(0));
    int64_t added = sum->use(1).number;
    int64_t limit = instruction.use(1).number;
    if (fitsIn32Bits(added) && limit >= 0 && fitsIn32Bits(limit)) {
      Known all = x.unionWith(Known::inRange(-added, limit - added));
      Type narrow = integerFor(std::max(bitsFor(all), a.natural));
      if (narrow < lanes) return {narrow, condition};
    }
  }
  if (!both.isNonNegative() || isEquality(condition)) return {lanes, condition};
  // The processor compares with sign, but the top bit of these lanes may be no sign.
  constexpr int kToUnsigned = int(Condition::ULt) - int(Condition::SLt);
  int shift = both.fitsSigned(lanes) ? -kToUnsigned * isUnsignedOrder(condition)
                                     : kToUnsigned * isSignedOrder(condition);
  return {lanes, Condition(int(condition) + shift)};
}

void LaneWidths::need(const Operand& x, unsigned bits) {
  if (loop_.isInvariant(x)) return;
  unsigned& needed = widths_.at(loop_.function().definition(x)->id.index()).needed;
  bits = std::min(bits, bitsOf(x.type));
  hasGrown_ |= bits > needed;
  needed = std::max(needed, bits);
}

void LaneWidths::passNeedOn(const Instruction& instruction) {
  Width& width = widths_.at(instruction.id.index());
  if (instruction.defCount != 0) {
    if (width.needed == 0) return;
    Type type = instruction.def().type;
    unsigned bits = std::max(width.natural, std::min(width.needed, width.enough));
    width.lanes = isFloat(type) ? type : integerFor(bits);
    if (isCarried(instruction) && instruction.block == loop_.blocks().front()) return;
  }
  std::span<const Operand> uses = instruction.uses();
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i].isAddress()) continue;
    unsigned bits = UINT_MAX;
    if (i < 2 && loop_.function().has(instruction, Trait::Conditional)) {
      bits = bitsOf(comparisonIn(instruction).lanes);
    } else if (i == 0 && goesDown(instruction)) {
      bits = bitsOf(operatingTypeOf(instruction));
    } else if (instruction.opcode == Shl ? i == 0 && loop_.isInvariant(uses[1])
                                         : keepsLowBits(instruction) && !isCarried(instruction)) {
      bits = width.right();
    }
    need(uses[i], bits);
  }
}

}  // namespace minicc
