// What a schedule costs in registers, and what it is likely to gain.
#pragma once

#include <array>

#include "passes/pipeliner/schedule/bounds.h"
#include "passes/pipeliner/schedule/schedule.h"

namespace minicc {

struct RegisterNeeds {
  /// The most values that are live at once in the kernel, for each class of register.
  std::array<uint32_t, kRegisterClassCount> pressure = {};
  /// The copies in each kernel iteration that move older iterations' values out of the way.
  uint32_t copies = 0;
  /// With this many kernels in a row, each value could stay in its register.
  uint32_t unrollFactor = 1;
};

RegisterNeeds findRegisterNeeds(const CountedLoop& loop, const ModuloSchedule& schedule);

/// Those that values may have. `limit` is 0, or that of --registers.
uint32_t countRegisters(const Function& function, RegisterClass registerClass, uint32_t limit);

/// How a loop is predicted to run without a modulo schedule.
struct PlainRun {
  float cycles;                ///< For each iteration.
  std::vector<int32_t> times;  ///< When each instruction starts, within its iteration.
};

PlainRun runAsItIs(const DependenceGraph& graph, const Bounds& bounds);
/// Predicted, for each iteration.
float cyclesPipelined(const MachineModel& machine, const Bounds& bounds,
                      const ModuloSchedule& schedule);

/// How many copies of the kernel to make: 1 unless the copies of values would slow it down.
uint32_t chooseUnrollFactor(const DependenceGraph& graph, const ModuloSchedule& schedule);

}  // namespace minicc
