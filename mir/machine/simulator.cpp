// A scoreboard notes when each register and each stored byte will be ready:
//
//     cycle   0     1     2     3     4     5
//             load  .     fmul  .     .     store      a dot is a stall
//             add                           branch
//
// An instruction is charged the cycles from the start of the one before it to its own, so the
// charges add up to the total. The rules are those that the schedulers plan by; docs/machines.md
// lists them.

#include "mir/machine/simulator.h"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "mir/analysis/analyses.h"
#include "mir/interpreter/interpreter.h"
#include "mir/interpreter/machine.h"
#include "mir/machine/issuer.h"
#include "mir/text/printer.h"

namespace minicc {

namespace {

using Touch = interpreter::Memory::Touch;

/// A place in the program.
struct Site {
  const Function* function = nullptr;
  const Instruction* instruction = nullptr;

  bool operator==(const Site&) const = default;
};

/// Until when something holds an instruction up.
struct Wait {
  int64_t cycle = 0;
  StallCause cause = StallCause::Result;
  Site producer = {};
  uint32_t resource = 0;
};

struct Tally {
  Timing timing;
  uint64_t runs = 0;
  Usage usage = {};
  std::vector<Wait> stalls = {};  ///< One for each cause, with its total in `cycle`.
};
using Tallies = IdVector<InstructionId, Tally>;

bool emitsNothing(const Function& function, const Instruction& instruction) {
  const Block& block = function.blockOf(instruction);
  return function.has(instruction, Trait::NoCode) ||
         (instruction.opcode == Opcode::Jump && block.successor() == block.next);
}

class Simulator final : public interpreter::Watcher {
 public:
  explicit Simulator(const MachineModel& machine) : machine_(machine), issuer_(machine) {}

  /// An instruction is issued once it has run, since only then are its addresses known.
  void willExecute(const Function& function, const Instruction& instruction) override {
    issuePending();
    touches_.clear();
    if (&function != current_.function) tallies_ = &talliesOf(function);
    current_ = {&function, &instruction};
    Tally& tally = (*tallies_)[instruction.id];
    isPending_ = !emitsNothing(function, instruction);
    if (tally.runs++ == 0 && isPending_) tally.timing = machine_.timing(function, instruction);
  }

  std::vector<Touch>* journal() override { return &touches_; }

  void issuePending() {
    if (!std::exchange(isPending_, false)) return;
    auto [function, instruction] = current_;
    Tally& tally = (*tallies_)[instruction->id];
    const Timing& timing = tally.timing;
    if (timing.issueSlots == 0 && instruction->opcode == Opcode::Copy &&
        instruction->use(0).isValue()) {
      // The machine only renames the register, and does not wait for its value.
      registers_[indexOf(instruction->def().reg)] = registers_[indexOf(instruction->use(0).reg)];
      return charge(tally, 0, {});
    }
    Wait wait = waitForOperands(timing);
    auto [start, busyResource] = issuer_.issue(timing, wait.cycle);
    if (busyResource) wait = {start, StallCause::Unit, {}, *busyResource};
    charge(tally, start - std::exchange(lastStart_, start), wait);

    Wait result{start + timing.resultLatency(),
                timing.isPlainLoad() ? StallCause::Load : StallCause::Result, current_};
    for (const Operand& def : instruction->defs()) {
      if (def.reg != Register::None) registers_[indexOf(def.reg)] = result;
    }
    // What a call touches is the library's work.
    function->has(*instruction, {Trait::Terminator, Trait::Call}) ? issuer_.endCycle()
                                                                  : noteStores(start);
  }

  Tallies& talliesOf(const Function& function) {
    return byFunction_.try_emplace(&function, function.instructionCount()).first->second;
  }

 private:
  struct Store {
    uint64_t begin;
    uint64_t end;
    Wait ready;
  };

  Wait waitForOperands(const Timing& timing) const {
    Wait longest;
    auto consider = [&](Wait wait, bool feedsLoad) {
      if (feedsLoad) wait.cycle += timing.foldedLoadLatency();
      if (wait.cycle > longest.cycle) longest = wait;
    };
    for (const Operand& use : current_.instruction->uses()) {
      if (!use.isValue() || use.is({OperandFlag::Undef, OperandFlag::InSlot})) continue;
      consider(registers_[indexOf(use.reg)], use.is({OperandFlag::Address, OperandFlag::Index}));
    }
    for (auto [address, size, writes] : touches_) {
      for (const Store& store : stores_) {
        if (!writes && address < store.end && store.begin < address + size)
          consider(store.ready, true);
      }
    }
    return longest;
  }

  void noteStores(int64_t start) {
    std::erase_if(stores_, [&](const Store& store) {
      return store.ready.cycle + machine_.loadLatency <= start;
    });
    Wait ready{start + machine_.storeLatency, StallCause::Store, current_};
    for (auto [address, size, writes] : touches_) {
      if (writes) stores_.push_back({address, address + size, ready});
    }
  }

