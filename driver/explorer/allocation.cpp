// An allocated operand names both a place and a value. So liveness of places, worked out backwards
// from each use, also tells which value each register and slot holds for a later use:
//
//                                  rax   rcx   $0
//     rax:%1 = ...                 ┬ %1
//     $0:%1 = spill rax:%1         ┴           ┬ %1
//     call @f                                  │
//     rcx:%1 = reload $0:%1              ┬ %1  ┴
#include "driver/explorer/allocation.h"

#include <algorithm>
#include <set>

#include "mir/analysis/analyses.h"
#include "mir/support/text.h"
#include "mir/text/printer.h"
#include "passes/explanations.h"
#include "passes/options.h"

namespace minicc {

namespace {

/// A register's index, or kMaxRegisters more than a slot's.
using Place = uint32_t;

Place placeOf(const Operand& operand) {
  return operand.is(OperandFlag::InSlot) ? kMaxRegisters + operand.spillSlot().index()
                                         : indexOf(operand.reg);
}

bool readsPlace(const Operand& use) { return use.isValue() && !use.is(OperandFlag::Undef); }

using Holdings = std::map<Place, ValueId>;

Holdings liveOut(const Block& block, const IdVector<BlockId, Holdings>& liveIn) {
  Holdings live;
  for (Edge edge : block.successors)
    live.insert(liveIn[edge.block].begin(), liveIn[edge.block].end());
  return live;
}

IdVector<BlockId, Holdings> findLiveIn(const Function& function, Analyses& analyses) {
  IdVector<BlockId, Holdings> liveIn(function.blockCount());
  std::span<const BlockId> order = analyses.reversePostOrder();
  for (bool grew = true; std::exchange(grew, false);) {
    for (size_t remaining = order.size(); remaining > 0; --remaining) {
      BlockId id = order[remaining - 1];
      Holdings live = liveOut(function.block(id), liveIn);
      for (const Instruction& instruction : function.block(id).reversed()) {
        for (const Operand& def : instruction.defs()) live.erase(placeOf(def));
        for (const Operand& use : instruction.uses()) {
          if (readsPlace(use)) live[placeOf(use)] = use.value();
        }
      }
      grew |= live.size() != liveIn[id].size();
      liveIn[id] = std::move(live);
    }
  }
  return liveIn;
}

class RangeTracer {
 public:
  RangeTracer(const Function& function, record::Allocation& allocation)
      : function_(function), printer_(function), allocation_(allocation) {
    assignLanes();
  }

  /// `row` is that of the block's last instruction. Returns the row of the block itself.
  uint32_t trace(const Block& block, const Holdings& liveAtEnd, uint32_t row) {
    for (auto [place, value] : liveAtEnd) open_[place] = {value, 2 * row + 2};
    noteRenames(block);
    for (const Instruction& instruction : block.reversed()) {
      notePressure(row);
      for (Register reg : function_.clobbers(instruction)) {
        auto lane = lanes_.find(indexOf(reg));
        if (lane != lanes_.end()) allocation_.points[row].clobberedLanes.push_back(lane->second);
      }
      uint32_t middle = 2 * row-- + 1;
      for (const Operand& def : instruction.defs()) {
        open_.try_emplace(placeOf(def), def.value(), middle);  // It may never be used.
        close(placeOf(def), middle);
        if (instruction.opcode == Opcode::Rename) olderNames_.erase(def.value());
      }
      for (const Operand& use : instruction.uses()) {
        if (readsPlace(use)) open_.try_emplace(placeOf(use), use.value(), middle);
      }
    }
    notePressure(row);
    while (!open_.empty()) close(open_.begin()->first, 2 * row);
    return row;
  }

 private:
  struct OpenRange {
    ValueId value;
    uint32_t end;
  };

  void assignLanes() {
    for (BlockId block : function_.blocks()) {
      for (const Instruction& instruction : function_.block(block).instructions()) {
        for (const Operand& operand : instruction.operands()) {
          if (operand.isValue()) lanes_.try_emplace(placeOf(operand));
        }
      }
    }
    const Target& target = function_.target();
    for (auto& [place, lane] : lanes_) {
      lane = allocation_.lanes.size();
      if (place >= kMaxRegisters) {
        allocation_.lanes.push_back({printer_.slot(SlotId(place - kMaxRegisters)), true, false});
      } else {
        auto reg = Register(place);
        allocation_.lanes.push_back(
            {std::string(target.nameOf(reg)), false, target.calleeSaved.contains(reg)});
      }
    }
  }

