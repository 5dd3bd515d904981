// One row for each mnemonic, from which it is encoded and spelled in both assembly languages.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "target-x86/instructions.h"
#include "target-x86/native/native.h"

namespace minicc::x86 {

/// Mnemonics of one shape differ only in their row's numbers.
enum class Shape : uint8_t {
  Move,
  Extend,
  Arithmetic,
  Test,
  BitTest,
  Multiply,
  Unary,
  Shift,
  ToRegister,    ///< r, r/m
  FromRegister,  ///< r/m, r
  InOpcode,      ///< The one register is added to the opcode.
  Set,
  Transfer,  ///< Jumps and calls.
  Fixed,     ///< No operands: the opcode is the whole instruction.
  Packed,
  Scalar,
  MoveBits,
  Convert,
  Row,  ///< See instructions.h.
  X87,
  Pseudo,
};

struct MnemonicInfo {
  Mnemonic mnemonic;
  Shape shape;
  std::string_view name = {};  ///< Intel's, without a condition, `ss` or `sd`.
  /// Up to four bytes, the first one highest. If there is a form for 8-bit operands, this is it.
  uint32_t opcode = 0;
  uint8_t extension = 0;          ///< The part of the opcode that stands in ModRM's register field.
  std::string_view gasName = {};  ///< The whole of it, where a size suffix is not what differs.
};

namespace mnemonic_rows {

using enum Mnemonic;

// clang-format off
inline constexpr MnemonicInfo kRows[] = {
  {Mov,            Shape::Move,         "mov"},
  {Movzx,          Shape::Extend,       "movzx",        0x0fb6},
  {Movsx,          Shape::Extend,       "movsx",        0x0fbe},
  {Lea,            Shape::ToRegister,   "lea",          0x8d},
  {Add,            Shape::Arithmetic,   "add",          0x00, 0},
  {Sub,            Shape::Arithmetic,   "sub",          0x28, 5},
  {And,            Shape::Arithmetic,   "and",          0x20, 4},
  {Or,             Shape::Arithmetic,   "or",           0x08, 1},
  {Xor,            Shape::Arithmetic,   "xor",          0x30, 6},
  {Cmp,            Shape::Arithmetic,   "cmp",          0x38, 7},
  {Adc,            Shape::Arithmetic,   "adc",          0x10, 2},
  {Sbb,            Shape::Arithmetic,   "sbb",          0x18, 3},
  {Test,           Shape::Test,         "test",         0x84},
  {Bt,             Shape::BitTest,      "bt",           0x0fa3, 4},
  {Imul,           Shape::Multiply,     "imul",         0x0faf},
  {MulWide,        Shape::Unary,        "mul",          0xf6, 4},
  {ImulWide,       Shape::Unary,        "imul",         0xf6, 5},
  {Div,            Shape::Unary,        "div",          0xf6, 6},
  {Idiv,           Shape::Unary,        "idiv",         0xf6, 7},
  {Cdq,            Shape::Fixed,        "cdq",          0x99, 0, "cltd"},
  {Cqo,            Shape::Fixed,        "cqo",          0x4899, 0, "cqto"},
  {Neg,            Shape::Unary,        "neg",          0xf6, 3},
  {Not,            Shape::Unary,        "not",          0xf6, 2},
  {Shl,            Shape::Shift,        "shl",          0, 4},
  {Shr,            Shape::Shift,        "shr",          0, 5},
  {Sar,            Shape::Shift,        "sar",          0, 7},
  {Rol,            Shape::Shift,        "rol",          0, 0},
  // With the prefix it is `tzcnt` where there is one, which AMD's processors run far faster.
  {Bsf,            Shape::ToRegister,   "rep bsf",      0x0fbc},
  {Bsr,            Shape::ToRegister,   "bsr",          0x0fbd},
  {Bswap,          Shape::InOpcode,     "bswap",        0x0fc8},
  {Xchg,           Shape::FromRegister, "xchg",         0x86},
  {LockXadd,       Shape::FromRegister, "lock xadd",    0x0fc0},
  {LockCmpxchg,    Shape::FromRegister, "lock cmpxchg", 0x0fb0},
  {Mfence,         Shape::Fixed,        "mfence",       0x0faef0},
  {Set,            Shape::Set,          "set",          0x0f90},
  {Cmov,           Shape::ToRegister,   "cmov",         0x0f40},
  {JumpIf,         Shape::Transfer,     "j",            0x0f80},
  {Jmp,            Shape::Transfer,     "jmp",          0xe9, 4},
  {Call,           Shape::Transfer,     "call",         0xe8, 2},
  {UntrackedJmp,   Shape::Transfer,     "ds jmp",       0x3e, 4, "notrack jmp"},
  {UntrackedCall,  Shape::Transfer,     "ds call",      0x3e, 2, "notrack call"},
  {Endbr,          Shape::Fixed,        "endbr64",      0xf30f1efa},
  {Ret,            Shape::Fixed,        "ret",          0xc3},
  {Ud2,            Shape::Fixed,        "ud2",          0x0f0b},
  {Push,           Shape::InOpcode,     "push",         0x50},
  {Pop,            Shape::InOpcode,     "pop",          0x58},

  {Movaps,         Shape::Packed,       "movaps",       0x0f28},
  {Xorps,          Shape::Packed,       "xorps",        0x0f57},
  {Andps,          Shape::Packed,       "andps",        0x0f54},
  {Movups,         Shape::Packed,       "movups",       0x0f10},
  {MovScalar,      Shape::Scalar,       "mov",          0x0f10},
  {MovBits,        Shape::MoveBits,     "mov"},
  {AddScalar,      Shape::Scalar,       "add",          0x0f58},
  {SubScalar,      Shape::Scalar,       "sub",          0x0f5c},
  {MulScalar,      Shape::Scalar,       "mul",          0x0f59},
  {DivScalar,      Shape::Scalar,       "div",          0x0f5e},
  {MinScalar,      Shape::Scalar,       "min",          0x0f5d},
  {MaxScalar,      Shape::Scalar,       "max",          0x0f5f},
  {SqrtScalar,     Shape::Scalar,       "sqrt",         0x0f51},
  {UcomiScalar,    Shape::Scalar,       "ucomi",        0x0f2e},
  {ComiScalar,     Shape::Scalar,       "comi",         0x0f2f},
  {IntToScalar,    Shape::Convert,      "cvt",          0x0f2a},
  {ScalarToInt,    Shape::Convert,      "cvtt",         0x0f2c},
  {ScalarToScalar, Shape::Convert,      "cvt",          0x0f5a},

  {Vzeroupper,     Shape::Fixed,        "vzeroupper",   0xc5f877},

  // AT&T's assembler had the two directions of fsubp and fdivp mixed up, and GNU's follows it.
  {Fld,            Shape::X87,          "fld",          0xdb, 5},
  {Fstp,           Shape::X87,          "fstp",         0xdb, 7},
  {Fild,           Shape::X87,          "fild",         0xdf, 5, "fildll"},
  {Fistp,          Shape::X87,          "fistp",        0xdf, 7, "fistpll"},
  {Faddp,          Shape::Fixed,        "faddp st1, st0",   0xdec1, 0, "faddp %st, %st(1)"},
  {Fsubp,          Shape::Fixed,        "fsubp st1, st0",   0xdee9, 0, "fsubrp %st, %st(1)"},
  {Fmulp,          Shape::Fixed,        "fmulp st1, st0",   0xdec9, 0, "fmulp %st, %st(1)"},
  {Fdivp,          Shape::Fixed,        "fdivp st1, st0",   0xdef9, 0, "fdivrp %st, %st(1)"},
  {Fchs,           Shape::Fixed,        "fchs",             0xd9e0},
  {Fabs,           Shape::Fixed,        "fabs",             0xd9e1},
  {Fxch,           Shape::Fixed,        "fxch st1",         0xd9c9, 0, "fxch %st(1)"},
  {Fldz,           Shape::Fixed,        "fldz",             0xd9ee},
  {Fucomip,        Shape::Fixed,        "fucomip st0, st1", 0xdfe9, 0, "fucomip %st(1), %st"},
  {Fcomip,         Shape::Fixed,        "fcomip st0, st1",  0xdff1, 0, "fcomip %st(1), %st"},
  {Fpop,           Shape::Fixed,        "fstp st0",         0xddd8, 0, "fstp %st(0)"},
  {Fnstcw,         Shape::X87,          "fnstcw",       0xd9, 7, "fnstcw"},
  {Fldcw,          Shape::X87,          "fldcw",        0xd9, 5, "fldcw"},

  {ThreadCall,      Shape::Pseudo},
  {InlineAsm,       Shape::Pseudo},
  {Label,           Shape::Pseudo},
  {SymbolLabel,     Shape::Pseudo},
  {AlignLoop,       Shape::Pseudo},
  {CfiFrameAddress, Shape::Pseudo},
  {CfiSaved,        Shape::Pseudo},
  {CfiRestored,     Shape::Pseudo},
  {FirstRow,        Shape::Row},
};
// clang-format on

consteval bool areInOrder() {
  for (size_t i = 0; i < std::size(kRows); ++i) {
    if (size_t(kRows[i].mnemonic) != i) return false;
  }
  return true;
}
static_assert(areInOrder());

}  // namespace mnemonic_rows

constexpr const MnemonicInfo& infoOf(Mnemonic mnemonic) {
  return mnemonic_rows::kRows[std::min(size_t(mnemonic), size_t(Mnemonic::FirstRow))];
}

constexpr Mnemonic mnemonicOfRow(Opcode opcode) {
  return Mnemonic(size_t(Mnemonic::FirstRow) + rowNumberOf(opcode));
}
constexpr const InstructionRow& rowOf(Mnemonic mnemonic) {
  return instruction_rows::kRows[size_t(mnemonic) - size_t(Mnemonic::FirstRow)];
}

using SpelledOperands = std::array<NativeOperand, 4>;

/// Its operands, with the fourth if it has one.
constexpr SpelledOperands spelledOperands(const NativeInstruction& instruction) {
  const auto& [first, second, third] = instruction.operands;
  SpelledOperands operands{first, second, third};
  if (infoOf(instruction.mnemonic).shape != Shape::Row) return operands;
  const InstructionRow& row = rowOf(instruction.mnemonic);
  for (unsigned i = 0, count = 0; i < row.operandCount(); ++i) {
    if (!row.isSpelled(i, instruction.isVex) || ++count < operands.size()) continue;
    operands.back() = row.operand(i).role == 'L'
                          ? NativeOperand::ofRegister(xmm(instruction.fourthOperand), first.size)
                          : NativeOperand::ofImmediate(instruction.fourthOperand, 1);
  }
  return operands;
}

/// Whether it is anything but one machine instruction.
constexpr bool isPseudo(Mnemonic mnemonic) { return infoOf(mnemonic).shape == Shape::Pseudo; }

/// Whether it only tells the assembler something, and stands for no code of the program.
constexpr bool isDirective(Mnemonic mnemonic) {
  return isPseudo(mnemonic) && mnemonic != Mnemonic::ThreadCall && mnemonic != Mnemonic::InlineAsm;
}

constexpr bool isUnwindRule(Mnemonic mnemonic) {
  return mnemonic == Mnemonic::CfiFrameAddress || mnemonic == Mnemonic::CfiSaved ||
         mnemonic == Mnemonic::CfiRestored;
}

constexpr bool isCall(Mnemonic mnemonic) {
  return mnemonic == Mnemonic::Call || mnemonic == Mnemonic::UntrackedCall;
}

/// The size on which an instruction works. The first operand's, unless a register is stored.
constexpr unsigned operationSize(const NativeInstruction& instruction) {
  const auto& [first, second, third] = instruction.operands;
  bool storesRegister =
      first.isMemory() && second.isRegister() && infoOf(instruction.mnemonic).shape != Shape::Shift;
  return storesRegister ? second.size : first.size;
}

/// Writing a 32-bit register clears its upper half, so many 64-bit constants need only that.
constexpr bool isShortMove(const NativeInstruction& instruction) {
  const auto& [to, from, unused] = instruction.operands;
  return instruction.mnemonic == Mnemonic::Mov && to.isRegister() && to.size == 8 &&
         from.isImmediate() && from.number == uint32_t(from.number);
}

/// DWARF numbers the first eight registers in an order of its own, and skips 16.
constexpr unsigned dwarfNumber(Register reg) {
  constexpr uint8_t kFirstEight[] = {0, 2, 1, 3, 7, 6, 4, 5};
  unsigned index = indexOf(reg);
  return index < 8 ? kFirstEight[index] : index < 16 ? index : index + 1;
}

}  // namespace minicc::x86
