// The tests before a pipelined loop, which send to the original loop what the kernel cannot run.
#pragma once

#include <vector>

#include "mir/ir/builder.h"
#include "passes/pipeliner/schedule/schedule.h"

namespace minicc {

/// Accesses whose addresses differ by constants: they lie in [low, high) around `base`.
struct Stream {
  Progression base;
  int64_t low;
  int64_t high;
  Location location;  ///< Of one of them.
};

/// Two streams that a schedule needs to be apart.
struct OverlapTest {
  Stream first;
  Stream second;
  /// If they move in step, the values of `second.base - first.base` that must not occur: [low,
  /// high].
  int64_t low = INT64_MAX;
  int64_t high = INT64_MIN;
};

/// One test for each pair of streams whose accesses the schedule reorders on an assumption.
std::vector<OverlapTest> findOverlapTests(const DependenceGraph& graph,
                                          const ModuloSchedule& schedule);

/// Whether the loop is known to end before it has run `count` iterations.
bool isKnownShorterThan(const CountedLoop& loop, int32_t count);

/// Adds the tests in generic code. A failure branches to `fallback`, and the builder ends up in the
/// block where all have passed.
void addGuards(Builder& builder, const CountedLoop& loop, int32_t stageCount,
               std::span<const OverlapTest> tests, BlockId fallback);

}  // namespace minicc
