// What the vectorizer finds out about a loop before it changes anything.
#pragma once

#include "passes/analysis/dependence.h"

namespace minicc {

constexpr int64_t kVectorSize = sizeOf(Type::V128);

/// A phi that gathers a value from each iteration, with an operation whose order does not matter.
struct Reduction {
  Instruction* phi;
  Instruction* last;  ///< Gives the phi its next value.
  Opcode operation;   ///< Add, And, Or or Xor; or Select, for a minimum or a maximum.
};

struct VectorPlan {
  TripCount trips;
  std::vector<InductionVariable> counters = {};
  std::vector<Reduction> reductions = {};
  /// In the order of the loop. Each moves by its own size, or is a load that does not move.
  std::vector<Access> accesses = {};
  /// Those that have to be shown apart at run time, the earlier in the loop first.
  std::vector<std::pair<const Access*, const Access*>> mayOverlap = {};
  /// The least distance at which another access depends on one below it, in scalar iterations.
  int64_t dependenceDistance = INT64_MAX;
  /// The phis and instructions that need a vector, in order. The rest only compute addresses.
  std::vector<Instruction*> work = {};
  /// Every value gets lanes of this one size.
  unsigned laneSize = 1;
  int direction = 0;  ///< 1 if the accesses go up through memory, and -1 if they go down.

  int64_t laneCount() const { return kVectorSize / laneSize; }
};

/// Fills in a plan that has its trip count. Returns why the loop cannot be vectorized, or null.
const char* planVectors(Function& function, const LoopView& loop, const AliasAnalysis& aliases,
                        const IdVector<ValueId, int32_t>& useCounts, VectorPlan& plan);

}  // namespace minicc
