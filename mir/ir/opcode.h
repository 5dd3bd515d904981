// The generic opcodes, and the shape of the one table that describes every opcode to the verifier,
// the printer, the reader and the passes. A target appends its own rows to the generic ones.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "mir/ir/features.h"
#include "mir/ir/operand.h"

namespace minicc {

/// An instruction's type is the type that it operates on: of a conversion's input, of what a
/// compare compares, of the memory that a load reads. Its operands are its definitions, then its
/// uses. `[a]` is an Address operand.
enum class Opcode : uint16_t {
  // In every form.
  Parameters,   ///< d... = parameters       first in the entry block, and nowhere else
  Phi,          ///< d = phi x...            use i comes along predecessor edge i
  Copy,         ///< d = copy x              also how selected code puts a constant in a register
  InlineAsm,    ///< d... = asm x...         detail: inlineAsm()
  Jump,         ///< jump                    one successor
  Unreachable,  ///< unreachable
  Trap,         ///< trap                    ends the block and the program

  // In allocated code.
  Spill,   ///< d = spill x             d is InSlot
  Reload,  ///< d = reload x            x is InSlot
  Swap,    ///< d, e = swap x, y        d is x, in y's register; e is y, in x's register
  Rename,  ///< d... = rename x...      no code: wherever x is, d now is too

  // Integers. Shift counts have any integer type; from the width up they give an arbitrary result.
  Add,
  Sub,
  Mul,
  SDiv,
  UDiv,
  SRem,
  URem,
  SMulHigh,  ///< the upper half of the double-width product
  UMulHigh,
  And,
  Or,
  Xor,
  Shl,
  LShr,
  AShr,
  RotateLeft,  ///< the count is taken modulo the width
  Neg,
  Not,
  LeadingZeros,  ///< arbitrary for 0, as is TrailingZeros
  TrailingZeros,
  PopCount,
  ByteSwap,
  PointerAdd,  ///< d = ptradd p, n     an Add whose result points into the same object as p

  // Floating point, exactly as in IEEE 754.
  FAdd,
  FSub,
  FMul,
  FDiv,
  FNeg,
  FAbs,
  FSqrt,

  // Conversions, to the type of the definition.
  SExt,
  ZExt,
  Trunc,
  FloatToSigned,
  FloatToUnsigned,
  SignedToFloat,
  UnsignedToFloat,
  FloatResize,
  Bitcast,

  Compare,  ///< d:i32 = cmp a, b        1 if the condition holds, else 0
  Select,   ///< d = select a, b, x, y   x if the condition holds of a and b, else y

  // Memory. detail: access()
  Load,             ///< d = load [a]
  Store,            ///< store x, [a]
  CopyMemory,       ///< memcopy [to], [from], size     constant size; the same place, or disjoint
  SetMemory,        ///< memset [to], byte:i8, size     constant size
  AtomicExchange,   ///< old = atomic.swap x, [a]       the atomics are sequentially consistent
  AtomicAdd,        ///< old = atomic.add x, [a]
  CompareExchange,  ///< old = atomic.cas expected, desired, [a]
  Fence,            ///< fence                          with the ordering in access()

  // 80-bit floating point, from memory to memory. All inputs are read before the result is written.
  F80Add,  ///< f80.add [to], [a], [b]
  F80Sub,
  F80Mul,
  F80Div,
  F80Neg,  ///< f80.neg [to], [a]
  F80Abs,
  F80Compare,  ///< d:i32 = f80.cmp [a], [b]
  F80From,     ///< f80.from x, [to]      x is a float or a signed integer
  F80To,       ///< d = f80.to [a]        d is a float or a signed integer

