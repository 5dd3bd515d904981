#include "passes/regalloc/global/interference.h"

#include <algorithm>

namespace minicc::regalloc {

namespace {

/// No query looks at more points than this, which keeps very long blocks linear.
constexpr Point kHorizon = 512;

}  // namespace

InterferenceMatrix::InterferenceMatrix(const Function& function, LiveIntervals& intervals)
    : intervals_(intervals), blocks_(function.blockCount()) {
  for (BlockId block : intervals.order()) {
    auto [start, end] = intervals.pointsOf(block);
    Summary& summary = blocks_[block];
    for (Point point = start; point < end; ++point)
      summary.takenSomewhere |= intervals.taken[point];
    for (unsigned kind = 0; kind < kRegisterClassCount; ++kind) {
      const int8_t* freeCounts = intervals.freeCounts[kind].data();
      summary.leastFree[kind] = *std::min_element(freeCounts + start, freeCounts + end);
    }
  }
}

void InterferenceMatrix::assign(BlockId block, Interval points, Register reg,
                                RegisterClass registerClass) {
  if (points.empty()) return;
  Summary& summary = blocks_[block];
  auto kind = unsigned(registerClass);
  summary.takenSomewhere.insert(reg);
  if (points == intervals_.pointsOf(block)) {
    summary.assignedThroughout.insert(reg);
    ++summary.assignedCounts[kind];
    return;
  }
  int8_t* freeCounts = intervals_.freeCounts[kind].data();
  int8_t least = summary.leastFree[kind];
  for (Point point = points.start; point < points.end; ++point)
    least = std::min(least, --freeCounts[point]);
  for (Point point = points.start; point < points.end; ++point) intervals_.taken[point].insert(reg);
  summary.leastFree[kind] = least;
}

bool InterferenceMatrix::isSummarized(BlockId block, Interval points) const {
  return points.end - points.start > kHorizon || points == intervals_.pointsOf(block);
}

RegisterSet InterferenceMatrix::takenDuring(BlockId block, Interval points) const {
  if (points.empty()) return {};
  if (isSummarized(block, points)) return blocks_[block].takenSomewhere;
  RegisterSet taken = blocks_[block].assignedThroughout;
  for (Point point = points.start; point < points.end; ++point) taken |= intervals_.taken[point];
  return taken;
}

RegisterSet InterferenceMatrix::interferenceDuring(BlockId block, Interval points,
                                                   RegisterClass registerClass) const {
  const Summary& summary = blocks_[block];
  auto kind = unsigned(registerClass);
  if (summary.leastFree[kind] <= summary.assignedCounts[kind]) {
    const int8_t* freeCounts = intervals_.freeCounts[kind].data();
    if (isSummarized(block, points) ||
        *std::min_element(freeCounts + points.start, freeCounts + points.end) <=
            summary.assignedCounts[kind]) {
      return RegisterSet::fromBits(UINT32_MAX);
    }
  }
  return takenDuring(block, points);
}

Interval InterferenceMatrix::findConflicts(BlockId block, Interval points, Register reg,
                                           RegisterClass registerClass) const {
  auto kind = unsigned(registerClass);
  auto isFree = [&](Point point) {
    return !takenAt(block, point).contains(reg) &&
           intervals_.freeCounts[kind][point] > blocks_[block].assignedCounts[kind];
  };
  Interval conflicts = points;
  for (Point i = 0; i < kHorizon && conflicts.start + 1 < conflicts.end && isFree(conflicts.start);
       ++i) {
    ++conflicts.start;
  }
  for (Point i = 0;
       i < kHorizon && conflicts.start + 1 < conflicts.end && isFree(conflicts.end - 1); ++i) {
    --conflicts.end;
  }
  return conflicts;
}

}  // namespace minicc::regalloc
