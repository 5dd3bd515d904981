// Priority-based colouring (Chow and Hennessy, 1990). Live ranges choose their registers in order
// of spill weight: how much a register saves them for the time that they would hold it. Each takes
// the one that costs it least, counting moves, the saving of a callee-saved register, and the loads
// and stores around any interference (splitter.cpp). If memory is cheaper still, it gets none.
// Local values are not coloured, but enough registers are left for them at every point.
//
// A parameter that outlives a call gets a callee-saved register. If it moved there at once, even
// the quickest way out of the function would need a frame. So the blocks of such early exits are
// coloured by themselves, without those registers, and the prologue can then move down past them.
//
//     if (n < 2) return n;             n stays in rdi, and no frame is needed
//     return f(n - 1) + f(n - 2);      n moves to rbx here
//
// Linear in the size of the live sets, but for a sort.

#include <algorithm>
#include <cmath>
#include <ranges>

#include "mir/analysis/prologue.h"
#include "passes/regalloc/global/splitter.h"

namespace minicc::regalloc {

namespace {

/// A push and a pop, for each call of the function. Later values use the register for nothing, so
/// the first one pays only a share.
constexpr float kSaveCost = 0.6F;
/// Of taking a register that another web is hinted to, which may or may not cost that one a move.
constexpr float kHintCost = 0.2F;
/// The first guess at the cost of a split counts each of a run of conflicts, though one load may
/// serve for all. A guess that is this many times too high is not worth checking.
constexpr float kMostOverestimate = 12;
/// If the frame is needed on more of the calls than this, early exits do not pay for their moves.
constexpr float kMostFrequentFrame = 0.85F;
/// With this few registers to spare, a block is better off with the callee-saved ones.
constexpr unsigned kSpareRegisters = 2;

using Costs = std::array<float, kMaxRegisters>;

class Colourer {
 public:
  Colourer(Function& function, GlobalAssignment& global, const RegisterPool& pool, bool storesLate)
      : function_(function),
        global_(global),
        webs_(global.webs),
        pool_(pool),
        storesLate_(storesLate),
        splitter_(function, global),
        assigned_(webs_.size(), Register::None),
        hintedIn_(function.blockCount()) {}

  /// Colours either the blocks of the early exits or the others.
  void colour(bool isFrameless, RegisterSet registers) {
    auto isInRegion = [&](const Segment& segment) {
      return global_.isFrameless[segment.block] == isFrameless;
    };
    Grouped<Segment*> segments(webs_.size(), [&](auto add) {
      for (Segment& segment : global_.intervals.segments) {
        if (isInRegion(segment)) add(webs_.of(segment.value).index(), &segment);
      }
    });
    Grouped<Hint> hints(webs_.size(), [&](auto add) {
      for (const Affinity& move : global_.intervals.affinities) {
        const Segment& segment = global_.intervals.segments[move.segment];
        WebId web = webs_.of(segment.value);
        WebId other = webs_.of(move.other);
        if (web == other || !isInRegion(segment)) continue;
        add(web.index(), Hint{other, move.reg, move.frequency});
        if (other) add(other.index(), Hint{web, Register::None, move.frequency});
      }
    });

    std::vector<LiveRange> ranges;
    for (uint32_t web = 0; web < webs_.size(); ++web) {
      if (segments[web].empty()) continue;
      LiveRange& range = ranges.emplace_back(LiveRange{WebId(web), segments[web], hints[web]});
      weigh(range);
      announceHint(range);
    }
    std::ranges::sort(ranges, {}, [](const LiveRange& range) {
      return std::pair(-range.spillWeight, range.web);
    });
    for (const LiveRange& range : ranges) place(range, pool_.of(range.registerClass) & registers);
  }

 private:
  void weigh(LiveRange& range) const {
    const Segment& first = *range.segments.front();
    range.registerClass = classOf(function_.typeOf(first.value));
    range.isConstant = constantOf(function_, first.value) != nullptr;
    range.canStoreLate = storesLate_;
    float loads = 0;
    float definitions = first.isLiveIn && !first.isPhi() ? 1 : 0;  // in the other region
    float duration = 0;
    for (const Segment* segment : range.segments) {
      float frequency = global_.frequencies.of(segment->block);
      loads += frequency * loadsIfSpilled(*segment);
      if (!segment->isLiveIn) definitions += frequency;
      duration += frequency * float(segment->live.end - segment->live.start);
    }
    // A constant without a register is not even made where it is defined.
    range.storeCost = range.isConstant ? 0 : kStoreCost * definitions;
    if (range.isConstant && !first.isLiveIn) loads -= global_.frequencies.of(first.block);
    range.memoryCost = range.loadCost() * loads + range.storeCost;
    range.spillWeight = range.memoryCost / std::sqrt(duration);
  }

