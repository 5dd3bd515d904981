// What the vectorizer finds out about a loop before it changes anything.
#pragma once

#include "passes/analysis/dependence.h"

namespace minicc {

/// A phi that gathers a value from each iteration, with an operation whose order does not matter.
struct Reduction {
  Instruction* phi;
  Instruction* last;  ///< Gives the phi its next value.
  Opcode operation;   ///< An associative one; or Select, for a minimum or a maximum.
  /// Some iterations add nothing, so a lane's total must be that of its own iterations.
  bool isConditional;
  const Instruction* narrowed = nullptr;  ///< A truncation of `last`, for use after the loop.
};

struct VectorPlan {
  TripCount trips;
  /// All of the loop's, each after those that it needs in the same iteration.
  std::vector<Instruction*> instructions = {};
  std::vector<InductionVariable> counters = {};
  std::vector<Reduction> reductions = {};
  /// Phis that only hand a value on to the next iteration, each after any that it takes it from.
  std::vector<Instruction*> delays = {};
  /// Any other values that are used after the loop, as its last iteration leaves them.
  std::vector<Operand> lastValues = {};
  /// In the order of the loop. Each moves by a constant stride, or is a load that does not move.
  std::vector<Access> accesses = {};
  /// Those that have to be shown apart at run time, the earlier in the loop first.
  std::vector<std::pair<const Access*, const Access*>> mayOverlap = {};
  /// The least distance at which another access depends on one below it, in scalar iterations.
  int64_t dependenceDistance = INT64_MAX;
  /// 1 if the first lane is the earliest iteration; -1 if it is the latest, as suits accesses that
  /// go down through memory.
  int direction = 1;
  /// All lanes go the same way at each branch, so there are no masks.
  bool takesOnePath = false;
};

inline bool isOfVectors(const Function& function, const Instruction& instruction) {
  return isVector(instruction.type) || function.info(instruction).family == Family::Vector ||
         function.has(instruction, Trait::Intrinsic);
}

/// The values that are used after the loop, other than its counters and its totals.
std::vector<Operand> findLastValues(const VectorPlan& plan,
                                    const IdVector<ValueId, int32_t>& useCounts);

/// Whether every iteration runs one of the blocks.
bool coversAllPaths(const LoopView& loop, std::span<const BlockId> blocks);
inline bool alwaysRuns(const LoopView& loop, BlockId block) {
  return coversAllPaths(loop, {&block, 1});
}

/// Fills in a plan that has its trip count. Returns why the loop cannot be vectorized, or null.
const char* planVectors(const LoopView& loop, const AliasAnalysis& aliases,
                        const IdVector<ValueId, int32_t>& useCounts, VectorPlan& plan);

}  // namespace minicc
