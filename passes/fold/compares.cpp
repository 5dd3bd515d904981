// Rules for the comparison in a compare, a select or a branch, which all keep it in their first two
// uses.

#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "passes/fold/folder.h"

namespace minicc {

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
                                 !function_.is(FunctionFlag::NullIsValid) &&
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
    context_.remarks.done(instruction, "the condition is always ", *result ? "true" : "false");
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
  if (rewriteComparison(instruction)) return true;
  if (!isEquality(condition) || !b.isImmediate(0) || !hasOneUse(a)) return false;
  if (match(a, URem) || match(a, SRem)) return foldDivisibility(condition, sourceOf(a));
  return match(a, Call) && foldEqualityOfBytes(condition, *function_.definition(a));
}

}  // namespace minicc
