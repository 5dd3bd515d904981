#include "passes/fold/folder.h"

#include <algorithm>

#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "passes/analysis/use_counts.h"

namespace minicc {

Folder::Folder(Function& function, PassContext& context, FoldGoal goal)
    : function_(function),
      context_(context),
      goal_(goal),
      forwarding_(function),
      knowledge_(function, forwarding_),
      builder_(function, function.entry()),
      useCounts_(countUses(function)) {}

bool Folder::fold(Instruction& instruction) {
  current_ = &instruction;
  builder_.moveBefore(instruction);
  builder_.location = instruction.location;
  if (applyRule(instruction)) return true;
  if (instruction.defCount != 1 || !isInteger(instruction.def().type)) return false;
  Known result = knowledge_.learn(instruction);
  return result.isConstant() && replaceWith(result.min);
}

/// Whether the program could tell, by an exception or by rounding, that it no longer runs.
bool Folder::mustRun(const Instruction& instruction) const {
  if (!function_.mayRaise(instruction)) return false;
  if (function_.is(FunctionFlag::FloatEnvironment)) return true;
  const Operand& a = instruction.use(0);
  const Operand& b = instruction.use(instruction.useCount() > 1);
  return a.isImmediate() && b.isImmediate() && !a.isAddress() && !b.isAddress() &&
         !isVector(a.type) && !function_.is(FunctionFlag::QuietFloats) &&
         raisesException(instruction, a, b);
}

bool Folder::applyRule(Instruction& instruction) {
  bool mayMatter = isFloat(instruction.type) || function_.is(FunctionFlag::FloatEnvironment);
  if (mayMatter && mustRun(instruction)) return false;
  if (function_.info(instruction).family == Family::Arithmetic &&
      (foldOperands(instruction) || rewriteOperation(instruction))) {
    return true;
  }
  switch (instruction.opcode) {
    case Copy: return replaceWith(instruction.use(0));
    case Phi: return foldPhi(instruction);
    case Add: return foldAdd(instruction);
    case Sub: return foldSub(instruction);
    case Mul: return inferNoWrap(instruction);
    case PointerAdd: return foldPointerAdd(instruction);
    case SDiv:
    case UDiv:
    case SRem:
    case URem: return foldDivision(instruction);
    case Or: return !instruction.use(1).isImmediate() && foldByteOrder(instruction);
    case FNeg: return foldInvolution(instruction);
    case Bitcast:
      return foldInvolution(instruction) || foldLoadedBits(instruction) ||
             foldFloatPair(instruction);
    case FAdd:
    case FSub:
    case FMul:
    case FDiv:
    case FloatResize:
    case SignedToFloat:
    case UnsignedToFloat: return foldFloat(instruction);
    case Compare:
    case Branch: return foldComparison(instruction);
    case Select: return foldComparison(instruction) || rewriteOperation(instruction);
    case Switch: return foldSwitch(instruction);
    case Load: return foldAddresses(instruction) || foldLoad(instruction);
    case Store: return foldAddresses(instruction) || foldStore(instruction);
    case CopyMemory:
    case SetMemory: return foldAddresses(instruction) || foldBlockOperation(instruction);
    case Call: return foldCall(instruction);
    case IsConstant:
    case ObjectSize:
    case ObjectWithin: return foldQuestion(instruction);
    default: return function_.info(instruction).family == Family::Vector && foldVector(instruction);
  }
}

/// What all arithmetic shares: constants are evaluated, or else go on the right.
bool Folder::foldOperands(Instruction& instruction) {
  Operand& a = instruction.uses().front();
  Operand& b = instruction.uses().back();
  // Undef may be any value, and zero simplifies most. As a divisor, it would be sure to trap.
  if (a.isUndef()) return setUse(0, Operand::ofBits(a.type, 0));
  if (b.isUndef())
    return setUse(1, Operand::ofBits(b.type, function_.has(instruction, Trait::MayTrap)));
  // The promise not to wrap serves widening and counters. Elsewhere it only keeps equals apart.
  if (instruction.type == Type::I64 && instruction.opcode != Add) instruction.flags.clear(kNoWrap);
  if (!a.isImmediate()) return false;
  if (b.isImmediate()) {
    std::optional<Operand> result = evaluate(instruction.opcode, instruction.def().type, a, b);
    return result && replaceWith(*result);
  }
  if (function_.has(instruction, Trait::Commutative)) std::swap(a, b);
  return false;
}

/// An operation that undoes itself.
bool Folder::foldInvolution(Instruction& instruction) {
  const Instruction* inner = match(instruction.use(0), instruction.opcode);
  return inner && inner->type == instruction.def().type && replaceWith(inner->use(0));
}

bool Folder::foldPhi(Instruction& phi) {
  Operand only;
  bool skipsUndef = false;
  for (const Operand& use : phi.uses()) {
    if (use.isUndef()) {
      skipsUndef = true;
    } else if (use != phi.result()) {
      if (only && use != only) return foldEqualSteps(phi);
      only = use;
    }
  }
  // A value that comes along every edge dominates the phi. One that comes along some need not.
  if (skipsUndef && only.isValue()) return false;
  return replaceWith(only ? only : Operand::undef(phi.type));
}

/// A step that every way to a phi takes, as `j++` in both arms of an `if`, is taken after it.
bool Folder::foldEqualSteps(Instruction& phi) {
  const Instruction* first = match(phi.use(0), Add);
  if (!first || !first->use(1).isImmediate() || first->use(0) == phi.result()) return false;
  Flags<InstructionFlag> flags = kNoWrap;
  for (const Operand& use : phi.uses()) {
    const Instruction* step = match(use, Add);
    if (!step || !hasOneUse(use) || !std::ranges::equal(step->uses(), first->uses())) return false;
    flags = flags & step->flags;
  }
  builder_.moveBefore(*function_.blockOf(phi).firstNonPhi());
  return replaceWithNew(make(Add, first->use(0), first->use(1), flags));
}

bool Folder::foldSwitch(Instruction& terminator) {
  Known selector = known(terminator.use(0));
  if (!selector.isConstant() && !terminator.use(0).isUndef()) return false;
  auto valueOf = [&](const Operand& use) { return Operand::ofInteger(use.type, selector.min); };
  uint32_t taken = takenSuccessor(terminator, valueOf).value_or(0);
  context_.count("branches decided");
  replaceWithJump(function_, terminator.block, taken);
  return true;
}

/// Either extension will do for what is not negative. Zeros are often free on the machine, but only
/// the sign can be extended through a counter or a sum that does not wrap.
bool Folder::prefersSign(const Operand& x) const {
  return !forMachine() && x.type == Type::I32 &&
         (sourceOf(x).isPhi() || sourceOf(x).flags.has(kNoWrap));
}

/// Bytes are compared as such at the end, if that makes the extension unnecessary.
bool Folder::comparesNarrow(const Operand& extension) const {
  const Operand& narrow = sourceOf(extension).use(0);
  if (narrow.type == Type::I32 || (forMachine() && hasOneUse(extension))) return true;
  // A minimum or a maximum is known by choosing what it compares.
  if (current_->opcode == Select && !current_->use(1).isImmediate() &&
      std::ranges::count(current_->uses().last(2), narrow) != 0)
    return true;
  bool isTruthValue = known(extension).min == 0 && known(extension).max == 1;
  return isTruthValue && match(narrow, Phi);
}

/// Whether every use of `x` sees the same bits. A register holds one value, however arbitrary, but
/// a pass may yet put an undef in the place of a load or a phi. After the last fold, none makes a
/// new undef.
bool Folder::isStable(const Operand& x) {
  if (!x.isValue() || !forMachine()) return x.isConstant();
  if (!hasUndef_) {
    hasUndef_ = false;
    for (BlockId block : function_.blocks()) {
      for (const Instruction& instruction : function_.block(block).instructions())
        hasUndef_ = *hasUndef_ || std::ranges::any_of(instruction.uses(), &Operand::isUndef);
    }
  }
  return !*hasUndef_;
}

void Folder::reportRule(const char* rule) {
  context_.count(rule);
  context_.remarks.done(*current_, "folded by ", rule);
}

void Folder::countUse(const Operand& operand, int change) {
  if (!operand.isValue()) return;
  useCounts_.grow(function_.valueCount());
  useCounts_[operand.value()] += change;
}

void Folder::replace(Instruction& instruction, Operand replacement) {
  ValueId value = instruction.def().value();
  if (useCounts_.contains(value)) countUse(replacement, useCounts_[value]);
  for (const Operand& use : instruction.uses()) countUse(use, -1);
  forwarding_.replaceAndErase(instruction, replacement);
}

bool Folder::replaceWith(Operand replacement) {
  assert(replacement.type == current_->def().type);
  replace(*current_, replacement);
  return true;
}

bool Folder::become(Opcode opcode, Builder::Operands uses, Flags<InstructionFlag> flags) {
  for (const Operand& use : current_->uses()) countUse(use, -1);
  for (const Operand& use : uses) countUse(use, +1);
  function_.rewrite(*current_, opcode, uses);
  current_->type = uses.begin()->type;
  current_->flags = flags;
  current_->detail = 0;
  if (!function_.has(*current_, Trait::Conditional)) current_->condition = Condition::Eq;
  return true;
}

bool Folder::setUse(uint32_t index, Operand operand) {
  countUse(current_->use(index), -1);
  countUse(operand, +1);
  current_->use(index) = operand;
  return true;
}

Operand Folder::make(Opcode opcode, Operand x, Operand y, Flags<InstructionFlag> flags) {
  countUse(x, +1);
  countUse(y, +1);
  return builder_.binary(opcode, x, y, flags);
}

Operand Folder::make(Opcode opcode, Operand x, Flags<InstructionFlag> flags) {
  countUse(x, +1);
  Operand result = builder_.unary(opcode, x);
  builder_.last().flags = flags;
  return result;
}

Operand Folder::makeComparison(Condition condition, Operand a, Operand b) {
  countUse(a, +1);
  countUse(b, +1);
  return builder_.compare(condition, a, b);
}

Operand Folder::resize(Type to, Operand x, bool isSigned) {
  if (x.type != to) countUse(x, +1);
  return builder_.resizeInteger(to, x, isSigned);
}

/// Constant counts all have one type, so that equal shifts look equal.
Operand Folder::constantFor(Opcode opcode, const Operand& x, int64_t number) {
  return Operand::ofInteger(genericInfo(opcode).is(Trait::Shift) ? Type::I32 : x.type, number);
}

}  // namespace minicc
