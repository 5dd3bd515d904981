// Priority-based colouring (Chow and Hennessy, 1990). Webs choose their homes in order of how much
// a register saves them for the time that they would hold it. Each takes the register that costs it
// least, counting moves, the saving of a callee-saved register, and the loads and stores around the
// places where the register is not free (stay.cpp). If memory is cheaper still, it gets no home.
//
// What is best for the function may be poor for one of its loops, where an idle value holds a
// register that a busy one lacks. Such a loop is coloured again by itself, outer loops first.
//
// Local values get no homes, but enough registers are left for them at every point.
// Costs the size of the live sets for each level of loops that is coloured again.

#include "passes/regalloc/global/colouring.h"

#include <algorithm>
#include <cmath>

#include "passes/regalloc/global/early_exits.h"
#include "passes/regalloc/global/splitter.h"

namespace minicc::regalloc {

namespace {

/// A push and a pop, for each call of the function. Later values use the register for nothing, so
/// the first one pays only a share.
constexpr float kSaveCost = 0.6F;
/// Of taking a register that another web has asked for, which may or may not cost that one a move.
constexpr float kWishCost = 0.2F;
/// The first guess at the cost of a split counts each of a run of conflicts, though one load may
/// serve for all. A guess that is this many times too high is not worth checking.
constexpr float kMostOverestimate = 4;
/// Of the loops that have inner loops, only those up to this depth are coloured again.
constexpr uint32_t kMaxOuterDepth = 4;
/// A loop is coloured again if its values without homes cost more than this for each entry.
constexpr float kLeastLossPerEntry = 2;

/// A move that a segment is spared if its home is `reg`, or the same as that of `other`.
struct Hint {
  const Segment* segment = nullptr;
  const Segment* other = nullptr;
  Register reg = Register::None;
  float frequency = 0;
};

using Costs = std::array<float, kMaxRegisters>;

class Colourer {
 public:
  Colourer(Function& function, GlobalAssignment& global, const RegisterPool& pool, Effort effort)
      : function_(function),
        global_(global),
        pool_(pool),
        effort_(effort),
        splitter_(function, global),
        rangeOf_(global.webs.size(), kNoRange) {
    gatherHints();
    gatherWishes();
  }

  /// `entries` is how often control comes in from the region around, which has been coloured.
  void colour(std::span<const BlockId> region, RegisterSet registers, float entries) {
    splitter_.enterRegion(region);
    registers_ = registers;
    entries_ = entries;
    makeRanges(region);
    if (entries != 0) {
      for (BlockId block : region) global_.matrix.reset(block);
    }
    std::ranges::sort(ranges_, {}, [](const LiveRange& range) {
      return std::pair(-range.spillWeight, range.web);
    });
    for (const LiveRange& range : ranges_) place(range);
  }

  /// What the values without homes cost in a region.
  float lossIn(std::span<const BlockId> region) {
    float loss = 0;
    for (BlockId block : region) {
      for (const Segment& segment : global_.intervals.segmentsOf(block)) {
        if (segment.reg != Register::None) continue;
        loss +=
            global_.frequencies.of(block) * (loadsIfSpilled(segment) + float(!segment.isLiveIn));
      }
    }
    return loss;
  }

 private:
  static constexpr uint32_t kNoRange = UINT32_MAX;

  Segment& segmentAt(ValueId value, Point point) {
    std::span<const SegmentId> ids = global_.webs.segments(global_.webs.of(value));
    auto start = [&](SegmentId id) { return global_.intervals.segments[id].live.start; };
    return global_.intervals.segments[*(std::ranges::upper_bound(ids, point, {}, start) - 1)];
  }

