// Iterations can run side by side if all that one hands to the next is a counter, a reduction or
// a value that owes nothing to earlier ones, and if none touches memory that one of the next few
// writes, or writes what they touch.
//
// The second condition has an exception. Each vector instruction finishes all its lanes before the
// next starts, so an access may depend on one that is above it in the loop: a[i] = a[i + 1] is
// fine.
//
// Where the loop branches, every lane goes both ways. So a load must be of memory that is sure to
// be there, and a store of memory that the iteration writes in any case: to write an old value back
// could fault, or undo the work of another thread.

#include "passes/vector/vector_plan.h"

#include <algorithm>

#include "passes/analysis/speculation.h"

namespace minicc {

namespace {

constexpr int64_t kRecentIterations = 16;

bool contains(std::span<const Operand> values, const Operand& use) {
  return use.isValue() && std::ranges::count(values, use.plain()) != 0;
}

/// Whether a select picks one of the two that it compares for their order.
bool isMinOrMax(const Instruction& select) {
  return select.opcode == Opcode::Select &&
         (isInteger(select.type) ? !isEquality(select.condition)
                                 : signalsOnNan(select.condition)) &&
         std::ranges::is_permutation(select.uses().first(2), select.uses().last(2));
}

bool isSamePlace(const Access& a, const Access& b) {
  if (a.size != b.size) return false;
  if (!a.address || !b.address) return *a.instruction->address() == *b.instruction->address();
  return a.address->start == b.address->start && a.stride() == b.stride();
}

class Planner {
 public:
  Planner(const LoopView& loop, const AliasAnalysis& aliases, VectorPlan& plan)
      : function_(loop.function()), loop_(loop), aliases_(aliases), plan_(plan) {}

  const char* run(const IdVector<ValueId, int32_t>& useCounts) {
    if (const char* obstacle = findAccesses()) return obstacle;
    if (const char* obstacle = classifyPhis()) return obstacle;
    plan_.lastValues = findLastValues(plan_, useCounts);
    for (const Instruction* phi : plan_.delays) {
      if (!contains(plan_.lastValues, nextValueOf(*phi)))
        plan_.lastValues.push_back(nextValueOf(*phi));
    }
    for (const Operand& value : plan_.lastValues) {
      if (contains(partialResults_, value)) return "a part of a total is used after it";
    }
    for (const Access& access : plan_.accesses) {
      if (mayRunInEveryLane(access)) continue;
      return access.writes ? "only some iterations make a store"
                           : "only some iterations make a load, which may fault in the others";
    }
    return findDependences();
  }

 private:
  const char* findAccesses() {
    int upwards = 0;
    bool hasArray = false;
    for (BlockId block : loop_.blocks()) {
      for (Instruction& each : function_.block(block).instructions()) {
        plan_.instructions.push_back(&each);
        if (isOfVectors(function_, each)) return "it works on vectors already";
        if (each.isPhi() || each.opcode == Opcode::Jump || each.opcode == Opcode::Branch ||
            onlyComputes(function_, each)) {
          continue;
        }
        if (!isLoadOrStore(each) || each.access().isOrdered())
          return "it does more than load, compute and store";
        const Access& access = plan_.accesses.emplace_back(loop_, each);
        if (!access.writes && loop_.isInvariant(*each.address())) continue;
        if (!access.address || !access.address->base || std::abs(access.stride()) < access.size)
          return "it does not go through its arrays by constant steps";
        upwards += access.stride() > 0 ? 1 : -1;
        hasArray = true;
      }
    }
    plan_.direction = upwards < 0 ? -1 : 1;
    return hasArray ? nullptr : "it goes through no array";
  }

  bool mayRunInEveryLane(const Access& access) const {
    std::vector<BlockId> blocks;
    for (const Access& other : plan_.accesses) {
      if (isSamePlace(access, other) && (other.writes || !access.writes))
        blocks.push_back(other.instruction->block);
    }
    return coversAllPaths(loop_, blocks) || (!access.writes && staysInItsObject(access));
  }

