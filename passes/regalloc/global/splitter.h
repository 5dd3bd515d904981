#pragma once

#include "passes/regalloc/global/assignment.h"

namespace minicc::regalloc {

// What things cost, in loads. Only the ratios matter.
constexpr float kStoreCost = 1;
constexpr float kMoveCost = 0.5F;
/// Of making a constant again, instead of loading it.
constexpr float kRematerializationCost = 0.5F;

/// The segments of one web within one region of the function, in order.
struct LiveRange {
  WebId web;
  std::span<Segment* const> segments;
  RegisterClass registerClass = RegisterClass::Integer;
  bool isConstant = false;
  /// Of storing each of its values where it is defined.
  float storeCost = 0;
  /// Whether it may be stored where it loses its register instead.
  bool canStoreLate = false;
  /// Of living in memory, the stores included.
  float memoryCost = 0;
  float spillWeight = 0;
  /// Its home in the region around this one.
  Register outerRegister = Register::None;

  float loadCost() const { return isConstant ? kRematerializationCost : 1; }
};

/// How many loads one run of a segment takes if its value has no home.
float loadsIfSpilled(const Segment& segment);

/// Works out where a piece should stay in a register that it cannot have throughout.
class LiveRangeSplitter {
 public:
  LiveRangeSplitter(const Function& function, GlobalAssignment& global)
      : function_(function), global_(global), blocks_(function.blockCount()) {}

  /// Marks the blocks of the region that the following pieces are in.
  void enterRegion(std::span<const BlockId> region);
  /// `blocked` has an entry for each segment. Returns the cost of the loads and stores.
  float find(const LiveRange& range, std::span<const RegisterSet> interference, Register reg);
  /// Puts into the plan what `find` found last.
  void commit(const LiveRange& range, Register reg);

 private:
  /// The chances that a use comes next, or that the register is lost first. What is missing from 1
  /// goes round a loop that has not been decided yet.
  struct Outlook {
    float use = 0;
    float loss = 1;
  };
  struct Step {
    Interval conflicts;  ///< Empty if there are none.
    float useAtExit = 0;
    bool isHeldAtEntry = false;
    bool isHeldAtExit = false;

    bool hasConflicts() const { return conflicts.start != kNoPoint; }
  };
  struct BlockState {
    uint32_t region = 0;
    /// The rest is about the piece with this number.
    uint32_t range = 0;
    Outlook atEntry;
    bool isLiveIn = false;
    bool isDecided = false;
    bool isLiveOut = false;
    bool isHeldAtExit = false;
  };

  bool isInRegion(BlockId block) const { return blocks_[block].region == region_; }
  bool isBackEdge(BlockId from, BlockId to) const {
    return global_.loops.position(to) <= global_.loops.position(from);
  }
  void lookAhead(const LiveRange& range);
  Outlook outlookAtExit(const Segment& segment) const;
  bool decideEntry(const Segment& segment);
  void chargeBackEdges(BlockId block);

  const Function& function_;
  GlobalAssignment& global_;
  IdVector<BlockId, BlockState> blocks_;
  std::vector<Step> steps_;
  uint32_t region_ = 0;
  uint32_t range_ = 0;
  float loads_ = 0;
  float evictions_ = 0;
};

}  // namespace minicc::regalloc
