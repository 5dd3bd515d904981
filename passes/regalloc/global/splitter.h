#pragma once

#include "passes/regalloc/global/assignment.h"

namespace minicc::regalloc {

// What things cost, in loads. Only the ratios matter.
constexpr float kStoreCost = 1;
constexpr float kMoveCost = 0.5F;
/// Of rematerializing a constant, instead of loading it.
constexpr float kRematerializationCost = 0.5F;

/// A move that a live range is spared if it has the register of `web`, or else `reg`.
struct Hint {
  WebId web;
  Register reg = Register::None;
  float frequency = 0;
};

/// The segments of one web, in order: either those on early exits, or the others.
struct LiveRange {
  WebId web;
  std::span<Segment* const> segments;
  std::span<const Hint> hints;
  RegisterClass registerClass = RegisterClass::Integer;
  bool isConstant = false;
  /// Of storing each of its values where it is defined.
  float storeCost = 0;
  /// Whether it may be stored where it loses its register instead.
  bool canStoreLate = false;
  /// Of living in memory, the stores included.
  float memoryCost = 0;
  float spillWeight = 0;
  /// The register that it has asked others to leave alone, if any.
  RegisterSet announced = {};

  float loadCost() const { return isConstant ? kRematerializationCost : 1; }
};

/// How many loads one run of a segment takes if its value has no register.
float loadsIfSpilled(const Segment& segment);

/// Works out where a live range should be in a register that it cannot have throughout.
class LiveRangeSplitter {
 public:
  LiveRangeSplitter(const Function& function, GlobalAssignment& global)
      : function_(function), global_(global), blocks_(function.blockCount()) {}

  /// `interference` has an entry for each segment. Returns the cost of the loads and stores.
  float find(const LiveRange& range, std::span<const RegisterSet> interference, Register reg);
  /// Assigns the register where `find` last said.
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
    /// The rest is about the range with this number.
    uint32_t range = 0;
    Outlook atEntry;
    bool isLiveIn = false;
    bool isDecided = false;
    bool isLiveOut = false;
    bool isHeldAtExit = false;
  };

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
  uint32_t range_ = 0;
  float loads_ = 0;
  float evictions_ = 0;
};

}  // namespace minicc::regalloc
