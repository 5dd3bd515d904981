#include "passes/regalloc/global/live_intervals.h"

namespace minicc::regalloc {

LiveIntervals::LiveIntervals(Function& function, std::span<const BlockId> order,
                             const Frequencies& frequencies, const RegisterPool& pool)
    : liveness(function),
      function_(function),
      frequencies_(frequencies),
      order_(order),
      blocks_(function.blockCount()),
      values_(function.valueCount()),
      liveOutOf_(function.valueCount()) {
  size_t segmentCount = 0;
  for (BlockId block : order) segmentCount += liveness.liveIn(block).size() + 2;
  segments.reserve(segmentCount);
  chains.reserve(function.valueCount() / 2);

  for (BlockId block : order) findSegments(block);
  taken.resize(next_);
  for (std::vector<int8_t>& points : freeCounts) points.resize(next_);
  for (BlockId block : order) {
    enter(block);
    findChains(block);
    countFreeRegisters(block, pool);
  }
}

void LiveIntervals::enter(BlockId block) {
  SegmentId id(blocks_[block].firstSegment);
  for (const Segment& segment : segmentsOf(block)) {
    values_[segment.value].live = segment.live;
    values_[segment.value].segment = std::exchange(id, SegmentId(id.index() + 1));
  }
}

void LiveIntervals::addSegment(ValueId value, BlockId block, Point start) {
  values_[value].segment =
      segments.add({.value = value,
                    .block = block,
                    .live = {start, start + 1},
                    .isLiveIn = start == blocks_[block].points.start,
                    .isLiveOut = liveOutOf_[value] == block,
                    .isDefinition = function_.definition(value)->block == block});
}

void LiveIntervals::findSegments(BlockId id) {
  BlockInfo& info = blocks_[id];
  Point entry = info.points.start = next_++;
  info.firstSegment = segments.size();
  for (ValueId value : liveness.liveOut(id)) liveOutOf_[value] = id;
  for (ValueId value : liveness.liveIn(id)) addSegment(value, id, entry);

  for (const Instruction& instruction : function_.block(id).instructions()) {
    if (instruction.isPhi()) {
      addSegment(instruction.def().value(), id, entry);
      continue;
    }
    Point during = std::exchange(next_, next_ + kPointsPerInstruction);
    for (const Operand& use : instruction.uses()) {
      if (!readsValue(use)) continue;
      ValueInfo& value = values_[use.value()];
      value.live.end = during;
      if (!value.segment) continue;
      Segment& segment = segments[value.segment];
      segment.firstUse = std::min(segment.firstUse, during);
      segment.live.end = segment.lastUse = during;
      segment.useCount += segment.useCount != UINT16_MAX;
    }
    for (const Operand& def : instruction.defs()) {
      values_[def.value()].live = {during + 1, during + 1};
      if (liveOutOf_[def.value()] == id) addSegment(def.value(), id, during + 1);
    }
  }

  info.points.end = next_;
  info.segmentCount = segments.size() - info.firstSegment;
  for (Segment& segment : segmentsOf(id)) {
    if (segment.isLiveOut) segment.live.end = next_;
  }
}

void LiveIntervals::findChains(BlockId id) {
  const Block& block = function_.block(id);
  Interval points = pointsOf(id);
  for (std::vector<int32_t>& changes : changes_) changes.assign(points.end - points.start + 1, 0);

  for (uint32_t i = 0; i < block.successors.size(); ++i) {
    for (const Instruction& phi : function_.block(block.successor(i)).phis()) {
      const Operand& source = phi.use(block.successors[i].index);
      if (!readsValue(source)) continue;
      ValueInfo& value = values_[source.value()];
      affinities.push_back({value.segment, phi.def().value(), frequencies_.ofEdge(id, i)});
      if (!value.phi || block.successor(i) == id) value.phi = phi.def().value();
    }
  }

  Point during = points.start + 1;
  for (Instruction& instruction : Forwards(block.firstNonPhi(), nullptr)) {
    const Operand* overwritten = findOverwritten(instruction, during);
    for (const Operand& def : instruction.defs()) {
      extendChain(def.value(), std::exchange(overwritten, nullptr), id);
      if (!isLocal(def.value())) continue;
      // Even a result that nothing uses needs a register for a moment.
      std::vector<int32_t>& changes = changes_[unsigned(classOf(def.type))];
      ++changes[during + 1 - points.start];
      --changes[std::max(endOf(def.value()), during + 2) - points.start];
    }
    noteFixedOperands(instruction, during);
    during += kPointsPerInstruction;
  }
}

/// The use whose register the first definition should take over, or null.
const Operand* LiveIntervals::findOverwritten(Instruction& instruction, Point point) const {
  if (instruction.defCount == 0 || instruction.def().is(OperandFlag::Fixed)) return nullptr;
  auto dies = [&](const Operand& use) { return readsValue(use) && endOf(use.value()) == point; };
  // What comes from another block may well be on its way round a loop, to the same register;
  // but not if the result is on its way to another phi.
  ValueId goal = values_[instruction.def().value()].phi;
  auto merit = [&](const Operand& use) {
    if (!dies(use)) return 0;
    ValueId origin = isLocal(use.value()) ? chainOf(use.value()).from : use.value();
    if (!origin) return 2;
    bool isPhi = function_.definition(origin)->isPhi();
    if (isPhi && goal) return origin == goal ? 5 : 1;
    return isPhi && origin == use.value() ? 4 : 3;
  };
  if (canCommute(function_, instruction) && merit(instruction.use(1)) > merit(instruction.use(0))) {
    commute(instruction);
  }

  const Operand* use = nullptr;
  if (instruction.def().is(OperandFlag::Tied)) {
    use = &tiedPartner(instruction, instruction.def());
  } else if (instruction.opcode == Opcode::Copy || function_.has(instruction, Trait::Commutative)) {
    use = &instruction.use(0);
  }
  return use && dies(*use) ? use : nullptr;
}

void LiveIntervals::extendChain(ValueId value, const Operand* overwritten, BlockId block) {
  ValueId source = overwritten ? overwritten->value() : ValueId();
  ChainId chain = source && isLocal(source) ? values_[source].chain : ChainId();
  if (isLocal(value)) {
    if (!chain) chain = chains.add({.live = {}, .from = source, .to = {}});
    chains[chain].live.include(intervalOf(value));
    values_[value].chain = chain;
    return;
  }
  if (chain) {
    chains[chain].to = value;
    source = chains[chain].from;
  }
  if (source) affinities.push_back({values_[value].segment, source, frequencies_.of(block)});
}

void LiveIntervals::noteFixedOperands(Instruction& instruction, Point point) {
  Constraints constraints = constraintsOf(function_, instruction);
  taken[point] = constraints.all();
  if (constraints.all().empty()) return;
  for (const Operand& operand : instruction.operands()) {
    if (!operand.is(OperandFlag::Fixed) || !readsValue(operand)) continue;
    const ValueInfo& value = values_[operand.value()];
    if (value.segment) {
      affinities.push_back({value.segment, {}, frequencies_.of(instruction.block), operand.reg});
    } else if (value.live.start > point) {
      chains[value.chain].fixedDef = operand.reg;
    } else if (value.live.end == point) {
      chains[value.chain].fixedUse = operand.reg;
    }
  }
}

void LiveIntervals::countFreeRegisters(BlockId block, const RegisterPool& pool) {
  Interval points = pointsOf(block);
  for (unsigned kind = 0; kind < kRegisterClassCount; ++kind) {
    auto left = int32_t(pool.of(RegisterClass(kind)).size());
    const int32_t* change = changes_[kind].data();
    for (Point point = points.start; point < points.end; ++point) {
      left -= *change++;
      freeCounts[kind][point] = int8_t(std::max(left, 0));
    }
  }
}

}  // namespace minicc::regalloc
