// Selection of what compares: sets, selects and branches. The compare stays fused with its user
// until emission, so the flags need no register and nothing can come between the two.

#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// `ucomisd` sets the flags so that "above" is false for a NaN, while "below" needs a second test.
bool isBelow(Condition condition) {
  using enum Condition;
  return condition == FLt || condition == FNotLt || condition == FLe || condition == FNotLe;
}

}  // namespace

/// The comparison of the first two uses of `instruction`.
Comparison Selector::comparison(const Instruction& instruction, bool mayFoldLoad) {
  Comparison result{.type = instruction.type, .condition = instruction.condition};
  Operand a = instruction.use(0);
  Operand b = instruction.use(1);
  if (isFloat(result.type) ? isBelow(result.condition) : a.isImmediate()) {
    std::swap(a, b);
    result.condition = mirrored(result.condition);
  }

  const Instruction* mask = matchSingle(a, Opcode::And);
  if (mask && b.isImmediate(0) && isEquality(result.condition)) {
    result.isTest = true;
    a = mask->use(0);
    b = mask->use(1);
    if (!b.isImmediate() && matchLoad(b)) std::swap(a, b);
  }

  if (mayFoldLoad && isInteger(result.type) && matchLoad(a)) {
    result.a = registerOrMemory(a);
    result.b = registerOrImmediate(b);
  } else {
    result.a = inRegister(a);
    result.b = mayFoldLoad && !result.isTest ? anySource(b) : registerOrImmediate(b);
  }
  return result;
}

void Selector::becomeComparison(Op compare, Op test, const Comparison& comparison, Source x,
                                Source y) {
  current_->type = comparison.type;
  current_->condition = comparison.condition;
  become(comparison.isTest ? test : compare, {comparison.a, comparison.b, x, y});
}

void Selector::selectBranch(Instruction& branch) {
  if (!selectBitBranch(branch)) becomeComparison(Branch, TestBranch, comparison(branch, true));
}

/// (x >> n) & 1, x & (1 << n), and a single bit that no immediate can hold.
bool Selector::selectBitBranch(Instruction& branch) {
  const Instruction* mask = matchSingle(branch.use(0), Opcode::And);
  if (!mask || branch.type < Type::I32 || !branch.use(1).isImmediate(0) ||
      !isEquality(branch.condition)) {
    return false;
  }
  Operand bits = mask->use(0);
  Operand selector = mask->use(1);
  Operand position;
  if (matchSingle(bits, Opcode::Shl)) std::swap(bits, selector);
  const Instruction* left = matchSingle(selector, Opcode::Shl);
  const Instruction* right = matchSingle(bits, Opcode::LShr);
  if (!right) right = matchSingle(bits, Opcode::AShr);

  if (left && left->use(0).isImmediate(1)) {
    position = left->use(1);
  } else if (right && selector.isImmediate(1)) {
    bits = right->use(0);
    position = right->use(1);
  } else if (selector.isImmediate() && !fitsIn32Bits(selector.number) &&
             std::has_single_bit(selector.unsignedNumber())) {
    position = Operand::ofInteger(Type::I32, std::countr_zero(selector.unsignedNumber()));
  } else {
    return false;
  }
  if (position.isImmediate()) {
    position = Operand::ofInteger(Type::I32, position.number & (bitsOf(branch.type) - 1));
  }
  become(BitBranch, {inRegister(bits), registerOrImmediate(position)});
  return true;
}

void Selector::selectSelect(Instruction& select) {
  if (selectMinOrMax(select)) return;
  Operand chosen = select.use(2);
  Operand otherwise = select.use(3);
  Comparison test = comparison(select, true);
  // "Not equal or unordered" takes two cmovs; its negation would take a branch. A constant is the
  // better operand to overwrite, since it is made for the purpose; so is a loop's variable, which
  // then stays in its register.
  const Instruction* phi = function_.definition(chosen);
  bool isCarried = phi && phi->isPhi() && std::ranges::count(phi->uses(), select.result()) != 0;
  if (test.condition == Condition::FEq ||
      (isInteger(test.type) && (isCarried || (!chosen.isValue() && otherwise.isValue())))) {
    std::swap(chosen, otherwise);
    test.condition = negated(test.condition);
  }
  Operand overwritten = inRegister(otherwise).with(OperandFlag::Tied);
  becomeComparison(Select, TestSelect, test, inRegister(chosen), overwritten);
  select.def().flags.set(OperandFlag::Tied);
}

/// `minsd x, y` is exactly `x < y ? x : y`, for NaNs and zeros too.
bool Selector::selectMinOrMax(Instruction& select) {
  Condition condition = select.condition;
  Operand x = select.use(2);
  Operand y = select.use(3);
  if (condition == Condition::FNotLt || condition == Condition::FNotGt) {
    condition = negated(condition);
    std::swap(x, y);
  }
  if (condition != Condition::FLt && condition != Condition::FGt) return false;
  if (x == select.use(1) && y == select.use(0)) {
    condition = mirrored(condition);
  } else if (x != select.use(0) || y != select.use(1)) {
    return false;
  }
  select.condition = Condition::Eq;
  becomeTied(condition == Condition::FLt ? FMin : FMax, x, {registerOrMemory(y)});
  return true;
}

void Selector::selectJumpTable(Instruction& jump) {
  Operand temporary = function_.newValue(Type::I64).with(OperandFlag::EarlyClobber);
  operands_.assign(jump.uses().begin(), jump.uses().end());
  operands_[0] = inRegister(operands_[0]);
  builder_.add(opcode(JumpTable), Type::I64, std::span(&temporary, 1), operands_);
  drop();
}

}  // namespace minicc::x86
