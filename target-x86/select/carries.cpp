// Selection of arithmetic on two words. Generic code finds a carry by comparing, and x86 has it in
// the flags. Those live only inside one instruction, so both halves become one.
//
//     %low = add %a, %b
//     %carry = cmp ult %low, %a       =>     %low, %high = x86.addwide %a, %b, %x, %y
//     %sum = add %x, %y
//     %high = add %sum, (zext %carry)

#include <algorithm>

#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// How far back the low half may be.
constexpr unsigned kLowDistance = 16;

}  // namespace

/// The `opcode` of `a` and `b` a little earlier in the block, if the current instruction can define
/// its result instead: nothing between them reads that, except `reader`.
Instruction* Selector::findLowHalf(Opcode opcode, const Operand& a, const Operand& b,
                                   const Instruction* reader) const {
  Instruction* low = current_->previous;
  for (unsigned distance = 0;; low = low->previous) {
    if (!low || ++distance > kLowDistance) return nullptr;
    if (low->opcode != opcode) continue;
    if (low->use(0) == a && low->use(1) == b) break;
    if (low->use(0) == b && low->use(1) == a && function_.has(*low, Trait::Commutative)) break;
  }
  auto isLow = [&](const Operand& use) { return use.isValue() && use.id == low->def().id; };
  for (const Instruction& between : Forwards(low->next, current_->next)) {
    if (&between != reader && std::ranges::any_of(between.uses(), isLow)) return nullptr;
  }
  return low;
}

/// Makes an earlier instruction dead at once, and returns its result for another to define.
Operand Selector::takeResult(Instruction& earlier) {
  Operand result = std::exchange(earlier.def(), function_.newValue(earlier.def().type));
  useCounts_.grow(function_.valueCount());
  countUses(earlier, -1);
  function_.rewrite(earlier, Opcode::Copy, {Operand::undef(result.type)});
  return result;
}

/// The unsigned comparison of two words that `x` is the result of, if nothing else uses it.
Instruction* Selector::matchCarry(const Operand& x) const {
  const Instruction* extension = matchSingle(x, Opcode::ZExt);
  Instruction* compare = matchSingle(extension ? extension->use(0) : x, Opcode::Compare);
  return compare && isCarry(*compare, x.type) ? compare : nullptr;
}

bool Selector::isCarry(const Instruction& compare, Type type) {
  return compare.type == type && kWideIntegers.contains(type) &&
         (compare.condition == Condition::ULt || compare.condition == Condition::UGt);
}

/// x + y + carry, or x - y - borrow.
bool Selector::selectWithCarry(Instruction& high) {
  for (unsigned side = 0; side < (high.opcode == Opcode::Add ? 2 : 1); ++side) {
    Instruction* compare = matchCarry(high.use(1 - side));
    if (!compare) continue;
    Operand x = high.use(side);
    Operand y = Operand::ofInteger(high.type, 0);
    // A carry among the inner operands is worth an instruction of its own.
    const Instruction* inner = matchSingle(x, high.opcode);
    if (inner && !matchCarry(inner->use(0)) && !matchCarry(inner->use(1))) {
      x = inner->use(0);
      y = inner->use(1);
    }
    if (selectBothHalves(high.opcode, *compare, x, y)) return true;
  }
  return false;
}

bool Selector::selectBothHalves(Opcode opcode, Instruction& compare, Operand x, Operand y) {
  bool isBelow = compare.condition == Condition::ULt;
  Operand less = compare.use(!isBelow);
  Operand greater = compare.use(isBelow);
  // A sum has wrapped if it is below a term. A difference has if it is above what it is taken from.
  bool adds = opcode == Opcode::Add;
  const Instruction* wrapped = match(adds ? less : greater, opcode);
  bool testsResult = wrapped && (adds ? wrapped->use(0) == greater || wrapped->use(1) == greater
                                      : wrapped->use(0) == less);
  if (adds && !testsResult) return false;
  Operand a = testsResult ? wrapped->use(0) : less;
  Operand b = testsResult ? wrapped->use(1) : greater;
  Instruction* low = findLowHalf(opcode, a, b, &compare);
  if (!low || x == low->result() || y == low->result()) return false;

  takeResult(compare);
  // It is best to overwrite an accumulator, and to leave a load or a constant where it is.
  auto order = [&](Operand& first, Operand& second) {
    bool isBetter = first.isImmediate() || matchLoad(first) || match(second, Opcode::Phi);
    if (adds && isBetter && !second.isImmediate()) std::swap(first, second);
  };
  order(a, b);
  order(x, y);
  Operand tiedLow = inRegister(a).with(OperandFlag::Tied);
  Source otherLow = anySource(b);
  Operand tiedHigh = inRegister(x).with(OperandFlag::Tied);
  Operand otherHigh = registerOrImmediate(y);
  Operand results[] = {takeResult(*low).with({OperandFlag::Tied, OperandFlag::EarlyClobber}),
                       current_->result().with(OperandFlag::Tied)};
  insert(adds ? AddWide : SubWide, x.type, {results[0], results[1]},
         {tiedLow, otherLow, tiedHigh, otherHigh})
      .detail = current_->detail;
  drop();
  return true;
}

/// A carry that is needed as a number is added to zero.
bool Selector::selectCarry(Instruction& extension) {
  Type type = extension.def().type;
  Instruction* compare = matchSingle(extension.use(0), Opcode::Compare);
  Operand zero = Operand::ofInteger(type, 0);
  return compare && isCarry(*compare, type) && selectBothHalves(Opcode::Add, *compare, zero, zero);
}

}  // namespace minicc::x86