  void gatherHints() {
    LiveIntervals& intervals = global_.intervals;
    std::vector<Hint> hints;
    for (FixedOperand fixed : intervals.fixedOperands) {
      const Segment& segment = intervals.segments[fixed.segment];
      hints.push_back({&segment, nullptr, fixed.reg, global_.frequencies.of(segment.block)});
    }
    for (const Affinity& move : intervals.affinities) {
      if (global_.webs.of(move.first) == global_.webs.of(move.second)) continue;
      bool isOnEdge = move.successor != Affinity::kWithinTheBlock;
      BlockId block = isOnEdge ? function_.block(move.block).successor(move.successor) : move.block;
      Point last = intervals.pointsOf(move.block).end - 1;
      Segment& first = segmentAt(move.first, intervals.pointsOf(block).start);
      Segment& second = segmentAt(move.second, last);
      if (isOnEdge) {  // to its web, a phi of another is just a use
        second.firstUse = std::min(second.firstUse, second.lastUse = last + 1);
        ++second.useCount;
      }
      float frequency = weightOf(move, global_.frequencies);
      hints.push_back({&first, &second, Register::None, frequency});
      hints.push_back({&second, &first, Register::None, frequency});
    }
    std::ranges::stable_sort(hints, {}, &Hint::segment);
    hints_ = Grouped<Hint>(global_.webs.size(), [&](auto add) {
      for (const Hint& hint : hints) add(global_.webs.of(hint.segment->value).index(), hint);
    });
  }

  /// A web that could stay in the register that an instruction wants it in, such as a parameter in
  /// a function that calls nothing, asks others to leave that register alone.
  void gatherWishes() {
    wishOf_.assign(global_.webs.size(), Register::None);
    wishesIn_.assign(function_.blockCount());
    for (uint32_t web = 0; web < global_.webs.size(); ++web) {
      Hint best;
      for (const Hint& hint : hints_[web]) {
        if (!hint.other && hint.frequency > best.frequency) best = hint;
      }
      if (best.reg == Register::None) continue;
      std::span<const SegmentId> ids = global_.webs.segments(WebId(web));
      auto isDisturbed = [&](SegmentId id) {
        const Segment& segment = global_.intervals.segments[id];
        return global_.frequencies.of(segment.block) >= best.frequency &&
               global_.matrix.takenDuring(segment.block, segment.live).contains(best.reg);
      };
      if (std::ranges::any_of(ids, isDisturbed)) continue;
      wishOf_[WebId(web)] = best.reg;
      for (SegmentId id : ids) wishesIn_[global_.intervals.segments[id].block].insert(best.reg);
    }
  }

  void makeRanges(std::span<const BlockId> region) {
    auto forEachSegment = [&](auto visit) {
      for (BlockId block : region) {
        for (Segment& segment : global_.intervals.segmentsOf(block)) {
          visit(segment, global_.webs.of(segment.value));
        }
      }
    };
    for (const LiveRange& range : ranges_) rangeOf_[range.web] = kNoRange;
    ranges_.clear();
    forEachSegment([&](Segment&, WebId web) {
      if (rangeOf_[web] != kNoRange) return;
      rangeOf_[web] = ranges_.size();
      ranges_.emplace_back().web = web;
    });
    segments_ = Grouped<Segment*>(ranges_.size(), [&](auto add) {
      forEachSegment([&](Segment& segment, WebId web) { add(rangeOf_[web], &segment); });
    });
    expected_ = {};
    for (LiveRange& range : ranges_) {
      range.segments = segments_[rangeOf_[range.web]];
      weigh(range);
    }
  }

  void weigh(LiveRange& range) {
    const Segment& first = *range.segments.front();
    range.registerClass = classOf(function_.typeOf(first.value));
    range.isConstant = constantOf(function_, first.value) != nullptr;
    range.canStoreLate = effort_ == Effort::Full;
    float loads = 0;
    float definitions = 0;
    float duration = 0;
    for (const Segment* segment : range.segments) {
      float frequency = global_.frequencies.of(segment->block);
      loads += frequency * loadsIfSpilled(*segment);
      if (!segment->isLiveIn) definitions += frequency;
      if (segment->isPhi()) definitions += frequencyOfForeignOperands(*segment);
      duration += frequency * float(segment->live.end - segment->live.start);
    }
    if (first.entersInRegister) {
      range.outerRegister = first.reg;
      expected_.insert(first.reg);
      loads += entries_;
      definitions += entries_;
    }
    // A constant without a home is not even made where it is defined.
    range.storeCost = range.isConstant ? 0 : kStoreCost * definitions;
    if (range.isConstant && !first.isLiveIn) loads -= global_.frequencies.of(first.block);
    range.memoryCost = range.loadCost() * loads + range.storeCost;
    range.spillWeight = range.memoryCost / std::sqrt(duration);
  }