  /// A range that could stay in the register that an instruction wants it in, such as a parameter
  /// in a function that calls nothing, asks others to leave that register alone.
  void announceHint(LiveRange& range) {
    Hint best;
    for (const Hint& hint : range.hints) {
      if (!hint.web && hint.frequency > best.frequency) best = hint;
    }
    auto interferes = [&](const Segment* segment) {
      return global_.frequencies.of(segment->block) >= best.frequency &&
             global_.matrix.takenDuring(segment->block, segment->live).contains(best.reg);
    };
    if (best.reg == Register::None || std::ranges::any_of(range.segments, interferes)) return;
    range.announced = best.reg;
    for (const Segment* segment : range.segments) hintedIn_[segment->block].insert(best.reg);
  }

  void place(const LiveRange& range, RegisterSet candidates) {
    RegisterSet free = candidates;
    RegisterSet hinted;
    interference_.clear();
    for (const Segment* segment : range.segments) {
      interference_.push_back(
          global_.matrix.interferenceDuring(segment->block, segment->live, range.registerClass));
      free -= interference_.back();
      hinted |= hintedIn_[segment->block];
    }

    // A register that is free throughout, and needs no saving, is nearly always the best.
    Costs costs = costsOfMoves(range, (hinted - range.announced) & candidates);
    Register whole = cheapest(free, costs);
    if (isIn(whole, free - global_.unsaved)) return assign(range, whole);

    if (whole != Register::None && costs[indexOf(whole)] > range.memoryCost) whole = Register::None;
    float limit = whole == Register::None ? range.memoryCost : costs[indexOf(whole)];
    if (!split(range, candidates - free, costs, limit) && whole != Register::None)
      assign(range, whole);
  }

  /// Gives a range one of `candidates` wherever it is free, if that costs less than `limit`.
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
    global_.unsaved.erase(assigned_[range.web] = reg);
    splitter_.commit(range, reg);
    return true;
  }

  /// For each register, what it costs apart from interference. Others would like `hinted`.
  Costs costsOfMoves(const LiveRange& range, RegisterSet hinted) const {
    Costs costs{};
    for (Register reg : global_.unsaved) costs[indexOf(reg)] += kSaveCost;
    for (Register reg : hinted) costs[indexOf(reg)] += kHintCost * std::min(range.memoryCost, 1.0F);
    float allMoves = 0;
    for (const Hint& hint : range.hints) {
      Register reg = hint.web ? assigned_[hint.web] : hint.reg;
      if (reg == Register::None) continue;
      allMoves += kMoveCost * hint.frequency;
      costs[indexOf(reg)] -= kMoveCost * hint.frequency;
    }
    // What the web has in the other region saves a move on the way, and costs nothing more.
    if (Register reg = assigned_[range.web]; reg != Register::None)
      costs[indexOf(reg)] -= kMoveCost;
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

  void assign(const LiveRange& range, Register reg) {
    global_.unsaved.erase(assigned_[range.web] = reg);
    for (Segment* segment : range.segments) {
      segment->reg = reg;
      segment->entersInRegister = segment->isLiveIn;
      segment->exitsInRegister = segment->isLiveOut;
      global_.matrix.assign(segment->block, segment->live, reg, range.registerClass);
    }
  }

  Function& function_;
  GlobalAssignment& global_;
  const Webs& webs_;
  const RegisterPool& pool_;
  bool storesLate_;
  LiveRangeSplitter splitter_;
  IdVector<WebId, Register> assigned_;
  IdVector<BlockId, RegisterSet> hintedIn_;
  std::vector<RegisterSet> interference_;  ///< For each segment of the current range.
};

/// Marks the blocks above the place where the prologue could go. Returns whether there are any.
bool findEarlyExits(const Function& function, Analyses& analyses, GlobalAssignment& global) {
  if (function.frame.usesFramePointer) return false;
  const Target& target = function.target();
  size_t cheapCount = (target.registersOf(RegisterClass::Integer) - target.calleeSaved).size();
  auto needsFrame = [&](BlockId block) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (function.has(instruction, Trait::Call) ||
          std::ranges::any_of(instruction.uses(), &Operand::isSlot))
        return true;
    }
    return global.intervals.segmentsOf(block).size() + kSpareRegisters > cheapCount;
  };
  std::span<const BlockId> blocks = global.intervals.order();
  BlockId start = findPlaceForPrologue(analyses, blocks | std::views::filter(needsFrame));
  if (global.frequencies.of(start) > kMostFrequentFrame) return false;
  for (BlockId block : blocks)
    global.isFrameless[block] = !analyses.dominators().dominates(start, block);
  return true;
}

}  // namespace

void colourWebs(Function& function, Analyses& analyses, GlobalAssignment& global,
                const RegisterPool& pool, bool storesLate) {
  if (global.intervals.segments.empty()) return;
  Colourer colourer(function, global, pool, storesLate);
  // A store at the definition of a parameter would need the frame at once.
  if (storesLate && findEarlyExits(function, analyses, global))
    colourer.colour(true, pool.all() - function.target().calleeSaved);
  colourer.colour(false, pool.all());

  for (const Segment& segment : global.intervals.segments) {
    if (segment.isPhi() && segment.entersInRegister)
      function.definition(segment.value)->def().reg = segment.reg;
  }
}

}  // namespace minicc::regalloc
