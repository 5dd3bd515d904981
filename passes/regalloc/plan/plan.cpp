#include "passes/regalloc/plan/plan.h"

namespace minicc::regalloc {

namespace {

/// Registers that stay free for so many points are equally good.
constexpr Point kLongEnough = 64;
/// In a block that runs less often than this, a spill is cheaper than saving one more register.
constexpr float kWorthSavingFrequency = 0.3F;

RegisterSet preferring(RegisterSet better, RegisterSet otherwise) {
  return better.empty() ? otherwise : better;
}

}  // namespace

Plan::Plan(Function& function, PassContext& context, const RegisterPool& pool)
    : loops(context.analyses.loops()),
      frequencies(context.analyses.frequencies()),
      ranges(function, loops.blockOrder(), pool),
      webs(function, ranges, frequencies),
      occupancy(function, ranges),
      unsaved(function.target().calleeSaved),
      isFrameless(function.blockCount()),
      function_(function),
      pool_(pool) {}

void Plan::enter(BlockId block) {
  block_ = block;
  ranges.enter(block);
}

RegisterSet Plan::notWorthSaving() const {
  if (isFrameless[block_]) return function_.target().calleeSaved;
  return frequencies.of(block_) < kWorthSavingFrequency ? unsaved : RegisterSet();
}

RegisterSet Plan::undisturbed(RegisterSet free, Interval points) const {
  return free - occupancy.takenDuring(block_, points) - notWorthSaving();
}

RegisterSet Plan::leastDisturbed(RegisterSet free, Interval points, Direction direction) const {
  if (RegisterSet clear = undisturbed(free, points); !clear.empty()) return clear;
  free = preferring(free - notWorthSaving(), free);
  for (Point i = 0; i < kLongEnough && points.start + i < points.end; ++i) {
    Point point = direction == Direction::Down ? points.start + i : points.end - 1 - i;
    RegisterSet rest = free - occupancy.takenAt(block_, point);
    if (rest.empty()) break;
    free = rest;
  }
  return free;
}

Register Plan::destinationOf(ValueId value) const {
  if (!ranges.isLocal(value)) return homeOf(value);
  const Chain& chain = ranges.chainOf(value);
  return chain.to ? homeOf(chain.to) : chain.fixedUse;
}

Register Plan::choose(ValueId value, RegisterSet candidates, Register hint) {
  if (ranges.isLocal(value)) {
    const Chain& chain = ranges.chainOf(value);
    if (chain.live != ranges.lifeOf(value)) {
      candidates = preferring(undisturbed(candidates, chain.live), candidates);
    }
    for (Register reg : {destinationOf(value), chain.from ? homeOf(chain.from) : chain.fixedDef}) {
      if (isIn(reg, candidates)) return reg;
    }
  }
  if (isIn(hint, candidates)) return hint;
  Register reg = pool_.cheapest(preferring(candidates - unsaved, candidates));
  unsaved.erase(reg);
  return reg;
}

}  // namespace minicc::regalloc
