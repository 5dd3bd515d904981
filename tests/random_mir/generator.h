// Seeded random MIR programs, to be interpreted and compiled and compared.
//
// Each has a few functions made of branches, loops, irreducible tangles, switches, indirect jumps,
// calls, and kernels over arrays that may overlap. `main` calls each with trip counts from 0 up and
// prints hashes of all that it computes. No program does anything undefined.
#pragma once

#include "mir/ir/module.h"

namespace minicc::random_mir {

/// Fills an empty module.
void generateProgram(Module& module, uint64_t seed);

}  // namespace minicc::random_mir
