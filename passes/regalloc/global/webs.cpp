// Coalescing. A web starts from the most frequent move that is left, and grows as a spanning tree
// does in Prim's algorithm: it takes in the neighbour that the most frequent move joins it to,
// unless that one lives at the same time as a member.
//
//     loop:  %i = phi 0, %next          { %i, %next }: no move on the back edge
//            %next = add %i, 1
//
// Every segment touches an end of its block, so a web covers at most a head and a tail of each
// block, and testing a segment takes constant time.

#include "passes/regalloc/global/webs.h"

#include <algorithm>

namespace minicc::regalloc {

namespace {

/// A value that so many webs have had to refuse gets one to itself. This keeps the search linear.
constexpr uint8_t kMaxRefusals = 8;

struct Neighbour {
  float weight;
  ValueId value;

  bool operator<(const Neighbour& other) const {
    return weight != other.weight ? weight < other.weight : value > other.value;
  }
};

class Coalescer {
 public:
  Coalescer(const Function& function, const LiveIntervals& intervals,
            IdVector<ValueId, WebId>& webOf)
      : intervals_(intervals),
        webOf_(webOf),
        gaps_(function.blockCount()),
        refusals_(webOf.size()) {
    segments_ = Grouped<const Segment*>(webOf.size(), [&](auto add) {
      for (const Segment& segment : intervals.segments) add(segment.value.index(), &segment);
    });
    // A constant is never in a slot, so it cannot share one.
    auto forEachMove = [&](auto visit) {
      for (const Affinity& move : intervals.affinities) {
        ValueId value = intervals.segments[move.segment].value;
        if (!move.other || constantOf(function, value) || constantOf(function, move.other))
          continue;
        visit(move.other, value, move.frequency);
      }
    };
    neighbours_ = Grouped<Neighbour>(webOf.size(), [&](auto add) {
      forEachMove([&](ValueId first, ValueId second, float weight) {
        add(first.index(), Neighbour{weight, second});
        add(second.index(), Neighbour{weight, first});
      });
    });
    forEachMove([&](ValueId first, ValueId, float weight) { seeds_.push_back({weight, first}); });
    std::sort(seeds_.rbegin(), seeds_.rend());
  }

  /// Returns the number of webs.
  uint32_t run() {
    uint32_t count = 0;
    for (Neighbour seed : seeds_) {
      if (!webOf_[seed.value]) grow(WebId(count++), seed);
    }
    return count;
  }

 private:
  /// The part of a block that a web does not cover.
  struct Gap {
    WebId web;
    Interval points;
  };
  struct Refusals {
    WebId latest;
    uint8_t count = 0;
  };

  void grow(WebId web, Neighbour seed) {
    join(web, seed.value);
    while (!frontier_.empty()) {
      std::pop_heap(frontier_.begin(), frontier_.end());
      ValueId value = frontier_.back().value;
      frontier_.pop_back();
      Refusals& refusals = refusals_[value];
      if (webOf_[value] || refusals.latest == web || refusals.count == kMaxRefusals) continue;
      if (fits(web, value)) {
        join(web, value);
      } else {
        refusals = {web, uint8_t(refusals.count + 1)};
      }
    }
  }

  bool fits(WebId web, ValueId value) const {
    std::span<const Segment* const> segments = segments_[value.index()];
    return std::all_of(segments.begin(), segments.end(), [&](const Segment* segment) {
      const Gap& gap = gaps_[segment->block];
      return gap.web != web ||
             (gap.points.start <= segment->live.start && segment->live.end <= gap.points.end);
    });
  }

  void join(WebId web, ValueId value) {
    webOf_[value] = web;
    for (const Segment* segment : segments_[value.index()]) {
      Gap& gap = gaps_[segment->block];
      if (gap.web != web) gap = {web, intervals_.pointsOf(segment->block)};
      if (segment->isLiveIn) gap.points.start = segment->live.end;
      if (segment->isLiveOut) gap.points.end = segment->live.start;
    }
    for (Neighbour neighbour : neighbours_[value.index()]) {
      if (webOf_[neighbour.value]) continue;
      frontier_.push_back(neighbour);
      std::push_heap(frontier_.begin(), frontier_.end());
    }
  }

  const LiveIntervals& intervals_;
  IdVector<ValueId, WebId>& webOf_;
  Grouped<const Segment*> segments_;
  Grouped<Neighbour> neighbours_;
  IdVector<BlockId, Gap> gaps_;
  IdVector<ValueId, Refusals> refusals_;
  std::vector<Neighbour> seeds_;
  std::vector<Neighbour> frontier_;
};

}  // namespace

Webs::Webs(const Function& function, const LiveIntervals& intervals)
    : webOf_(function.valueCount()) {
  if (std::ranges::any_of(intervals.affinities,
                          [](const Affinity& move) { return bool(move.other); })) {
    extents_.assign(Coalescer(function, intervals, webOf_).run());
  }
  for (const Segment& segment : intervals.segments) {
    WebId& web = webOf_[segment.value];
    if (!web) web = extents_.add({});
    extents_[web].include(segment.live);
    if (!segment.isPhi()) continue;
    // A phi's slot is written while its predecessors' slots are still being read.
    for (Edge edge : function.block(segment.block).predecessors) {
      Point end = intervals.pointsOf(edge.block).end;
      extents_[web].include({end - 1, end});
    }
  }
}

}  // namespace minicc::regalloc
