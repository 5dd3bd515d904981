// Folding likes to address everything from a pointer's old value. But if that is still needed after
// the pointer has stepped on, the two need a register each, and a copy in each iteration.
//
//     %next = ptradd %p, 4                 %x = load [%p]
//     %x = load [%p]                 =>    %next = ptradd %p, 4
//     call @f(%next)                       call @f(%next)
//     %y = load [%p + 4]                   %y = load [%next]
//
// So a step moves down to its first use, and what still follows it is expressed from the new value.
// Linear in the size of the function.

#include "passes/scalar/order_steps.h"

#include "mir/ir/builder.h"

#include <algorithm>
#include <vector>

#include "passes/analysis/code_size.h"

namespace minicc {

namespace {

/// How far a step moves down its block.
constexpr unsigned kLongestMove = 48;

/// Adds a small constant to a phi.
bool isStep(const Function& function, const Instruction& instruction) {
  if (instruction.opcode != Opcode::Add && instruction.opcode != Opcode::PointerAdd) return false;
  const Instruction* old = function.definition(instruction.use(0));
  return old && old->isPhi() && instruction.use(1).isImmediate() &&
         isSmallOffset(instruction.use(1).number);
}

void moveToFirstUse(Function& function, Instruction& step) {
  auto usesStep = [&](const Operand& use) { return use.isValue() && use.id == step.def().id; };
  Instruction* user = step.next;
  for (unsigned distance = 0; user->next && std::ranges::none_of(user->uses(), usesStep);
       user = user->next) {
    if (++distance == kLongestMove) return;
  }
  function.moveBefore(step, *user);
}

class Rebaser {
 public:
  Rebaser(Function& function, PassContext& context, const IdVector<ValueId, uint8_t>& isCarried)
      : function_(function),
        context_(context),
        loops_(context.analyses.loops()),
        dominators_(context.analyses.dominators()),
        isCarried_(isCarried),
        latest_(function.valueCount()) {}

  void run() {
    for (BlockId block : dominators_.preOrder()) {
      for (; !undo_.empty() && !dominators_.dominates(undo_.back().block, block);
           undo_.pop_back()) {
        latest_[undo_.back().old] = undo_.back().before;
      }
      for (Instruction& instruction : function_.block(block).body()) visit(instruction);
      visitEnd(function_.block(block));
    }
  }

 private:
  /// `value` is the old value plus `distance`.
  struct Stepped {
    ValueId value;
    int64_t distance = 0;
  };
  struct Change {
    BlockId block;
    ValueId old;
    Stepped before;
  };

  void rebase(Operand& use, int64_t& offset) {
    if (!use.isValue() || !latest_[use.value()].value) return;
    auto [value, distance] = latest_[use.value()];
    use.id = value.index();
    offset = signExtend(offset - distance, use.type);
    context_.count("uses moved to a stepped value");
  }

  /// After its loop, the old value is cheaper to compute again than to keep in every iteration.
  void recompute(Operand& use, Instruction& before) {
    if (!use.isValue() || use.isAddress() || !latest_[use.value()].value) return;
    auto [value, distance] = latest_[use.value()];
    const Instruction& step = *function_.definition(value);
    LoopId loop = loops_.loopOf(step.block);
    if (!loop || loops_.contains(loops_[loop], before.block)) return;
    context_.remarks.done(before.location, use.value(),
                          " computed again after its loop, to free a register in it");
    use = Builder(function_, before).binary(step.opcode, step.result(), -distance);
  }

  void visitEnd(const Block& block) {
    for (Operand& use : block.terminator().uses()) recompute(use, block.terminator());
    if (block.successors.size() != 1) return;
    for (Instruction& phi : function_.block(block.successor()).phis()) {
      recompute(phi.use(block.successors[0].index), block.terminator());
    }
  }

  void visit(Instruction& instruction) {
    bool isAStep = isStep(function_, instruction);
    for (Operand& use : instruction.uses()) {
      if (use.isAddress() && isSmallOffset(use.number)) rebase(use, use.number);
      if (!isAStep) recompute(use, instruction);
    }
    if (!isAStep) return;
    ValueId old = instruction.use(0).value();
    Stepped stepped{instruction.def().value(), instruction.use(1).number};
    instruction.flags = {};  // other values will depend on it, even where it wraps
    rebase(instruction.use(0), instruction.use(1).number);
    if (isCarried_[stepped.value])
      undo_.push_back({instruction.block, old, std::exchange(latest_[old], stepped)});
  }

  Function& function_;
  PassContext& context_;
  const LoopForest& loops_;
  const Dominators& dominators_;
  const IdVector<ValueId, uint8_t>& isCarried_;
  IdVector<ValueId, Stepped> latest_;
  std::vector<Change> undo_;
};

}  // namespace

void orderSteps(Function& function, PassContext& context) {
  IdVector<ValueId, uint8_t> isCarried;  // into a phi
  std::vector<Instruction*> steps;
  for (BlockId block : function.blocks()) {
    for (const Instruction& phi : function.block(block).phis()) {
      for (const Operand& use : phi.uses()) {
        Instruction* step = function.definition(use);
        if (!step || !isStep(function, *step)) continue;
        isCarried.grow(function.valueCount());
        if (!std::exchange(isCarried[use.value()], true)) steps.push_back(step);
      }
    }
  }
  for (Instruction* step : steps) moveToFirstUse(function, *step);
  if (!isCarried.empty()) Rebaser(function, context, isCarried).run();
}

}  // namespace minicc
