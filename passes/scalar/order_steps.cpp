// A variable needs two registers, and a move between them, if its old value is read after its new
// one has been computed. `*p++` and `while (n--)` are like that, and folding likes to address
// everything from a pointer's old value.
//
//     %next = ptradd %p, 4                 %x = load [%p]
//     %x = load [%p]                 =>    %next = ptradd %p, 4
//     call @f(%next)                       call @f(%next)
//     %y = load [%p + 4]                   %y = load [%next]
//
// So a step moves down past the readers of the old value, and those that it cannot pass read the
// new one. The table runs this on generic code, and again as `place-increments`, since selection
// and pipelining make new readers. There it keeps the order that a machine without
// out-of-order execution was scheduled for. Linear in the size of the function.

#include "passes/scalar/order_steps.h"

#include <algorithm>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/machine/model.h"
#include "passes/analysis/code_size.h"

namespace minicc {

namespace {

/// How far a step moves down its block.
constexpr unsigned kLongestMove = 48;

/// Whether the operands are a value and a small constant.
bool hasConstantOperand(const Instruction& instruction) {
  return instruction.useCount() == 2 && instruction.use(0).isValue() &&
         !instruction.use(0).is({OperandFlag::Address, OperandFlag::Undef}) &&
         instruction.use(1).isImmediate() && isSmallOffset(instruction.use(1).number);
}

bool isStep(const Function& function, const Instruction& instruction) {
  Opcode meaning = function.info(instruction).meaning;
  return (meaning == Opcode::Add || meaning == Opcode::PointerAdd) &&
         hasConstantOperand(instruction);
}

void sink(Function& function, Instruction& step) {
  auto reads = [](const Instruction& user, const Operand& x) {
    return std::ranges::any_of(user.uses(),
                               [&](const Operand& use) { return use.isValue() && use.id == x.id; });
  };
  Instruction* lastReader = nullptr;
  Instruction* at = step.next;
  for (unsigned distance = 0; at->next && distance < kLongestMove && !reads(*at, step.def());
       ++distance, at = at->next) {
    if (reads(*at, step.use(0))) lastReader = at;
  }
  if (lastReader) function.moveBefore(step, *lastReader->next);
}

class Rebaser {
 public:
  Rebaser(Function& function, PassContext& context, const IdVector<ValueId, uint8_t>& isCarried)
      : function_(function),
        context_(context),
        isCarried_(isCarried),
        latest_(function.valueCount()) {}

  void run(const IdVector<BlockId, uint8_t>& hasStep) {
    const Dominators& dominators = context_.analyses.dominators();
    for (BlockId id : dominators.preOrder()) {
      for (; !undo_.empty() && !dominators.dominates(undo_.back().block, id); undo_.pop_back())
        latest_[undo_.back().old] = undo_.back().before;
      if (undo_.empty() && !hasStep[id]) continue;
      const Block& block = function_.block(id);
      for (Instruction& instruction : Forwards(block.firstNonPhi(), nullptr)) visit(instruction);
      if (block.successors.size() != 1) continue;
      for (Instruction& phi : function_.block(block.successor()).phis())
        recompute(phi.use(block.successors[0].index), block.terminator());
    }
  }

 private:
  /// The result of `step` is the old value plus `distance`.
  struct Stepped {
    Instruction* step = nullptr;
    int32_t distance = 0;
    bool isOfPhi = false;  ///< Other steps stand for their old values only in their own blocks.
  };
  struct Change {
    BlockId block;
    ValueId old;
    Stepped before;
  };

  const Stepped* find(const Operand& use, const Instruction& user) const {
    if (!use.isValue() || !latest_.contains(use.value())) return nullptr;
    const Stepped& found = latest_[use.value()];
    bool fits = found.step && use.type == found.step->type &&
                (found.isOfPhi || found.step->block == user.block);
    return fits ? &found : nullptr;
  }