  bool staysInItsObject(const Access& load) const {
    if (loop_.isInvariant(*load.instruction->address()))
      return aliases_.isAlwaysReadable(aliases_.placeOf(*load.instruction));
    const auto& [offset, terms] = load.address->start;
    if (terms.size() != 1 || terms[0] != Sum::Term{terms[0].value} ||
        plan_.trips.greatest > INT32_MAX)
      return false;
    int64_t sweep = load.stride() * int64_t(plan_.trips.greatest - 1);
    Operand lowest = terms[0].value.at(offset + std::min<int64_t>(sweep, 0));
    return aliases_.isAlwaysReadable({lowest, std::abs(sweep) + load.size, {}});
  }

  Operand nextValueOf(const Instruction& phi) const { return phi.use(1 - loop_.entryIndex()); }

  bool isUsedInside(const Operand& value) const {
    return std::ranges::any_of(plan_.instructions, [&](const Instruction* user) {
      return std::ranges::any_of(user->uses(),
                                 [&](const Operand& use) { return contains({&value, 1}, use); });
    });
  }

  const char* classifyPhis() {
    std::vector<Instruction*> others;
    for (Instruction& phi : loop_.header().phis()) {
      if (std::optional<InductionVariable> counter = inductionVariableAt(loop_, phi)) {
        plan_.counters.push_back(*counter);
      } else if (std::optional<Reduction> reduction = findReduction(phi); !reduction) {
        others.push_back(&phi);
      } else if (isFloat(phi.type) && !function_.is(FunctionFlag::ReordersFloats)) {
        return "it carries a float, whose rounding depends on the order";
      } else {
        plan_.reductions.push_back(*reduction);
      }
    }
    while (!others.empty()) {
      auto phi = std::ranges::find_if(others, [&](auto* each) { return isDelay(*each); });
      if (phi == others.end()) return "each iteration needs a result of the one before";
      plan_.delays.push_back(*phi);
      others.erase(phi);
    }
    return nullptr;
  }

  /// Whether the phi's next value is made before the first store, of what does not depend on the
  /// order of the iterations.
  bool isDelay(const Instruction& phi) const {
    if (loop_.blocks().size() != 1) return false;
    std::vector<Operand> tainted;
    for (const Instruction* each : plan_.instructions) {
      if (each->opcode == Opcode::Store || each->defCount == 0) break;
      auto isTainted = [&](const Operand& use) { return contains(tainted, use); };
      bool isCounter = std::ranges::any_of(plan_.counters, [&](const InductionVariable& counter) {
        return each == counter.phi || each == counter.increment;
      });
      if (each->isPhi() ? !isCounter && std::ranges::count(plan_.delays, each) == 0
                        : std::ranges::any_of(each->uses(), isTainted)) {
        tainted.push_back(each->result());
      } else if (each->result() == nextValueOf(phi)) {
        return !isCounter;
      }
    }
    return false;
  }

  /// How `link` gathers into its one use that is a partial result, if it does.
  static std::optional<Opcode> operationOf(const Instruction& link, bool isFirstPartial) {
    using enum Opcode;
    if (isFirstPartial && (link.opcode == Sub || link.opcode == FSub))
      return link.opcode == Sub ? Add : FAdd;
    bool gathers = link.opcode == FAdd || link.opcode == FMul ||
                   (genericInfo(link.opcode).is(Trait::Associative) && link.opcode != PointerAdd);
    return gathers ? std::optional(link.opcode) : std::nullopt;
  }

