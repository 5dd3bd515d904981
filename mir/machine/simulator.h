// Counts the cycles that a program's final code takes on an in-order machine. The interpreter does
// the computing, and the simulator works out when each instruction would have started.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "mir/ir/module.h"
#include "mir/machine/model.h"

namespace minicc {

namespace interpreter {
class Processor;
}

enum class StallCause : uint8_t { Result, Load, Store, Unit };

/// Cycles in which nothing started, because one instruction had to wait.
struct Stall {
  Location location;
  std::string instruction;  ///< As MIR prints it.
  StallCause cause;
  /// The opcode whose result it waited for, or the name of the busy units.
  std::string culprit;
  Location culpritLocation;
  uint64_t cycles;
};

/// What was spent in some code, leaving out the functions that it calls.
struct Usage {
  uint64_t cycles = 0;
  uint64_t instructions = 0;
  uint64_t stallCycles = 0;

  void operator+=(const Usage& other) {
    cycles += other.cycles;
    instructions += other.instructions;
    stallCycles += other.stallCycles;
  }
};

struct LoopProfile {
  std::string header;
  Location location;
  bool isKernel = false;  ///< Each copy in an unrolled kernel counts as an iteration.
  uint64_t iterations = 0;
  /// Of a kernel: how many of its executed instructions are not in the schedule, and take a slot.
  uint64_t unscheduled = 0;
  Usage usage = {};  ///< With the loops inside it.
};

struct FunctionProfile {
  std::string name;
  uint64_t calls = 0;
  Usage usage = {};
  std::vector<LoopProfile> loops = {};  ///< Those that ran, in the order of the code.
  std::vector<Stall> stalls = {};       ///< The longest first.
};

struct Simulation {
  int status = 0;
  Usage usage = {};
  std::vector<FunctionProfile> functions = {};  ///< Those that ran, the longest first.
};

/// As `interpret`, for a module of Framed functions.
Simulation simulate(const Module& module, const interpreter::Processor& processor,
                    const MachineModel& machine, std::span<const std::string> arguments);

}  // namespace minicc