  /// Makes `use` read the new value, if a constant of the instruction can make up for that.
  bool rebase(Instruction& user, Operand& use, const Stepped& stepped) {
    bool isEqualityTest =
        function_.info(user).meaning == Opcode::Branch && isEquality(user.condition);
    Operand* constant = use.isAddress()              ? &use
                        : use.is(OperandFlag::Index) ? &use - 1
                        : isStep(function_, user) || (isEqualityTest && hasConstantOperand(user))
                            ? &user.use(1)
                            : nullptr;
    if (!constant || !isSmallOffset(constant->number)) return false;
    int64_t factor = use.is(OperandFlag::Index)           ? use.number
                     : isEqualityTest && !use.isAddress() ? -1
                                                          : 1;
    int64_t adjusted = constant->number - stepped.distance * factor;
    if (!isSmallOffset(adjusted)) return false;
    constant->number = signExtend(adjusted, constant->type);
    use.id = stepped.step->def().id;
    // The new value is now needed even where it wraps.
    for (Instruction* each : {&user, stepped.step})
      each->flags.clear(InstructionFlag::NoSignedWrap);
    context_.count("uses moved to a stepped value");
    return true;
  }

  /// After its loop, the old value is cheaper to compute again than to keep in every iteration.
  void recompute(Operand& use, Instruction& before) {
    const Stepped* stepped = find(use, before);
    if (!stepped || stepped->step->block == before.block) return;
    Instruction& step = *stepped->step;
    const LoopForest& loops = context_.analyses.loops();
    LoopId loop = loops.loopOf(step.block);
    if (!loop || loops.contains(loops[loop], before.block)) return;
    context_.remarks.done(before.location, use.value(),
                          " computed again after its loop, to free a register in it");
    step.flags.clear(InstructionFlag::NoSignedWrap);
    use.id = Builder(function_, before).binary(step.opcode, step.result(), -stepped->distance).id;
  }

  void visit(Instruction& instruction) {
    bool isCarriedStep = instruction.defCount == 1 && isCarried_[instruction.def().value()];
    Operand old = isCarriedStep ? instruction.use(0) : Operand();
    int32_t distance = isCarriedStep ? int32_t(instruction.use(1).number) : 0;
    for (Operand& use : instruction.uses()) {
      const Stepped* stepped = find(use, instruction);
      if (stepped && !rebase(instruction, use, *stepped)) recompute(use, instruction);
    }
    if (!isCarriedStep) return;
    Stepped stepped{&instruction, distance, function_.definition(old)->isPhi()};
    Stepped before = std::exchange(latest_[old.value()], stepped);
    if (stepped.isOfPhi) undo_.push_back({instruction.block, old.value(), before});
  }

  Function& function_;
  PassContext& context_;
  const IdVector<ValueId, uint8_t>& isCarried_;
  IdVector<ValueId, Stepped> latest_;
  std::vector<Change> undo_;
};

}  // namespace

void orderSteps(Function& function, PassContext& context) {
  bool isScheduled =
      function.form == Form::Selected && context.machine && context.machine->isInOrder();
  IdVector<ValueId, uint8_t> isCarried;  // a step whose result goes into a phi
  IdVector<BlockId, uint8_t> hasStep;
  for (BlockId block : function.blocks()) {
    // The first instruction after the phis may move, so it cannot mark their end.
    for (const Instruction* phi = function.block(block).first; phi->isPhi(); phi = phi->next) {
      for (const Operand& use : phi->uses()) {
        Instruction* step = function.definition(use);
        if (!step || !isStep(function, *step)) continue;
        isCarried.grow(function.valueCount());
        hasStep.grow(function.blockCount());
        hasStep[step->block] = true;
        if (!std::exchange(isCarried[use.value()], true) && !isScheduled) sink(function, *step);
      }
    }
  }
  if (!isCarried.empty()) Rebaser(function, context, isCarried).run(hasStep);
}

}  // namespace minicc
