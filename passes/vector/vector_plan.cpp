// Iterations can run side by side if all that one hands to the next is a counter or a reduction,
// and if none touches memory that one of the next few writes, or writes what they touch.
//
// The second condition has an exception. Each vector instruction finishes all its lanes before the
// next starts, so an access may depend on one that is above it in the loop: a[i] = a[i + 1] is
// fine.

#include "passes/vector/vector_plan.h"

#include <algorithm>

#include "passes/analysis/speculation.h"

namespace minicc {

namespace {

bool contains(std::span<const Operand> values, const Operand& use) {
  return use.isValue() && std::ranges::count(values, use.plain()) != 0;
}

/// Whether a select of integers picks one of the two that it compares for their order.
bool isMinOrMax(const Instruction& select) {
  return select.opcode == Opcode::Select && isInteger(select.type) &&
         !isEquality(select.condition) &&
         std::ranges::is_permutation(select.uses().first(2), select.uses().last(2));
}

class Planner {
 public:
  Planner(Function& function, const LoopView& loop, const IdVector<ValueId, int32_t>& useCounts,
          VectorPlan& plan)
      : function_(function), loop_(loop), useCounts_(useCounts), plan_(plan) {}

  const char* run(const AliasAnalysis& aliases) {
    if (const char* obstacle = findAccesses()) return obstacle;
    if (const char* obstacle = classifyPhis()) return obstacle;
    if (hasOtherResults()) return "a value of its last iteration is used after it";
    findWork();
    return findDependences(aliases);
  }

 private:
  const char* findAccesses() {
    for (Instruction& access : loop_.header().body()) {
      if (onlyComputes(function_, access)) continue;
      if ((access.opcode != Opcode::Load && access.opcode != Opcode::Store) ||
          isVector(access.type) || access.access().isOrdered()) {
        return "it does more than load, compute and store";
      }
      const Access& each = plan_.accesses.emplace_back(loop_, access);
      if (!each.writes && loop_.isInvariant(*access.address())) continue;
      if (plan_.direction == 0) plan_.direction = each.address && each.stride() < 0 ? -1 : 1;
      if (!each.address || !each.address->base || each.stride() != plan_.direction * each.size) {
        return "it does not go through its arrays element by element";
      }
    }
    return plan_.direction == 0 ? "it goes through no array" : nullptr;
  }

  Operand nextValueOf(const Instruction& phi) const { return phi.use(1 - loop_.entryIndex()); }

  const char* classifyPhis() {
    for (Instruction& phi : loop_.header().phis()) {
      if (std::optional<InductionVariable> counter = inductionVariableAt(loop_, phi)) {
        plan_.counters.push_back(*counter);
      } else if (!isInteger(phi.type)) {
        return "it carries a float, whose rounding depends on the order";
      } else if (std::optional<Reduction> reduction = findReduction(phi)) {
        plan_.reductions.push_back(*reduction);
      } else {
        return "each iteration needs a result of the one before";
      }
    }
    return nullptr;
  }

  /// Follows the phi's value forwards. Each instruction that it reaches must gather into it, by the
  /// same operation, or choose between two such partial results.
  std::optional<Reduction> findReduction(Instruction& phi) const {
    std::vector<Operand> partial{phi.result()};
    auto isPartial = [&](const Operand& use) { return contains(partial, use); };
    std::optional<Opcode> operation;
    for (const Instruction& link : loop_.header().body()) {
      auto count = std::ranges::count_if(link.uses(), isPartial);
      if (count == 0) continue;
      Opcode kind =
          link.opcode == Opcode::Sub && isPartial(link.use(0)) ? Opcode::Add : link.opcode;
      bool chooses =
          kind == Opcode::Select && count == 2 && isPartial(link.use(2)) && isPartial(link.use(3));
      if (!chooses) {
        bool gathers =
            kind == Opcode::Select
                ? isMinOrMax(link) && count == 2 && !operation
                : count == 1 && genericInfo(kind).is(Trait::Associative) && kind != Opcode::Mul;
        if (!gathers || operation.value_or(kind) != kind) return std::nullopt;
        operation = kind;
      }
      partial.push_back(link.result());
    }
    for (const Instruction& other : loop_.header().phis()) {
      if (isPartial(nextValueOf(other)) != (&other == &phi)) return std::nullopt;
    }
    if (!operation || (operation == Opcode::Select && partial.size() != 2)) return std::nullopt;
    if (nextValueOf(phi) != partial.back()) return std::nullopt;
    return Reduction{&phi, function_.definition(partial.back()), *operation};
  }

