// The x86 opcodes of selected code. There is one for each operation, not for each form of its
// operands: R is a value, M an address or a spilled value, and I an immediate.
#pragma once

#include "mir/ir/opcode.h"

namespace minicc::x86 {

enum Op : uint16_t {
  Load = uint16_t(Opcode::FirstTarget),  ///< d = [a]
  Store,                                 ///< RI, [a]
  ZeroExtend,                            ///< d = RM
  SignExtend,
  Lea,        ///< d = [a], the address itself
  AddScaled,  ///< d = x, y, scale, offset: x + y * scale + offset, in any width

  Add,  ///< d = R, RMI     not tied, since `lea` can add into a third register
  Sub,  ///< d = R, RMI     tied, like the rest
  And,
  Or,
  Xor,
  Mul,
  MulImmediate,  ///< d = RM, I
  Neg,
  Not,
  Shl,  ///< d = R, I or rcx
  LShr,
  AShr,
  RotateLeft,
  ByteSwap,
  LowestBit,  ///< d = RM
  HighestBit,
  SDiv,  ///< quotient, remainder = rax, RM
  UDiv,
  SMulWide,  ///< low, high = rax, RM
  UMulWide,
  AddWide,  ///< low, high = R, RMI, R, RI: the two low words, then the two high ones
  SubWide,

  AddTo,  ///< RI, [a]     read, modify and write
  SubFrom,
  AndTo,
  OrTo,
  XorTo,

  // A compare is fused with what uses it. The Test forms compare `a & b` with 0.
  Set,  ///< d = a, b
  TestSet,
  Select,  ///< d = a, b, x, y
  TestSelect,
  Branch,  ///< a, b
  TestBranch,
  BitBranch,  ///< a, b: compares bit b of a with 0

  FAdd,  ///< d = R, RM
  FSub,
  FMul,
  FDiv,
  FMin,  ///< a < b ? a : b
  FMax,  ///< a > b ? a : b
  FAnd,
  FXor,
  FSqrt,  ///< d = RM
  IntToFloat,
  FloatToInt,
  FloatResize,
  MoveBits,
  ZeroVector,
  VectorConstant,  ///< d = each 64 bits of it
  Resize,          ///< d = R: the same register, as a wider or narrower vector or float

  Table,

  Exchange,         ///< old = R, [a]
  ExchangeAdd,      ///< old = R, [a]
  CompareExchange,  ///< rax = rax, R, [a]
  Fence,

  // The x87 stack is not allocated: these run in order, and leave it empty at calls and between
  // blocks.
  X87Push,  ///< [a]
  X87Pop,
  X87Swap,  ///< exchanges the top with the one below
  X87Add,
  X87Sub,
  X87Mul,
  X87Div,
  X87Neg,
  X87Abs,
  X87Set,  ///< d = compare the top with the one below, and pop both
  X87SaveMode,
  X87LoadMode,

  Alloca,  ///< d = size, a multiple of the frame's alignment
  StackSave,
  StackRestore,
  FrameAddress,
  ThreadAddress,      ///< d = @symbol, in an executable
  ThreadAddressCall,  ///< rax = @symbol, in a shared library
  Prologue,
  Epilogue,
  SetCanary,    ///< [a]
  CheckCanary,  ///< [a]: ends the program if it has changed

  Call,
  TailCall,
  Return,
  JumpTable,  ///< temporary = i, case...
  IndirectJump,

  FirstRow,  ///< The opcodes from here on are those of instructions.h.
};

constexpr Opcode opcode(Op op) { return Opcode(op); }
constexpr bool operator==(Opcode opcode, Op op) { return opcode == Opcode(op); }

}  // namespace minicc::x86
