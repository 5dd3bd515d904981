// Seeded random MIR programs, to be interpreted and compiled and compared.
//
// Each has four functions made of branches, loops, irreducible tangles, switches, indirect jumps,
// calls, kernels over arrays that may overlap, and the idioms and patterns that passes look for. A
// driver calls each with trip counts from 0 up and prints hashes of all that it computes. No
// program does anything undefined.
#pragma once

#include "mir/ir/module.h"

namespace minicc::random_mir {

/// Not counting the driver and small helpers.
constexpr unsigned kFunctionsPerProgram = 4;

/// Fills an empty module with the programs of `count` seeds, and a `main` that runs each in turn.
void generatePrograms(Module& module, uint64_t firstSeed, uint64_t count);

}  // namespace minicc::random_mir
