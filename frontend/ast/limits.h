// The limits on a C program. Each is far above what written or generated code needs, and together
// they bound the front end's stack and memory. docs/c-language.md lists them for users.
#pragma once

#include <cstdint>

namespace minicc::c {

/// Brackets, prefix operators, statements and declarators inside each other. The parser recurses
/// once for each.
inline constexpr uint32_t kMaxNesting = 10'000;

/// Operators on one path from the root of an expression to a leaf. The parser reads `a + b + c` in
/// a loop, but lowering recurses once for each operator. A smaller stack lowers this in proportion.
inline constexpr uint32_t kMaxExpressionHeight = 500'000;

/// Parameters of a function's definition. One MIR instruction defines them all, with the address of
/// the result, and has at most 255 results.
inline constexpr uint32_t kMaxParameters = 254;

/// Parts of a function's type, with its typedefs written out. Comparing types visits them all.
inline constexpr uint32_t kMaxTypeParts = 1'000'000;

/// Bytes in a type: small enough that a size in bits fits in 64.
inline constexpr uint64_t kMaxTypeSize = uint64_t{1} << 60;

/// Bytes in one variable, so that 32-bit displacements reach all of it.
inline constexpr uint64_t kMaxObjectSize = INT32_MAX;

/// Bytes in a static object that is constant or not all zero, and in all initializers of static
/// objects together. The compiler holds them in memory.
inline constexpr uint64_t kMaxInitializedSize = uint64_t{1} << 28;

/// Instructions of MIR that one function is lowered to. Cleanups, and ranges in initializers, make
/// many out of little text.
inline constexpr uint32_t kMaxInstructions = 3'000'000;

/// Values in the initializer of a local variable, or addresses or unions in that of a static one.
inline constexpr uint64_t kMaxInitializerEntries = uint64_t{1} << 22;

/// The largest alignment that ELF linkers honour.
inline constexpr uint32_t kMaxAlignment = uint32_t{1} << 28;

}  // namespace minicc::c