  /// Follows the phi's value forwards. Each instruction that it reaches must gather into it, by the
  /// same operation, or choose between such partial results.
  std::optional<Reduction> findReduction(Instruction& phi) {
    std::vector<Operand> partial{phi.result()};
    auto isPartial = [&](const Operand& use) { return contains(partial, use); };
    std::optional<Opcode> operation;
    bool isConditional = false;
    const Instruction* narrowed = nullptr;
    for (const Instruction* link : plan_.instructions) {
      auto count = std::ranges::count_if(link->uses(), isPartial);
      if (count == 0 || (link->isPhi() && link->block == phi.block)) continue;
      if (link->opcode == Opcode::Trunc && !narrowed && link->use(0) == nextValueOf(phi) &&
          !isUsedInside(link->result())) {
        narrowed = link;
        continue;
      }
      bool chooses = link->isPhi() ? count == link->useCount()
                                   : link->opcode == Opcode::Select && count == 2 &&
                                         isPartial(link->use(2)) && isPartial(link->use(3));
      if (!chooses) {
        std::optional<Opcode> kind;
        if (count == 1) kind = operationOf(*link, isPartial(link->use(0)));
        if (count == 2 && isMinOrMax(*link) && !operation) kind = Opcode::Select;
        if (!kind || operation.value_or(*kind) != kind) return std::nullopt;
        operation = kind;
      }
      isConditional |= chooses;
      partial.push_back(link->result());
    }
    for (const Instruction& other : loop_.header().phis()) {
      if (isPartial(nextValueOf(other)) != (&other == &phi)) return std::nullopt;
    }
    if (!operation || (operation == Opcode::Select && partial.size() != 2)) return std::nullopt;
    if (nextValueOf(phi) != partial.back()) return std::nullopt;
    partialResults_.insert(partialResults_.end(), partial.begin(), partial.end() - 1);
    return Reduction{&phi, function_.definition(partial.back()), *operation, isConditional,
                     narrowed};
  }

  const char* findDependences() {
    for (const Access& later : plan_.accesses) {
      for (const Access& earlier :
           std::span(plan_.accesses).first(&later - plan_.accesses.data())) {
        auto [kind, distance] = findDependence(later, earlier, 1, plan_.trips, &aliases_);
        if (kind == MemoryDependence::Unknown) return "its arrays may overlap";
        // A load that straddles two recent stores has to wait for both to reach the cache.
        if (later.writes && !earlier.writes && distance < kRecentIterations) distance &= -distance;
        if (kind == MemoryDependence::AtDistance)
          plan_.dependenceDistance = std::min(plan_.dependenceDistance, distance);
        if (kind != MemoryDependence::NeedsCheck) continue;
        if (later.address->start == earlier.address->start)
          return "it goes through one array by two different steps";
        plan_.mayOverlap.emplace_back(&earlier, &later);
      }
    }
    return nullptr;
  }

  Function& function_;
  const LoopView& loop_;
  const AliasAnalysis& aliases_;
  VectorPlan& plan_;
  std::vector<Operand> partialResults_;  ///< Of the reductions, without the last of each.
};

}  // namespace

std::vector<Operand> findLastValues(const VectorPlan& plan,
                                    const IdVector<ValueId, int32_t>& useCounts) {
  std::vector<Operand> known;
  for (const InductionVariable& counter : plan.counters)
    known.insert(known.end(), {counter.phi->result(), counter.increment->result()});
  for (const Reduction& total : plan.reductions) {
    known.push_back(total.last->result());
    if (total.narrowed) known.push_back(total.narrowed->result());
  }
  std::vector<uint32_t> usedInside;
  for (const Instruction* user : plan.instructions) {
    for (const Operand& use : user->uses()) {
      if (use.isValue()) usedInside.push_back(use.id);
    }
  }
  std::vector<Operand> values;
  for (const Instruction* each : plan.instructions) {
    if (each->defCount != 0 && !contains(known, each->def()) &&
        std::ranges::count(usedInside, each->def().id) != useCounts[each->def().value()]) {
      values.push_back(each->result());
    }
  }
  return values;
}

// The blocks are in an order in which each comes after its predecessors, and the latch last.
bool coversAllPaths(const LoopView& loop, std::span<const BlockId> blocks) {
  std::vector<BlockId> reached;
  auto isReached = [&](Edge edge) { return std::ranges::count(reached, edge.block) != 0; };
  for (BlockId block : loop.blocks()) {
    if (std::ranges::count(blocks, block) != 0) continue;
    if (block == loop.blocks().front() ||
        std::ranges::any_of(loop.function().block(block).predecessors, isReached)) {
      reached.push_back(block);
    }
  }
  return reached.empty() || reached.back() != loop.blocks().back();
}

const char* planVectors(const LoopView& loop, const AliasAnalysis& aliases,
                        const IdVector<ValueId, int32_t>& useCounts, VectorPlan& plan) {
  return Planner(loop, aliases, plan).run(useCounts);
}

}  // namespace minicc