  // Vectors, as lanes of the instruction's type. The first lane is the lowest. The result is as
  // wide as the vectors that are used, unless the comment says otherwise.
  VectorAdd,
  VectorSub,
  VectorMul,
  VectorSMulHigh,
  VectorUMulHigh,
  VectorDiv,
  VectorSqrt,
  VectorAnd,
  VectorOr,
  VectorXor,
  /// d = v.shl x, count. An unsigned i32 counts for all lanes, and from their width up it shifts
  /// all bits out. A vector counts for each lane, as in `shl`.
  VectorShl,
  VectorLShr,
  VectorAShr,
  VectorCompare,  ///< d = v.cmp a, b          all ones where the condition holds, else zeros
  VectorSelect,   ///< d = v.select m, x, y    x where m is all ones, y where it is zeros
  VectorConvert,  ///< d = v.convert x         from i32 to f32, or back
  VectorDot,      ///< d = v.dot a, b          each i32 adds two products of signed i16
  VectorSad,      ///< d = v.sad a, b          each i64 adds eight distances of unsigned i8
  // The type is that of the narrow lanes, which are the first in a V128. The others are twice as
  // wide, in a vector of either width. Narrowing leaves zeros in the lanes that are to spare.
  VectorSExt,
  VectorZExt,
  VectorToDouble,
  VectorFromDouble,
  // Moving lanes.
  VectorBuild,    ///< d = v.build x...        one scalar for each lane
  VectorPermute,  ///< d = v.permute a, b, i...  lanes of a, then b, or -1 for any; d has any width
  VectorExtract,  ///< d = v.extract x, i
  VectorInsert,   ///< d = v.insert x, y, i    x, but for the scalar y in lane i
  // Of a V128 only.
  VectorInterleave,  ///< d = v.interleave a, b   a[0], b[0], a[1], b[1]...
  VectorPack,        ///< d = v.pack a, b         the lanes of a, then b, clamped to half the width
  VectorShuffle,     ///< d = v.shuffle x, order  lane k is x[order >> 2 * k & 3]
  VectorFrom,        ///< d = v.from x            x, then zeros
  VectorFirst,       ///< d = v.first x           the first lane

  Table,  ///< p = table n...    the address of a constant array of the instruction's type

  // Questions, whose answers depend on how far the code has been optimized. `settle` removes them.
  IsConstant,    ///< d:i32 = is.constant x            1 only if x is known before the program runs
  ObjectSize,    ///< d = object.size p, kind          a bound on the bytes from p on; see SizeKind
  ObjectWithin,  ///< q = object.within p, n, member   p; its object, or its member, ends in n bytes

  // The stack and the thread.
  Alloca,         ///< p = alloca size      aligned to 16 bytes
  StackSave,      ///< p = stack.save
  StackRestore,   ///< stack.restore p
  FrameAddress,   ///< p = frame.address    where the caller's frame address is saved
  ThreadAddress,  ///< p = thread.address @symbol

  // Calls. detail: signature()
  Call,     ///< d... = call callee, x...    see Signature for aggregates
  VaStart,  ///< va.start [list]
  VaArg,    ///< d = va.arg list     fetches the signature's result; `va.arg list, to` if aggregate

  // Terminators.
  Branch,        ///< branch a, b             to successor 0 if the condition holds, else to 1
  Switch,        ///< switch x, case...       to successor 0 if no case matches; cases are distinct
  JumpTable,     ///< jumptable i, case...    case k has number k, and i is one of them
  IndirectJump,  ///< indirectjump p          to the successor whose label is p; one in a function
  Return,        ///< return x...

