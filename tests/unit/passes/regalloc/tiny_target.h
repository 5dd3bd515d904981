// A machine with four registers and one instruction for each kind of constraint. It keeps the
// allocators under pressure, and proves that they know nothing of x86.
#pragma once

#include <cstdint>
#include <vector>

#include "mir/ir/function.h"

namespace minicc::tiny {

enum Op : uint8_t {
  Add = uint8_t(Opcode::FirstTarget),  ///< d = a, b       commutes; b may be spilled
  Xor,                                 ///< the same, with d tied to a
  Sub,                                 ///< tied, and does not commute
  Shift,                               ///< tied, with b in r1
  Divide,                              ///< r0, early r1 = r0, b
  Spread,                              ///< early d, tied e = a, b
  Store,                               ///< a, b, c
  Call,                                ///< destroys r0, r1 and r2
  Branch,
  Table,  ///< early d = a: a jump to any number of successors
  Return,
};

const Target& target();

/// Fills an empty function with random Selected code: irreducible flow, phis that exchange values,
/// constants, and up to five times as many live values as there are registers.
void generate(Function& function, uint32_t seed);

/// Runs Selected code by the names of its values, and Allocated code by its registers and slots
/// alone. Returns what the first few hundred target instructions computed.
std::vector<uint64_t> run(const Function& function);

}  // namespace minicc::tiny
