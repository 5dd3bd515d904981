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

#include "passes/regalloc/plan/homes.h"

#include <algorithm>
#include <cmath>

#include "passes/regalloc/plan/early_exits.h"
#include "passes/regalloc/plan/stay.h"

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

class HomeChooser {
 public:
  HomeChooser(Function& function, Plan& plan, const RegisterPool& pool, Effort effort)
      : function_(function),
        plan_(plan),
        pool_(pool),
        effort_(effort),
        stays_(function, plan),
        pieceOf_(plan.webs.size(), kNoPiece) {
    gatherHints();
    gatherWishes();
  }

  /// `entries` is how often control comes in from the region around, which has been coloured.
  void colour(std::span<const BlockId> region, RegisterSet registers, float entries) {
    stays_.enterRegion(region);
    registers_ = registers;
    entries_ = entries;
    makePieces(region);
    if (entries != 0) {
      for (BlockId block : region) plan_.occupancy.reset(block);
    }
    std::ranges::sort(pieces_, {},
                      [](const Piece& piece) { return std::pair(-piece.priority, piece.web); });
    for (const Piece& piece : pieces_) place(piece);
  }

  /// What the values without homes cost in a region.
  float lossIn(std::span<const BlockId> region) {
    float loss = 0;
    for (BlockId block : region) {
      for (const Segment& segment : plan_.ranges.segmentsOf(block)) {
        if (segment.home != Register::None) continue;
        loss += plan_.frequencies.of(block) * (loadsWithoutHome(segment) + float(!segment.arrives));
      }
    }
    return loss;
  }

 private:
  static constexpr uint32_t kNoPiece = UINT32_MAX;

  Segment& segmentAt(ValueId value, Point point) {
    std::span<const SegmentId> ids = plan_.webs.segments(plan_.webs.of(value));
    auto start = [&](SegmentId id) { return plan_.ranges.segments[id].live.start; };
    return plan_.ranges.segments[*(std::ranges::upper_bound(ids, point, {}, start) - 1)];
  }

  void gatherHints() {
    LiveRanges& ranges = plan_.ranges;
    std::vector<Hint> hints;
    for (FixedOperand fixed : ranges.fixedOperands) {
      const Segment& segment = ranges.segments[fixed.segment];
      hints.push_back({&segment, nullptr, fixed.reg, plan_.frequencies.of(segment.block)});
    }
    for (const Affinity& move : ranges.affinities) {
      if (plan_.webs.of(move.first) == plan_.webs.of(move.second)) continue;
      bool isOnEdge = move.successor != Affinity::kWithinTheBlock;
      BlockId block = isOnEdge ? function_.block(move.block).successor(move.successor) : move.block;
      Point last = ranges.pointsOf(move.block).end - 1;
      Segment& first = segmentAt(move.first, ranges.pointsOf(block).start);
      Segment& second = segmentAt(move.second, last);
      if (isOnEdge) {  // to its web, a phi of another is just a use
        second.firstUse = std::min(second.firstUse, second.lastUse = last + 1);
        ++second.useCount;
      }
      float frequency = weightOf(move, plan_.frequencies);
      hints.push_back({&first, &second, Register::None, frequency});
      hints.push_back({&second, &first, Register::None, frequency});
    }
    std::ranges::stable_sort(hints, {}, &Hint::segment);
    hints_ = Grouped<Hint>(plan_.webs.size(), [&](auto add) {
      for (const Hint& hint : hints) add(plan_.webs.of(hint.segment->value).index(), hint);
    });
  }

  /// A web that could stay in the register that an instruction wants it in, such as a parameter in
  /// a function that calls nothing, asks others to leave that register alone.
  void gatherWishes() {
    wishOf_.assign(plan_.webs.size(), Register::None);
    wishesIn_.assign(function_.blockCount());
    for (uint32_t web = 0; web < plan_.webs.size(); ++web) {
      Hint best;
      for (const Hint& hint : hints_[web]) {
        if (!hint.other && hint.frequency > best.frequency) best = hint;
      }
      if (best.reg == Register::None) continue;
      std::span<const SegmentId> ids = plan_.webs.segments(WebId(web));
      auto isDisturbed = [&](SegmentId id) {
        const Segment& segment = plan_.ranges.segments[id];
        return plan_.frequencies.of(segment.block) >= best.frequency &&
               plan_.occupancy.takenDuring(segment.block, segment.live).contains(best.reg);
      };
      if (std::ranges::any_of(ids, isDisturbed)) continue;
      wishOf_[WebId(web)] = best.reg;
      for (SegmentId id : ids) wishesIn_[plan_.ranges.segments[id].block].insert(best.reg);
    }
  }

