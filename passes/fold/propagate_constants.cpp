// Sparse conditional constant propagation (Wegman and Zadeck, 1991).
//
//     loop:  %mode = phi 0, %next
//            branch eq %mode, 0, latch, change       `change` never runs, so %mode is 0,
//     latch: %next = phi %mode, 1 from change        so `change` never runs
//
// Folding cannot break into such a circle. This pass starts from the other end: no edge runs and no
// value has been seen, until shown otherwise. A value can only go from unseen to one constant to
// varying, so each instruction is visited a few times for each of its operands.

#include "passes/fold/propagate_constants.h"

#include <functional>
#include <vector>

#include "mir/ir/evaluate.h"
#include "mir/ir/forwarding.h"

namespace minicc {

namespace {

class Propagation {
 public:
  explicit Propagation(Function& function)
      : function_(function),
        states_(function.valueCount()),
        newestUse_(function.valueCount(), kNoUse),
        edgesFollowed_(function.blockCount()),
        isReached_(function.blockCount()) {}

  void solve() {
    reach(function_.entry());
    while (!blocks_.empty() || !changed_.empty()) {
      if (!blocks_.empty()) {
        BlockId block = blocks_.back();
        blocks_.pop_back();
        enter(block);
        continue;
      }
      ValueId value = changed_.back();
      changed_.pop_back();
      for (uint32_t i = newestUse_[value]; i != kNoUse; i = uses_[i].older) {
        Instruction& user = *uses_[i].user;
        user.isPhi() ? lower(user.def(), states_[value]) : visit(user);
      }
    }
  }

  /// Returns how many values were constant.
  uint32_t replaceConstants(Remarks& remarks) {
    Forwarding forwarding(function_);
    uint32_t count = 0;
    for (uint32_t i = 0; i < states_.size(); ++i) {
      if (!states_[ValueId(i)].isConstant()) continue;
      Instruction& definition = *function_.definition(ValueId(i));
      remarks.done(definition, ValueId(i), " is the same constant on every path that can run");
      forwarding.replaceAndErase(definition, states_[ValueId(i)]);
      ++count;
    }
    forwarding.apply();
    return count;
  }

 private:
  // The state of a value is no operand while unseen, a constant, or else kVarying.
  static constexpr Operand kVarying = Operand::undef(Type::None);
  static constexpr uint32_t kNoUse = UINT32_MAX;
  static constexpr uint32_t kAllEdges = UINT32_MAX;
  struct Use {
    Instruction* user;
    uint32_t older;
  };

  Operand stateOf(const Operand& use) const {
    return use.isValue() ? states_[use.value()] : use.isUndef() ? kVarying : use;
  }

  /// Only the uses of values that may yet change need to be remembered.
  void watch(const Operand& use, Instruction& user) {
    if (!use.isValue() || stateOf(use) == kVarying) return;
    uses_.push_back({&user, newestUse_[use.value()]});
    newestUse_[use.value()] = uses_.size() - 1;
  }

  void lower(const Operand& def, const Operand& seen) {
    Operand& state = states_[def.value()];
    if (!seen || state == seen || state == kVarying) return;
    state = state ? kVarying : seen;
    if (newestUse_[def.value()] != kNoUse) changed_.push_back(def.value());
  }

  void reach(BlockId block) {
    if (!std::exchange(isReached_[block], true)) blocks_.push_back(block);
  }

  void enter(BlockId block) {
    for (Instruction& instruction : Forwards(function_.block(block).firstNonPhi(), nullptr)) {
      if (isEvaluated(instruction) || !instruction.next) {
        for (const Operand& use : instruction.uses()) watch(use, instruction);
        visit(instruction);
      } else {
        for (const Operand& def : instruction.defs()) lower(def, kVarying);
      }
    }
  }

  bool isEvaluated(const Instruction& instruction) const {
    return function_.info(instruction).family == Family::Arithmetic ||
           instruction.opcode == Opcode::Copy || instruction.opcode == Opcode::Compare ||
           instruction.opcode == Opcode::Select;
  }

  void visit(const Instruction& instruction) {
    if (!instruction.next) return visitTerminator(instruction);
    bool isSelect = instruction.opcode == Opcode::Select;
    Operand a = stateOf(instruction.use(0));
    Operand b = stateOf(isSelect ? instruction.use(1) : instruction.uses().back());
    if (!a || !b) return;
    const Operand& def = instruction.def();
    if (!isSelect)
      return lower(
          def,
          evaluate(instruction, std::bind_front(&Propagation::stateOf, this)).value_or(kVarying));
    bool areKnown = a.isImmediate() && b.isImmediate();
    if (!areKnown || holds(instruction.condition, a, b)) lower(def, stateOf(instruction.use(2)));
    if (!areKnown || !holds(instruction.condition, a, b)) lower(def, stateOf(instruction.use(3)));
  }

  void visitTerminator(const Instruction& terminator) {
    const Block& block = function_.blockOf(terminator);
    uint32_t chosen = takenSuccessor(terminator, std::bind_front(&Propagation::stateOf, this))
                          .value_or(kAllEdges);
    std::optional<uint32_t> before = std::exchange(edgesFollowed_[terminator.block], chosen);
    if (before == chosen) return;
    for (uint32_t i = 0; i < block.successors.size(); ++i) {
      if (i == before || (chosen != kAllEdges && i != chosen)) continue;
      Edge edge = block.successors[i];
      for (Instruction& phi : function_.block(edge.block).phis()) {
        watch(phi.use(edge.index), phi);
        lower(phi.def(), stateOf(phi.use(edge.index)));
      }
      reach(edge.block);
    }
  }

  Function& function_;
  IdVector<ValueId, Operand> states_;
  IdVector<ValueId, uint32_t> newestUse_;
  std::vector<Use> uses_;
  IdVector<BlockId, std::optional<uint32_t>> edgesFollowed_;
  IdVector<BlockId, uint8_t> isReached_;
  std::vector<BlockId> blocks_;
  std::vector<ValueId> changed_;
};

}  // namespace

// The branches that this decides are left for the next fold to remove.
void propagateConstants(Function& function, PassContext& context) {
  // Without a cycle, folding finds all the same constants.
  if (!context.analyses.depthFirstOrder().hasCycles()) return;
  Propagation propagation(function);
  propagation.solve();
  context.count("values found constant", propagation.replaceConstants(context.remarks));
}

}  // namespace minicc
