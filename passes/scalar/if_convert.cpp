// If-conversion runs both arms of a short branch, and picks the result with a select. A branch that
// the processor cannot predict costs far more than a few needless instructions.
//
//         branch slt %a, %b
//          /          \                  %d = sub %a, %b
//         |     %d = sub %a, %b    =>    %x = select slt %a, %b, 0, %d
//          \          /
//        %x = phi 0, %d
//
// Inner branches go first, so that a nest can collapse. Linear in the size of the function.

#include "passes/scalar/if_convert.h"

#include <algorithm>
#include <array>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/forwarding.h"
#include "mir/ir/variable_states.h"
#include "passes/analysis/speculation.h"
#include "passes/analysis/state_phi.h"
#include "passes/edit/returns.h"

namespace minicc {

namespace {

/// The most that the instructions of both arms and the selects may cost together. Beyond this, a
/// branch that happens to be predictable would lose too much.
constexpr uint32_t kBudget = 6;
/// A branch on the bits of a code, a hash or a cipher goes wrong every other time.
constexpr uint32_t kUnpredictableBudget = 14;
constexpr uint32_t kTooCostly = kUnpredictableBudget + 1;

uint32_t costOf(const Function& function, const Instruction& instruction) {
  if (!canRunAnywhere(function, instruction) || isFloat(instruction.type)) return kTooCostly;
  switch (instruction.opcode) {
    // Much of what narrow types cost goes once it is known which bits are demanded.
    case Opcode::Trunc:
    case Opcode::ZExt: return 0;
    case Opcode::And:
      return !instruction.use(1).isImmediate(UINT8_MAX) &&
             !instruction.use(1).isImmediate(UINT16_MAX);
    case Opcode::Mul:
    case Opcode::Compare: return 2;
    case Opcode::Select: return 3 + !instruction.use(2).isValue() + !instruction.use(3).isValue();
    case Opcode::SDiv:
    case Opcode::UDiv:
    case Opcode::SRem:
    case Opcode::URem:
    case Opcode::PopCount:
    case Opcode::ThreadAddress: return kTooCostly;
    default: return isInteger(instruction.def().type) ? 1 : kTooCostly;
  }
}

/// `if (a >= b) a -= b` finds one digit of a quotient or a root, which is as good as random.
bool subtractsComparands(const Block& arm, const Instruction& branch) {
  for (const Instruction& each : arm.body()) {
    if (each.opcode == Opcode::Sub && each.use(1).isValue() &&
        std::ranges::is_permutation(each.uses(), branch.uses()))
      return true;
  }
  return false;
}

/// Whether `x` is computed from `source` in a few steps.
bool dependsOn(const Function& function, const Operand& x, const Instruction& source,
               unsigned depth = 5) {
  const Instruction* definition = function.definition(x);
  if (!definition || definition->isPhi() || depth == 0) return definition == &source;
  return definition->useCount() <= 2 &&
         std::ranges::any_of(definition->uses(), [&](const Operand& use) {
           return dependsOn(function, use, source, depth - 1);
         });
}

/// `if (a[i] < a[best]) best = i` seldom holds, and as a select it would make each iteration wait
/// for the load of the one before.
bool findsBestElement(const Function& function, const Instruction& branch, const Operand& kept,
                      const Operand& other) {
  const Instruction* best = function.definition(kept);
  if (!best || !best->isPhi() || !other.isValue() || dependsOn(function, other, *best))
    return false;
  return std::ranges::any_of(branch.uses(), [&](const Operand& use) {
    const Instruction* load = function.definition(use);
    return load && load->opcode == Opcode::Load && dependsOn(function, load->use(0), *best);
  });
}

/// Whether `x` comes from `phi` in a few steps, of which one is a shift.
bool isShiftOf(const Function& function, const Operand& x, const Instruction& phi,
               unsigned depth = 5) {
  const Instruction* source = function.definition(x);
  if (!source || source == &phi || depth == 0 || source->useCount() > 2 || source->address())
    return false;
  if (function.has(*source, Trait::Shift)) return dependsOn(function, source->use(0), phi);
  return std::ranges::any_of(
      source->uses(), [&](const Operand& use) { return isShiftOf(function, use, phi, depth - 1); });
}

/// Whether `x` is a word that a loop shifts along, or bits picked out of one.
bool isShiftedAlong(const Function& function, const Operand& x, unsigned depth = 5) {
  using enum Opcode;
  constexpr Opcode kPickBits[] = {And, Xor, LShr, AShr, ZExt, SExt, Trunc};
  const Instruction* source = function.definition(x);
  if (!source || depth == 0 || !(source->isPhi() || std::ranges::count(kPickBits, source->opcode)))
    return false;
  return std::ranges::any_of(source->uses(), [&](const Operand& use) {
    return source->isPhi() ? isShiftOf(function, use, *source)
                           : isShiftedAlong(function, use, depth - 1);
  });
}

/// One side of a branch.
struct Arm {
  BlockId block;  ///< None if the edge leads straight to the join.
  Edge toJoin;
};

class IfConverter {
 public:
  IfConverter(Function& function, PassContext& context)
      : function_(function), context_(context), forwarding_(function) {}

