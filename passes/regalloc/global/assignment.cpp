#include "passes/regalloc/global/assignment.h"

namespace minicc::regalloc {

namespace {

/// In a block that runs less often than this, a spill is cheaper than saving one more register.
constexpr float kWorthSavingFrequency = 0.3F;

RegisterSet preferring(RegisterSet better, RegisterSet otherwise) {
  return better.empty() ? otherwise : better;
}

}  // namespace

GlobalAssignment::GlobalAssignment(Function& function, PassContext& context,
                                   const RegisterPool& pool)
    : loops(context.analyses.loops()),
      frequencies(context.analyses.frequencies()),
      intervals(function, loops.blockOrder(), frequencies, pool),
      webs(function, intervals),
      matrix(function, intervals),
      unsaved(function.target().calleeSaved),
      isFrameless(function.blockCount()),
      function_(function),
      pool_(pool) {}

void GlobalAssignment::enter(BlockId block) {
  block_ = block;
  intervals.enter(block);
}

RegisterSet GlobalAssignment::notWorthSaving() const {
  if (isFrameless[block_]) return function_.target().calleeSaved;
  return frequencies.of(block_) < kWorthSavingFrequency ? unsaved : RegisterSet();
}

RegisterSet GlobalAssignment::undisturbed(RegisterSet free, Interval points) const {
  return free - matrix.takenDuring(block_, points) - notWorthSaving();
}

RegisterSet GlobalAssignment::leastDisturbed(RegisterSet free, Interval points) const {
  return preferring(undisturbed(free, points), preferring(free - notWorthSaving(), free));
}

Register GlobalAssignment::destinationOf(ValueId value) const {
  if (!intervals.isLocal(value)) return registerOf(value);
  const TwoAddressChain& chain = intervals.chainOf(value);
  return chain.to ? registerOf(chain.to) : chain.fixedUse;
}

Register GlobalAssignment::choose(ValueId value, RegisterSet candidates, Register hint) {
  if (intervals.isLocal(value)) {
    const TwoAddressChain& chain = intervals.chainOf(value);
    if (chain.live != intervals.intervalOf(value)) {
      candidates = preferring(undisturbed(candidates, chain.live), candidates);
    }
    for (Register reg :
         {destinationOf(value), chain.from ? registerOf(chain.from) : chain.fixedDef}) {
      if (isIn(reg, candidates)) return reg;
    }
  }
  if (isIn(hint, candidates)) return hint;
  Register reg = pool_.cheapest(preferring(candidates - unsaved, candidates));
  unsaved.erase(reg);
  return reg;
}

Point GlobalAssignment::enterAtEnd(BlockId block, RegisterFile& file) {
  enter(block);
  for (const Segment& segment : intervals.segmentsOf(block)) {
    if (segment.exitsInRegister) file.put(segment.value, segment.reg);
  }
  return intervals.pointsOf(block).end;
}

Register GlobalAssignment::registerAtEntry(ValueId value) const {
  const Segment& segment = intervals.segmentOf(value);
  return segment.entersInRegister ? segment.reg : Register::None;
}

/// Where a value needs a register, from `point` back.
Interval GlobalAssignment::intervalAbove(Point point, ValueId value) const {
  if (intervals.isLocal(value)) return {intervals.intervalOf(value).start, point};
  const Segment& segment = intervals.segmentOf(value);
  bool startsInRegister = segment.entersInRegister || !segment.isLiveIn;
  return {startsInRegister ? segment.live.start : std::min(segment.firstUse - 1, point), point};
}

Register GlobalAssignment::chooseAbove(Point point, ValueId value, RegisterSet free,
                                       Register hint) {
  if (isIn(registerOf(value), free)) return registerOf(value);
  return choose(value, leastDisturbed(free, intervalAbove(point, value)), hint);
}

RegisterSet GlobalAssignment::worthMovingTo(Point point, ValueId value, RegisterSet free) const {
  if (isIn(registerOf(value), free)) return free;
  bool comesFromMemory = !intervals.isLocal(value) && !intervals.segmentOf(value).isDefinition &&
                         intervals.segmentOf(value).firstUse > point;
  return comesFromMemory ? RegisterSet() : undisturbed(free, intervalAbove(point, value));
}

}  // namespace minicc::regalloc