  void close(Place place, uint32_t start) {
    OpenRange range = open_.extract(place).mapped();
    allocation_.ranges.push_back(
        {lanes_.at(place), range.value.index(), printer_.value(range.value), start, range.end});
  }

  void noteRenames(const Block& block) {
    for (const Instruction& instruction : block.instructions()) {
      for (uint32_t i = 0; instruction.opcode == Opcode::Rename && i < instruction.defCount; ++i) {
        const Operand& use = instruction.use(i);
        if (use.isValue()) olderNames_[instruction.def(i).value()] = use.value();
      }
    }
  }

  /// A value counts once, however many places and names it has.
  void notePressure(uint32_t row) {
    std::set<ValueId> values;
    for (const auto& [place, range] : open_) {
      auto older = olderNames_.find(range.value);
      values.insert(older == olderNames_.end() ? range.value : older->second);
    }
    for (ValueId value : values) {
      ++allocation_.points[row].pressure[unsigned(classOf(function_.typeOf(value)))];
    }
  }

  const Function& function_;
  FunctionPrinter printer_;
  record::Allocation& allocation_;
  std::map<Place, uint32_t> lanes_;
  std::map<Place, OpenRange> open_;
  std::map<ValueId, ValueId> olderNames_;  ///< By the renames above, in this block.
};

/// Joins the ranges that go on from one block into the next.
void joinRanges(std::vector<record::Range>& ranges) {
  std::ranges::sort(ranges, {}, [](const record::Range& range) {
    return std::tuple(range.lane, range.from, range.to);
  });
  std::vector<record::Range> joined;
  for (record::Range& range : ranges) {
    record::Range* last = joined.empty() ? nullptr : &joined.back();
    if (last && last->lane == range.lane && last->value == range.value && last->to == range.from) {
      last->to = range.to;
    } else {
      joined.push_back(std::move(range));
    }
  }
  ranges = std::move(joined);
}

std::vector<record::Cost> countCosts(const Function& function, const Frequencies& frequencies) {
  record::Cost stores = {"spills"}, loads = {"reloads"}, copies = {"copies"};
  auto isInSlot = [](const Operand& operand) { return operand.is(OperandFlag::InSlot); };
  for (BlockId block : function.blocks()) {
    auto add = [&](record::Cost& cost) {
      ++cost.count;
      cost.weight += frequencies.of(block);
    };
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (function.has(instruction, Trait::NoCode)) continue;
      if (std::ranges::any_of(instruction.defs(), isInSlot)) add(stores);
      if (std::ranges::any_of(instruction.uses(), isInSlot)) add(loads);
      bool isCopy = instruction.opcode == Opcode::Copy && instruction.use(0).isValue();
      if (isCopy || instruction.opcode == Opcode::Swap) add(copies);
    }
  }
  return {stores, loads, copies};
}

void countRegisters(const Function& function, uint32_t limit, record::Allocation& allocation) {
  for (unsigned i = 0; i < kRegisterClassCount; ++i) {
    uint32_t count = (function.target().classes[i] - function.reservedRegisters()).size();
    allocation.registerCounts[i] = limit ? std::min(limit, count) : count;
  }
}

}  // namespace

void describeAllocation(const Function& function, const PassOptions& options,
                        const Explanations& explanations, Lister& lister,
                        record::Allocation& allocation) {
  allocation.listing = lister.list(function);
  allocation.points.resize(allocation.listing.size());
  countRegisters(function, options.registerLimit, allocation);
  Analyses analyses(function);
  allocation.costs = countCosts(function, analyses.frequencies());

  FunctionPrinter printer(function);
  std::multimap<InstructionId, std::string> reasons;
  for (const SpillExplanation& spill : explanations.spills) {
    reasons.emplace(spill.instruction, concat(printer.value(spill.value), ": ", spill.reason));
  }
  IdVector<BlockId, Holdings> liveIn = findLiveIn(function, analyses);
  RangeTracer tracer(function, allocation);
  uint32_t row = allocation.listing.size();
  for (BlockId id = function.lastBlock(); id; id = function.block(id).previous) {
    const Block& block = function.block(id);
    uint32_t at = row = tracer.trace(block, liveOut(block, liveIn), row - 1);
    for (const Instruction& instruction : block.instructions()) {
      record::Point& point = allocation.points[++at];
      auto [reason, end] = reasons.equal_range(instruction.id);
      for (; reason != end; ++reason) point.reasons.push_back(reason->second);
    }
  }
  joinRanges(allocation.ranges);
}

}  // namespace minicc