  void run() {
    std::span<const BlockId> order = context_.analyses.reversePostOrder();
    if (context_.options.level >= 2) findStates(order);
    for (size_t i = order.size(); i-- > 0;) {
      const Block& head = function_.block(order[i]);
      if (head.isRemoved || head.terminator().opcode != Opcode::Branch) continue;
      if (onlyReturns(head.successor(0)) && onlyReturns(head.successor(1)))
        joinReturns(function_, std::array{head.successor(0), head.successor(1)});
      Arm arms[] = {armAt(head.successors[0]), armAt(head.successors[1])};

      if (arms[0].toJoin.block == arms[1].toJoin.block && pays(head.terminator(), arms))
        convert(order[i], arms);
    }
    forwarding_.apply();
  }

 private:
  /// Marks the phis that lead to a switch. A branch that sets one to a constant can be threaded
  /// to its case.
  void findStates(std::span<const BlockId> order) {
    std::vector<const Instruction*> pending;
    for (BlockId block : order) {
      if (const Instruction* phi = statePhiOf(function_, function_.block(block).terminator()))
        pending.push_back(phi);
    }
    if (!pending.empty()) isState_.grow(function_.instructionCount());
    while (!pending.empty()) {
      const Instruction* phi = pending.back();
      pending.pop_back();
      if (!phi || !phi->isPhi() || std::exchange(isState_[phi->id], true)) continue;
      for (const Operand& use : phi->uses()) pending.push_back(function_.definition(use));
    }
  }

  /// Whether the block computes a little, and returns an integer.
  bool onlyReturns(BlockId id) const {
    const Block& block = function_.block(id);
    const Instruction& exit = block.terminator();
    if (exit.opcode != Opcode::Return || exit.useCount() != 1 || !isInteger(exit.use(0).type) ||
        block.predecessors.size() != 1 || !isShort(block)) {
      return false;
    }
    uint32_t cost = 0;
    for (const Instruction& instruction : block.body()) cost += costOf(function_, instruction);
    return cost < kBudget;
  }

  Arm armAt(Edge edge) const {
    const Block& block = function_.block(edge.block);
    bool isArm = block.predecessors.size() == 1 && !block.hasPhis() &&
                 block.terminator().opcode == Opcode::Jump;
    return isArm ? Arm{edge.block, block.successors[0]} : Arm{{}, edge};
  }

  /// Floats have no conditional move, but a minimum and a maximum.
  uint32_t costOfSelect(const Instruction& branch, const Operand& x, const Operand& y) const {
    if (x == y || x.isUndef() || y.isUndef()) return 0;
    if (isInteger(x.type)) return x.isValue() || y.isValue() ? 2 : 3;
    using enum Condition;
    bool isStrict = branch.condition >= FLt && branch.condition <= FNotGt;
    bool picksComparand =
        (x == branch.use(0) && y == branch.use(1)) || (x == branch.use(1) && y == branch.use(0));
    return isStrict && picksComparand ? 1 : kTooCostly;
  }

