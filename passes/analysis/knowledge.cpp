#include "passes/analysis/knowledge.h"

namespace minicc {

namespace {

/// How many of the latest facts about a value a comparison is checked against.
constexpr unsigned kFactsConsulted = 8;
/// Finding the cases of one edge means reading them all, so larger switches teach nothing.
constexpr uint32_t kLargestSwitchRead = 32;

}  // namespace

Known knownFromDefinition(const Function& function, const Operand& x) {
  const Instruction* source = function.definition(x);
  if (!source || !isInteger(source->type) || function.info(*source).family != Family::Arithmetic)
    return Known::anyOf(x.type);
  auto of = [](const Operand& use) {
    return use.isImmediate() ? Known::exactly(use.number) : Known::anyOf(use.type);
  };
  return knownResult(*source, of(source->use(0)), of(source->uses().back()));
}

Knowledge::Knowledge(const Function& function, Forwarding& forwarding)
    : function_(function), forwarding_(forwarding), values_(function.valueCount()) {}

void Knowledge::enter(BlockId id, const Dominators& dominators) {
  for (; !facts_.empty() && !dominators.dominates(facts_.back().block, id); facts_.pop_back()) {
    values_[facts_.back().value] = facts_.back().before;
  }
  const Block& block = function_.block(id);
  if (block.predecessors.size() != 1) return;
  auto [source, successor] = block.predecessors[0];
  const Instruction& terminator = function_.block(source).terminator();
  if (terminator.opcode == Opcode::Switch) return assumeCase(id, terminator, successor);
  if (terminator.opcode != Opcode::Branch) return;

  Condition condition = successor == 0 ? terminator.condition : negated(terminator.condition);
  assume(id, condition, terminator.use(0), terminator.use(1));
  assume(id, mirrored(condition), terminator.use(1), terminator.use(0));
}

void Knowledge::assumeCase(BlockId block, const Instruction& terminator, uint32_t successor) {
  if (successor == 0 || terminator.useCount() > kLargestSwitchRead) return;
  std::optional<Known> range;
  for (const Operand& each : terminator.uses().subspan(1)) {
    if (each.successor() != successor) continue;
    range = range.value_or(Known::exactly(each.number)).unionWith(Known::exactly(each.number));
  }
  if (!range) return;
  assume(block, Condition::SGe, terminator.use(0), Operand::ofInteger(terminator.type, range->min));
  assume(block, Condition::SLe, terminator.use(0), Operand::ofInteger(terminator.type, range->max));
}

void Knowledge::assume(BlockId block, Condition condition, const Operand& a, const Operand& b) {
  if (!a.isValue() || b.isUndef()) return;
  values_.grow(function_.valueCount());
  Entry& entry = values_[a.value()];
  facts_.push_back({block, a.value(), condition, b, entry});
  if (isInteger(a.type)) {
    entry.known = of(a).given(condition, of(b));
    entry.isLearned = true;
  }
  entry.newestFact = facts_.size() - 1;
}

Known Knowledge::learn(const Instruction& instruction) {
  Known known;
  if (instruction.isPhi()) {
    known = ofPhi(instruction);
  } else if (instruction.opcode == Opcode::Select) {
    // Each arm is chosen only where the condition says so, which bounds a minimum or a clamp.
    auto arm = [&](const Operand& chosen, Condition condition) {
      const Operand& a = instruction.use(0);
      const Operand& b = instruction.use(1);
      if (!chosen.isValue() || (chosen != a && chosen != b)) return of(chosen);
      return chosen == a ? of(a).given(condition, of(b)) : of(b).given(mirrored(condition), of(a));
    };
    known = arm(instruction.use(2), instruction.condition)
                .unionWith(arm(instruction.use(3), negated(instruction.condition)));
  } else if (function_.has(instruction, Trait::Conditional)) {
    known = Known::inRange(0, 1);
  } else if (isInteger(instruction.type) && instruction.opcode != Opcode::PointerAdd &&
             (function_.info(instruction).family == Family::Arithmetic ||
              instruction.opcode == Opcode::Copy)) {
    const Operand& last = instruction.uses().back();
    known = knownResult(instruction, of(instruction.use(0)), of(last));
  } else {
    return Known::anyOf(instruction.def().type);
  }
  values_.grow(function_.valueCount());
  values_[instruction.def().value()].known = known;
  values_[instruction.def().value()].isLearned = true;
  return known;
}

// Of what comes round a loop, no more is known yet than its last instruction says, and that a
// counter which cannot wrap moves one way.
Known Knowledge::ofPhi(const Instruction& phi) const {
  std::optional<Known> known;
  bool rises = false;
  bool falls = false;
  for (const Operand& use : phi.uses()) {
    const Instruction* step = function_.definition(use);
    if (step == &phi) continue;
    if (step && step->opcode == Opcode::Add && step->is(InstructionFlag::NoSignedWrap) &&
        step->use(1).isImmediate() && forwarding_.resolved(step->use(0)) == phi.result()) {
      (step->use(1).number < 0 ? falls : rises) = true;
    } else {
      Known brought = step && !isLearned(use) ? knownFromDefinition(function_, use) : of(use);
      known = known ? known->unionWith(brought) : brought;
    }
  }
  if (!known) return Known::anyOf(phi.type);
  if (!rises && !falls) return *known;
  return Known::inRange(falls ? smallestOf(phi.type) : known->min,
                        rises ? largestOf(phi.type) : known->max);
}

std::optional<bool> Knowledge::outcome(Condition condition, const Operand& a,
                                       const Operand& b) const {
  if (isInteger(a.type)) {
    if (a == b) return implies(Condition::Eq, condition);
    if (std::optional<bool> decided = decide(condition, of(a), of(b))) return decided;
  }
  if (!a.isValue() || !values_.contains(a.value())) return std::nullopt;
  uint32_t index = values_[a.value()].newestFact;
  for (unsigned i = 0; i < kFactsConsulted && index != kNoFact; ++i) {
    const Fact& fact = facts_[index];
    if (fact.other == b) {
      if (std::optional<bool> implied = implies(fact.condition, condition)) return implied;
    }
    index = fact.before.newestFact;
  }
  return std::nullopt;
}

}  // namespace minicc