  void makePieces(std::span<const BlockId> region) {
    auto forEachSegment = [&](auto visit) {
      for (BlockId block : region) {
        for (Segment& segment : plan_.ranges.segmentsOf(block)) {
          visit(segment, plan_.webs.of(segment.value));
        }
      }
    };
    for (const Piece& piece : pieces_) pieceOf_[piece.web] = kNoPiece;
    pieces_.clear();
    forEachSegment([&](Segment&, WebId web) {
      if (pieceOf_[web] != kNoPiece) return;
      pieceOf_[web] = pieces_.size();
      pieces_.emplace_back().web = web;
    });
    segments_ = Grouped<Segment*>(pieces_.size(), [&](auto add) {
      forEachSegment([&](Segment& segment, WebId web) { add(pieceOf_[web], &segment); });
    });
    expected_ = {};
    for (Piece& piece : pieces_) {
      piece.segments = segments_[pieceOf_[piece.web]];
      weigh(piece);
    }
  }

  void weigh(Piece& piece) {
    const Segment& first = *piece.segments.front();
    piece.registerClass = classOf(function_.typeOf(first.value));
    piece.isConstant = constantOf(function_, first.value) != nullptr;
    piece.canStoreLate = effort_ == Effort::Full;
    float loads = 0;
    float definitions = 0;
    float duration = 0;
    for (const Segment* segment : piece.segments) {
      float frequency = plan_.frequencies.of(segment->block);
      loads += frequency * loadsWithoutHome(*segment);
      if (!segment->arrives) definitions += frequency;
      if (segment->isPhi()) definitions += frequencyOfForeignOperands(*segment);
      duration += frequency * float(segment->live.end - segment->live.start);
    }
    if (first.arrivesInHome) {
      piece.outerHome = first.home;
      expected_.insert(first.home);
      loads += entries_;
      definitions += entries_;
    }
    // A constant without a home is not even made where it is defined.
    piece.storeCost = piece.isConstant ? 0 : kStoreCost * definitions;
    if (piece.isConstant && !first.arrives) loads -= plan_.frequencies.of(first.block);
    piece.memoryCost = piece.loadCost() * loads + piece.storeCost;
    piece.priority = piece.memoryCost / std::sqrt(duration);
  }

  /// How often a phi takes a constant or a value of another web, which would have to be stored.
  float frequencyOfForeignOperands(const Segment& segment) const {
    const Instruction& phi = *function_.definition(segment.value);
    float frequency = 0;
    for (uint32_t i = 0; i < phi.useCount(); ++i) {
      const Operand& use = phi.use(i);
      if (use.isValue() && plan_.webs.of(use.value()) == plan_.webs.of(segment.value)) continue;
      Edge edge = function_.block(segment.block).predecessors[i];
      if (!use.isUndef()) frequency += plan_.frequencies.ofEdge(edge.block, edge.index);
    }
    return frequency;
  }

  void place(const Piece& piece) {
    if (piece.outerHome != Register::None) expected_.erase(piece.outerHome);
    RegisterSet candidates = pool_.of(piece.registerClass) & registers_;
    RegisterSet free = candidates;
    RegisterSet wished;
    blocked_.clear();
    for (const Segment* segment : piece.segments) {
      blocked_.push_back(
          plan_.occupancy.blockedDuring(segment->block, segment->live, piece.registerClass));
      free -= blocked_.back();
      wished |= wishesIn_[segment->block];
    }
    if (wishOf_[piece.web] != Register::None) wished.erase(wishOf_[piece.web]);

    // A register that is free throughout, and needs no saving, is nearly always the best.
    Costs costs = costsOfMoves(piece, candidates, wished);
    Register whole = cheapest(free, costs);
    if (isIn(whole, free - plan_.unsaved)) return settle(piece, whole);

    if (whole != Register::None && costs[indexOf(whole)] > piece.memoryCost) whole = Register::None;
    float limit = whole == Register::None ? piece.memoryCost : costs[indexOf(whole)];
    if (!split(piece, candidates - free, costs, limit)) settle(piece, whole);
  }

