// Live-range splitting. A value may have a register that calls, or more deserving values, take
// from it in places. It then waits in its slot, and the question is where it should come back.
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

#include "passes/regalloc/global/splitter.h"

namespace minicc::regalloc {

namespace {

/// A loaded value is kept at hand if it can be, so further uses in a block cost less than a load.
constexpr float kFurtherUseCost = 0.3F;
/// The p at which a loop header holds a value. Its q, though not yet known, tends to be high.
constexpr float kHeaderThreshold = 0.35F;
/// Below this q, reloading on all the other edges takes too much code for what it saves.
constexpr float kLeastArrivals = 0.25F;
/// A chance below this counts as none.
constexpr float kNegligible = 1.0F / 256;

}  // namespace

float loadsIfSpilled(const Segment& segment) {
  if (segment.useCount == 0) return 0;
  return (segment.isLiveIn ? 1 - kFurtherUseCost : 0) + kFurtherUseCost * float(segment.useCount);
}

float LiveRangeSplitter::find(const LiveRange& range, std::span<const RegisterSet> interference,
                              Register reg) {
  ++range_;
  steps_.assign(range.segments.size(), {});
  bool hasHeaders = false;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Segment& segment = *range.segments[i];
    BlockState& state = blocks_[segment.block];
    if (state.range != range_) state = {.range = range_, .atEntry = {0, 0}};
    state.isLiveIn |= segment.isLiveIn;
    state.isLiveOut |= segment.isLiveOut;
    hasHeaders |= segment.isLiveIn && global_.loops.isHeader(segment.block);
    if (!interference[i].contains(reg)) continue;
    steps_[i].conflicts =
        global_.matrix.findConflicts(segment.block, segment.live, reg, range.registerClass);
  }
  lookAhead(range);
  if (hasHeaders) lookAhead(range);

  loads_ = evictions_ = 0;
  float heldPhis = 0;
  for (size_t i = 0; i < steps_.size(); ++i) {
    const Segment& segment = *range.segments[i];
    Step& step = steps_[i];
    float frequency = global_.frequencies.of(segment.block);
    step.isHeldAtEntry = segment.isLiveIn && decideEntry(segment);
    if (step.isHeldAtEntry && segment.isPhi()) heldPhis += frequency;
    bool isHeld = step.isHeldAtEntry || !segment.isLiveIn;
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
    if (!segment.isLiveOut) continue;
    step.isHeldAtExit = blocks_[segment.block].isHeldAtExit =
        isHeld && step.useAtExit > kNegligible;
    if (isHeld && !step.isHeldAtExit) evictions_ += frequency;
    chargeBackEdges(segment.block);
  }
  // At the definitions, a phi that is held needs a store of its own.
  float stores = range.isConstant ? 0 : range.storeCost + kStoreCost * heldPhis;
  if (range.canStoreLate) stores = std::min(stores, kStoreCost * evictions_);
  return range.loadCost() * loads_ + stores;
}

void LiveRangeSplitter::lookAhead(const LiveRange& range) {
  for (size_t i = steps_.size(); i-- > 0;) {
    const Segment& segment = *range.segments[i];
    Step& step = steps_[i];
    Outlook outlook = segment.isLiveOut ? outlookAtExit(segment) : Outlook();
    step.useAtExit = outlook.use;
    BlockState& state = blocks_[segment.block];
    if (!segment.isLiveIn || state.isDecided) continue;

    if (step.hasConflicts()) outlook = {0, 1};
    if (segment.useCount != 0 && segment.firstUse <= step.conflicts.start) outlook = {1, 0};
    if (global_.loops.isHeader(segment.block)) {
      state.isDecided = true;
      bool isHeld = outlook.use > kHeaderThreshold * (outlook.use + outlook.loss);
      outlook = isHeld ? Outlook{1, 0} : Outlook{0, 1};
    }
    state.atEntry = outlook;
  }
}

LiveRangeSplitter::Outlook LiveRangeSplitter::outlookAtExit(const Segment& segment) const {
  Outlook sum{0, 0};
  const auto& successors = function_.block(segment.block).successors;
  for (uint32_t i = 0; i < successors.size(); ++i) {
    const BlockState& next = blocks_[successors[i].block];
    Outlook outlook = next.range == range_ && next.isLiveIn ? next.atEntry : Outlook();
    float probability = global_.frequencies.probability(segment.block, i);
    sum.use += probability * outlook.use;
    sum.loss += probability * outlook.loss;
  }
  return sum;
}

bool LiveRangeSplitter::decideEntry(const Segment& segment) {
  float held = 0;
  float lost = 0;
  for (Edge edge : function_.block(segment.block).predecessors) {
    if (isBackEdge(edge.block, segment.block)) continue;
    // If the web does not leave a predecessor, its phi takes something else, into any register.
    const BlockState& source = blocks_[edge.block];
    bool isHeld = source.range != range_ || !source.isLiveOut || source.isHeldAtExit;
    (isHeld ? held : lost) += global_.frequencies.ofEdge(edge.block, edge.index);
  }

  const BlockState& state = blocks_[segment.block];
  float p = state.atEntry.use;
  float q = lost == 0 ? 1 : held / (held + lost);
  bool isHeld = p > kNegligible && (state.isDecided || (q > kLeastArrivals && p + q > 1));
  (isHeld ? loads_ : evictions_) += isHeld ? lost : held;
  return isHeld;
}

void LiveRangeSplitter::chargeBackEdges(BlockId block) {
  const auto& successors = function_.block(block).successors;
  for (uint32_t i = 0; i < successors.size(); ++i) {
    const BlockState& header = blocks_[successors[i].block];
    if (header.range != range_ || !header.isDecided || !isBackEdge(block, successors[i].block))
      continue;
    bool isWanted = header.atEntry.use != 0;
    if (isWanted == blocks_[block].isHeldAtExit) continue;
    (isWanted ? loads_ : evictions_) += global_.frequencies.ofEdge(block, i);
  }
}

void LiveRangeSplitter::commit(const LiveRange& range, Register reg) {
  for (size_t i = 0; i < steps_.size(); ++i) {
    Segment& segment = *range.segments[i];
    const Step& step = steps_[i];
    Interval live = segment.live;
    Point firstHeld = step.isHeldAtEntry || !segment.isLiveIn ? live.start : segment.firstUse - 1;
    Point lastHeld = step.isHeldAtExit ? live.end : segment.lastUse;
    Interval head{firstHeld, std::min(lastHeld, step.conflicts.start)};
    global_.matrix.assign(segment.block, head, reg, range.registerClass);
    Interval tail{std::max(step.conflicts.end, firstHeld), lastHeld};
    if (step.hasConflicts()) global_.matrix.assign(segment.block, tail, reg, range.registerClass);

    if (!step.hasConflicts()) tail = head;
    segment.entersInRegister = step.isHeldAtEntry && !head.empty();
    segment.exitsInRegister = step.isHeldAtExit && !tail.empty();
    segment.reg = head.empty() && tail.empty() ? Register::None : reg;
  }
}

}  // namespace minicc::regalloc