  static void charge(Tally& tally, int64_t cycles, Wait wait) {
    wait.cycle = std::max<int64_t>(cycles - 1, 0);
    tally.usage += {uint64_t(cycles), 1, uint64_t(wait.cycle)};
    if (wait.cycle == 0) return;
    auto known = std::ranges::find_if(tally.stalls, [&](const Wait& each) {
      return each.cause == wait.cause && each.producer == wait.producer &&
             each.resource == wait.resource;
    });
    if (known == tally.stalls.end()) return tally.stalls.push_back(wait);
    known->cycle += wait.cycle;
  }

  const MachineModel& machine_;
  Issuer issuer_;
  int64_t lastStart_ = -1;
  std::array<Wait, kMaxRegisters> registers_;
  std::vector<Store> stores_;  ///< Recent ones, the oldest first.

  Site current_;
  bool isPending_ = false;
  std::vector<Touch> touches_;

  std::unordered_map<const Function*, Tallies> byFunction_;
  Tallies* tallies_ = nullptr;
};

LoopProfile profileLoop(const Function& function, const Loop& loop, const Tallies& tallies,
                        const FunctionPrinter& printer) {
  LoopProfile profile{printer.block(loop.header), {}};
  auto isScheduled = [&](const Instruction& instruction) {
    return function.stages.contains(instruction.id) && function.stages[instruction.id] >= 0;
  };
  uint64_t kernelTurns = 0;
  for (BlockId id : loop.blocks) {
    const Block& block = function.block(id);
    for (const Instruction& instruction : block.instructions()) {
      const Tally& tally = tallies[instruction.id];
      profile.usage += tally.usage;
      if (!isScheduled(instruction) && tally.timing.issueSlots)
        profile.unscheduled += tally.usage.instructions;
    }
    const Instruction& test = block.terminator();
    if (!function.has(test, Trait::Branch)) continue;
    bool leaves = std::ranges::any_of(block.successors, [&](Edge edge) {
      return std::ranges::count(loop.blocks, edge.block) == 0;
    });
    if (leaves || !profile.location) profile.location = function.sourceOf(test.location);
    if (loop.isInnermost && isScheduled(test)) {
      profile.isKernel = true;
      kernelTurns += tallies[test.id].runs;
    }
  }
  const Instruction& first = *function.block(loop.header).first;
  profile.iterations = profile.isKernel ? kernelTurns : tallies[first.id].runs;
  if (!profile.location) profile.location = function.sourceOf(first.location);
  return profile;
}

Stall describeStall(const Function& function, const Instruction& instruction, const Wait& wait,
                    const MachineModel& machine, const FunctionPrinter& printer) {
  auto [owner, producer] = wait.producer;
  return {function.sourceOf(instruction.location),
          printer.instruction(instruction),
          wait.cause,
          producer ? std::string(owner->info(*producer).name) : machine.describe(wait.resource),
          producer ? owner->sourceOf(producer->location) : Location(),
          uint64_t(wait.cycle)};
}

FunctionProfile profileFunction(const Function& function, const Tallies& tallies,
                                const MachineModel& machine) {
  FunctionProfile profile{std::string(function.name()), tallies[function.parameters().id].runs};
  FunctionPrinter printer(function);
  Analyses analyses(function);
  const LoopForest& loops = analyses.loops();
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      profile.usage += tallies[instruction.id].usage;
      for (const Wait& wait : tallies[instruction.id].stalls)
        profile.stalls.push_back(describeStall(function, instruction, wait, machine, printer));
    }
    if (!loops.isHeader(block)) continue;
    LoopProfile loop = profileLoop(function, loops[loops.loopOf(block)], tallies, printer);
    if (loop.iterations) profile.loops.push_back(std::move(loop));
  }
  std::ranges::stable_sort(profile.stalls, std::greater(), &Stall::cycles);
  return profile;
}

}  // namespace

Simulation simulate(const Module& module, const interpreter::Processor& processor,
                    const MachineModel& machine, std::span<const std::string> arguments) {
  Simulator simulator(machine);
  Simulation simulation{interpret(module, processor, arguments, &simulator)};
  simulator.issuePending();
  for (const auto& function : module.functions) {
    const Tallies& tallies = simulator.talliesOf(*function);
    if (tallies[function->parameters().id].runs == 0) continue;
    simulation.usage +=
        simulation.functions.emplace_back(profileFunction(*function, tallies, machine)).usage;
  }
  std::ranges::stable_sort(simulation.functions, std::greater(),
                           [](const FunctionProfile& each) { return each.usage.cycles; });
  return simulation;
}

}  // namespace minicc
