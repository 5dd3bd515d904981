#include "passes/regalloc/plan/plan.h"

namespace minicc::regalloc {

namespace {

/// How many points of a long life are looked at, from each of its ends.
constexpr Point kHorizon = 128;
/// In a block that runs less often than this, a spill is cheaper than saving one more register.
constexpr float kWorthSavingFrequency = 0.45F;

}  // namespace

Plan::Plan(Function& function, PassContext& context, const RegisterPool& pool)
    : loops(context.analyses.loops()),
      frequencies(context.analyses.frequencies()),
      ranges(function, loops.blockOrder(), pool),
      webs(function, ranges, frequencies),
      taken(ranges.constrained),
      unsaved(function.target().calleeSaved),
      isFrameless(function.blockCount()),
      function_(function),
      pool_(pool) {}

void Plan::enter(BlockId block) {
  block_ = block;
  ranges.enter(block);
}

RegisterSet Plan::undisturbed(RegisterSet free, Interval points) const {
  Point middle = std::min(points.end, points.start + kHorizon);
  for (Point point = points.start; point < middle; ++point) free -= taken[point];
  if (middle < points.end) {
    for (Point point = points.end - kHorizon; point < points.end; ++point) free -= taken[point];
  }
  if (isFrameless[block_]) return free - function_.target().calleeSaved;
  return frequencies.of(block_) < kWorthSavingFrequency ? free - unsaved : free;
}

/// The one of `candidates` that saves a move at either end of a local value's chain, or None.
Register Plan::preferenceOf(ValueId value, RegisterSet candidates) const {
  const Chain& chain = ranges.chainOf(value);
  Register to = chain.to ? homeOf(chain.to) : chain.fixedUse;
  if (isIn(to, candidates)) return to;
  Register from = chain.from ? homeOf(chain.from) : chain.fixedDef;
  return isIn(from, candidates) ? from : Register::None;
}

Register Plan::advise(ValueId value, RegisterSet free, Interval points, Register hint) {
  if (isIn(homeOf(value), free)) return homeOf(value);
  RegisterSet candidates = undisturbed(free, points);
  if (candidates.empty()) candidates = free;
  if (isIn(hint, candidates)) return hint;
  if (ranges.isLocal(value)) {
    Interval whole = ranges.chainOf(value).live;
    if (whole.start < points.start || whole.end > points.end) {
      RegisterSet lasting = undisturbed(candidates, whole);
      if (!lasting.empty()) candidates = lasting;
    }
    if (Register reg = preferenceOf(value, candidates); reg != Register::None) return reg;
  }
  Register reg = pool_.cheapest((candidates - unsaved).empty() ? candidates : candidates - unsaved);
  unsaved.erase(reg);
  return reg;
}

}  // namespace minicc::regalloc
