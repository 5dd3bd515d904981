#include "passes/regalloc/plan/occupancy.h"

#include <algorithm>

namespace minicc::regalloc {

namespace {

/// No query looks at more points than this, which keeps very long blocks linear.
constexpr Point kHorizon = 512;

}  // namespace

Occupancy::Occupancy(const Function& function, const LiveRanges& ranges)
    : ranges_(ranges), blocks_(function.blockCount()), taken_(ranges.constrained.size()) {
  for (std::vector<int8_t>& room : room_) room.resize(taken_.size());
  for (BlockId block : ranges.order()) reset(block);
}

void Occupancy::reset(BlockId block) {
  auto [start, end] = ranges_.pointsOf(block);
  Summary summary;
  for (Point point = start; point < end; ++point) {
    summary.takenSomewhere |= taken_[point] = ranges_.constrained[point];
  }
  for (unsigned kind = 0; kind < kRegisterClassCount; ++kind) {
    const int8_t* room = ranges_.room[kind].data();
    std::copy(room + start, room + end, room_[kind].data() + start);
    summary.leastRoom[kind] = *std::min_element(room + start, room + end);
  }
  blocks_[block] = summary;
}

void Occupancy::claim(BlockId block, Interval points, Register reg, RegisterClass registerClass) {
  if (points.empty()) return;
  Summary& summary = blocks_[block];
  auto kind = unsigned(registerClass);
  summary.takenSomewhere.insert(reg);
  if (points == ranges_.pointsOf(block)) {
    summary.claimedThroughout.insert(reg);
    ++summary.claimCounts[kind];
    return;
  }
  int8_t* room = room_[kind].data();
  int8_t least = summary.leastRoom[kind];
  for (Point point = points.start; point < points.end; ++point)
    least = std::min(least, --room[point]);
  for (Point point = points.start; point < points.end; ++point) taken_[point].insert(reg);
  summary.leastRoom[kind] = least;
}

bool Occupancy::isSummarized(BlockId block, Interval points) const {
  return points.end - points.start > kHorizon || points == ranges_.pointsOf(block);
}

RegisterSet Occupancy::takenDuring(BlockId block, Interval points) const {
  if (points.empty()) return {};
  if (isSummarized(block, points)) return blocks_[block].takenSomewhere;
  RegisterSet taken = blocks_[block].claimedThroughout;
  for (Point point = points.start; point < points.end; ++point) taken |= taken_[point];
  return taken;
}

RegisterSet Occupancy::blockedDuring(BlockId block, Interval points,
                                     RegisterClass registerClass) const {
  const Summary& summary = blocks_[block];
  auto kind = unsigned(registerClass);
  if (summary.leastRoom[kind] <= summary.claimCounts[kind]) {
    const int8_t* room = room_[kind].data();
    if (isSummarized(block, points) ||
        *std::min_element(room + points.start, room + points.end) <= summary.claimCounts[kind]) {
      return RegisterSet::fromBits(UINT32_MAX);
    }
  }
  return takenDuring(block, points);
}

Interval Occupancy::findConflicts(BlockId block, Interval points, Register reg,
                                  RegisterClass registerClass) const {
  auto kind = unsigned(registerClass);
  auto isFree = [&](Point point) {
    return !takenAt(block, point).contains(reg) &&
           room_[kind][point] > blocks_[block].claimCounts[kind];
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
