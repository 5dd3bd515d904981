// Live-range splitting. A value may have a home that calls, or more deserving values, take from it
// in places. It then waits in its slot, and the question is where it should come back.
//
// At the start of a block, let p be the chance that the value is used before its register is next
// lost, and q the chance that it is still in the register on arrival. Having it there costs a load
// on 1 - q of the arrivals; not having it costs a load on p of them. So it is held where p + q > 1.
//
//     loop:  use %x          p = 1: held
//            branch
//     rare:  call            lost here, and reloaded on the way out
//     join:  jump loop       p = 1, q = 0.9: held
//
// One backward pass finds p and decides the loop headers, a second spreads those decisions through
// the loops, and a forward pass finds q. Linear in the segments and their blocks' edges.

#include "passes/regalloc/plan/stay.h"

namespace minicc::regalloc {

namespace {

/// A walk keeps a loaded value at hand if it can, so further uses in a block cost less than a load.
constexpr float kFurtherUseCost = 0.3F;
/// The p at which a loop header holds a value. Its q, though not yet known, tends to be high.
constexpr float kHeaderThreshold = 0.35F;
/// Below this q, reloading on all the other edges takes too much code for what it saves.
constexpr float kLeastArrivals = 0.25F;
/// A chance below this counts as none.
constexpr float kNegligible = 1.0F / 256;

}  // namespace

float loadsWithoutHome(const Segment& segment) {
  if (segment.useCount == 0) return 0;
  return (segment.arrives ? 1 - kFurtherUseCost : 0) + kFurtherUseCost * float(segment.useCount);
}

void StayFinder::enterRegion(std::span<const BlockId> region) {
  ++region_;
  for (BlockId block : region) blocks_[block].region = region_;
}

float StayFinder::find(const Piece& piece, std::span<const RegisterSet> blocked, Register reg) {
  ++piece_;
  steps_.assign(piece.segments.size(), {});
  bool hasHeaders = false;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Segment& segment = *piece.segments[i];
    BlockState& state = blocks_[segment.block];
    if (state.piece != piece_) state = {.region = region_, .piece = piece_, .atEntry = {0, 0}};
    state.arrives |= segment.arrives;
    state.leaves |= segment.leaves;
    hasHeaders |= segment.arrives && plan_.loops.isHeader(segment.block);
    if (!blocked[i].contains(reg)) continue;
    steps_[i].conflicts =
        plan_.occupancy.findConflicts(segment.block, segment.live, reg, piece.registerClass);
  }
  lookAhead(piece);
  if (hasHeaders) lookAhead(piece);

  loads_ = evictions_ = 0;
  float heldPhis = 0;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Segment& segment = *piece.segments[i];
    Step& step = steps_[i];
    float frequency = plan_.frequencies.of(segment.block);
    step.isHeldAtEntry = segment.arrives && decideEntry(segment);
    if (step.isHeldAtEntry && segment.isPhi()) heldPhis += frequency;
    bool isHeld = step.isHeldAtEntry || !segment.arrives;
    if (segment.firstUse <= step.conflicts.start && segment.useCount != 0) {
      if (!std::exchange(isHeld, true)) loads_ += frequency;
    } else if (step.hasConflicts() && segment.useCount != 0) {
      loads_ += frequency * (1 - kFurtherUseCost);
    }
    if (step.hasConflicts()) {
      if (isHeld) evictions_ += frequency;
      if (segment.lastUse > step.conflicts.start) {
        loads_ += frequency * kFurtherUseCost * float(segment.useCount);
      }
      isHeld = segment.lastUse >= step.conflicts.end;
    }
    if (!segment.leaves) continue;
    step.isHeldAtExit = blocks_[segment.block].isHeldAtExit =
        isHeld && step.useAtExit > kNegligible;
    if (isHeld && !step.isHeldAtExit) evictions_ += frequency;
    chargeBackEdges(segment.block);
  }
  // At the definitions, a phi that is held needs a store of its own.
  float stores = piece.isConstant ? 0 : piece.storeCost + kStoreCost * heldPhis;
  if (piece.canStoreLate) stores = std::min(stores, kStoreCost * evictions_);
  return piece.loadCost() * loads_ + stores;
}