  FirstTarget,
};

// The order of the opcodes means nothing. Ask an opcode's row for a trait or for its family.
void operator<(Opcode, Opcode) = delete;
void operator>(Opcode, Opcode) = delete;
void operator<=(Opcode, Opcode) = delete;
void operator>=(Opcode, Opcode) = delete;

/// The bits of the second use of ObjectSize. The first two are those of `__builtin_object_size`.
enum SizeKind : uint8_t {
  kOfMember = 1,     ///< Up to the end of the innermost member, rather than of the whole object.
  kLowerBound = 2,   ///< "Unknown" is then 0, rather than the largest number.
  kDynamicSize = 4,  ///< The answer may be computed as the program runs.
};

/// Opcodes that the interpreter and the selector handle together.
enum class Family : uint8_t {
  Special,     ///< Each has code of its own.
  Arithmetic,  ///< Computes a scalar from one or two others; see evaluate.h.
  Memory,
  F80,
  Vector,
  Question,
};

enum class Trait : uint32_t {
  AnyForm = 1 << 0,        ///< A generic opcode that outlives selection.
  AllocatedOnly = 1 << 1,  ///< Only after register allocation.
  Terminator = 1 << 2,
  Branch = 1 << 3,       ///< Two successors, chosen by a condition.
  Conditional = 1 << 4,  ///< Has a condition.
  Commutative =
      1 << 5,        ///< The first two uses may change places, each keeping its position's flags.
  Loads = 1 << 6,    ///< Reads memory through an Address operand, if it has one.
  Stores = 1 << 7,   ///< Writes memory through its first Address operand.
  Opaque = 1 << 8,   ///< May read and write any memory, and have other effects.
  MayTrap = 1 << 9,  ///< Can be deleted, but must not run where it would not have.
  Call = 1 << 10,
  NoCode = 1 << 11,    ///< Emits nothing, and counts against no budget.
  Variadic = 1 << 12,  ///< The rules cover the first uses; definitions and further uses are free.
  /// Only computes its result and cannot fault, so it may run where it would not have.
  Speculatable = 1 << 13,
  /// May raise an exception of IEEE 754. A comparison or a vector opcode does so only on floats.
  RaisesFloatException = 1 << 14,
  Associative = 1 << 15,
  Shift = 1 << 16,            ///< The second use is a count of bits, with a type of its own.
  KeepsLowBits = 1 << 17,     ///< The low n bits of the result depend on those of the uses alone.
  PlainAccess = 1 << 18,      ///< Only reads or writes bytes at its addresses.
  Move = 1 << 19,             ///< Each definition holds what the use in the same position held.
  ClearsUpperHalf = 1 << 20,  ///< On I32, it leaves zeros in the rest of its register.
  /// A target's opcode that generic code may hold too, with any operands and no constraints.
  Intrinsic = 1 << 21,
  AlignedMemory = 1 << 22,  ///< In memory, its operand can only be a literal or a spilled value.
  Hint = 1 << 23,           ///< It stays, though no program can tell whether it runs.
};
using Traits = Flags<Trait>;

enum class Accept : uint8_t {
  Value = 1 << 0,
  Immediate32 = 1 << 1,  ///< An integer that fits in 32 signed bits.
  Immediate = 1 << 2,
  Symbol = 1 << 3,
  Slot = 1 << 4,
  Undef = 1 << 5,
  Address = 1 << 6,
  SpilledValue = 1 << 7,  ///< A Value that is InSlot, if no other operand is in memory.
};

/// What may stand in one position. An Index operand belongs to its Address and takes no position.
struct OperandRule {
  Flags<Accept> accepts;
  /// Empty means the instruction's own type. An Address is always I64, whatever this says.
  TypeSet types = {};
  /// Which of Tied, Fixed and EarlyClobber a Value here must carry.
  OperandFlags flags = {};
  Register reg = Register::None;

  constexpr OperandRule of(TypeSet other) const { return {accepts, other, flags, reg}; }
  constexpr OperandRule with(OperandFlags more) const {
    return {accepts, types, flags | more, reg};
  }
  constexpr OperandRule fixedTo(Register required) const {
    return {accepts, types, flags | OperandFlag::Fixed, required};
  }
};

/// A short list of rules, which ends at the first that accepts nothing.
struct OperandRules {
  static constexpr unsigned kCapacity = 6;
  OperandRule rules[kCapacity] = {};
  uint8_t count = 0;

  constexpr OperandRules() = default;
  template <class... More>
  constexpr OperandRules(OperandRule first, More... more)
      : rules{first, more...}, count(1 + sizeof...(more)) {}
  constexpr const OperandRule& operator[](unsigned position) const { return rules[position]; }
};

/// About how many machine instructions an instruction becomes.
struct Cost {
  uint8_t base = 1;
  uint8_t perUse = 0;
};

/// What a vector opcode does to each lane, if it treats the lanes apart; else FirstTarget.
struct LaneOpcodes {
  Opcode onIntegers = Opcode::FirstTarget;
  Opcode onFloats = Opcode::FirstTarget;
};

struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  Family family;
  TypeSet types;  ///< The types that the instruction may have; Type::None if it has none.
  OperandRules defs;
  OperandRules uses;
  Traits traits = {};
  Cost cost = {};
  LaneOpcodes lanes = {};
  /// The generic opcode that a target opcode acts like, on the same operands; else FirstTarget.
  Opcode meaning = Opcode::FirstTarget;
  /// Registers destroyed after the uses are read and before the definitions are written.
  RegisterSet clobbers = {};
  Features needs = {};
  Features needsForV256 = {};  ///< Instead, if it has such an operand.

  constexpr bool is(Traits any) const { return traits.has(any); }
};

constexpr bool isGeneric(Opcode opcode) { return uint16_t(opcode) < uint16_t(Opcode::FirstTarget); }

/// The rows of the generic opcodes, for code that has no function at hand; see Function::info.
std::span<const OpcodeInfo> genericOpcodes();
const OpcodeInfo& genericInfo(Opcode opcode);

}  // namespace minicc
