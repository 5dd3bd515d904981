// The rows of the generic opcodes. A target builds its opcode table on them.
#pragma once

#include <array>
#include <cstddef>

#include "mir/ir/opcode.h"

namespace minicc {

namespace generic_rows {

constexpr OperandRule kValue{Accept::Value};
constexpr OperandRule kAny{
    {Accept::Value, Accept::Immediate, Accept::Symbol, Accept::Slot, Accept::Undef}};
constexpr OperandRule kRegister = kValue.of(kRegisterTypes);
constexpr OperandRule kAddress{Accept::Address};
constexpr OperandRule kSpilled{Accept::SpilledValue};
constexpr OperandRule kPointer = kAny.of(Type::I64);
constexpr OperandRule kCount = kAny.of(kIntegers);
constexpr OperandRule kSize{Accept::Immediate, Type::I64};
constexpr OperandRule kNumber{Accept::Immediate, Type::I32};
constexpr OperandRule kVector{{Accept::Value, Accept::Immediate, Accept::Undef}, kVectors};
constexpr OperandRule kVectorValue = kValue.of(kVectors);
constexpr OperandRule kV128 = kVector.of(Type::V128);
constexpr OperandRule kV128Value = kValue.of(Type::V128);
constexpr OperandRule kLaneCount = kAny.of(kVectors | Type::I32);

constexpr TypeSet kUntyped = Type::None;
constexpr TypeSet kShortLanes{Type::I16, Type::I32};
constexpr TypeSet kWordLanes{Type::I32, Type::F32};
constexpr TypeSet kWideLanes = kWideIntegers | kFloats;

using enum Opcode;
using enum Family;
using T = Trait;

constexpr Traits kRegroups{T::Speculatable, T::Commutative, T::Associative, T::KeepsLowBits};
constexpr Traits kFloatOperation{T::Speculatable, T::RaisesFloatException};
constexpr Traits kUpdatesF80{T::Loads, T::Stores, T::RaisesFloatException};

// clang-format off
inline constexpr OpcodeInfo kRows[] = {
  // opcode, name, family, types, definitions, uses, traits, cost, lanes
  {Parameters,  "parameters",  Special, kUntyped,       {},       {},     {T::AnyForm, T::Variadic, T::Opaque, T::NoCode}, {0}},
  {Phi,         "phi",         Special, kRegisterTypes, {},       {},     {T::AnyForm, T::Variadic, T::NoCode},            {0}},
  {Copy,        "copy",        Special, kRegisterTypes, {kValue}, {kAny}, {T::AnyForm, T::Speculatable, T::Move},          {0}},
  {InlineAsm,   "asm",         Special, kUntyped,       {},       {},     {T::AnyForm, T::Variadic, T::Opaque},            {1, 1}},
  {Jump,        "jump",        Special, kUntyped,       {},       {},     {T::AnyForm, T::Terminator},                     {0}},
  {Unreachable, "unreachable", Special, kUntyped,       {},       {},     {T::AnyForm, T::Terminator},                     {0}},
  {Trap,        "trap",        Special, kUntyped,       {},       {},     {T::AnyForm, T::Terminator}},

  {Spill,  "spill",  Special, kRegisterTypes, {kSpilled},             {kValue},               {T::AllocatedOnly, T::Move}},
  {Reload, "reload", Special, kRegisterTypes, {kValue},               {kSpilled},             {T::AllocatedOnly, T::Move}},
  {Swap,   "swap",   Special, kUntyped,       {kRegister, kRegister}, {kRegister, kRegister}, {T::AllocatedOnly, T::Move}},
  {Rename, "rename", Special, kUntyped,       {},                     {},                     {T::AllocatedOnly, T::Variadic, T::NoCode, T::Move}, {0}},

  {Add,           "add",      Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   kRegroups},
  {Sub,           "sub",      Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   {T::Speculatable, T::KeepsLowBits}},
  {Mul,           "mul",      Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   kRegroups},
  {SDiv,          "sdiv",     Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   T::MayTrap},
  {UDiv,          "udiv",     Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   T::MayTrap},
  {SRem,          "srem",     Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   T::MayTrap},
  {URem,          "urem",     Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   T::MayTrap},
  {SMulHigh,      "smulhigh", Arithmetic, kWideIntegers,             {kValue}, {kAny, kAny},   {T::Commutative, T::Speculatable}},
  {UMulHigh,      "umulhigh", Arithmetic, kWideIntegers,             {kValue}, {kAny, kAny},   {T::Commutative, T::Speculatable}},
  {And,           "and",      Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   kRegroups},
  {Or,            "or",       Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   kRegroups},
  {Xor,           "xor",      Arithmetic, kIntegers,                 {kValue}, {kAny, kAny},   kRegroups},
  {Shl,           "shl",      Arithmetic, kIntegers,                 {kValue}, {kAny, kCount}, {T::Speculatable, T::Shift}},
  {LShr,          "lshr",     Arithmetic, kIntegers,                 {kValue}, {kAny, kCount}, {T::Speculatable, T::Shift}},
  {AShr,          "ashr",     Arithmetic, kIntegers,                 {kValue}, {kAny, kCount}, {T::Speculatable, T::Shift}},
  {RotateLeft,    "rotl",     Arithmetic, kIntegers,                 {kValue}, {kAny, kCount}, {T::Speculatable, T::Shift}},
  {Neg,           "neg",      Arithmetic, kIntegers,                 {kValue}, {kAny},         {T::Speculatable, T::KeepsLowBits}},
  {Not,           "not",      Arithmetic, kIntegers,                 {kValue}, {kAny},         {T::Speculatable, T::KeepsLowBits}},
  {LeadingZeros,  "clz",      Arithmetic, kWideIntegers,             {kValue}, {kAny},         T::Speculatable},
  {TrailingZeros, "ctz",      Arithmetic, kWideIntegers,             {kValue}, {kAny},         T::Speculatable},
  {PopCount,      "popcount", Arithmetic, kWideIntegers,             {kValue}, {kAny},         T::Speculatable},
  {ByteSwap,      "bswap",    Arithmetic, kWideIntegers | Type::I16, {kValue}, {kAny},         T::Speculatable},
  {PointerAdd,    "ptradd",   Arithmetic, Type::I64,                 {kValue}, {kAny, kAny},   T::Speculatable, {0}},

  {FAdd,  "fadd",  Arithmetic, kFloats, {kValue}, {kAny, kAny}, kFloatOperation | T::Commutative},
  {FSub,  "fsub",  Arithmetic, kFloats, {kValue}, {kAny, kAny}, kFloatOperation},
  {FMul,  "fmul",  Arithmetic, kFloats, {kValue}, {kAny, kAny}, kFloatOperation | T::Commutative},
  {FDiv,  "fdiv",  Arithmetic, kFloats, {kValue}, {kAny, kAny}, kFloatOperation},
  {FNeg,  "fneg",  Arithmetic, kFloats, {kValue}, {kAny},       T::Speculatable},
  {FAbs,  "fabs",  Arithmetic, kFloats, {kValue}, {kAny},       T::Speculatable},
  {FSqrt, "fsqrt", Arithmetic, kFloats, {kValue}, {kAny},       kFloatOperation},

  {SExt,            "sext",    Arithmetic, kIntegers,               {kValue.of(kIntegers)},               {kAny}, T::Speculatable},
  {ZExt,            "zext",    Arithmetic, kIntegers,               {kValue.of(kIntegers)},               {kAny}, T::Speculatable, {0}},
  {Trunc,           "trunc",   Arithmetic, kIntegers,               {kValue.of(kIntegers)},               {kAny}, T::Speculatable, {0}},
  {FloatToSigned,   "ftos",    Arithmetic, kFloats,                 {kValue.of(kIntegers)},               {kAny}, kFloatOperation},
  {FloatToUnsigned, "ftou",    Arithmetic, kFloats,                 {kValue.of(kIntegers)},               {kAny}, kFloatOperation},
  {SignedToFloat,   "stof",    Arithmetic, kIntegers,               {kValue.of(kFloats)},                 {kAny}, kFloatOperation},
  {UnsignedToFloat, "utof",    Arithmetic, kIntegers,               {kValue.of(kFloats)},                 {kAny}, kFloatOperation},
  {FloatResize,     "fresize", Arithmetic, kFloats,                 {kValue.of(kFloats)},                 {kAny}, kFloatOperation},
  {Bitcast,         "bitcast", Arithmetic, kWideIntegers | kFloats, {kValue.of(kWideIntegers | kFloats)}, {kAny}, T::Speculatable},

  {Compare, "cmp",    Special, kScalars, {kValue.of(Type::I32)}, {kAny, kAny},                                       kFloatOperation | T::Conditional, {2}},
  {Select,  "select", Special, kScalars, {kValue.of(kScalars)},  {kAny, kAny, kAny.of(kScalars), kAny.of(kScalars)}, kFloatOperation | T::Conditional, {2}},

  {Load,            "load",        Memory, kRegisterTypes, {kValue}, {kAddress},                      {T::Loads, T::PlainAccess}},
  {Store,           "store",       Memory, kRegisterTypes, {},  {kAny, kAddress},                     {T::Stores, T::PlainAccess}},
  {CopyMemory,      "memcopy",     Memory, kUntyped,  {},       {kAddress, kAddress, kSize},          {T::Loads, T::Stores, T::PlainAccess}, {3}},
  {SetMemory,       "memset",      Memory, kUntyped,  {},       {kAddress, kAny.of(Type::I8), kSize}, {T::Stores, T::PlainAccess},           {3}},
  {AtomicExchange,  "atomic.swap", Memory, kIntegers, {kValue}, {kAny, kAddress},                     T::Opaque},
  {AtomicAdd,       "atomic.add",  Memory, kIntegers, {kValue}, {kAny, kAddress},                     T::Opaque},
  {CompareExchange, "atomic.cas",  Memory, kIntegers, {kValue}, {kAny, kAny, kAddress},               T::Opaque},
  {Fence,           "fence",       Memory, kUntyped,  {},       {},                                   T::Opaque},

  {F80Add,     "f80.add",  F80, kUntyped, {},                     {kAddress, kAddress, kAddress}, kUpdatesF80},
  {F80Sub,     "f80.sub",  F80, kUntyped, {},                     {kAddress, kAddress, kAddress}, kUpdatesF80},
  {F80Mul,     "f80.mul",  F80, kUntyped, {},                     {kAddress, kAddress, kAddress}, kUpdatesF80},
  {F80Div,     "f80.div",  F80, kUntyped, {},                     {kAddress, kAddress, kAddress}, kUpdatesF80},
  {F80Neg,     "f80.neg",  F80, kUntyped, {},                     {kAddress, kAddress},           {T::Loads, T::Stores}},
  {F80Abs,     "f80.abs",  F80, kUntyped, {},                     {kAddress, kAddress},           {T::Loads, T::Stores}},
  {F80Compare, "f80.cmp",  F80, kUntyped, {kValue.of(Type::I32)}, {kAddress, kAddress},           {T::Loads, T::Conditional, T::RaisesFloatException}},
  {F80From,    "f80.from", F80, kScalars, {},                     {kAny, kAddress},               {T::Stores, T::RaisesFloatException}},
  {F80To,      "f80.to",   F80, kUntyped, {kValue.of(kScalars)},  {kAddress},                     {T::Loads, T::RaisesFloatException}},

  {VectorAdd,        "v.add",        Vector, kScalars,               {kVectorValue}, {kVector, kVector},          kFloatOperation | T::Commutative,  {}, {Add, FAdd}},
  {VectorSub,        "v.sub",        Vector, kScalars,               {kVectorValue}, {kVector, kVector},          kFloatOperation,                   {}, {Sub, FSub}},
  {VectorMul,        "v.mul",        Vector, kScalars,               {kVectorValue}, {kVector, kVector},          kFloatOperation | T::Commutative,  {}, {Mul, FMul}},
  {VectorSMulHigh,   "v.smulhigh",   Vector, kShortLanes,            {kVectorValue}, {kVector, kVector},          {T::Commutative, T::Speculatable}, {}, {SMulHigh}},
  {VectorUMulHigh,   "v.umulhigh",   Vector, kShortLanes,            {kVectorValue}, {kVector, kVector},          {T::Commutative, T::Speculatable}, {}, {UMulHigh}},
  {VectorDiv,        "v.div",        Vector, kFloats,                {kVectorValue}, {kVector, kVector},          kFloatOperation,                   {}, {.onFloats = FDiv}},
  {VectorSqrt,       "v.sqrt",       Vector, kFloats,                {kVectorValue}, {kVector},                   kFloatOperation,                   {}, {.onFloats = FSqrt}},
  {VectorAnd,        "v.and",        Vector, kScalars,               {kVectorValue}, {kVector, kVector},          {T::Commutative, T::Speculatable}, {}, {And, And}},
  {VectorOr,         "v.or",         Vector, kScalars,               {kVectorValue}, {kVector, kVector},          {T::Commutative, T::Speculatable}, {}, {Or, Or}},
  {VectorXor,        "v.xor",        Vector, kScalars,               {kVectorValue}, {kVector, kVector},          {T::Commutative, T::Speculatable}, {}, {Xor, Xor}},
  {VectorShl,        "v.shl",        Vector, kIntegers,              {kVectorValue}, {kVector, kLaneCount},       T::Speculatable,                   {}, {Shl}},
  {VectorLShr,       "v.lshr",       Vector, kIntegers,              {kVectorValue}, {kVector, kLaneCount},       T::Speculatable,                   {}, {LShr}},
  {VectorAShr,       "v.ashr",       Vector, kIntegers,              {kVectorValue}, {kVector, kLaneCount},       T::Speculatable,                   {}, {AShr}},
  {VectorCompare,    "v.cmp",        Vector, kScalars,               {kVectorValue}, {kVector, kVector},          kFloatOperation | T::Conditional,  {}, {Compare, Compare}},
  {VectorSelect,     "v.select",     Vector, kScalars,               {kVectorValue}, {kVector, kVector, kVector}, T::Speculatable},
  {VectorConvert,    "v.convert",    Vector, kWordLanes,             {kVectorValue}, {kVector},                   kFloatOperation,                   {}, {SignedToFloat, FloatToSigned}},
  {VectorDot,        "v.dot",        Vector, Type::I16,              {kVectorValue}, {kVector, kVector},          {T::Commutative, T::Speculatable}},
  {VectorSad,        "v.sad",        Vector, Type::I8,               {kVectorValue}, {kVector, kVector},          {T::Commutative, T::Speculatable}},
  {VectorSExt,       "v.sext",       Vector, kShortLanes | Type::I8, {kVectorValue}, {kV128},                     T::Speculatable},
  {VectorZExt,       "v.zext",       Vector, kShortLanes | Type::I8, {kVectorValue}, {kV128},                     T::Speculatable},
  {VectorToDouble,   "v.todouble",   Vector, kWordLanes,             {kVectorValue}, {kV128},                     T::Speculatable},
  {VectorFromDouble, "v.fromdouble", Vector, kWordLanes,             {kV128Value},   {kVector},                   kFloatOperation},
  {VectorBuild,      "v.build",      Vector, kScalars,               {kVectorValue}, {kAny},                      {T::Variadic, T::Speculatable}},
  {VectorPermute,    "v.permute",    Vector, kScalars,               {kVectorValue}, {kVector, kVector, kNumber}, {T::Variadic, T::Speculatable}},
  {VectorExtract,    "v.extract",    Vector, kScalars,               {kValue},       {kVector, kNumber},          T::Speculatable},
  {VectorInsert,     "v.insert",     Vector, kScalars,               {kVectorValue}, {kVector, kAny, kNumber},    T::Speculatable},
  {VectorInterleave, "v.interleave", Vector, kIntegers,              {kV128Value},   {kV128, kV128},              T::Speculatable},
  {VectorPack,       "v.pack",       Vector, kShortLanes,            {kV128Value},   {kV128, kV128},              T::Speculatable},
  {VectorShuffle,    "v.shuffle",    Vector, Type::I32,              {kV128Value},   {kV128, kNumber},            T::Speculatable},
  {VectorFrom,       "v.from",       Vector, kWideLanes,             {kV128Value},   {kAny},                      T::Speculatable},
  {VectorFirst,      "v.first",      Vector, kWideLanes,             {kValue},       {kV128},                     T::Speculatable},

  {Table, "table", Special, kIntegers, {kValue.of(Type::I64)}, {kSize}, {T::Variadic, T::Speculatable}},

  {IsConstant,   "is.constant",   Question, kScalars,  {kValue.of(Type::I32)}, {kAny},                 T::Speculatable, {0}},
  {ObjectSize,   "object.size",   Question, Type::I64, {kValue},               {kAny, kNumber},        T::Speculatable, {0}},
  {ObjectWithin, "object.within", Question, Type::I64, {kValue},               {kAny, kAny, kNumber},  T::Speculatable, {0}},

  {Alloca,        "alloca",         Special, kUntyped, {kValue.of(Type::I64)}, {kPointer},                               T::Opaque},
  {StackSave,     "stack.save",     Special, kUntyped, {kValue.of(Type::I64)}, {},                                       T::Opaque},
  {StackRestore,  "stack.restore",  Special, kUntyped, {},                     {kPointer},                               T::Opaque},
  {FrameAddress,  "frame.address",  Special, kUntyped, {kValue.of(Type::I64)}, {}},
  {ThreadAddress, "thread.address", Special, kUntyped, {kValue.of(Type::I64)}, {OperandRule{Accept::Symbol, Type::I64}}, T::Speculatable},

  {Call,    "call",     Special, kUntyped, {}, {kPointer}, {T::Call, T::Opaque, T::Variadic}, {1, 1}},
  {VaStart, "va.start", Special, kUntyped, {}, {kAddress}, T::Opaque},
  {VaArg,   "va.arg",   Special, kUntyped, {}, {kPointer}, {T::Opaque, T::Variadic}},

  {Branch,       "branch",       Special, kScalars,  {}, {kAny, kAny}, {T::Terminator, T::Branch, T::Conditional, T::RaisesFloatException}, {2}},
  {Switch,       "switch",       Special, kIntegers, {}, {kAny},       {T::Terminator, T::Variadic},                                        {1, 1}},
  {JumpTable,    "jumptable",    Special, Type::I64, {}, {kAny},       {T::Terminator, T::Variadic}},
  {IndirectJump, "indirectjump", Special, kUntyped,  {}, {kPointer},   T::Terminator},
  {Return,       "return",       Special, kUntyped,  {}, {},           {T::Terminator, T::Variadic},                                        {0}},
};
// clang-format on

}  // namespace generic_rows

/// A target's whole table: the generic rows, then its own, each at the index of its opcode. A
/// row that has a generic meaning takes its family from there.
template <size_t kCount>
consteval auto withGenericOpcodes(const std::array<OpcodeInfo, kCount>& targetRows) {
  std::array<OpcodeInfo, size_t(Opcode::FirstTarget) + kCount> table{};
  size_t next = 0;
  for (const OpcodeInfo& row : generic_rows::kRows) {
    table[next] = row;
    table[next++].meaning = row.opcode;
  }
  for (const OpcodeInfo& row : targetRows) {
    table[next] = row;
    if (isGeneric(row.meaning)) table[next].family = table[size_t(row.meaning)].family;
    ++next;
  }
  for (size_t i = 0; i < table.size(); ++i) {
    if (size_t(table[i].opcode) != i) throw "the rows are not in the order of the opcodes";
  }
  return table;
}

}  // namespace minicc