  /// How often a phi takes a constant or a value of another web, which would have to be stored.
  float frequencyOfForeignOperands(const Segment& segment) const {
    const Instruction& phi = *function_.definition(segment.value);
    float frequency = 0;
    for (uint32_t i = 0; i < phi.useCount(); ++i) {
      const Operand& use = phi.use(i);
      if (use.isValue() && global_.webs.of(use.value()) == global_.webs.of(segment.value)) continue;
      Edge edge = function_.block(segment.block).predecessors[i];
      if (!use.isUndef()) frequency += global_.frequencies.ofEdge(edge.block, edge.index);
    }
    return frequency;
  }

  void place(const LiveRange& range) {
    if (range.outerRegister != Register::None) expected_.erase(range.outerRegister);
    RegisterSet candidates = pool_.of(range.registerClass) & registers_;
    RegisterSet free = candidates;
    RegisterSet wished;
    interference_.clear();
    for (const Segment* segment : range.segments) {
      interference_.push_back(
          global_.matrix.interferenceDuring(segment->block, segment->live, range.registerClass));
      free -= interference_.back();
      wished |= wishesIn_[segment->block];
    }
    if (wishOf_[range.web] != Register::None) wished.erase(wishOf_[range.web]);

    // A register that is free throughout, and needs no saving, is nearly always the best.
    Costs costs = costsOfMoves(range, candidates, wished);
    Register whole = cheapest(free, costs);
    if (isIn(whole, free - global_.unsaved)) return settle(range, whole);

    if (whole != Register::None && costs[indexOf(whole)] > range.memoryCost) whole = Register::None;
    float limit = whole == Register::None ? range.memoryCost : costs[indexOf(whole)];
    if (!split(range, candidates - free, costs, limit)) settle(range, whole);
  }

  /// Gives a piece one of `candidates` wherever it is free, if that costs less than `limit`.
  bool split(const LiveRange& range, RegisterSet candidates, const Costs& costs, float limit) {
    // A first guess picks the register: each conflict costs a load, and the uses near it.
    Costs guesses = costs;
    float unavoidable = 0;
    for (size_t i = 0; i < interference_.size(); ++i) {
      RegisterSet conflicting = candidates & interference_[i];
      if (conflicting.empty()) continue;
      const Segment& segment = *range.segments[i];
      float loss = global_.frequencies.of(segment.block) * (1 + loadsIfSpilled(segment));
      if (conflicting == candidates) {
        unavoidable += loss;
      } else {
        for (Register reg : conflicting) guesses[indexOf(reg)] += loss;
      }
    }
    Register reg = cheapest(candidates, guesses);
    if (reg == Register::None || costs[indexOf(reg)] >= limit ||
        unavoidable + guesses[indexOf(reg)] > kMostOverestimate * limit ||
        costs[indexOf(reg)] + splitter_.find(range, interference_, reg) >= limit) {
      return false;
    }
    global_.unsaved.erase(reg);
    splitter_.commit(range, reg);
    return true;
  }