  /// Whether anything but a counter or the whole of a reduction is used after the loop.
  bool hasOtherResults() const {
    std::vector<Operand> known;
    for (const InductionVariable& counter : plan_.counters) {
      known.insert(known.end(), {counter.phi->result(), counter.increment->result()});
    }
    for (const Reduction& reduction : plan_.reductions) known.push_back(reduction.last->result());
    int32_t usesElsewhere = 0;
    for (const Instruction& instruction : loop_.header().instructions()) {
      for (const Operand& def : instruction.defs()) {
        if (!contains(known, def)) usesElsewhere += useCounts_[def.value()];
      }
      for (const Operand& use : instruction.uses()) {
        usesElsewhere -= !loop_.isInvariant(use) && !contains(known, use);
      }
    }
    return usesElsewhere != 0;
  }

  /// The low bits of most results need only the low bits of the operands, so `int` arithmetic on
  /// bytes can often be done in lanes of one byte.
  static unsigned laneSizeFor(const Instruction& instruction) {
    using enum Opcode;
    switch (instruction.opcode) {
      case Phi:
      case Copy:
      case Add:
      case Sub:
      case Neg:
      case Not:
      case And:
      case Or:
      case Xor:
      case SExt:
      case ZExt:
      case Trunc: return 1;
      case Mul:
      case Shl: return sizeOf(Type::I16);
      default: return sizeOf(instruction.type);
    }
  }

  void findWork() {
    std::vector<Operand> needed;
    for (const Reduction& reduction : plan_.reductions) {
      needed.push_back(reduction.last->result());
      plan_.laneSize = std::max({plan_.laneSize, sizeOf(reduction.phi->type), sizeOf(Type::I32)});
    }
    for (Instruction& instruction : loop_.header().reversed()) {
      bool isNeeded = instruction.defCount ? contains(needed, instruction.def())
                                           : instruction.opcode == Opcode::Store;
      if (!isNeeded) continue;
      plan_.work.push_back(&instruction);
      plan_.laneSize = std::max(plan_.laneSize, laneSizeFor(instruction));
      for (const Operand& use : instruction.uses()) {
        if (!use.isAddress() && !instruction.isPhi()) needed.push_back(use);
      }
    }
    std::ranges::reverse(plan_.work);
  }

  const char* findDependences(const AliasAnalysis& aliases) {
    for (const Access& later : plan_.accesses) {
      for (const Access& earlier :
           std::span(plan_.accesses).first(&later - plan_.accesses.data())) {
        auto [kind, distance] = findDependence(later, earlier, 1, plan_.trips, &aliases);
        if (kind == MemoryDependence::Unknown) return "its arrays may overlap";
        if (kind == MemoryDependence::NeedsCheck) plan_.mayOverlap.emplace_back(&earlier, &later);
        if (kind == MemoryDependence::AtDistance)
          plan_.dependenceDistance = std::min(plan_.dependenceDistance, distance);
      }
    }
    return plan_.dependenceDistance < plan_.laneCount()
               ? "an iteration depends on what one of the last few left in memory"
               : nullptr;
  }

  Function& function_;
  const LoopView& loop_;
  const IdVector<ValueId, int32_t>& useCounts_;
  VectorPlan& plan_;
};

}  // namespace

const char* planVectors(Function& function, const LoopView& loop, const AliasAnalysis& aliases,
                        const IdVector<ValueId, int32_t>& useCounts, VectorPlan& plan) {
  return Planner(function, loop, useCounts, plan).run(aliases);
}

}  // namespace minicc
