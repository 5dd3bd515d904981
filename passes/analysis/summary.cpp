#include "passes/analysis/summary.h"

#include <algorithm>

#include "mir/analysis/depth_first.h"
#include "passes/analysis/module_facts.h"

namespace minicc {

namespace {

/// A function that is always inlined means to use its caller's frame.
std::string_view obstacleIn(const Instruction& instruction, bool isAlwaysInlined) {
  switch (instruction.opcode) {
    case Opcode::VaStart: return "it reads variable arguments";
    case Opcode::Alloca: return isAlwaysInlined ? "" : "it allocates on the stack";
    case Opcode::FrameAddress: return isAlwaysInlined ? "" : "it asks for its frame's address";
    case Opcode::IndirectJump: return "it has a computed goto";
    default: return {};
  }
}

/// Whether every address in the instruction is plainly that of a slot.
bool touchesOnlySlots(const Function& function, const Instruction& instruction) {
  if (function.has(instruction, Trait::Opaque)) return false;
  for (const Operand& use : instruction.uses()) {
    if (!use.isAddress()) continue;
    const Instruction* sum = function.definition(use);
    if (!(sum && sum->opcode == Opcode::PointerAdd ? sum->use(0) : use).isSlot()) return false;
  }
  return true;
}

void noteEffects(const Function& function, const Instruction& instruction, const ModuleFacts& facts,
                 FunctionSummary& summary) {
  if (instruction.opcode == Opcode::Call) {
    summary.makesCalls = true;
    if (const FunctionSummary* known = facts.summaryOf(instruction, function)) {
      summary.readsMemory |= known->readsMemory;
      summary.writesMemory |= known->writesMemory;
      summary.alwaysReturns &= known->alwaysReturns;
      return;
    }
  }
  bool isOrdered =
      function.has(instruction, {Trait::Loads, Trait::Stores}) && instruction.access().isOrdered();
  bool reads = function.readsMemory(instruction);
  bool writes = function.writesMemory(instruction) || isOrdered;
  if ((!reads && !writes) || (!isOrdered && touchesOnlySlots(function, instruction))) return;
  summary.readsMemory |= reads;
  summary.writesMemory |= writes;
  if (writes && function.has(instruction, Trait::Opaque)) summary.alwaysReturns = false;
}

/// Every cycle has an edge that goes back in a reverse post-order. This counts their targets.
uint32_t countLoops(const Function& function) {
  DepthFirstOrder order;
  order.compute(function);
  if (!order.hasCycles()) return 0;
  return std::ranges::count_if(order.reversePostOrder(), [&](BlockId block) {
    return std::ranges::any_of(function.block(block).predecessors,
                               [&](Edge edge) { return order.isAncestor(block, edge.block); });
  });
}

}  // namespace

uint32_t codeSizeOf(const Instruction& instruction) {
  Cost cost = genericInfo(instruction.opcode).cost;
  return cost.base + cost.perUse * instruction.useCount();
}

/// A call site comes earlier in the table than the locations inside it.
InliningDepths::InliningDepths(const Function& function) : function_(function) {
  depths_.reserve(function.inlinedLocations.size());
  for (const InlinedLocation& each : function.inlinedLocations)
    depths_.push_back(1 + of(each.callSite));
}

uint32_t countAggregates(const Signature& signature) {
  return signature.returnsAggregate() +
         std::ranges::count_if(signature.parameters, &Parameter::aggregate);
}

FunctionSummary summarize(const Function& function, const ModuleFacts& facts) {
  const Module& module = function.module();
  const Symbol& symbol = module.symbol(function.symbol);
  bool isAlwaysInlined = function.inlining == Inlining::Always;
  if (function.is({FunctionFlag::Opaque, FunctionFlag::Unoptimized}) && !isAlwaysInlined) return {};
  // `inline` promises that any other body does the same.
  bool isDeclaredInline =
      function.is(FunctionFlag::InlineOnly) || isAlwaysInlined ||
      (function.inlining == Inlining::Hinted && symbol.linkage != Linkage::Weak);
  if (function.form != Form::Generic || (!module.isFinal(symbol) && !isDeclaredInline)) return {};

  FunctionSummary summary;
  summary.function = &function;
  summary.aggregates = countAggregates(*function.signature);
  if (function.inlining == Inlining::Never) summary.obstacle = "it is declared noinline";
  if (function.is(FunctionFlag::CallsReturnsTwice))
    summary.obstacle = "it calls a function that returns twice";
  if (!function.labels.empty()) summary.obstacle = "it takes the address of a label";

  IdVector<SlotId, uint8_t> isCounted(function.slots.size());
  InliningDepths depths(function);
  for (BlockId id : function.blocks()) {
    const Block& block = function.block(id);
    for (const Instruction& instruction : block.instructions()) {
      summary.size += codeSizeOf(instruction);
      summary.depth = std::max(summary.depth, depths.of(instruction.location));
      if (summary.obstacle.empty()) summary.obstacle = obstacleIn(instruction, isAlwaysInlined);
      if (instruction.opcode != Opcode::Parameters)
        noteEffects(function, instruction, facts, summary);
      for (const Operand& use : instruction.uses()) {
        if (use.isSlot() && !std::exchange(isCounted[use.slot()], true)) {
          summary.frameSize += function.slots[use.slot()].size;
        }
      }
    }
    if (block.terminator().opcode == Opcode::Return) summary.neverReturns = false;
    if (block.terminator().opcode == Opcode::Trap) summary.alwaysReturns = false;
  }
  summary.loopCount = countLoops(function);
  summary.alwaysReturns &= summary.loopCount == 0 && !summary.neverReturns;
  // Aggregates still in the signature travel through the caller's memory.
  summary.writesMemory |= function.signature->returnsAggregate();
  summary.writesMemory |= function.is(FunctionFlag::FloatEnvironment);
  return summary;
}

}  // namespace minicc