  /// For each register, what it costs apart from conflicts.
  Costs costsOfMoves(const LiveRange& range, RegisterSet candidates, RegisterSet wished) const {
    Costs costs{};
    float allMoves = 0;
    auto charge = [&](RegisterSet registers, float cost) {
      for (Register reg : registers& candidates) costs[indexOf(reg)] += cost;
    };
    auto chargeAllBut = [&](Register reg, float frequency) {
      if (reg == Register::None) return;
      allMoves += kMoveCost * frequency;
      costs[indexOf(reg)] -= kMoveCost * frequency;
    };
    charge(global_.unsaved, kSaveCost);
    charge(expected_, kMoveCost * entries_);
    charge(wished, kWishCost * std::min(range.memoryCost, 1.0F));
    chargeAllBut(range.outerRegister, 2 * entries_);
    std::span<const Hint> hints = hints_[range.web.index()];
    auto first = std::ranges::lower_bound(hints, range.segments.front(), {}, &Hint::segment);
    for (const Hint& hint : std::span(first, hints.end())) {
      if (hint.segment > range.segments.back()) break;
      chargeAllBut(hint.other ? hint.other->reg : hint.reg, hint.frequency);
    }
    for (float& cost : costs) cost += allMoves;
    return costs;
  }

  Register cheapest(RegisterSet candidates, const Costs& costs) const {
    float least = INFINITY;
    RegisterSet best;
    for (Register reg : candidates) {
      float cost = costs[indexOf(reg)];
      if (cost < least) best = {};
      if (cost <= least) best.insert(reg);
      least = std::min(least, cost);
    }
    return pool_.cheapest(best);
  }

  /// Gives a piece `home` throughout, or no home at all.
  void settle(const LiveRange& range, Register reg) {
    bool isAssigned = reg != Register::None;
    if (isAssigned) global_.unsaved.erase(reg);
    for (Segment* segment : range.segments) {
      segment->reg = reg;
      segment->entersInRegister = isAssigned && segment->isLiveIn;
      segment->exitsInRegister = isAssigned && segment->isLiveOut;
      if (isAssigned)
        global_.matrix.assign(segment->block, segment->live, reg, range.registerClass);
    }
  }

  Function& function_;
  GlobalAssignment& global_;
  const RegisterPool& pool_;
  Effort effort_;
  LiveRangeSplitter splitter_;
  IdVector<WebId, Register> wishOf_;
  IdVector<BlockId, RegisterSet> wishesIn_;
  Grouped<Hint> hints_;  ///< By web, and within that in the order of their segments.

  // About the current region.
  RegisterSet registers_;
  float entries_ = 0;
  std::vector<LiveRange> ranges_;
  IdVector<WebId, uint32_t> rangeOf_;
  Grouped<Segment*> segments_;
  /// The outer homes of the pieces that have yet to choose.
  RegisterSet expected_;
  std::vector<RegisterSet> interference_;  ///< For each segment of the current piece.
};

float entriesOf(const Function& function, const GlobalAssignment& global, const Loop& loop) {
  float entries = 0;
  for (Edge edge : function.block(loop.header).predecessors) {
    if (!global.loops.contains(loop, edge.block))
      entries += global.frequencies.ofEdge(edge.block, edge.index);
  }
  return entries;
}

}  // namespace

void colourWebs(Function& function, Analyses& analyses, GlobalAssignment& global,
                const RegisterPool& pool, Effort effort) {
  if (global.intervals.segments.empty()) return;
  Colourer chooser(function, global, pool, effort);
  chooser.colour(global.intervals.order(), pool.all(), 0);

  if (effort == Effort::Full) {
    for (uint32_t i = global.loops.size(); i-- > 0;) {
      const Loop& loop = global.loops[LoopId(i)];
      if (!loop.isInnermost && loop.depth > kMaxOuterDepth) continue;
      float entries = entriesOf(function, global, loop);
      if (chooser.lossIn(loop.blocks) > kLeastLossPerEntry * entries) {
        chooser.colour(loop.blocks, pool.all(), entries);
      }
    }
    std::vector<BlockId> early = findEarlyExits(function, analyses, global);
    for (BlockId block : early) global.isFrameless[block] = true;
    if (!early.empty()) chooser.colour(early, pool.all() - function.target().calleeSaved, 1);
  }

  for (const Segment& segment : global.intervals.segments) {
    if (segment.isPhi() && segment.entersInRegister)
      function.definition(segment.value)->def().reg = segment.reg;
  }
}

}  // namespace minicc::regalloc
