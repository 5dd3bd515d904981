// The front of an in-order machine. It starts each instruction in the first cycle, from that of the
// one before, in which its operands are ready and an issue slot and its units are free. The list
// scheduler plans with it, and the simulator runs on it.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "mir/machine/model.h"

namespace minicc {

class Issuer {
 public:
  struct Start {
    int64_t cycle;
    std::optional<uint32_t> busyResource = {};  ///< Set if that is what it waits for longest.
  };

  explicit Issuer(const MachineModel& machine) : width_(machine.issueWidth) {
    for (const Resource& resource : machine.resources) freeAt_.emplace_back(resource.units);
  }

  /// When an instruction could start whose operands are ready in the cycle `ready`.
  Start findStart(const Timing& timing, int64_t ready) const {
    bool fits = slots_ == 0 || slots_ + timing.issueSlots <= width_;
    Start start{std::max(ready, cycle_ + !fits)};
    for (ResourceUse use : timing.uses) {
      int64_t free = std::ranges::min(freeAt_[use.resource]);
      if (free > start.cycle) start = {free, use.resource};
    }
    return start;
  }

  Start issue(const Timing& timing, int64_t ready) {
    Start start = findStart(timing, ready);
    for (ResourceUse use : timing.uses)
      *std::ranges::min_element(freeAt_[use.resource]) = start.cycle + use.cycles;
    slots_ = (start.cycle == cycle_ ? slots_ : 0) + timing.issueSlots;
    cycle_ = start.cycle;
    for (; slots_ > width_; slots_ -= width_) ++cycle_;
    return start;
  }

  /// After a branch, nothing more starts in its cycle.
  void endCycle() {
    ++cycle_;
    slots_ = 0;
  }

 private:
  uint32_t width_;
  int64_t cycle_ = 0;
  uint32_t slots_ = 0;                        ///< Taken in that cycle.
  std::vector<std::vector<int64_t>> freeAt_;  ///< For each unit of each resource.
};

}  // namespace minicc
