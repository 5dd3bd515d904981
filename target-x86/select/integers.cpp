// Selection of integer arithmetic. The bits of a register above a narrow value are arbitrary.

#include "target-x86/registers.h"
#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// `lea` scales an index by up to 1 << 3.
constexpr int64_t kLargestScaleLog2 = 3;

/// How far ahead a division or multiplication looks for another of the same operands.
constexpr unsigned kTwinDistance = 16;

bool isNarrow(Type type) { return type < Type::I32; }

bool isSmallImmediate(const Operand& operand) {
  return operand.isImmediate() && fitsIn32Bits(operand.number);
}

}  // namespace

void Selector::selectAdd(Instruction& add) {
  if (add.opcode == Opcode::Add && selectWithCarry(add)) return;
  if (add.opcode == Opcode::Add && (add.use(0).isImmediate() || matchLoad(add.use(0)))) {
    if (!add.use(1).isImmediate()) std::swap(add.use(0), add.use(1));
  }
  Operand left = add.use(0);
  Operand right = add.use(1);
  if (add.opcode == Opcode::PointerAdd && right.isValue() && !matchLoad(right)) {
    Source sum = sumAsAddress(add);
    if (sum.index.number != 1 || sum.first.number != 0 || sum.first.isSlot()) {
      return become(Lea, {sum});
    }
    left = sum.first.plain();
    right = sum.index.plain();
  } else if (selectScaledAdd(add)) {
    return;
  }
  if (!right.isImmediate() && matchLoad(left)) std::swap(left, right);
  become(Add, {inRegister(left), anySource(right)});
}

/// x + (y << 2), and (x + y) + 8, as one `lea`.
bool Selector::selectScaledAdd(Instruction& add) {
  Operand x = add.use(0);
  Operand y = add.use(1);
  Operand offset = Operand::ofInteger(add.type, 0);
  if (isSmallImmediate(y)) {
    const Instruction* inner = matchSingle(x, add.opcode);
    if (!inner || matchSingle(inner->use(0), Opcode::Load) ||
        matchSingle(inner->use(1), Opcode::Load)) {
      return false;
    }
    offset = y;
    x = inner->use(0);
    y = inner->use(1);
  }
  if (!x.isValue() || !y.isValue()) return false;

  auto matchScaling = [&](const Operand& operand) -> const Instruction* {
    const Instruction* shift = matchSingle(operand, Opcode::Shl);
    bool fits =
        shift && shift->use(1).isImmediate() && shift->use(1).unsignedNumber() <= kLargestScaleLog2;
    return fits ? shift : nullptr;
  };
  if (!matchScaling(y) && matchScaling(x)) std::swap(x, y);
  int64_t scale = 1;
  if (const Instruction* shift = matchScaling(y)) {
    scale <<= shift->use(1).number;
    y = shift->use(0);
  }
  if (scale == 1 && offset.number == 0) return false;
  become(AddScaled, {inRegister(x), inRegister(y), Operand::ofInteger(add.type, scale), offset});
  return true;
}

void Selector::selectBinary(Instruction& instruction, Op op, bool commutes) {
  Operand left = instruction.use(0);
  Operand right = instruction.use(1);
  if (commutes && !right.isImmediate() && (left.isImmediate() || matchLoad(left))) {
    std::swap(left, right);
  }
  if (op == And && right.isImmediate()) {
    // A mask of the low 8, 16 or 32 bits is a zero extension, which can write another register.
    for (Type low : {Type::I8, Type::I16, Type::I32}) {
      if (low >= instruction.type || uint64_t(right.number) != zeroExtend(-1, low)) continue;
      instruction.type = low;
      return become(ZeroExtend, {inRegister(left).withType(low)});
    }
  }
  if (op == Sub && selectWithCarry(instruction)) return;
  if (op == Sub && left.isImmediate(0)) return becomeTied(Neg, right, {});
  becomeTied(op, left, {anySource(right)});
}

