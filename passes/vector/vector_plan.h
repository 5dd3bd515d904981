// What the vectorizer finds out about a loop before it changes anything.
#pragma once

#include "passes/analysis/alias_analysis.h"
#include "passes/edit/linear.h"

namespace minicc {

constexpr int64_t kVectorSize = sizeOf(Type::V128);

/// A load or store that moves by its own size in each iteration, or a load that does not move.
struct VectorStream {
  Instruction* access;
  std::optional<LinearAddress> address;  ///< None if it does not move.

  bool isStore() const { return access->opcode == Opcode::Store; }
  int64_t size() const { return sizeOf(access->type); }
};

/// A phi that gathers a value from each iteration, with an operation whose order does not matter.
struct Reduction {
  Instruction* phi;
  Instruction* last;  ///< Gives the phi its next value.
  Opcode operation;   ///< Add, And, Or or Xor; or Select, for a minimum or a maximum.
};

struct VectorPlan {
  ExitTest test;
  std::vector<Counter> counters = {};
  std::vector<Reduction> reductions = {};
  std::vector<VectorStream> streams = {};  ///< In the order of the loop.
  /// Those that have to be shown apart at run time, the earlier in the loop first.
  std::vector<std::pair<const VectorStream*, const VectorStream*>> suspects = {};
  /// The phis and instructions that need a vector, in order. The rest only compute addresses.
  std::vector<Instruction*> work = {};
  /// Every value gets lanes of this one size.
  unsigned laneSize = 1;
  int direction = 0;  ///< 1 if the streams go up through memory, and -1 if they go down.

  int64_t laneCount() const { return kVectorSize / laneSize; }
};

/// Fills in a plan that has its test. Returns why the loop cannot be vectorized, or null.
const char* planVectors(Function& function, const LoopView& loop, const AliasAnalysis& aliases,
                        const IdVector<ValueId, int32_t>& useCounts, VectorPlan& plan);

}  // namespace minicc
