// The rows of the generic opcodes. Only targets include this, to build their opcode tables.
#pragma once

#include <array>
#include <cstddef>

#include "mir/ir/opcode.h"

namespace minicc {

namespace generic_rows {

constexpr OperandRule kValue{Accept::Value};
constexpr OperandRule kAny{
    {Accept::Value, Accept::Immediate, Accept::Symbol, Accept::Slot, Accept::Undef}};
constexpr OperandRule kAddress{Accept::Address};
constexpr OperandRule kSpilled{Accept::SpilledValue};
constexpr OperandRule kPointer = kAny.of(Type::I64);
constexpr OperandRule kCount = kAny.of(kIntegers);
constexpr OperandRule kSize{Accept::Immediate, Type::I64};
constexpr OperandRule kNumber{Accept::Immediate, Type::I32};
constexpr OperandRule kVector{{Accept::Value, Accept::Undef}, Type::V128};
constexpr OperandRule kVectorValue = kValue.of(Type::V128);
constexpr TypeSet kUntyped = Type::None;
constexpr TypeSet kShortLanes{Type::I16, Type::I32};
constexpr TypeSet kComparedLanes = kShortLanes | kFloats | Type::I8;
constexpr Traits kAccesses{Trait::Loads, Trait::Stores};

using enum Opcode;

// clang-format off
inline constexpr OpcodeInfo kRows[] = {
  {Parameters,  "parameters",  kUntyped,       {},       {},     {Trait::AnyForm, Trait::Variadic, Trait::Opaque, Trait::NoCode}},
  {Phi,         "phi",         kRegisterTypes, {},       {},     {Trait::AnyForm, Trait::Variadic, Trait::NoCode}},
  {Copy,        "copy",        kRegisterTypes, {kValue}, {kAny}, Trait::AnyForm},
  {InlineAsm,   "asm",         kUntyped,       {},       {},     {Trait::AnyForm, Trait::Variadic, Trait::Opaque}},
  {Jump,        "jump",        kUntyped,       {},       {},     {Trait::AnyForm, Trait::Terminator}},
  {Unreachable, "unreachable", kUntyped,       {},       {},     {Trait::AnyForm, Trait::Terminator}},
  {Trap,        "trap",        kUntyped,       {},       {},     {Trait::AnyForm, Trait::Terminator}},

  {Spill,  "spill",  kRegisterTypes, {kSpilled}, {kValue},   Trait::AllocatedOnly},
  {Reload, "reload", kRegisterTypes, {kValue},   {kSpilled}, Trait::AllocatedOnly},
  {Swap,   "swap",   kUntyped, {kValue.of(kRegisterTypes), kValue.of(kRegisterTypes)},
                               {kValue.of(kRegisterTypes), kValue.of(kRegisterTypes)}, Trait::AllocatedOnly},
  {Rename, "rename", kUntyped, {}, {}, {Trait::AllocatedOnly, Trait::Variadic, Trait::NoCode}},

  {Add,           "add",      kIntegers,     {kValue}, {kAny, kAny},   Trait::Commutative},
  {Sub,           "sub",      kIntegers,     {kValue}, {kAny, kAny}},
  {Mul,           "mul",      kIntegers,     {kValue}, {kAny, kAny},   Trait::Commutative},
  {SDiv,          "sdiv",     kIntegers,     {kValue}, {kAny, kAny},   Trait::MayTrap},
  {UDiv,          "udiv",     kIntegers,     {kValue}, {kAny, kAny},   Trait::MayTrap},
  {SRem,          "srem",     kIntegers,     {kValue}, {kAny, kAny},   Trait::MayTrap},
  {URem,          "urem",     kIntegers,     {kValue}, {kAny, kAny},   Trait::MayTrap},
  {SMulHigh,      "smulhigh", kWideIntegers, {kValue}, {kAny, kAny},   Trait::Commutative},
  {UMulHigh,      "umulhigh", kWideIntegers, {kValue}, {kAny, kAny},   Trait::Commutative},
  {And,           "and",      kIntegers,     {kValue}, {kAny, kAny},   Trait::Commutative},
  {Or,            "or",       kIntegers,     {kValue}, {kAny, kAny},   Trait::Commutative},
  {Xor,           "xor",      kIntegers,     {kValue}, {kAny, kAny},   Trait::Commutative},
  {Shl,           "shl",      kIntegers,     {kValue}, {kAny, kCount}},
  {LShr,          "lshr",     kIntegers,     {kValue}, {kAny, kCount}},
  {AShr,          "ashr",     kIntegers,     {kValue}, {kAny, kCount}},
  {RotateLeft,    "rotl",     kIntegers,     {kValue}, {kAny, kCount}},
  {Neg,           "neg",      kIntegers,     {kValue}, {kAny}},
  {Not,           "not",      kIntegers,     {kValue}, {kAny}},
  {LeadingZeros,  "clz",      kWideIntegers, {kValue}, {kAny}},
  {TrailingZeros, "ctz",      kWideIntegers, {kValue}, {kAny}},
  {PopCount,      "popcount", kWideIntegers, {kValue}, {kAny}},
  {ByteSwap,      "bswap",    kWideIntegers | Type::I16, {kValue}, {kAny}},
  {PointerAdd,    "ptradd",   Type::I64,     {kValue}, {kAny, kAny}},

  {FAdd,  "fadd",  kFloats, {kValue}, {kAny, kAny}, Trait::Commutative},
  {FSub,  "fsub",  kFloats, {kValue}, {kAny, kAny}},
  {FMul,  "fmul",  kFloats, {kValue}, {kAny, kAny}, Trait::Commutative},
  {FDiv,  "fdiv",  kFloats, {kValue}, {kAny, kAny}},
  {FNeg,  "fneg",  kFloats, {kValue}, {kAny}},
  {FAbs,  "fabs",  kFloats, {kValue}, {kAny}},
  {FSqrt, "fsqrt", kFloats, {kValue}, {kAny}},

  {SExt,            "sext",    kIntegers, {kValue.of(kIntegers)}, {kAny}},
  {ZExt,            "zext",    kIntegers, {kValue.of(kIntegers)}, {kAny}},
  {Trunc,           "trunc",   kIntegers, {kValue.of(kIntegers)}, {kAny}},
  {FloatToSigned,   "ftos",    kFloats,   {kValue.of(kIntegers)}, {kAny}},
  {FloatToUnsigned, "ftou",    kFloats,   {kValue.of(kIntegers)}, {kAny}},
  {SignedToFloat,   "stof",    kIntegers, {kValue.of(kFloats)},   {kAny}},
  {UnsignedToFloat, "utof",    kIntegers, {kValue.of(kFloats)},   {kAny}},
  {FloatResize,     "fresize", kFloats,   {kValue.of(kFloats)},   {kAny}},
  {Bitcast,         "bitcast", kWideIntegers | kFloats, {kValue.of(kWideIntegers | kFloats)}, {kAny}},

  {Compare, "cmp",    kScalars, {kValue.of(Type::I32)}, {kAny, kAny}, Trait::Conditional},
  {Select,  "select", kScalars, {kValue.of(kScalars)},  {kAny, kAny, kAny.of(kScalars), kAny.of(kScalars)}, Trait::Conditional},

  {Load,            "load",        kScalars,  {kValue}, {kAddress},                           Trait::Loads},
  {Store,           "store",       kScalars,  {},       {kAny, kAddress},                     Trait::Stores},
  {CopyMemory,      "memcopy",     kUntyped,  {},       {kAddress, kAddress, kSize},          kAccesses},
  {SetMemory,       "memset",      kUntyped,  {},       {kAddress, kAny.of(Type::I8), kSize}, Trait::Stores},
  {AtomicExchange,  "atomic.swap", kIntegers, {kValue}, {kAny, kAddress},                     Trait::Opaque},
  {AtomicAdd,       "atomic.add",  kIntegers, {kValue}, {kAny, kAddress},                     Trait::Opaque},
  {CompareExchange, "atomic.cas",  kIntegers, {kValue}, {kAny, kAny, kAddress},               Trait::Opaque},
  {Fence,           "fence",       kUntyped,  {},       {},                                   Trait::Opaque},

  {F80Add,     "f80.add",  kUntyped, {},                     {kAddress, kAddress, kAddress}, kAccesses},
  {F80Sub,     "f80.sub",  kUntyped, {},                     {kAddress, kAddress, kAddress}, kAccesses},
  {F80Mul,     "f80.mul",  kUntyped, {},                     {kAddress, kAddress, kAddress}, kAccesses},
  {F80Div,     "f80.div",  kUntyped, {},                     {kAddress, kAddress, kAddress}, kAccesses},
  {F80Neg,     "f80.neg",  kUntyped, {},                     {kAddress, kAddress},           kAccesses},
  {F80Abs,     "f80.abs",  kUntyped, {},                     {kAddress, kAddress},           kAccesses},
  {F80Compare, "f80.cmp",  kUntyped, {kValue.of(Type::I32)}, {kAddress, kAddress},           {Trait::Loads, Trait::Conditional}},
  {F80From,    "f80.from", kScalars, {},                     {kAny, kAddress},               Trait::Stores},
  {F80To,      "f80.to",   kUntyped, {kValue.of(kScalars)},  {kAddress},                     Trait::Loads},

  {VectorLoad,       "v.load",       Type::V128,               {kVectorValue}, {kAddress},          Trait::Loads},
  {VectorStore,      "v.store",      Type::V128,               {},             {kVector, kAddress}, Trait::Stores},
  {VectorAdd,        "v.add",        kScalars,                 {kVectorValue}, {kVector, kVector},  Trait::Commutative},
  {VectorSub,        "v.sub",        kScalars,                 {kVectorValue}, {kVector, kVector}},
  {VectorMul,        "v.mul",        kShortLanes | kFloats,    {kVectorValue}, {kVector, kVector},  Trait::Commutative},
  {VectorDiv,        "v.div",        kFloats,                  {kVectorValue}, {kVector, kVector}},
  {VectorAnd,        "v.and",        kScalars,                 {kVectorValue}, {kVector, kVector},  Trait::Commutative},
  {VectorOr,         "v.or",         kScalars,                 {kVectorValue}, {kVector, kVector},  Trait::Commutative},
  {VectorXor,        "v.xor",        kScalars,                 {kVectorValue}, {kVector, kVector},  Trait::Commutative},
  {VectorShl,        "v.shl",        kShortLanes | Type::I64,  {kVectorValue}, {kVector, kNumber}},
  {VectorLShr,       "v.lshr",       kShortLanes | Type::I64,  {kVectorValue}, {kVector, kNumber}},
  {VectorAShr,       "v.ashr",       kShortLanes,              {kVectorValue}, {kVector, kNumber}},
  {VectorCompare,    "v.cmp",        kComparedLanes,           {kVectorValue}, {kVector, kVector},  Trait::Conditional},
  {VectorInterleave, "v.interleave", kIntegers,                {kVectorValue}, {kVector, kVector}},
  {VectorPack,       "v.pack",       kShortLanes,              {kVectorValue}, {kVector, kVector}},
  {VectorConvert,    "v.convert",    {Type::I32, Type::F32},   {kVectorValue}, {kVector}},
  {VectorShuffle,    "v.shuffle",    Type::I32,                {kVectorValue}, {kVector, kNumber}},
  {VectorFrom,       "v.from",       kWideIntegers,            {kVectorValue}, {kAny}},
  {VectorFirst,      "v.first",      kWideIntegers,            {kValue},       {kVector}},

  {Table, "table", kIntegers, {kValue.of(Type::I64)}, {kSize}, Trait::Variadic},

  {Alloca,        "alloca",         kUntyped, {kValue.of(Type::I64)}, {kPointer}, Trait::Opaque},
  {StackSave,     "stack.save",     kUntyped, {kValue.of(Type::I64)}, {},         Trait::Opaque},
  {StackRestore,  "stack.restore",  kUntyped, {},                     {kPointer}, Trait::Opaque},
  {FrameAddress,  "frame.address",  kUntyped, {kValue.of(Type::I64)}, {}},
  {ThreadAddress, "thread.address", kUntyped, {kValue.of(Type::I64)}, {OperandRule{Accept::Symbol, Type::I64}}},

  {Call,    "call",     kUntyped, {}, {kPointer}, {Trait::Call, Trait::Opaque, Trait::Variadic}},
  {VaStart, "va.start", kUntyped, {}, {kAddress}, Trait::Opaque},
  {VaArg,   "va.arg",   kUntyped, {}, {kPointer}, {Trait::Opaque, Trait::Variadic}},

  {Branch,       "branch",       kScalars,  {}, {kAny, kAny}, {Trait::Terminator, Trait::Branch, Trait::Conditional}},
  {Switch,       "switch",       kIntegers, {}, {kAny},       {Trait::Terminator, Trait::Variadic}},
  {JumpTable,    "jumptable",    Type::I64, {}, {kAny},       {Trait::Terminator, Trait::Variadic}},
  {IndirectJump, "indirectjump", kUntyped,  {}, {kPointer},   Trait::Terminator},
  {Return,       "return",       kUntyped,  {}, {},           {Trait::Terminator, Trait::Variadic}},
};
// clang-format on

}  // namespace generic_rows

/// A target's whole table: the generic rows, then its own, each at the index of its opcode.
template <size_t kCount>
consteval auto withGenericOpcodes(const OpcodeInfo (&targetRows)[kCount]) {
  std::array<OpcodeInfo, size_t(Opcode::FirstTarget) + kCount> table{};
  size_t next = 0;
  for (const OpcodeInfo& row : generic_rows::kRows) {
    table[next] = row;
    table[next++].meaning = row.opcode;
  }
  for (const OpcodeInfo& row : targetRows) table[next++] = row;
  for (size_t i = 0; i < table.size(); ++i) {
    if (size_t(table[i].opcode) != i) throw "the rows are not in the order of the opcodes";
  }
  return table;
}

}  // namespace minicc