void Selector::selectMultiply(Instruction& multiply) {
  Type type = multiply.type;
  Operand left = multiply.use(0);
  Operand right = multiply.use(1);
  if (left.isImmediate() || (!right.isImmediate() && matchLoad(left))) std::swap(left, right);
  // Narrow products are computed in 32 bits, so a folded load would read too much.
  auto factor = [&](Operand x) { return isNarrow(type) ? inRegister(x) : registerOrMemory(x); };

  int64_t constant = right.isImmediate() ? right.number : 0;
  if (constant > 0 && std::has_single_bit(uint64_t(constant))) {
    Operand count = Operand::ofInteger(Type::I32, std::countr_zero(uint64_t(constant)));
    return becomeTied(Shl, left, {count});
  }
  if (constant == 3 || constant == 5 || constant == 9) {
    Operand x = inRegister(left);
    return become(AddScaled,
                  {x, x, Operand::ofInteger(type, constant - 1), Operand::ofInteger(type, 0)});
  }
  // A shift and a sum take a cycle less, which counts if the next iteration waits for them.
  const Instruction* source = function_.definition(left);
  if (source && source->isPhi() && !isNarrow(type) && constant > 0 &&
      !function_.is(FunctionFlag::Small)) {
    for (auto [sum, power] :
         {std::pair(Opcode::Add, uint64_t(constant) - 1), {Opcode::Sub, uint64_t(constant) + 1}}) {
      if (!std::has_single_bit(power) || power > INT32_MAX) continue;
      return becomeCopy(
          builder_.binary(sum, builder_.binary(Opcode::Shl, left, std::countr_zero(power)), left));
    }
  }
  if (isSmallImmediate(right)) return become(MulImmediate, {factor(left), right});
  for (Op wide : {UMulWide, SMulWide}) {
    if (findTwin(wide, multiply.use(0), multiply.use(1), 0)) return selectWide(multiply, wide, 0);
  }
  becomeTied(Mul, left, {factor(right)});
}

/// An instruction that takes rax and leaves two results, of which `wanted` is the one to keep.
void Selector::selectWide(Instruction& instruction, Op op, unsigned wanted) {
  Operand results[2];
  results[wanted] = instruction.result();
  Operand a = instruction.use(0);
  Operand b = instruction.use(1);
  bool isHighHalf = wanted == 1 && (op == SMulWide || op == UMulWide);
  Instruction* low = isHighHalf ? findLowHalf(Opcode::Mul, a, b) : nullptr;
  results[1 - wanted] = low ? takeResult(*low) : function_.newValue(instruction.type);
  if (isHighHalf && matchLoad(a)) std::swap(a, b);
  Operand high = results[1].fixedTo(kRdx);
  if (op == SDiv || op == UDiv) high.flags.set(OperandFlag::EarlyClobber);
  Operand first = inRegister(a).fixedTo(kRax);
  Source second = registerOrMemory(b);
  Instruction& wide =
      insert(op, instruction.type, {results[0].fixedTo(kRax), high}, {first, second});
  wide.detail = instruction.detail;
  // A quotient and a remainder, or the halves of a product, come from one instruction.
  Instruction* twin =
      low || second.isMemory() ? nullptr : findTwin(op, first, second.first, wanted);
  if (twin) shareResult(wide, *twin, 1 - wanted);
  drop();
}

/// A later `op` of the same two operands that leaves its result number `wanted` unused.
Instruction* Selector::findTwin(Op op, Operand first, Operand second, unsigned wanted) const {
  Instruction* later = current_->next;
  for (unsigned distance = 0; later && distance < kTwinDistance; ++distance, later = later->next) {
    if (later->opcode == op && later->use(0) == first.fixedTo(kRax) && later->use(1) == second &&
        useCounts_[later->def(wanted).value()].all == 0) {
      return later;
    }
  }
  return nullptr;
}

