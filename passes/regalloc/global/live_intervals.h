// Lays a function out on a line, and finds where on it each value lives.
//
// A block has a point at its entry, and two for each instruction that is not a phi: one during it,
// and one after it. A value lives from just after its definition to just before its last use, so
// only those that outlive an instruction are live during it.
//
// A value is local if it lives within one block and has nothing to do with a phi. Any other value
// has a segment in each block where it lives, and every segment touches an end of its block.
#pragma once

#include <span>
#include <vector>

#include "mir/analysis/frequencies.h"
#include "mir/analysis/liveness.h"
#include "passes/regalloc/registers.h"

namespace minicc::regalloc {

/// The points from `start` up to, but without, `end`.
struct Interval {
  Point start = kNoPoint;
  Point end = 0;

  bool empty() const { return start >= end; }
  bool operator==(const Interval&) const = default;
  void include(Interval other) {
    start = std::min(start, other.start);
    end = std::max(end, other.end);
  }
};

/// The part of a value's live interval that is within one block.
struct Segment {
  ValueId value;
  BlockId block;
  Interval live;
  Point firstUse = kNoPoint;
  Point lastUse = 0;
  uint16_t useCount = 0;
  /// A phi counts as live-in.
  bool isLiveIn : 1 = false;
  bool isLiveOut : 1 = false;
  bool isDefinition : 1 = false;

  // What global assignment advises.
  bool entersInRegister : 1 = false;
  bool exitsInRegister : 1 = false;
  Register reg = Register::None;

  bool isPhi() const { return isLiveIn && isDefinition; }
};

using SegmentId = Id<struct SegmentTag>;
using ChainId = Id<struct ChainTag>;

/// Local values, each of which dies in making the next, and which so need only one register:
///
///     %1 = shl %from, 2;  %2 = xor %1, %k;  %to = add %2, 1
struct TwoAddressChain {
  Interval live;
  ValueId from;  ///< The values at its two ends, if they are not local.
  ValueId to;
  Register fixedDef =
      Register::None;  ///< Where it is defined and where it is wanted, if it matters.
  Register fixedUse = Register::None;
};

/// A move that a segment needs unless it shares a register with `other`, or else is in `reg`.
struct Affinity {
  SegmentId segment;
  ValueId other;  ///< It is not local.
  float frequency;
  Register reg = Register::None;
};

class LiveIntervals {
 public:
  /// Where an instruction commutes, this puts first the operand that is best overwritten.
  LiveIntervals(Function& function, std::span<const BlockId> order, const Frequencies& frequencies,
                const RegisterPool& pool);

  const Liveness liveness;
  IdVector<SegmentId, Segment> segments;  ///< In the order of their blocks.
  IdVector<ChainId, TwoAddressChain> chains;
  std::vector<Affinity> affinities;
  /// For each point, the registers that an instruction names or destroys there.
  /// Assignment adds to them.
  std::vector<RegisterSet> taken;
  /// For each class and point, how many registers the local values leave. Assignment uses them up.
  std::array<std::vector<int8_t>, kRegisterClassCount> freeCounts;

  std::span<const BlockId> order() const { return order_; }
  Interval pointsOf(BlockId block) const { return blocks_[block].points; }
  std::span<Segment> segmentsOf(BlockId block) {
    auto first = segments.begin() + blocks_[block].firstSegment;
    return {first, blocks_[block].segmentCount};
  }

  bool isLocal(ValueId value) const { return !values_[value].segment; }
  /// Of a local value.
  Interval intervalOf(ValueId value) const { return values_[value].live; }
  const TwoAddressChain& chainOf(ValueId value) const { return chains[values_[value].chain]; }

  /// Makes `block` the one that the next two speak of.
  void enter(BlockId block);
  /// Of a value that lives in the block and is not local.
  const Segment& segmentOf(ValueId value) const { return segments[values_[value].segment]; }
  Point endOf(ValueId value) const { return values_[value].live.end; }

 private:
  struct BlockInfo {
    Interval points;
    uint32_t firstSegment = 0;
    uint32_t segmentCount = 0;
  };
  struct ValueInfo {
    ValueId phi;  ///< One that it is passed to.
    Interval live;
    SegmentId segment;
    ChainId chain;
  };

  void addSegment(ValueId value, BlockId block, Point start);
  void findSegments(BlockId id);
  void findChains(BlockId id);
  const Operand* findOverwritten(Instruction& instruction, Point point) const;
  void extendChain(ValueId value, const Operand* overwritten, BlockId block);
  void noteFixedOperands(Instruction& instruction, Point point);
  void countFreeRegisters(BlockId block, const RegisterPool& pool);

  Function& function_;
  const Frequencies& frequencies_;
  std::span<const BlockId> order_;
  IdVector<BlockId, BlockInfo> blocks_;
  IdVector<ValueId, ValueInfo> values_;
  IdVector<ValueId, BlockId> liveOutOf_;
  Point next_ = 0;
  /// For each class, how the number of local values changes at each point of the current block.
  std::array<std::vector<int32_t>, kRegisterClassCount> changes_;
};

}  // namespace minicc::regalloc
