// The functions that the compiler knows without a declaration.
#pragma once

#include <cstdint>

namespace minicc::c {

/// Most are rewritten into ordinary expressions. The primitives, which reach lowering as a
/// BuiltinExpr, are shown with their arguments.
// clang-format off
enum class Builtin : uint8_t {
  None,
  Library,  ///< only its prototype is known

  // These take a type as an operand, or leave one unevaluated, so the parser reads them.
  ChooseExpr, HasAttribute, Offsetof, TypesCompatible,
  ConvertVector,  ///< (vector)
  VaArg,  ///< (list)

  ConstantP,     ///< (value)
  ObjectSize,    ///< (pointer, constant SizeKind)
  ObjectWithin,  ///< (pointer, constant size, whether it is a member's)
  DynamicObjectSize, Checked, ClassifyType, FirstArgument, Nothing, Line, File, Function,
  Strlen, Strcmp, Memmove, VaCopy,
  Memcpy, Memset,               ///< (to, from or byte, constant size)
  Expect,                       ///< (value, constant)
  Unreachable, Trap,            ///< ()
  VaArgPack, VaArgPackLength,   ///< ()
  Alloca,                       ///< (size)
  FrameAddress, ReturnAddress,  ///< (constant level)
  VaStart,                      ///< (list)
  Pause, UnwindInit, ReadTimeStamp, SetJump, LongJump,
  Prefetch, CpuInit, CpuIs, CpuSupports,
  Shuffle,        ///< (a, b, a vector of indices)
  ShuffleVector,  ///< (a, b, constant index...)
  Intrinsic,      ///< (constant number in the table of intrinsics, argument...)

  Abs, Ffs, Parity, Clrsb, AddOverflow, SubtractOverflow, MultiplyOverflow,
  Clz, Ctz, Popcount, ByteSwap,  ///< (value)

  Fabs, Sqrt,  ///< (value)
  MakeComplex, RealPart, ImaginaryPart, Conjugate,
  Infinity, QuietNan, SignalingNan, Signbit, Copysign,
  IsNan, IsInf, IsInfSign, IsFinite, IsNormal, FpClassify,
  IsGreater, IsGreaterEqual, IsLess, IsLessEqual, IsLessGreater, IsUnordered,

  AtomicLoad,                ///< (pointer, order)
  AtomicStore,               ///< (pointer, value, order)
  AtomicExchange,            ///< (pointer, value)
  AtomicCompareExchange,     ///< (pointer, lvalue that is expected, value)
  ThreadFence, SignalFence,  ///< (order)
  AtomicLoadInto, AtomicStoreFrom, AtomicExchangeInto, AtomicCompareExchangeFrom,
  AtomicTestAndSet, AtomicClear, AtomicIsLockFree, AtomicUpdate,
  SyncBoolCompareAndSwap, SyncValueCompareAndSwap, SyncLock, SyncRelease, SyncFence,
};
// clang-format on

inline constexpr Builtin kFirstIntegerBuiltin = Builtin::Abs;
inline constexpr Builtin kFirstFloatingBuiltin = Builtin::Fabs;
inline constexpr Builtin kFirstAtomicBuiltin = Builtin::AtomicLoad;

/// The values of __ATOMIC_RELAXED to __ATOMIC_SEQ_CST.
enum class MemoryOrder : uint8_t { Relaxed, Consume, Acquire, Release, AcquireRelease, Sequential };

/// Whether one instruction can load or store this many bytes, atomically too.
constexpr bool isWordSize(uint64_t size) {
  return size == 1 || size == 2 || size == 4 || size == 8;
}

}  // namespace minicc::c
