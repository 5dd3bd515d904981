// What a function says about how it is to be compiled.
#pragma once

#include <cstdint>
#include <string_view>

#include "mir/support/flags.h"

namespace minicc {

enum class FunctionFlag : uint32_t {
  /// The body is only there to be inlined. The symbol is defined elsewhere.
  InlineOnly = 1 << 0,
  /// Calls something like setjmp. It is not optimized, and no two values share a slot.
  CallsReturnsTwice = 1 << 1,
  /// Only the passes that make code run on it, whatever the level.
  Unoptimized = 1 << 2,
  /// Its callers assume nothing about its body, which may be replaced after compilation.
  Opaque = 1 << 3,
  /// No loop becomes a call of the library.
  KeepsLoops = 1 << 4,
  /// No call becomes a jump.
  KeepsCalls = 1 << 5,
  /// A symbol's address may be 0.
  NullIsValid = 1 << 6,
  /// Nothing observes floating-point exceptions, so operations may be added and folded freely.
  QuietFloats = 1 << 7,
  /// It may test exception flags and change the rounding mode, so each floating-point operation
  /// stays, and in its order among calls.
  FloatEnvironment = 1 << 8,
  /// A canary guards the return address if the frame holds a buffer, or grows by `alloca`.
  ProtectsBuffers = 1 << 9,
  /// The same, and if it holds any array, or anything whose address is taken.
  ProtectsLocals = 1 << 10,
  /// The same, whatever it holds.
  ProtectsAlways = 1 << 11,
  /// Where branches are tracked, no tracked call may come to it.
  Untracked = 1 << 12,
  /// On return it clears the scratch registers that it has used.
  ZeroesUsed = 1 << 13,
  /// On return it clears all scratch registers.
  ZeroesAll = 1 << 14,
  /// Of those, only the general ones.
  ZeroesOnlyGeneral = 1 << 15,
  /// Of those, only the ones that can carry arguments.
  ZeroesOnlyArguments = 1 << 16,
  /// It touches no floating-point or vector register.
  GeneralRegistersOnly = 1 << 17,
  /// No switch becomes an indirect jump.
  NoJumpTables = 1 << 18,
  /// It may hold opcodes of the family Question.
  Unsettled = 1 << 19,
  /// A product that is only added to something need not be rounded first.
  FusesFloats = 1 << 20,
  /// Sums and products of floats may be regrouped.
  ReordersFloats = 1 << 21,
  /// Its size matters more than its speed.
  Small = 1 << 22,
  /// Its body relies on constants that all of its calls pass.
  Specialized = 1 << 23,
  /// It also preserves rsi, rdi and xmm6 to xmm15, as functions on Windows do.
  PreservesWindowsRegisters = 1 << 24,
};
using FunctionFlags = Flags<FunctionFlag>;

/// In MIR text, by the number of the flag's bit.
inline constexpr std::string_view kFunctionFlagWords[] = {"inline_only",
                                                          "calls_setjmp",
                                                          "unoptimized",
                                                          "opaque",
                                                          "keeps_loops",
                                                          "keeps_calls",
                                                          "null_is_valid",
                                                          "quiet_floats",
                                                          "float_environment",
                                                          "protects_buffers",
                                                          "protects_locals",
                                                          "protects_always",
                                                          "untracked",
                                                          "zeroes_used",
                                                          "zeroes_all",
                                                          "zeroes_only_general",
                                                          "zeroes_only_arguments",
                                                          "general_registers_only",
                                                          "no_jump_tables",
                                                          "unsettled",
                                                          "fuses_floats",
                                                          "reorders_floats",
                                                          "small",
                                                          "specialized",
                                                          "preserves_windows_registers"};

}  // namespace minicc