  /// Gives a piece one of `candidates` wherever it is free, if that costs less than `limit`.
  bool split(const Piece& piece, RegisterSet candidates, const Costs& costs, float limit) {
    // A first guess picks the register: each conflict costs a load, and the uses near it.
    Costs guesses = costs;
    float unavoidable = 0;
    for (size_t i = 0; i < blocked_.size(); ++i) {
      RegisterSet conflicting = candidates & blocked_[i];
      if (conflicting.empty()) continue;
      const Segment& segment = *piece.segments[i];
      float loss = plan_.frequencies.of(segment.block) * (1 + loadsWithoutHome(segment));
      if (conflicting == candidates) {
        unavoidable += loss;
      } else {
        for (Register reg : conflicting) guesses[indexOf(reg)] += loss;
      }
    }
    Register reg = cheapest(candidates, guesses);
    if (reg == Register::None || costs[indexOf(reg)] >= limit ||
        unavoidable + guesses[indexOf(reg)] > kMostOverestimate * limit ||
        costs[indexOf(reg)] + stays_.find(piece, blocked_, reg) >= limit) {
      return false;
    }
    plan_.unsaved.erase(reg);
    stays_.commit(piece, reg);
    return true;
  }

  /// For each register, what it costs apart from conflicts.
  Costs costsOfMoves(const Piece& piece, RegisterSet candidates, RegisterSet wished) const {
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
    charge(plan_.unsaved, kSaveCost);
    charge(expected_, kMoveCost * entries_);
    charge(wished, kWishCost * std::min(piece.memoryCost, 1.0F));
    chargeAllBut(piece.outerHome, 2 * entries_);
    std::span<const Hint> hints = hints_[piece.web.index()];
    auto first = std::ranges::lower_bound(hints, piece.segments.front(), {}, &Hint::segment);
    for (const Hint& hint : std::span(first, hints.end())) {
      if (hint.segment > piece.segments.back()) break;
      chargeAllBut(hint.other ? hint.other->home : hint.reg, hint.frequency);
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
  void settle(const Piece& piece, Register home) {
    bool hasHome = home != Register::None;
    if (hasHome) plan_.unsaved.erase(home);
    for (Segment* segment : piece.segments) {
      segment->home = home;
      segment->arrivesInHome = hasHome && segment->arrives;
      segment->leavesInHome = hasHome && segment->leaves;
      if (hasHome) plan_.occupancy.claim(segment->block, segment->live, home, piece.registerClass);
    }
  }

  Function& function_;
  Plan& plan_;
  const RegisterPool& pool_;
  Effort effort_;
  StayFinder stays_;
  IdVector<WebId, Register> wishOf_;
  IdVector<BlockId, RegisterSet> wishesIn_;
  Grouped<Hint> hints_;  ///< By web, and within that in the order of their segments.

  // About the current region.
  RegisterSet registers_;
  float entries_ = 0;
  std::vector<Piece> pieces_;
  IdVector<WebId, uint32_t> pieceOf_;
  Grouped<Segment*> segments_;
  /// The outer homes of the pieces that have yet to choose.
  RegisterSet expected_;
  std::vector<RegisterSet> blocked_;  ///< For each segment of the current piece.
};

float entriesOf(const Function& function, const Plan& plan, const Loop& loop) {
  float entries = 0;
  for (Edge edge : function.block(loop.header).predecessors) {
    if (!plan.loops.contains(loop, edge.block))
      entries += plan.frequencies.ofEdge(edge.block, edge.index);
  }
  return entries;
}

}  // namespace

void chooseHomes(Function& function, Analyses& analyses, Plan& plan, const RegisterPool& pool,
                 Effort effort) {
  if (plan.ranges.segments.empty()) return;
  HomeChooser chooser(function, plan, pool, effort);
  chooser.colour(plan.ranges.order(), pool.all(), 0);

  if (effort == Effort::Full) {
    for (uint32_t i = plan.loops.size(); i-- > 0;) {
      const Loop& loop = plan.loops[LoopId(i)];
      if (!loop.isInnermost && loop.depth > kMaxOuterDepth) continue;
      float entries = entriesOf(function, plan, loop);
      if (chooser.lossIn(loop.blocks) > kLeastLossPerEntry * entries) {
        chooser.colour(loop.blocks, pool.all(), entries);
      }
    }
    std::vector<BlockId> early = findEarlyExits(function, analyses, plan);
    for (BlockId block : early) plan.isFrameless[block] = true;
    if (!early.empty()) chooser.colour(early, pool.all() - function.target().calleeSaved, 1);
  }

  for (const Segment& segment : plan.ranges.segments) {
    if (segment.isPhi() && segment.arrivesInHome)
      function.definition(segment.value)->def().reg = segment.home;
  }
}

}  // namespace minicc::regalloc