  bool pays(const Instruction& branch, const Arm (&arms)[2]) {
    uint32_t cost = 0;
    for (const Arm& arm : arms) {
      if (!arm.block) continue;
      for (const Instruction& instruction : function_.block(arm.block).body()) {
        cost += costOf(function_, instruction);
        if (cost >= kTooCostly) return false;
      }
    }
    bool isPredictable = branch.flags.has({InstructionFlag::Likely, InstructionFlag::Unlikely});
    for (const Instruction& phi : function_.block(arms[0].toJoin.block).phis()) {
      const Operand& x = phi.use(arms[0].toJoin.index);
      const Operand& y = phi.use(arms[1].toJoin.index);
      cost += costOfSelect(branch, x, y);
      if (isState_.contains(phi.id) && isState_[phi.id] && x != y &&
          (x.isImmediate() || y.isImmediate())) {
        context_.remarks.missed(branch, "not turned into a select: it decides a switch");
        return false;
      }
      isPredictable |=
          findsBestElement(function_, branch, x, y) || findsBestElement(function_, branch, y, x);
    }
    auto isDataBit = [&](const Operand& x) { return isShiftedAlong(function_, x); };
    auto findsDigit = [&](const Arm& arm) {
      return arm.block && subtractsComparands(function_.block(arm.block), branch);
    };
    if (cost > kBudget &&
        (cost > kUnpredictableBudget || (std::ranges::none_of(branch.uses(), isDataBit) &&
                                         std::ranges::none_of(arms, findsDigit)))) {
      context_.remarks.missed(branch,
                              "not turned into a select: the choice costs more than a branch");
      return false;
    }
    if (isPredictable) {
      context_.remarks.missed(branch, "not turned into a select: the branch is predictable");
      return false;
    }
    return true;
  }

  void convert(BlockId head, const Arm (&arms)[2]) {
    Instruction& branch = function_.block(head).terminator();
    context_.remarks.done(branch, "branch turned into a select");
    context_.count("branches turned into selects");
    for (const Arm& arm : arms) {
      if (!arm.block) continue;
      for (Instruction& instruction : function_.block(arm.block).body())
        displace(function_, instruction, branch);
    }
    Builder builder(function_, branch);
    BlockId join = arms[0].toJoin.block;
    for (Instruction& phi : function_.block(join).phis()) {
      Operand& x = phi.use(arms[0].toJoin.index);
      Operand y = phi.use(arms[1].toJoin.index);
      if (x.isUndef()) x = y;
      if (x != y && !y.isUndef())
        x = builder.select(branch.condition, branch.use(0), branch.use(1), x, y);
    }

    replaceWithJump(function_, head, 0);
    if (arms[1].block) removeBlock(function_, arms[1].block);
    if (arms[0].block) mergeSuccessor(function_, head);
    // Joining the blocks makes `head` an arm for an outer branch. A long join could never be one.
    const Block& rest = function_.block(join);
    if (rest.predecessors.size() != 1 || join == head || !isShort(rest)) return;
    for (Instruction& phi : rest.phis()) forwarding_.replaceAndErase(phi, phi.use(0));
    mergeSuccessor(function_, head);
  }

  static bool isShort(const Block& block) {
    const Instruction* instruction = block.firstNonPhi();
    for (uint32_t i = 0; i < kBudget && instruction; ++i) instruction = instruction->next;
    return !instruction;
  }

  Function& function_;
  PassContext& context_;
  Forwarding forwarding_;
  IdVector<InstructionId, uint8_t> isState_;
};

}  // namespace

void convertIfs(Function& function, PassContext& context) { IfConverter(function, context).run(); }

}  // namespace minicc
