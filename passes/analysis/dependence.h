// Whether two accesses in a loop touch the same bytes, and how many iterations apart.
#pragma once

#include "passes/analysis/alias_analysis.h"
#include "passes/analysis/induction.h"

namespace minicc {

/// No pass overlaps more iterations than this, so the vectorizer's checks can cover the
/// pipeliner's.
constexpr int32_t kMostStages = 6;
/// Machine instructions. A processor that runs out of order overlaps a shorter loop by itself.
constexpr uint32_t kShortestPipelinedLoop = 12;
/// Each check costs about as much as an iteration.
constexpr size_t kMostOverlapChecks = 8;

struct Access {
  Access(const LoopView& loop, const Instruction& instruction);

  const Instruction* instruction;
  bool writes;
  int64_t size;
  std::optional<Recurrence> address;  ///< Only if its step is a constant.

  int64_t stride() const { return address->step.constant; }
};

struct MemoryDependence {
  enum Kind : uint8_t { Independent, AtDistance, NeedsCheck, Unknown };
  Kind kind;
  int64_t distance = 0;
};

/// The least distance, from `least` up, at which `to` in iteration i + distance touches what `from`
/// did in iteration i. Selected code has no `aliases`: its accesses name their bases instead.
MemoryDependence findDependence(const Access& from, const Access& to, int64_t least,
                                const TripCount& trips, const AliasAnalysis* aliases);

/// Of two instructions in one block of selected code: whether they may touch the same bytes, one of
/// them writing, so that `later` cannot go first.
bool mayDependInBlock(const Function& function, const Instruction& earlier,
                      const Instruction& later);

/// A test, before a loop, that two streams of accesses keep out of each other's way.
struct OverlapCheck {
  /// Accesses whose addresses differ by constants. They lie in [low, high) around a moving point.
  struct Stream {
    Sum start;
    int64_t stride;
    int64_t low;
    int64_t high;
    Location location;  ///< Of one of them.
  };
  Stream first;
  Stream second;
  /// If they move in step, `second.start - first.start` must not be in [low, high]. So an array may
  /// be updated in place. Other streams must be apart over the whole loop.
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
};

/// Extends `checks` so that `b` of iteration i + k may run before `a` of iteration i, for k from 1
/// to `reach`. Each pair of streams gets one check.
void requireApart(std::vector<OverlapCheck>& checks, const Access& a, const Access& b,
                  int64_t reach);

}  // namespace minicc
