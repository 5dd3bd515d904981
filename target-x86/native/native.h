// Native code: a function as the flat list of machine instructions that all three outputs share.
// An instruction is what an assembly programmer would write, with operands in Intel's order. The
// emitter chooses among its encodings.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "mir/ir/instruction.h"
#include "target-x86/registers.h"

namespace minicc::x86 {

// In the comments r is a register, m memory, i an immediate, x an SSE register and l a label.
// clang-format off
enum class Mnemonic : uint16_t {
  Mov,                                // r, r/m/i   m, r/i     only r64 takes a 64-bit immediate
  Movzx, Movsx,                       // r32/r64, narrower r/m; from 32 bits only Movsx
  Lea,                                // r32/r64, m
  Add, Sub, And, Or, Xor, Cmp,        // r, r/m/i   m, r/i
  Adc, Sbb,
  Test,                               // r/m, r/i
  Bt,                                 // r32/r64, r/i
  Imul,                               // r, r/m     r, r/m, i  32 or 64 bits
  MulWide, ImulWide, Div, Idiv,       // r/m                   32 or 64 bits
  Cdq, Cqo,
  Neg, Not,                           // r
  Shl, Shr, Sar, Rol,                 // r, i/cl
  Bsf, Bsr,                           // r, r/m                32 or 64 bits
  Bswap,                              // r32/r64
  Xchg,                               // r64, r64   m, r
  LockXadd, LockCmpxchg,              // m, r
  Mfence,
  Set,                                // r8                    these three have a condition code
  Cmov,                               // r, r/m                32 or 64 bits
  JumpIf,                             // l
  Jmp, Call,                          // l (Jmp), Callee, r64, m
  UntrackedJmp, UntrackedCall,        // r64                   the target need not be an Endbr
  Endbr,
  Ret, Ud2, Push, Pop,                // r64 for the last two

  // The size of the operands, 4 or 8, chooses between the ss and sd forms.
  Movaps, Xorps, Andps,               // x, x
  Movups,                             // x, m       m, x       16 or 32 bytes
  MovScalar,                          // x, m       m, x
  MovBits,                            // x, r       r, x       movd or movq
  AddScalar, SubScalar, MulScalar, DivScalar, MinScalar, MaxScalar, SqrtScalar,  // x, x/m
  UcomiScalar, ComiScalar,            // x, x/m; the second signals on a quiet NaN
  IntToScalar,                        // x, r/m                cvtsi2s*, from 32 or 64 bits
  ScalarToInt,                        // r, x/m                cvtts*2si, to 32 or 64 bits
  ScalarToScalar,                     // x, x/m                cvtss2sd or cvtsd2ss

  Vzeroupper,

  Fld, Fstp,                          // m of 4, 8 or 10 bytes
  Fild, Fistp,                        // m of 8 bytes
  Faddp, Fsubp, Fmulp, Fdivp,         // st1 = st1 op st0, and pop
  Fchs, Fabs, Fxch, Fldz,
  Fucomip, Fcomip,                    // compares st0 with st1, and pops
  Fpop,                               // fstp st0
  Fnstcw, Fldcw,                      // m

  // Not single instructions.
  ThreadCall,                         // Callee, i: general-dynamic TLS; through the GOT if i is 1
  InlineAsm,                          // i: index in NativeCode::inlineAsms
  Label,                              // l
  SymbolLabel,                        // Callee: defines that symbol here
  AlignLoop,
  CfiFrameAddress,                    // r, i: the canonical frame address is now r + i
  CfiSaved,                           // r, i: the caller's r is at the frame address + i
  CfiRestored,                        // r: the caller's r is in r

  FirstRow,                           // and on: the rows of instructions.h
};

// The order of the mnemonics means nothing. Ask their rows, in emit/mnemonics.h.
void operator<(Mnemonic, Mnemonic) = delete;
void operator>(Mnemonic, Mnemonic) = delete;
void operator<=(Mnemonic, Mnemonic) = delete;
void operator>=(Mnemonic, Mnemonic) = delete;

/// In the order of their encoding, so each stands beside its negation.
enum class ConditionCode : uint8_t { O, NO, B, AE, E, NE, BE, A, S, NS, P, NP, L, GE, LE, G };
// clang-format on

constexpr ConditionCode negated(ConditionCode code) { return ConditionCode(unsigned(code) ^ 1); }

enum class NativeKind : uint8_t {
  None,
  Register,
  Immediate,  ///< `number`, sign-extended from `size`
  Label,      ///< label `id` of this function
  Callee,     ///< symbol `id`, through the PLT if need be; in inline assembly, plus `number`
  // The kinds of memory.
  Memory,         ///< [reg + index * scale + number]; either register may be None
  SymbolMemory,   ///< [rip + symbol `id` + number]
  GotEntry,       ///< [rip + symbol `id`@GOTPCREL]
  ThreadOffset,   ///< [rip + symbol `id`@GOTTPOFF]
  ThreadPointer,  ///< [fs:number]
  Literal,        ///< [rip + read-only bytes, each 8 of which hold `number`]
  Table,          ///< [rip + NativeCode::tables[id]]
};

struct NativeOperand {
  NativeKind kind = NativeKind::None;
  uint8_t size = 0;  ///< In bytes. For an SSE register, of the part that matters.
  Register reg = Register::None;
  Register index = Register::None;
  uint32_t id : 28 = 0;
  uint32_t scale : 4 = 1;
  int64_t number = 0;

