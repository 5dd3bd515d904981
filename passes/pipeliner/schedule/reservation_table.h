// The modulo reservation table counts the units of each resource that are busy in each cycle of the
// kernel. Every iteration runs the same schedule II cycles after the one before, so what is
// reserved at time t is reserved in row t mod II.
#pragma once

#include <optional>
#include <vector>

#include "mir/machine/model.h"

namespace minicc {

/// The machine's resources, and as one more its issue slots.
inline std::vector<Resource> resourcesOf(const MachineModel& machine) {
  std::vector<Resource> resources = machine.resources;
  resources.push_back({"issue", machine.issueWidth});
  return resources;
}

/// Calls `reserve(resource, delay)` for each unit that an instruction holds for one cycle.
template <class Reserve>
void forEachReservation(const MachineModel& machine, const Timing& timing, Reserve reserve) {
  for (ResourceUse use : timing.uses) {
    for (int32_t delay = 0; delay < use.cycles; ++delay) reserve(use.resource, delay);
  }
  for (uint32_t slot = 0; slot < timing.issueSlots; ++slot) {
    reserve(machine.resources.size(), int32_t(slot / machine.issueWidth));
  }
}

class ReservationTable {
 public:
  struct Cell {
    int32_t cycle;
    uint32_t resource;
    bool operator==(const Cell&) const = default;
  };

  ReservationTable(const MachineModel& machine, int32_t initiationInterval)
      : machine_(machine),
        resources_(resourcesOf(machine)),
        rows_(initiationInterval),
        busy_(rows_ * resources_.size()) {}

  const Resource& resource(Cell cell) const { return resources_[cell.resource]; }

  /// Reserves whether or not there is room. Returns a cell that is then too full, if there is one.
  std::optional<Cell> reserve(const Timing& timing, int32_t time) {
    std::optional<Cell> overfull;
    forEachCell(timing, time, [&](Cell cell) {
      if (++busy(cell) > resource(cell).units && !overfull) overfull = cell;
    });
    return overfull;
  }
  void release(const Timing& timing, int32_t time) {
    forEachCell(timing, time, [&](Cell cell) { --busy(cell); });
  }
  /// The cell that has no room for an instruction at `time`, if there is one.
  std::optional<Cell> findConflict(const Timing& timing, int32_t time) {
    std::optional<Cell> conflict = reserve(timing, time);
    release(timing, time);
    return conflict;
  }

  template <class Action>
  void forEachCell(const Timing& timing, int32_t time, Action action) const {
    forEachReservation(machine_, timing, [&](uint32_t resource, int32_t delay) {
      action(Cell{(time + delay) % rows_, resource});
    });
  }

 private:
  uint32_t& busy(Cell cell) { return busy_[cell.cycle * resources_.size() + cell.resource]; }

  const MachineModel& machine_;
  std::vector<Resource> resources_;
  int32_t rows_;
  std::vector<uint32_t> busy_;
};

}  // namespace minicc
