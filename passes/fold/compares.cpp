// Rules for the comparison in a compare, a select or a branch, which all keep it in their first two
// uses.

#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "passes/fold/folder.h"

namespace minicc {

namespace {

Condition asUnsigned(Condition condition) {
  constexpr unsigned kDistance = unsigned(Condition::ULt) - unsigned(Condition::SLt);
  return isSignedOrder(condition) ? Condition(unsigned(condition) + kDistance) : condition;
}

}  // namespace

std::optional<bool> Folder::outcome(Condition condition, const Operand& a, const Operand& b) const {
  if (a.isUndef() || b.isUndef()) return false;
  if (a.isImmediate() && b.isImmediate()) return holds(condition, a, b);
  if (a.isConstant() && a.kind == b.kind && a.id == b.id) {
    // Offsets are small, and no object lies near either end of the address space.
    bool isOrder = !isEquality(condition);
    auto offset = [&](const Operand& x) {
      return Operand::ofInteger(Type::I64, x.number + isOrder * (int64_t(1) << 40));
    };
    if (isSmallOffset(a.number) && isSmallOffset(b.number))
      return holds(condition, offset(a), offset(b));
  }
  if (isEquality(condition) && b.isImmediate(0)) {
    // A weak symbol may be missing, which only a complete module can rule out.
    bool exists = a.isSlot() || (a.isSymbol() && context_.moduleFacts &&
                                 function_.module().symbol(a.symbol()).linkage != Linkage::Weak);
    if (exists) return condition == Condition::Ne;
  }
  return knowledge_.outcome(condition, a, b);
}

bool Folder::compareInstead(Condition condition, Operand a, Operand b) {
  current_->condition = condition;
  current_->type = a.type;
  return setUse(0, a) && setUse(1, b);
}

bool Folder::foldComparison(Instruction& instruction) {
  Operand a = instruction.use(0);
  Operand b = instruction.use(1);
  Condition condition = instruction.condition;
  if (std::optional<bool> result = outcome(condition, a, b)) {
    if (instruction.opcode == Compare) return replaceWith(*result);
    if (instruction.opcode == Select) return replaceWith(instruction.use(*result ? 2 : 3));
    context_.count("branches decided");
    context_.remarks.done(instruction.location, "the condition is always ",
                          *result ? "true" : "false");
    replaceWithJump(function_, instruction.block, *result ? 0 : 1);
    return true;
  }
  if (a.isImmediate() || (a.isConstant() && b.isValue()))
    return compareInstead(mirrored(condition), b, a);
  if (isFloat(a.type)) {
    const Instruction* left = match(a, FloatResize);
    const Instruction* right = match(b, FloatResize);
    if (!left || left->type != Type::F32 || a.type != Type::F64) return false;
    if (right && right->type == Type::F32)
      return compareInstead(condition, left->use(0), right->use(0));
    Operand narrow = Operand::ofFloat(Type::F32, b.floatNumber());
    return b.isImmediate() && narrow.floatNumber() == b.floatNumber() &&
           compareInstead(condition, left->use(0), narrow);
  }
  if (b.isImmediate() && foldComparisonWithConstant(condition, a, b.number)) return true;
  return foldComparisonOfExtensions(condition, a, b);
}

bool Folder::foldComparisonWithConstant(Condition condition, Operand a, int64_t constant) {
  using enum Condition;
  Operand zero = Operand::ofInteger(a.type, 0);
  if (constant == 0 && (condition == UGt || condition == ULe))
    return compareInstead(condition == UGt ? Ne : Eq, a, zero);
  if (constant == 1 && (condition == UGe || condition == ULt))
    return compareInstead(condition == UGe ? Ne : Eq, a, zero);
  if (constant == 1 && (condition == SGe || condition == SLt))
    return compareInstead(condition == SGe ? SGt : SLe, a, zero);
  if (constant == -1 && (condition == SGt || condition == SLe))
    return compareInstead(condition == SGt ? SGe : SLt, a, zero);

  const Instruction* source = function_.definition(a);
  if (!source) return false;
  // A choice between two constants is tested by testing what chose.
  bool isChoice =
      source->opcode == Select && source->use(2).isImmediate() && source->use(3).isImmediate();
  if (source->opcode == Compare || isChoice) {
    Operand other = Operand::ofInteger(a.type, constant);
    bool ifTrue =
        holds(condition, isChoice ? source->use(2) : Operand::ofInteger(a.type, 1), other);
    bool ifFalse = holds(condition, isChoice ? source->use(3) : zero, other);
    if (ifTrue == ifFalse) return compareInstead(ifTrue ? Eq : Ne, zero, zero);
    return compareInstead(ifTrue ? source->condition : negated(source->condition), source->use(0),
                          source->use(1));
  }
  if (source->opcode == Trunc) {
    Operand wide = source->use(0);
    if (known(wide).fitsSigned(a.type))
      return compareInstead(condition, wide, Operand::ofInteger(wide.type, constant));
  }
  // If the sum has other uses, comparing it keeps fewer values alive.
  if (!hasOneUse(a)) return false;
  if (isSignedOrder(condition) && matchConstant(a, Add) && source->flags.has(kNoWrap) &&
      neverWraps(Sub, a.type, Known::exactly(constant), known(source->use(1)))) {
    return compareInstead(condition, source->use(0),
                          Operand::ofInteger(a.type, constant - source->use(1).number));
  }
  return isEquality(condition) && foldEqualityWithConstant(condition, *source, constant);
}

bool Folder::foldEqualityWithConstant(Condition condition, const Instruction& source,
                                      int64_t constant) {
  if (source.opcode == Call)
    return constant == 0 && foldEqualityOfBytes(condition, *function_.definition(source.def()));
  if (source.useCount() != 2) return false;
  Operand x = source.use(0);
  Operand y = source.use(1);
  auto number = [&](uint64_t bits) { return Operand::ofBits(x.type, bits); };
  switch (source.opcode) {
    case Add:
      return y.isImmediate() && compareInstead(condition, x, number(uint64_t(constant) - y.number));
    case Xor:
      if (y.isImmediate()) return compareInstead(condition, x, number(constant ^ y.number));
      [[fallthrough]];
    case Sub: return constant == 0 && compareInstead(condition, x, y);
    case SRem:
      return constant == 0 && y.isImmediate() && y.number > 0 &&
             std::has_single_bit(uint64_t(y.number)) &&
             compareInstead(condition, make(And, x, y.number - 1), number(0));
    case And: break;
    default: return false;
  }

  if (!y.isImmediate()) return false;
  if (constant == y.number && std::has_single_bit(y.unsignedNumber())) {
    return compareInstead(negated(condition), source.result(), number(0));
  }
  if (const Instruction* shift = matchShift(x, LShr); shift && hasOneUse(x)) {
    int64_t count = shift->use(1).number;
    if (count < 31 &&
        y.unsignedNumber() <= uint64_t(largestOf(std::min(x.type, Type::I32)) >> count)) {
      return compareInstead(condition, make(And, shift->use(0), y.number << count),
                            number(uint64_t(constant) << count));
    }
  }
  // A narrow test can read its operand straight from memory.
  const Instruction* extension = matchExtension(x);
  if (goal_ != FoldGoal::Machine || constant != 0 || !extension || !hasOneUse(x) ||
      y.unsignedNumber() > zeroExtend(-1, extension->type)) {
    return false;
  }
  return compareInstead(condition, make(And, extension->use(0), y.number),
                        Operand::ofInteger(extension->type, 0));
}

bool Folder::foldComparisonOfExtensions(Condition condition, Operand a, Operand b) {
  const Instruction* left = matchExtension(a);
  if (!left) return false;
  Type type = left->type;
  // Bytes are compared as such only at the end, and only if that makes the extension unnecessary.
  bool isTruthValue = known(a).min == 0 && known(a).max == 1 && match(left->use(0), Phi);
  if (type != Type::I32 && !isTruthValue && (goal_ != FoldGoal::Machine || !hasOneUse(a)))
    return false;
  if (left->opcode == ZExt) condition = asUnsigned(condition);

  if (b.isImmediate()) {
    bool fits = left->opcode == ZExt ? known(b).fitsUnsigned(type) : known(b).fitsSigned(type);
    return fits && compareInstead(condition, left->use(0), Operand::ofInteger(type, b.number));
  }
  const Instruction* right = match(b, left->opcode);
  return right && right->type == type && compareInstead(condition, left->use(0), right->use(0));
}

bool Folder::foldSelect(Instruction& select) {
  Operand x = select.use(2);
  Operand y = select.use(3);
  if (x == y || y.isUndef()) return replaceWith(x);
  if (x.isUndef()) return replaceWith(y);
  if (!isInteger(x.type) || !x.isImmediate() || !y.isImmediate()) return false;

  // Constants that differ by one are a comparison plus the smaller.
  Condition condition = select.condition;
  if (x.number < y.number) {
    std::swap(x, y);
    condition = negated(condition);
  }
  if (x.number - 1 != y.number || (y.number != 0 && goal_ != FoldGoal::Machine)) return false;
  return become(
      Add, {resize(x.type, builder_.compare(condition, select.use(0), select.use(1)), false), y});
}

}  // namespace minicc
