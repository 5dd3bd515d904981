// Writes the loads and stores of a vector loop.
#pragma once

#include "passes/vector/widener.h"

namespace minicc {

/// The most elements in one step of an access for which whole vectors are moved and rearranged.
constexpr int64_t kLargestGroup = 4;

/// Whether an access steps over a few elements at a time, as to one member of small structures.
inline bool isInterleaved(const Access& access) {
  int64_t step = access.address ? std::abs(access.stride()) : 0;
  return step > access.size && step <= kLargestGroup * access.size && step % access.size == 0;
}

class LaneMemory {
 public:
  /// `index` counts the iterations before the current ones, in the plan's direction.
  LaneMemory(const LoopView& loop, const VectorPlan& plan, const AliasAnalysis& aliases,
             LaneBuilder& lanes, Widener& widener, Operand index)
      : loop_(loop),
        plan_(plan),
        aliases_(aliases),
        lanes_(lanes),
        widener_(widener),
        index_(index) {}

  // These are to be called in the order of the loop.
  Lanes load(const Access& access);
  void store(const Access& access);

 private:
  std::vector<const Access*> groupOf(const Access& access) const;
  bool canWaitForLast(const std::vector<const Access*>& stores) const;
  Operand lowestAddressOf(const Access& access);
  /// From the order of memory to that of the lanes, or back.
  Lanes reordered(const Access& access, const Lanes& x);
  Lanes loadElements(const Access& access);
  Lanes loadInterleaved(const Access& access);
  Lanes loadOneByOne(const Access& access);
  Operand loadPart(Type type, const Operand& address, MemoryAccess access);
  void storeElements(const Lanes& x, const Operand& address, MemoryAccess access);
  void storeOneByOne(const Access& access, const Lanes& x);

  const LoopView& loop_;
  const VectorPlan& plan_;
  const AliasAnalysis& aliases_;
  LaneBuilder& lanes_;
  Widener& widener_;
  Operand index_;
  std::vector<std::pair<std::vector<Sum::Term>, Operand>> starts_;  ///< Of each array.
};

}  // namespace minicc