  static constexpr NativeOperand ofRegister(Register reg, unsigned size = 8) {
    return {.kind = NativeKind::Register, .size = uint8_t(size), .reg = reg};
  }
  static constexpr NativeOperand ofImmediate(int64_t number, unsigned size = 8) {
    return {.kind = NativeKind::Immediate, .size = uint8_t(size), .number = number};
  }
  static constexpr NativeOperand ofMemory(Register base, int64_t offset, unsigned size = 8) {
    return {.kind = NativeKind::Memory, .size = uint8_t(size), .reg = base, .number = offset};
  }
  /// For the kinds that have an id, and for literals.
  static constexpr NativeOperand of(NativeKind kind, uint32_t id, int64_t number = 0) {
    return {.kind = kind, .size = 8, .id = id, .number = number};
  }

  constexpr bool isRegister() const { return kind == NativeKind::Register; }
  constexpr bool isImmediate() const { return kind == NativeKind::Immediate; }
  constexpr bool isMemory() const { return kind >= NativeKind::Memory; }
  constexpr SymbolId symbol() const { return SymbolId(id); }
  constexpr bool mentions(Register other) const { return reg == other || index == other; }
  constexpr NativeOperand sized(unsigned bytes) const {
    NativeOperand result = *this;
    result.size = bytes;
    return result;
  }
};

struct NativeInstruction {
  NativeInstruction(Mnemonic mnemonic = {}, ConditionCode code = {},
                    const Instruction* origin = nullptr,
                    const std::array<NativeOperand, 3>& operands = {})
      : mnemonic(mnemonic),
        code(code),
        origin(origin),
        operands{operands[0], operands[1], operands[2]} {}

  Mnemonic mnemonic;
  ConditionCode code;
  /// An SSE instruction in AVX's encoding. If it has a VEX register, that is an operand of its own.
  bool isVex = false;
  uint8_t fourthOperand = 0;  ///< An immediate, or the number of a vector register.
  /// What this is part of: its location, its stage, whether it spills. Null for labels.
  const Instruction* origin;
  NativeOperand operands[3];
};

struct NativeAsm {
  std::string_view text;  ///< See InlineAsm.
  std::vector<NativeOperand> operands;
};

/// Read-only data that belongs to a function. It has labels or numbers.
struct NativeTable {
  std::vector<uint32_t> labels;  ///< An entry is the label's address less the table's.
  std::vector<int64_t> numbers;
  uint8_t entrySize = 8;
  uint8_t alignment = 8;
};

/// Labels: if the stack is unwound from the call between the first two, control comes to the third.
struct NativeCallSite {
  uint32_t begin;
  uint32_t end;
  uint32_t landingPad;
};

/// The roots of a call, for a collector.
struct StackMap {
  uint32_t returnAddress;        ///< A label.
  std::vector<int32_t> offsets;  ///< From NativeCode::baseOfRoots.
};

struct NativeCode {
  std::vector<NativeInstruction> instructions;
  /// Labels are numbered from 0. A block's label is its id; those above are inside blocks.
  uint32_t labelCount = 0;
  std::vector<NativeTable> tables;
  std::vector<NativeAsm> inlineAsms;
  std::vector<NativeCallSite> callSites;  ///< In the order of the code.
  std::vector<StackMap> stackMaps;        ///< Likewise.
  Register baseOfRoots = Register::None;

  /// Whether its unwind rules point to a table of call sites and stack maps.
  bool describesCalls() const { return !callSites.empty() || !stackMaps.empty(); }
  void clear() {
    instructions.clear();
    labelCount = 0;
    tables.clear();
    inlineAsms.clear();
    callSites.clear();
    stackMaps.clear();
  }
};

}  // namespace minicc::x86
