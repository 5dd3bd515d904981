#pragma once

#include "mir/ir/vectors.h"
#include "passes/analysis/summary.h"

namespace minicc {

/// About how many machine instructions it takes. Constants are made before a loop, or read in
/// place.
inline uint32_t costOf(const Function& function, const Instruction& instruction) {
  if (function.info(instruction).family != Family::Vector) return codeSizeOf(instruction);
  return constantBits(function, instruction.result())
             ? 0
             : function.target().vectorCost(function, instruction);
}

/// With AVX alone, a V256 of integers takes two instructions for everything.
inline Type widestUsefulVector(const Function& function) {
  return function.features().has(Feature::Avx2) ? Type::V256 : Type::V128;
}

/// A divider is not ready for another division in the next cycle.
inline int weightOf(const Instruction& instruction) {
  using enum Opcode;
  Opcode opcode = instruction.opcode;
  return opcode == FDiv || opcode == FSqrt || opcode == VectorDiv || opcode == VectorSqrt ? 4 : 1;
}

}  // namespace minicc