void StayFinder::lookAhead(const Piece& piece) {
  for (size_t i = steps_.size(); i-- > 0;) {
    const Segment& segment = *piece.segments[i];
    Step& step = steps_[i];
    Outlook outlook = segment.leaves ? outlookAtExit(segment) : Outlook();
    step.useAtExit = outlook.use;
    BlockState& state = blocks_[segment.block];
    if (!segment.arrives || state.isDecided) continue;

    if (step.hasConflicts()) outlook = {0, 1};
    if (segment.useCount != 0 && segment.firstUse <= step.conflicts.start) outlook = {1, 0};
    if (plan_.loops.isHeader(segment.block)) {
      state.isDecided = true;
      bool isHeld = outlook.use > kHeaderThreshold * (outlook.use + outlook.loss);
      outlook = isHeld ? Outlook{1, 0} : Outlook{0, 1};
    }
    state.atEntry = outlook;
  }
}

StayFinder::Outlook StayFinder::outlookAtExit(const Segment& segment) const {
  Outlook sum{0, 0};
  const auto& successors = function_.block(segment.block).successors;
  for (uint32_t i = 0; i < successors.size(); ++i) {
    const BlockState& next = blocks_[successors[i].block];
    Outlook outlook;
    if (next.piece == piece_ && next.arrives) {
      outlook = next.atEntry;
    } else if (!isInRegion(successors[i].block) && segment.leavesInHome) {
      outlook = {1, 0};  // as the plan for the region around this one has it
    }
    float probability = plan_.frequencies.probability(segment.block, i);
    sum.use += probability * outlook.use;
    sum.loss += probability * outlook.loss;
  }
  return sum;
}

bool StayFinder::decideEntry(const Segment& segment) {
  float held = 0;
  float lost = 0;
  for (Edge edge : function_.block(segment.block).predecessors) {
    if (isBackEdge(edge.block, segment.block)) continue;
    // If the web does not leave a predecessor, its phi takes something else, into any register.
    const BlockState& source = blocks_[edge.block];
    bool isHeld = source.piece != piece_ || !source.leaves || source.isHeldAtExit;
    if (!isInRegion(edge.block)) isHeld = segment.arrivesInHome;
    (isHeld ? held : lost) += plan_.frequencies.ofEdge(edge.block, edge.index);
  }

  const BlockState& state = blocks_[segment.block];
  float p = state.atEntry.use;
  float q = lost == 0 ? 1 : held / (held + lost);
  bool isHeld = p > kNegligible && (state.isDecided || (q > kLeastArrivals && p + q > 1));
  (isHeld ? loads_ : evictions_) += isHeld ? lost : held;
  return isHeld;
}

void StayFinder::chargeBackEdges(BlockId block) {
  const auto& successors = function_.block(block).successors;
  for (uint32_t i = 0; i < successors.size(); ++i) {
    const BlockState& header = blocks_[successors[i].block];
    if (header.piece != piece_ || !header.isDecided || !isBackEdge(block, successors[i].block))
      continue;
    bool isWanted = header.atEntry.use != 0;
    if (isWanted == blocks_[block].isHeldAtExit) continue;
    (isWanted ? loads_ : evictions_) += plan_.frequencies.ofEdge(block, i);
  }
}

void StayFinder::commit(const Piece& piece, Register reg) {
  for (size_t i = 0; i < steps_.size(); ++i) {
    Segment& segment = *piece.segments[i];
    const Step& step = steps_[i];
    Interval live = segment.live;
    Point firstHeld = step.isHeldAtEntry || !segment.arrives ? live.start : segment.firstUse - 1;
    Point lastHeld = step.isHeldAtExit ? live.end : segment.lastUse;
    Interval head{firstHeld, std::min(lastHeld, step.conflicts.start)};
    plan_.occupancy.claim(segment.block, head, reg, piece.registerClass);
    Interval tail{std::max(step.conflicts.end, firstHeld), lastHeld};
    if (step.hasConflicts()) plan_.occupancy.claim(segment.block, tail, reg, piece.registerClass);

    if (!step.hasConflicts()) tail = head;
    segment.arrivesInHome = step.isHeldAtEntry && !head.empty();
    segment.leavesInHome = step.isHeldAtExit && !tail.empty();
    segment.home = head.empty() && tail.empty() ? Register::None : reg;
  }
}

}  // namespace minicc::regalloc
