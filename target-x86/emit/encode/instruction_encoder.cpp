// An x86-64 instruction is, with every part but the opcode optional:
//
//     prefix   REX        opcode   ModRM           SIB                displacement   immediate
//              0100WRXB            mod field r/m   scale index base
//
// ModRM names a register in `field`, and a register or memory in `r/m`. REX holds the fourth bit of
// each register number, and W for 64-bit operands. VEX stands for the prefix, REX and the opcode's
// escape bytes, and adds a third register and the width of the vectors.
//
// MC has an encoder too, but it is general enough to cost more than instruction selection does. The
// tests compare the two on every form.

#include "target-x86/emit/encode/instruction_encoder.h"

#include <algorithm>
#include <cstring>
#include <optional>

#include "target-x86/emit/mnemonics.h"

namespace minicc::x86 {

namespace {

constexpr uint8_t kRex = 0x40, kRexW = 0x48, kRexR = 0x44, kRexX = 0x42, kRexB = 0x41;
constexpr uint8_t kOperandSize16 = 0x66, kLock = 0xf0, kSegmentFs = 0x64, kNoTrack = 0x3e;

// Values of `mod`.
constexpr unsigned kNoDisplacement = 0, kDisplacement8 = 1, kDisplacement32 = 2, kNoMemory = 3;
// In `r/m` the first means that a SIB byte follows, and in SIB that there is no index. With
// kNoDisplacement the second means rip in `r/m`, and no base in SIB.
constexpr unsigned kEscapeRsp = 4, kEscapeRbp = 5;

constexpr unsigned pack(unsigned high, unsigned middle, unsigned low) {
  return high << 6 | (middle & 7) << 3 | (low & 7);
}

constexpr bool fitsIn8Bits(int64_t number) { return number == int8_t(number); }
constexpr bool isExtended(Register reg) { return reg != Register::None && (indexOf(reg) & 8); }
constexpr bool isSse(const NativeOperand& operand) {
  return operand.isRegister() && kSseRegisters.contains(operand.reg);
}
constexpr bool isAccumulator(const NativeOperand& operand) {
  return operand.isRegister() && operand.reg == kRax;
}

/// Without REX, the numbers of spl, bpl, sil and dil mean ah, ch, dh and bh.
constexpr uint8_t rexForByte(const NativeOperand& reg) {
  return reg.size == 1 && reg.reg >= kRsp ? kRex : 0;
}

constexpr uint8_t scalarPrefix(unsigned size) { return size == 4 ? 0xf3 : 0xf2; }
constexpr uint8_t rexForSize(unsigned size) { return size == 8 ? kRexW : 0; }

}  // namespace

InstructionEncoder::Head InstructionEncoder::sized(uint32_t opcode, unsigned size) {
  return {opcode, size == 2 ? kOperandSize16 : uint8_t(0), rexForSize(size)};
}

InstructionEncoder::Head InstructionEncoder::anySized(uint32_t byteOpcode, unsigned size) {
  return sized(byteOpcode + (size != 1), size);
}

void InstructionEncoder::putNumber(int64_t number, unsigned size) {
  // Whole words are the fastest to copy. What is too much gets overwritten.
  auto low = uint32_t(number);
  if (size <= sizeof low) {
    std::memcpy(next_, &low, sizeof low);
  } else {
    std::memcpy(next_, &number, sizeof number);
  }
  next_ += size;
}

inline void InstructionEncoder::putHead(Head head) {
  if (head.isVex) return putVexHead(head);
  if (head.prefix) put(head.prefix);
  if (head.rex) put(head.rex);
  if (head.opcode > 0xff) {
    if (head.opcode > 0xffff) put(head.opcode >> 16);
    put(head.opcode >> 8);
  }
  put(head.opcode);
}

void InstructionEncoder::putVexHead(Head head) {
  constexpr unsigned kShort = 0xc5, kLong = 0xc4, kRexBits = 7, kW = 8;
  unsigned escape = head.opcode >> 8;
  unsigned map = escape == 0x0f ? 1 : escape == 0x0f38 ? 2 : 3;
  unsigned prefix = head.prefix == 0                ? 0
                    : head.prefix == kOperandSize16 ? 1
                    : head.prefix == 0xf3           ? 2
                                                    : 3;
  unsigned last = (~head.vexRegister & 15U) << 3 | unsigned{head.isWide} << 2 | prefix;
  unsigned extensions = (~head.rex & kRexBits) << 5;
  if (map == 1 && (head.rex | kRexR) == kRexR) {
    put(kShort);
    put((extensions & 0x80) | last);
  } else {
    put(kLong);
    put(extensions | map);
    put((head.rex & kW) << 4 | last);
  }
  put(head.opcode);
}

void InstructionEncoder::putFixup(FixupKind kind, const NativeOperand& target,
                                  unsigned immediateSize) {
  fixups_.push_back({target, size(), kind, uint8_t(4 + immediateSize)});
  putNumber(0, 4);
}

void InstructionEncoder::putWithRegister(Head head, const NativeOperand& reg) {
  head.rex |= rexForByte(reg) | (isExtended(reg.reg) ? kRexB : 0);
  head.opcode += indexOf(reg.reg) & 7;
  putHead(head);
}

inline void InstructionEncoder::putForm(Head head, const NativeOperand& reg,
                                        const NativeOperand& other, unsigned immediateSize) {
  head.rex |= rexForByte(reg) | (isExtended(reg.reg) ? kRexR : 0);
  putExtendedForm(head, indexOf(reg.reg), other, immediateSize);
}

void InstructionEncoder::putExtendedForm(Head head, unsigned field, const NativeOperand& other,
                                         unsigned immediateSize) {
  if (isExtended(other.reg)) head.rex |= kRexB;
  if (other.isRegister()) {
    head.rex |= rexForByte(other);
    putHead(head);
    put(pack(kNoMemory, field, indexOf(other.reg)));
  } else if (other.kind == NativeKind::Memory) {
    if (isExtended(other.index)) head.rex |= kRexX;
    putHead(head);
    putMemory(field, other);
  } else if (other.kind == NativeKind::ThreadPointer) {
    put(kSegmentFs);
    putHead(head);
    putMemory(field, NativeOperand::ofMemory(Register::None, other.number));
  } else {
    putHead(head);
    put(pack(kNoDisplacement, field, kEscapeRbp));
    putFixup(other.kind == NativeKind::GotEntry       ? FixupKind::GotEntry
             : other.kind == NativeKind::ThreadOffset ? FixupKind::ThreadOffset
                                                      : FixupKind::Direct,
             other, immediateSize);
  }
}

inline void InstructionEncoder::putMemory(unsigned field, const NativeOperand& memory) {
  assert(fitsIn32Bits(memory.number) && memory.index != kRsp);
  bool hasBase = memory.reg != Register::None;
  bool hasIndex = memory.index != Register::None;
  unsigned base = hasBase ? indexOf(memory.reg) & 7 : kEscapeRbp;
  unsigned mod = !hasBase || (memory.number == 0 && base != kEscapeRbp) ? kNoDisplacement
                 : fitsIn8Bits(memory.number)                           ? kDisplacement8
                                                                        : kDisplacement32;
  if (hasIndex) {
    put(pack(mod, field, kEscapeRsp));
    put(pack(std::countr_zero(unsigned(memory.scale)), indexOf(memory.index), base));
  } else if (!hasBase || base == kEscapeRsp) {
    put(pack(mod, field, kEscapeRsp));
    put(pack(0, kEscapeRsp, base));
  } else {
    put(pack(mod, field, base));
  }
  putNumber(memory.number, !hasBase || mod == kDisplacement32 ? 4 : mod);
}

void InstructionEncoder::putImmediateForm(Head head, unsigned extension, const NativeOperand& other,
                                          int64_t number, unsigned immediateSize) {
  putExtendedForm(head, extension, other, immediateSize);
  putNumber(number, immediateSize);
}

void InstructionEncoder::allowGotRelaxation(const NativeOperand& operand, FixupKind kind) {
  if (operand.kind == NativeKind::GotEntry) fixups_.back().kind = kind;
}

void InstructionEncoder::move(const NativeInstruction& instruction) {
  const auto& [to, from, unused] = instruction.operands;
  if (from.isRegister()) {
    putForm(anySized(0x88, to.isRegister() ? to.size : from.size), from, to);
  } else if (from.isMemory()) {
    putForm(anySized(0x8a, to.size), to, from);
    if (to.size == 8) allowGotRelaxation(from, FixupKind::GotLoad);
  } else if (unsigned size = isShortMove(instruction) ? 4 : to.size;
             to.isMemory() || (size == 8 && fitsIn32Bits(from.number))) {
    putImmediateForm(anySized(0xc6, size), 0, to, from.number, std::min(size, 4U));
  } else {
    putWithRegister(sized(size == 1 ? 0xb0 : 0xb8, size), to);
    putNumber(from.number, size);
  }
}

void InstructionEncoder::arithmetic(const NativeInstruction& instruction) {
  const auto& [to, from, unused] = instruction.operands;
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  unsigned size = operationSize(instruction);
  if (from.isRegister()) {
    putForm(anySized(info.opcode, size), from, to);
  } else if (from.isMemory()) {
    putForm(anySized(info.opcode + 2, size), to, from);
  } else if (size != 1 && fitsIn8Bits(from.number)) {
    putImmediateForm(sized(0x83, size), info.extension, to, from.number, 1);
  } else if (isAccumulator(to)) {
    putHead(anySized(info.opcode + 4, size));
    putNumber(from.number, std::min(size, 4U));
  } else {
    putImmediateForm(anySized(0x80, size), info.extension, to, from.number, std::min(size, 4U));
  }
}

void InstructionEncoder::test(const NativeInstruction& instruction) {
  const auto& [left, right, unused] = instruction.operands;
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  unsigned size = operationSize(instruction);
  bool isOfBit = info.shape == Shape::BitTest;
  if (right.isRegister()) {
    putForm(isOfBit ? sized(info.opcode, size) : anySized(info.opcode, size), right, left);
  } else if (isOfBit) {
    putImmediateForm(sized(0x0fba, size), info.extension, left, right.number, 1);
  } else if (isAccumulator(left)) {
    putHead(anySized(0xa8, size));
    putNumber(right.number, std::min(size, 4U));
  } else {
    putImmediateForm(anySized(0xf6, size), 0, left, right.number, std::min(size, 4U));
  }
}

void InstructionEncoder::multiply(const NativeInstruction& instruction) {
  const auto& [to, from, factor] = instruction.operands;
  if (!factor.isImmediate())
    return putForm(sized(infoOf(Mnemonic::Imul).opcode, to.size), to, from);
  unsigned immediateSize = fitsIn8Bits(factor.number) ? 1 : 4;
  putForm(sized(immediateSize == 1 ? 0x6b : 0x69, to.size), to, from, immediateSize);
  putNumber(factor.number, immediateSize);
}

void InstructionEncoder::shift(const NativeInstruction& instruction) {
  const auto& [value, count, unused] = instruction.operands;
  unsigned extension = infoOf(instruction.mnemonic).extension;
  if (count.isRegister()) {
    putExtendedForm(anySized(0xd2, value.size), extension, value);
  } else if (count.number == 1) {
    putExtendedForm(anySized(0xd0, value.size), extension, value);
  } else {
    putImmediateForm(anySized(0xc0, value.size), extension, value, count.number, 1);
  }
}

void InstructionEncoder::exchange(const NativeInstruction& instruction) {
  const auto& [place, reg, unused] = instruction.operands;
  if (place.isRegister() && (place.reg == kRax) != (reg.reg == kRax)) {
    return putWithRegister(sized(0x90, reg.size), place.reg == kRax ? reg : place);
  }
  Head head = anySized(infoOf(instruction.mnemonic).opcode, reg.size);
  if (instruction.mnemonic != Mnemonic::Xchg) {
    if (head.prefix) put(head.prefix);
    head.prefix = kLock;
  }
  putForm(head, reg, place);
}

void InstructionEncoder::transfer(const NativeInstruction& instruction) {
  const NativeOperand& target = instruction.operands[0];
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  if (target.kind == NativeKind::Callee) {
    putHead({info.opcode + unsigned(instruction.code)});
    putFixup(FixupKind::Call, target);
  } else {
    if (info.opcode == kNoTrack) put(kNoTrack);
    putExtendedForm({0xff}, info.extension, target);
    allowGotRelaxation(target, FixupKind::GotTransfer);
  }
}

void InstructionEncoder::sse(const NativeInstruction& instruction) {
  const auto& [to, second, third] = instruction.operands;
  const NativeOperand& from = third.kind == NativeKind::None ? second : third;
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  Head head{info.opcode};
  if (info.shape == Shape::MoveBits) {
    const NativeOperand& integer = isSse(to) ? from : to;
    head = {isSse(to) ? 0x0f6eU : 0x0f7eU, kOperandSize16, rexForSize(integer.size),
            instruction.isVex};
    return putForm(head, isSse(to) ? to : from, integer);
  }
  if (instruction.mnemonic == Mnemonic::UcomiScalar ||
      instruction.mnemonic == Mnemonic::ComiScalar) {
    head.prefix = to.size == 8 ? kOperandSize16 : 0;
  } else if (instruction.mnemonic == Mnemonic::IntToScalar) {
    head = {info.opcode, scalarPrefix(to.size), rexForSize(from.size)};
  } else if (info.shape == Shape::Convert) {
    head = {info.opcode, scalarPrefix(from.size), isSse(to) ? uint8_t(0) : rexForSize(to.size)};
  } else if (info.shape == Shape::Scalar) {
    head.prefix = scalarPrefix(operationSize(instruction));
  }
  head.isVex = instruction.isVex;
  head.isWide = to.size == sizeOf(Type::V256);
  if (&from == &third) head.vexRegister = indexOf(second.reg);
  // As assemblers do, since only the register field can be extended in the short form of VEX.
  if (head.isVex && instruction.mnemonic == Mnemonic::Movaps && isExtended(from.reg) &&
      !isExtended(to.reg))
    return ++head.opcode, putForm(head, from, to);
  if (to.isRegister()) return putForm(head, to, from);
  ++head.opcode;  // The store follows the load.
  putForm(head, from, to);
}

void InstructionEncoder::row(const NativeInstruction& instruction) {
  const InstructionRow& row = rowOf(instruction.mnemonic);
  uint32_t bytes = instruction.isVex ? row.vexBytes : row.bytes;
  unsigned opcodeBits = (bytes >> 8 & 0xff) == 0x0f ? 16 : 24;
  Head head{bytes & ((1U << opcodeBits) - 1), uint8_t(bytes >> opcodeBits),
            row.hasW ? kRexW : uint8_t(0), instruction.isVex};
  NativeOperand reg;
  NativeOperand other;
  std::optional<unsigned> lastByte;
  SpelledOperands spelled = spelledOperands(instruction);
  for (unsigned i = 0, next = 0; i < row.operandCount(); ++i) {
    FormOperand form = row.operand(i);
    if (form.role == 'X') lastByte = row.extension;
    if (!row.isSpelled(i, head.isVex)) continue;
    const NativeOperand& operand = spelled[next++];
    if (form.kind == 'r') head.rex |= rexForSize(operand.size);
    if (form.kind == '2') put(kOperandSize16);
    head.isWide |= operand.size == sizeOf(Type::V256);
    switch (form.role) {
      case 'R': reg = operand; break;
      case 'I': lastByte = operand.number; break;
      case 'L': lastByte = indexOf(operand.reg) << 4; break;
      case 'V': head.vexRegister = indexOf(operand.reg); [[fallthrough]];
      default: other = form.role == 'V' && head.isVex ? other : operand;
    }
  }
  reg.isRegister() ? putForm(head, reg, other, bool(lastByte))
                   : putExtendedForm(head, row.extension, other, bool(lastByte));
  if (lastByte) put(*lastByte);
}

void InstructionEncoder::x87(const NativeInstruction& instruction) {
  const NativeOperand& memory = instruction.operands[0];
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  bool isLoad = instruction.mnemonic == Mnemonic::Fld;
  if ((isLoad || instruction.mnemonic == Mnemonic::Fstp) && memory.size <= 8) {
    putExtendedForm({memory.size == 4 ? 0xd9U : 0xddU}, isLoad ? 0 : 3, memory);
  } else {
    putExtendedForm({info.opcode}, info.extension, memory);
  }
}

// The psABI fixes these 16 bytes, idle prefixes and all, so that a linker can replace them.
void InstructionEncoder::threadCall(const NativeOperand& symbol, bool usesGot) {
  putHead({0x8d, kOperandSize16, kRexW});
  put(pack(kNoDisplacement, indexOf(kRdi), kEscapeRbp));
  putFixup(FixupKind::ThreadIndex, symbol);
  if (usesGot) {
    putHead({0xff, kOperandSize16, kRexW});
    put(pack(kNoDisplacement, infoOf(Mnemonic::Call).extension, kEscapeRbp));
    return putFixup(FixupKind::GotTransfer, {});
  }
  put(kOperandSize16);
  putHead({infoOf(Mnemonic::Call).opcode, kOperandSize16, kRexW});
  putFixup(FixupKind::ThreadLookup, {});
}

void InstructionEncoder::encode(const NativeInstruction& instruction) {
  const auto& [first, second, third] = instruction.operands;
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  switch (info.shape) {
    case Shape::Move: return move(instruction);
    case Shape::Arithmetic: return arithmetic(instruction);
    case Shape::Test:
    case Shape::BitTest: return test(instruction);
    case Shape::Multiply: return multiply(instruction);
    case Shape::Shift: return shift(instruction);
    case Shape::FromRegister: return exchange(instruction);
    case Shape::Transfer: return transfer(instruction);
    case Shape::Packed:
    case Shape::Scalar:
    case Shape::MoveBits:
    case Shape::Convert: return sse(instruction);
    case Shape::Row: return row(instruction);
    case Shape::X87: return x87(instruction);
    case Shape::Extend: {
      uint32_t opcode = second.size == 4 ? 0x63 : info.opcode + (second.size == 2);
      return putForm(sized(opcode, first.size), first, second);
    }
    case Shape::Unary:
      return putExtendedForm(anySized(info.opcode, first.size), info.extension, first);
    case Shape::ToRegister:
      if (instruction.mnemonic == Mnemonic::Bsf) put(0xf3);
      return putForm(sized(info.opcode + unsigned(instruction.code), first.size), first, second);
    case Shape::InOpcode: {
      // Push and pop are 64 bits wide without being told.
      unsigned size = instruction.mnemonic == Mnemonic::Bswap ? first.size : 4;
      return putWithRegister(sized(info.opcode, size), first);
    }
    case Shape::Set: return putExtendedForm({info.opcode + unsigned(instruction.code)}, 0, first);
    case Shape::Fixed:
      if (info.opcode >> 24) put(info.opcode >> 24);
      return putHead({info.opcode & 0xffff, uint8_t(info.opcode >> 16)});
    case Shape::Pseudo:
      assert(instruction.mnemonic == Mnemonic::ThreadCall);
      return threadCall(first, second.number != 0);
  }
}

}  // namespace minicc::x86
