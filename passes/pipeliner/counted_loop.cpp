#include "passes/pipeliner/counted_loop.h"

#include <algorithm>

namespace minicc {

namespace {

/// A longer body keeps a processor busy by itself, and the scheduler's work grows faster than it.
constexpr uint32_t kLargestLoop = 200;
/// Steps and offsets up to these sizes leave an adjusted offset well within 32 bits.
constexpr int64_t kLargestStep = 1 << 16;
constexpr int64_t kLargestOffset = 1 << 28;

bool isWithin(int64_t number, int64_t bound) { return number >= -bound && number <= bound; }

}  // namespace

std::optional<Obstacle> CountedLoop::findObstacle(const Function& function, BlockId id) {
  const Block& block = function.block(id);
  if (block.successor(0) == block.successor(1)) return Obstacle{kNotCounted};
  uint32_t size = 0;
  for (const Instruction* at = block.first; at; at = at->next) {
    if (++size > kLargestLoop) return Obstacle{"it has more than 200 instructions"};
    if (function.has(*at, Trait::Call)) return Obstacle{"it makes a call", at->location};
    if (function.has(*at, Trait::Opaque) || (at->address() && at->access().isOrdered())) {
      return Obstacle{"it has an instruction that must keep its order", at->location};
    }
  }
  if (block.predecessors.size() != 2 || block.label) return Obstacle{kSeveralEntries};
  return {};
}

CountedLoop::CountedLoop(Function& function, BlockId block)
    : function(function),
      block(block),
      backSuccessor(function.block(block).successor(0) != block),
      view(function, block),
      entryIndex(view.entryIndex()),
      trips(findTripCount(view)) {
  for (Instruction& instruction : function.block(block).instructions()) {
    for (const Operand& def : instruction.defs()) {
      values.push_back({def.value(), &instruction, instruction.isPhi() ? kNoNode : size()});
    }
    if (!instruction.isPhi()) body.push_back(&instruction);
  }
  std::ranges::sort(values, {}, &LoopValue::id);

  for (Instruction& phi : function.block(block).phis()) {
    std::optional<InductionVariable> variable = inductionVariableAt(view, phi);
    if (!variable || variable->additions != 1 || phi.type != Type::I64 ||
        !variable->step.isImmediate() || !isWithin(variable->step.number, kLargestStep)) {
      continue;
    }
    for (const Instruction* each : {variable->phi, variable->increment}) {
      LoopValue& value = values[find(each->def()) - values.data()];
      value.induction = &phi;
      value.step = variable->step.number;
    }
  }
}

const LoopValue* CountedLoop::find(const Operand& operand) const {
  if (!operand.isValue() || operand.is(OperandFlag::Undef)) return nullptr;
  auto found = std::ranges::lower_bound(values, operand.value(), {}, &LoopValue::id);
  return found != values.end() && found->id == operand.value() ? &*found : nullptr;
}

Producer CountedLoop::producerOf(Operand use) const {
  // Phis that only pass values round among themselves have no origin.
  for (uint32_t distance = 0; distance < values.size(); ++distance) {
    const LoopValue* value = find(use);
    if (!value) break;
    if (value->node != kNoNode) return {value->node, value->id, distance};
    use = nextValue(*value->definition);
  }
  return {};
}

const Instruction* CountedLoop::rebasableInduction(NodeId user, const Operand& use) const {
  if (!use.is({OperandFlag::Address, OperandFlag::Index}) || isIncrement(user)) return nullptr;
  const LoopValue* value = find(use);
  return value && isWithin(body[user]->address()->number, kLargestOffset) ? value->induction
                                                                          : nullptr;
}

bool CountedLoop::isIncrement(NodeId node) const {
  return body[node]->defCount == 1 && find(body[node]->def())->induction;
}

}  // namespace minicc
