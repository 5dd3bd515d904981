// Selection of floating point: SSE2 for F32 and F64, and the x87 stack for F80.

#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

constexpr double kTwoToThe63 = 0x1p63;
/// The bits of the x87 control word that make it round towards zero.
constexpr int64_t kRoundTowardsZero = 0xc00;

}  // namespace

void Selector::selectSignChange(Instruction& instruction, Op op, bool keepsMagnitude) {
  uint64_t sign = uint64_t{1} << (bitsOf(instruction.type) - 1);
  Operand mask = Operand::ofBits(instruction.type, keepsMagnitude ? sign - 1 : sign);
  becomeTied(op, instruction.use(0), {inRegister(mask)});
}

// SSE2 converts only signed integers of 32 and 64 bits.
void Selector::selectIntToFloat(Instruction& conversion, bool isSigned) {
  Operand x = conversion.use(0);
  Type to = conversion.def().type;
  if (isSigned && x.type >= Type::I32) return become(IntToFloat, {registerOrMemory(x)});
  if (x.type != Type::I64) {
    conversion.type = x.type == Type::I32 ? Type::I64 : Type::I32;
    return become(IntToFloat, {inRegister(builder_.resizeInteger(conversion.type, x, isSigned))});
  }

  // A number of 2^63 or more is halved first. Its lowest bit stays, for the sake of rounding.
  Operand zero = Operand::ofInteger(Type::I64, 0);
  Operand lowestBit = builder_.binary(Opcode::And, x, 1);
  Operand half = builder_.binary(Opcode::Or, builder_.binary(Opcode::LShr, x, 1), lowestBit);
  Operand converted = builder_.convert(Opcode::SignedToFloat, to,
                                       builder_.select(Condition::SLt, x, zero, half, x));
  Operand doubled = builder_.binary(Opcode::FAdd, converted, converted);
  becomeCopy(builder_.select(Condition::SLt, x, zero, doubled, converted));
}

void Selector::selectFloatToInt(Instruction& conversion, bool isSigned) {
  Operand x = conversion.use(0);
  Type to = conversion.def().type;
  if (isSigned && to >= Type::I32) return become(FloatToInt, {registerOrMemory(x)});
  if (to != Type::I64) {
    return becomeCopy(
        builder_.convert(Opcode::FloatToSigned, to < Type::I32 ? Type::I32 : Type::I64, x));
  }

  // From 2^63 up, the top bit is taken off first, so that the conversion raises no exception.
  Operand limit = Operand::ofFloat(x.type, kTwoToThe63);
  Operand excess = builder_.select(Condition::FGe, x, limit, limit, Operand::ofFloat(x.type, 0));
  Operand lowBits =
      builder_.convert(Opcode::FloatToSigned, to, builder_.binary(Opcode::FSub, x, excess));
  Operand isLarge = builder_.resizeInteger(to, builder_.compare(Condition::FGe, x, limit), false);
  becomeCopy(builder_.binary(Opcode::Xor, lowBits, builder_.binary(Opcode::Shl, isLarge, 63)));
}

void Selector::selectBitcast(Instruction& cast) {
  Operand x = cast.use(0);
  Type to = cast.def().type;
  if (x.isImmediate() || x.type == to) return becomeCopy(x);
  if (!matchLoad(x)) return become(MoveBits, {inRegister(x)});
  cast.type = to;
  become(Load, {registerOrMemory(x)});
}

/// Room in the frame through which values pass to and from the x87 stack.
Operand Selector::scratchSlot() { return specialSlot(scratch_, SlotKind::Local, 16, 8); }

void Selector::pushBothX87(Operand below, Operand top) {
  pushX87(Type::F80, below);
  pushX87(Type::F80, top);
  if (isOnX87(top) && !isOnX87(below)) insert(X87Swap, Type::None, {}, {});
}

void Selector::selectF80Arithmetic(Instruction& instruction, Op op) {
  if (op == X87Neg || op == X87Abs) {
    pushX87(Type::F80, instruction.use(1));
  } else {
    pushBothX87(instruction.use(1), instruction.use(2));
  }
  insert(op, Type::None, {}, {});
  popX87(Type::F80, instruction.use(0));
  drop();
}

void Selector::selectF80Compare(Instruction& compare) {
  pushBothX87(compare.use(1), compare.use(0));
  compare.detail = 0;
  become(X87Set, {});
}

void Selector::selectF80From(Instruction& conversion) {
  Operand x = conversion.use(0);
  if (isInteger(x.type)) x = builder_.resizeInteger(Type::I64, x, true);
  builder_.store(x, scratchSlot());
  pushX87(x.type, scratchSlot());
  popX87(Type::F80, conversion.use(1));
  drop();
}

void Selector::selectF80To(Instruction& conversion) {
  Type to = conversion.def().type;
  Operand scratch = scratchSlot();
  pushX87(Type::F80, conversion.use(0));
  if (isFloat(to)) {
    popX87(to, scratch);
  } else {
    Operand savedMode = scratch.at(8);
    Operand truncatingMode = scratch.at(10);
    insert(X87SaveMode, Type::I16, {}, {savedMode});
    builder_.store(
        builder_.binary(Opcode::Or, builder_.load(Type::I16, savedMode), kRoundTowardsZero),
        truncatingMode);
    insert(X87LoadMode, Type::I16, {}, {truncatingMode});
    popX87(Type::I64, scratch);
    insert(X87LoadMode, Type::I16, {}, {savedMode});
  }
  conversion.type = to;
  conversion.setAccess({});
  become(Load, {scratch.at()});
}

}  // namespace minicc::x86
