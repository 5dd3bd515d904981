// Selection of operands: what can be an immediate, a folded load, or part of an address.

#include "mir/ir/module.h"
#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// How far back a load may be, to be folded. This bounds the search for stores in between.
constexpr unsigned kLoadDistance = 12;
/// How many additions an address looks through.
constexpr unsigned kAddressDepth = 4;
/// Offsets stay this small, so that with a slot's or a symbol's own they still fit in 32 bits.
constexpr int64_t kLargestOffset = 1 << 24;

bool isSmallOffset(int64_t offset) { return offset >= -kLargestOffset && offset <= kLargestOffset; }

bool isSum(const Instruction* instruction) {
  return instruction && instruction->type == Type::I64 &&
         (instruction->opcode == Opcode::PointerAdd || instruction->opcode == Opcode::Add);
}

/// Whether `block` is `earlier`, or comes soon after it and can be reached in no other way.
bool follows(const Function& function, BlockId block, BlockId earlier) {
  constexpr unsigned kMostSteps = 2;
  for (unsigned steps = 0; block != earlier; ++steps) {
    if (steps == kMostSteps || function.block(block).predecessors.size() != 1) return false;
    block = function.block(block).predecessor();
  }
  return true;
}

Operand asIndex(Operand value, int64_t scale) {
  value = value.with(OperandFlag::Index);
  value.number = scale;
  return value;
}

}  // namespace

Instruction* Selector::match(const Operand& operand, Opcode opcode) const {
  Instruction* definition = function_.definition(operand);
  return definition && definition->opcode == opcode ? definition : nullptr;
}

Instruction* Selector::matchSingle(const Operand& operand, Opcode opcode) const {
  Instruction* definition = match(operand, opcode);
  bool isFree = definition && definition->block == current_->block &&
                useCounts_.contains(operand.value()) && hasOneUse(operand);
  return isFree ? definition : nullptr;
}

Instruction* Selector::matchLoad(const Operand& operand) const {
  Instruction* load = matchSingle(operand, Opcode::Load);
  if (!load || !foldsLoads || load->access().isOrdered()) return nullptr;
  const Instruction* between = current_->previous;
  for (unsigned distance = 0; between != load; between = between->previous) {
    if (++distance > kLoadDistance || function_.writesMemory(*between)) return nullptr;
  }
  return load;
}

Operand Selector::inRegister(Operand operand) {
  // Truncation is free: read the low part of the wider value.
  if (Instruction* truncation = match(operand, Opcode::Trunc)) {
    if (truncation->use(0).isValue()) return truncation->use(0).withType(operand.type);
  }
  if (Operand whole = isInteger(operand.type) ? Operand() : wholeOf(operand))
    return whole.withType(operand.type);
  return operand.isValue() ? operand : builder_.copy(operand);
}

Operand Selector::registerOrImmediate(Operand operand) {
  bool fits = operand.isImmediate() && isInteger(operand.type) && fitsIn32Bits(operand.number);
  return fits ? operand : inRegister(operand);
}

Source Selector::registerOrMemory(Operand operand) {
  if (operand.isImmediate() && isFloat(operand.type)) return Operand::ofLiteral(operand.number);
  Instruction* load = matchLoad(operand);
  if (!load) return inRegister(operand);
  current_->setAccess(load->access());
  return address(load->use(0));
}

Source Selector::anySource(Operand operand) {
  if (operand.isImmediate() && isInteger(operand.type)) return registerOrImmediate(operand);
  return registerOrMemory(operand);
}

/// The x86 address, `[base + index * scale + offset]`, for a generic one.
Source Selector::address(Operand operand) {
  Operand base = operand.at();
  Operand index;
  for (unsigned depth = 0; depth < kAddressDepth; ++depth) {
    const Instruction* sum = function_.definition(base);
    if (!isSum(sum)) break;
    Operand left = sum->use(0);
    Operand right = sum->use(1);
    UseCount uses = useCounts_.contains(base.value()) ? useCounts_[base.value()] : UseCount();
    if (right.isImmediate() && isSmallOffset(right.number)) {
      // A pointer that steps on shares a register with its old value only if that dies here.
      if (match(left, Opcode::Phi) && uses.all != uses.asAddress && uses.all > 1) break;
      base = left.at(base.number).at(right.number);
      continue;
    }
    // Folding keeps two values alive in place of one, which pays if the sum then dies.
    bool dies = follows(function_, current_->block, sum->block) &&
                (uses.all == 1 || uses.all == uses.asAddress);
    if (index || !dies) break;
    if (!right.isValue() || (match(left, Opcode::Shl) && !match(right, Opcode::Shl))) {
      std::swap(left, right);
    }
    if (!right.isValue()) break;
    base = left.at(base.number);
    index = scaledIndex(right, base);
  }
  return legalize(base, index);
}

/// The address that a 64-bit addition computes, for `lea`.
Source Selector::sumAsAddress(const Instruction& sum) {
  Operand base = sum.use(0).at();
  Operand index = scaledIndex(inRegister(sum.use(1)), base);
  return legalize(base, index);
}

/// Takes a shift out of an index as its scale, and a constant term as part of `base`'s offset.
Operand Selector::scaledIndex(Operand index, Operand& base) {
  int64_t scale = 1;
  auto takeConstantTerm = [&] {
    const Instruction* sum = matchSingle(index, Opcode::Add);
    if (sum && sum->use(0).isValue() && sum->use(1).isImmediate() &&
        isSmallOffset(sum->use(1).number)) {
      base = base.at(sum->use(1).number * scale);
      index = sum->use(0);
    }
  };
  takeConstantTerm();
  const Instruction* scaling = function_.definition(index);
  if (scaling && (scaling->opcode == Opcode::Shl || scaling->opcode == Opcode::Mul) &&
      scaling->use(0).isValue() && scaling->use(1).isImmediate()) {
    int64_t amount = scaling->use(1).number;
    int64_t factor = scaling->opcode == Opcode::Mul ? amount : amount >> 2 ? 0 : 1 << amount;
    if (factor == 1 || factor == 2 || factor == 4 || factor == 8) {
      scale = factor;
      index = scaling->use(0);
      takeConstantTerm();
    }
  }
  return asIndex(index, scale);
}

/// Moves into registers the parts of an address that x86 cannot encode.
Source Selector::legalize(Operand base, Operand index) {
  if (base.isSymbol()) {
    // Position-independent code reaches a symbol relative to rip, which allows no index.
    if (index || !function_.module().symbol(base.symbol()).isDirect ||
        !isSmallOffset(base.number)) {
      base = builder_.copy(Operand::ofSymbol(base.symbol())).at(base.number);
    }
  } else if (base.isImmediate() || base.isUndef()) {
    base = builder_.copy(base.plain()).at();
  }
  if (!isSmallOffset(base.number)) {
    Operand offset = builder_.copy(Operand::ofInteger(Type::I64, base.number));
    base.number = 0;
    Operand sum = function_.newValue(Type::I64);
    insert(Lea, Type::I64, {sum}, {Source(base, asIndex(offset, 1))});
    base = sum.at();
  }
  return {base, index};
}

}  // namespace minicc::x86
