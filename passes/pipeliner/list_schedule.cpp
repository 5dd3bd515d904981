// A machine that runs in order stalls whenever an instruction's operand is not ready, even if the
// next instruction could start. This pass fills such gaps, within each block:
//
//     %a = load [%p]                 %a = load [%p]
//     %b = fmul %a, %a      =>       %c = load [%q]
//     %c = load [%q]                 %b = fmul %a, %a
//     %d = fmul %c, %c               %d = fmul %c, %c
//
// It works on regions, which end at a terminator or at anything that must keep its order. It leaves
// the loops that have a modulo schedule, and does nothing for a processor that runs out of order.
// Quadratic in the size of a region, which is bounded.

#include <algorithm>
#include <array>
#include <unordered_map>

#include "passes/pipeliner/pipeliner.h"
#include "passes/pipeliner/schedule/cost.h"
#include "passes/pipeliner/schedule/list_scheduler.h"

namespace minicc {

namespace {

/// Longer than the stalls that there are to fill.
constexpr size_t kLargestRegion = 100;
/// For the values that only pass through a region, which it does not count.
constexpr uint32_t kSpareRegisters = 3;

bool endsRegion(const Function& function, const Instruction& instruction) {
  return function.has(instruction,
                      {Trait::Terminator, Trait::Call, Trait::Opaque, Trait::NoCode}) ||
         (instruction.address() && instruction.access().isOrdered());
}

class Region {
 public:
  Region(Function& function, PassContext& context, std::span<Instruction* const> body)
      : function_(function), context_(context), machine_(*context.machine), body_(body) {
    for (NodeId node = 0; node < body.size(); ++node) {
      timings_.push_back(machine_.timing(function, *body[node]));
      addRegisterDependences(node);
      // The last instruction stays behind the others anyway.
      for (NodeId earlier = 0; earlier < node && node + 1 < body.size(); ++earlier)
        addMemoryDependence(earlier, node);
    }
    for (const Instruction& phi : function.blockOf(*body[0]).phis()) keepReadersFirst(phi);
  }

  void schedule() {
    ListScheduler before(machine_, timings_, dependences_);
    while (!before.isDone()) before.place(before.findFirst());
    ListScheduler after(machine_, timings_, dependences_);
    while (!after.isDone()) {
      // The original order was made with no thought of overlap, so it needs few registers.
      NodeId node = isShortOfRegisters() ? after.findFirst() : after.findBest();
      after.place(node);
      notePlaced(*body_[node]);
    }
    if (after.length >= before.length) return;
    after.order.pop_back();
    for (NodeId node : after.order) function_.moveBefore(*body_[node], *body_.back());
    context_.remarks.done(*body_.back(), "reordered the ", body_.size(),
                          " instructions that end here: they take ", after.length,
                          " cycles instead of ", before.length);
    context_.count("regions reordered");
  }

 private:
  struct Value {
    NodeId definition = kNoNode;
    uint32_t usesLeft = 0;
  };

  void addRegisterDependences(NodeId user) {
    for (const Operand& use : body_[user]->uses()) {
      if (!use.isValue()) continue;
      Value& value = values_[use.id];
      if (value.usesLeft++ == 0 && value.definition == kNoNode) ++pressureOf(use);
      if (value.definition == kNoNode) continue;
      int32_t latency = timings_[value.definition].resultLatency();
      if (use.is({OperandFlag::Address, OperandFlag::Index}))
        latency += timings_[user].foldedLoadLatency();
      dependences_.push_back({value.definition, user, latency, 0, DependenceKind::Register});
    }
    for (const Operand& def : body_[user]->defs()) values_[def.id].definition = user;
  }

  void addMemoryDependence(NodeId from, NodeId to) {
    if (!mayDependInBlock(function_, *body_[from], *body_[to])) return;
    int32_t latency =
        function_.writesMemory(*body_[from]) ? machine_.cyclesAfterStore(timings_[to]) : 0;
    dependences_.push_back({from, to, latency, 0, DependenceKind::MaybeMemory});
  }

  /// A variable needs one register only if its old value is read before its new one is made. An
  /// address is no obstacle: place-increments makes it use the new value of a stepped pointer.
  void keepReadersFirst(const Instruction& phi) {
    for (const Operand& next : phi.uses()) {
      auto found = next.isValue() ? values_.find(next.id) : values_.end();
      if (found == values_.end() || found->second.definition == kNoNode) continue;
      NodeId writer = found->second.definition;
      bool isStep = function_.info(*body_[writer]).meaning == Opcode::Add &&
                    body_[writer]->use(1).isImmediate();
      auto readsOld = [&](const Operand& use) {
        return use.isValue() && use.id == phi.def().id &&
               !(isStep && use.is({OperandFlag::Address, OperandFlag::Index}));
      };
      for (NodeId reader = 0; reader < writer; ++reader) {
        if (std::ranges::any_of(body_[reader]->uses(), readsOld))
          dependences_.push_back({reader, writer, 0, 0, DependenceKind::Register});
      }
    }
  }

  uint32_t& pressureOf(const Operand& value) {
    return pressure_[unsigned(classOf(function_.typeOf(value.value())))];
  }

  void notePlaced(const Instruction& instruction) {
    for (const Operand& use : instruction.uses()) {
      if (use.isValue() && --values_[use.id].usesLeft == 0) --pressureOf(use);
    }
    for (const Operand& def : instruction.defs()) ++pressureOf(def);
  }

  bool isShortOfRegisters() const {
    return std::ranges::any_of(
        std::array{RegisterClass::Integer, RegisterClass::Float}, [&](RegisterClass each) {
          return pressure_[unsigned(each)] + kSpareRegisters >
                 countRegisters(function_, each, context_.options.registerLimit);
        });
  }

  Function& function_;
  PassContext& context_;
  const MachineModel& machine_;
  std::span<Instruction* const> body_;
  std::vector<Timing> timings_;
  std::vector<Dependence> dependences_;
  std::unordered_map<uint32_t, Value> values_;
  std::array<uint32_t, kRegisterClassCount> pressure_ = {};
};

}  // namespace

void scheduleBlocks(Function& function, PassContext& context) {
  if (!context.machine || !context.machine->isInOrder()) return;
  std::vector<Instruction*> region;
  for (BlockId id : function.blocks()) {
    const Block& block = function.block(id);
    if (block.initiationInterval) continue;
    for (Instruction& instruction : Forwards(block.firstNonPhi(), nullptr)) {
      region.push_back(&instruction);
      if (region.size() < kLargestRegion && !endsRegion(function, instruction)) continue;
      if (region.size() > 2) Region(function, context, region).schedule();
      region.clear();
    }
  }
}

}  // namespace minicc