/// Turns `twin` into a copy of the result that `wide` has to spare.
void Selector::shareResult(const Instruction& wide, Instruction& twin, unsigned spare) {
  Instruction& next = *twin.next;
  countUses(twin, -1);
  function_.erase(twin);
  twin.def(0) = twin.def(spare).plain();
  twin.defCount = 1;
  function_.rewrite(twin, Opcode::Copy, {wide.def(spare).plain()});
  function_.insertBefore(twin, next);
  useCounts_.grow(function_.valueCount());
  countUses(twin, +1);
}

void Selector::selectDivision(Instruction& division, bool isSigned, unsigned wanted) {
  if (!isNarrow(division.type)) return selectWide(division, isSigned ? SDiv : UDiv, wanted);
  Operand dividend = builder_.resizeInteger(Type::I32, division.use(0), isSigned);
  Operand divisor = builder_.resizeInteger(Type::I32, division.use(1), isSigned);
  becomeCopy(builder_.binary(division.opcode, dividend, divisor));
}

void Selector::selectShift(Instruction& shift, Op op) {
  Operand count = shift.use(1);
  int64_t countMask = bitsOf(shift.type) - 1;
  if (count.isImmediate()) {
    if (op == Shl && count.number == 1) {
      Operand x = inRegister(shift.use(0));
      return become(Add, {x, x});
    }
    return becomeTied(op, shift.use(0), {Operand::ofInteger(Type::I32, count.number & countMask)});
  }

  becomeTied(op, shift.use(0), {inRegister(shiftCount(shift)).fixedTo(kRcx)});
}

/// The machine reads only the low 5 or 6 bits of the count.
Operand Selector::shiftCount(const Instruction& shift) const {
  Operand count = shift.use(1);
  for (Opcode resizing : {Opcode::ZExt, Opcode::SExt}) {
    if (const Instruction* extension = matchSingle(count, resizing)) count = extension->use(0);
  }
  const Instruction* mask = match(count, Opcode::And);
  bool isImplied = mask && mask->use(1).isImmediate(bitsOf(shift.type) - 1) &&
                   (!isNarrow(shift.type) || shift.opcode == Opcode::RotateLeft);
  return isImplied ? mask->use(0) : count;
}

// The highest set bit is number n where there are (width - 1) - n leading zeros.
void Selector::selectLeadingZeros(Instruction& instruction) {
  Type type = instruction.type;
  Operand highest = function_.newValue(type);
  insert(HighestBit, type, {highest}, {inRegister(instruction.use(0))});
  becomeTied(Xor, highest, {Operand::ofInteger(type, bitsOf(type) - 1)});
}

// The first x86-64 processors have no popcnt. Add up the bits in pairs, then in nibbles, then in
// bytes, and let one multiplication add the bytes.
void Selector::selectPopCount(Instruction& instruction) {
  using G = Opcode;
  constexpr uint64_t kEachByte = 0x0101010101010101;
  auto shifted = [&](Operand x, int64_t count) { return builder_.binary(G::LShr, x, count); };
  auto masked = [&](Operand x, uint64_t byte) {
    return builder_.binary(G::And, x, int64_t(byte * kEachByte));
  };
  Operand x = instruction.use(0);
  x = builder_.binary(G::Sub, x, masked(shifted(x, 1), 0x55));
  Operand lowPairs = masked(x, 0x33);
  x = builder_.binary(G::Add, lowPairs, masked(shifted(x, 2), 0x33));
  x = masked(builder_.binary(G::Add, x, shifted(x, 4)), 0x0f);
  becomeCopy(shifted(builder_.binary(G::Mul, x, int64_t(kEachByte)), bitsOf(x.type) - 8));
}

void Selector::selectByteSwap(Instruction& swap) {
  if (swap.type != Type::I16) return becomeTied(ByteSwap, swap.use(0), {});
  becomeTied(RotateLeft, swap.use(0), {Operand::ofInteger(Type::I32, 8)});
}

}  // namespace minicc::x86
