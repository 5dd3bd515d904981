#include "passes/pipeliner/counted_loop.h"

#include <algorithm>
#include <tuple>

namespace minicc {

namespace {

/// A longer body keeps a processor busy by itself, and the scheduler's work grows faster than it.
constexpr uint32_t kLargestLoop = 200;
/// Steps and offsets up to these sizes leave an adjusted offset well within 32 bits.
constexpr int64_t kLargestStep = 1 << 16;
constexpr int64_t kLargestOffset = 1 << 28;
constexpr size_t kMostTerms = 4;

int64_t wrappingSum(int64_t a, int64_t b, int64_t factor) {
  return int64_t(uint64_t(a) + uint64_t(b) * uint64_t(factor));
}

bool isWithin(int64_t number, int64_t bound) { return number >= -bound && number <= bound; }

/// The constant that `instruction` adds to its first use, if that is all it does.
std::optional<int64_t> constantStep(const Function& function, const Instruction& instruction) {
  Opcode meaning = function.info(instruction).meaning;
  if (meaning == Opcode::PointerAdd && instruction.useCount() == 1)
    return instruction.use(0).number;
  bool isSum = meaning == Opcode::Add || meaning == Opcode::Sub;
  if (!isSum || instruction.address() || !instruction.use(1).isImmediate()) return {};
  return wrappingSum(0, instruction.use(1).number, meaning == Opcode::Add ? 1 : -1);
}

}  // namespace

void Progression::add(const Progression& other, int64_t factor) {
  constant = wrappingSum(constant, other.constant, factor);
  stride = wrappingSum(stride, other.stride, factor);
  extendsExactly &= other.extendsExactly;
  for (const Term& term : other.terms) {
    auto same = std::ranges::find(terms, term.value, &Term::value);
    if (same == terms.end()) same = terms.insert(same, {term.value, 0});
    same->factor = wrappingSum(same->factor, term.factor, factor);
  }
  std::erase_if(terms, [](const Term& term) { return term.factor == 0; });
  std::ranges::sort(terms, {}, [](const Term& term) {
    return std::tuple(term.value.kind, term.value.id, term.value.type);
  });
}

std::optional<Obstacle> CountedLoop::findObstacle(const Function& function, BlockId id) {
  const Block& block = function.block(id);
  const Instruction& branch = block.terminator();
  if (function.info(branch).meaning != Opcode::Branch || !isInteger(branch.type) ||
      branch.address() || block.successor(0) == block.successor(1)) {
    return Obstacle{kNotCounted};
  }
  if (block.predecessors.size() != 2 || block.label) return Obstacle{"it has several ways in"};

  uint32_t size = 0;
  for (const Instruction* at = block.first; at; at = at->next) {
    if (++size > kLargestLoop) return Obstacle{"it is too long"};
    if (function.has(*at, Trait::Call)) return Obstacle{"it makes a call", at->location};
    if (function.has(*at, Trait::Opaque) || (at->address() && at->access().isOrdered())) {
      return Obstacle{"it has an instruction that must keep its order", at->location};
    }
  }
  return {};
}

CountedLoop::CountedLoop(Function& function, BlockId block)
    : function(function), block(block), backSuccessor(function.block(block).successor(0) != block) {
  for (Instruction& instruction : function.block(block).instructions()) {
    for (const Operand& def : instruction.defs()) {
      values.push_back({def.value(), &instruction, instruction.isPhi() ? kNoNode : size()});
    }
    if (!instruction.isPhi()) body.push_back(&instruction);
  }
  std::ranges::sort(values, {}, &LoopValue::id);

  for (LoopValue& value : values) {
    if (value.node == kNoNode) findInduction(value);
  }
  for (const Instruction* instruction : body) {
    if (instruction->defCount != 1 || !isInteger(instruction->type)) continue;
    values[find(instruction->def()) - values.data()].progression = evaluate(*instruction);
  }
  findCounter();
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

/// Recognizes a phi whose next value is itself plus constants.
void CountedLoop::findInduction(LoopValue& phi) {
  const Instruction& definition = *phi.definition;
  if (!isInteger(definition.type)) return;
  std::optional<Progression> result = progressionOf(initialValue(definition));
  if (!result) return;

  const LoopValue* next = find(nextValue(definition));
  uint32_t additions = 0;
  for (const LoopValue* at = next; at != &phi; at = find(at->definition->use(0)), ++additions) {
    if (!at || at->node == kNoNode || at->definition->type != definition.type) return;
    std::optional<int64_t> step = constantStep(function, *at->definition);
    if (!step) return;
    result->stride = wrappingSum(result->stride, *step, 1);
    result->extendsExactly &= at->definition->is(InstructionFlag::NoSignedWrap);
  }
  if (!isWithin(result->stride, kLargestStep)) return;
  phi.progression = result;
  if (additions == 1 && definition.type == Type::I64) {
    phi.induction = values[next - values.data()].induction = &definition;
  }
}

std::optional<Progression> CountedLoop::progressionOf(const Operand& use) const {
  if (const LoopValue* value = find(use)) {
    if (!value->progression || use.type > value->progression->type) return {};
    Progression result = *value->progression;
    result.extendsExactly &= use.type == result.type;
    result.type = use.type;
    return result;
  }
  if (use.isImmediate()) return Progression{.constant = use.number, .type = use.type};
  if (use.is(OperandFlag::Undef) || !(use.isValue() || use.isConstant())) return {};
  Operand term = use.plain();
  int64_t offset = std::exchange(term.number, 0);
  return Progression{.terms = {{term, 1}}, .constant = offset, .type = use.type};
}

std::optional<Progression> CountedLoop::addressOf(const Instruction& instruction) const {
  Progression sum;
  for (const Operand& use : instruction.uses()) {
    if (!use.is({OperandFlag::Address, OperandFlag::Index})) continue;
    std::optional<Progression> part = progressionOf(use);
    if (!part) return {};
    if (use.isAddress() && use.isValue()) sum.constant = use.number;
    sum.add(*part, use.isAddress() ? 1 : use.number);
  }
  return sum;
}

std::optional<Progression> CountedLoop::evaluate(const Instruction& instruction) const {
  Opcode meaning = function.info(instruction).meaning;
  if (meaning == Opcode::PointerAdd) return addressOf(instruction);
  if (instruction.address() || instruction.useCount() == 0) return {};
  std::optional<Progression> x = progressionOf(instruction.use(0));
  if (!x || meaning == Opcode::Copy) return x;

  const Operand& last = instruction.uses().back();
  Progression result{.type = instruction.type,
                     .extendsExactly = instruction.is(InstructionFlag::NoSignedWrap)};
  if (meaning == Opcode::SExt && x->extendsExactly) {
    x->type = instruction.def().type;
    return x;
  } else if (meaning == Opcode::Add || meaning == Opcode::Sub) {
    std::optional<Progression> y = progressionOf(last);
    if (!y) return {};
    result.add(*x, 1);
    result.add(*y, meaning == Opcode::Add ? 1 : -1);
  } else if (meaning == Opcode::Mul && last.isImmediate()) {
    result.add(*x, last.number);
  } else if (meaning == Opcode::Shl && last.isImmediate() && last.unsignedNumber() < 31) {
    result.add(*x, int64_t{1} << last.number);
  } else {
    return {};
  }
  if (result.terms.size() > kMostTerms) return {};
  return result;
}

void CountedLoop::findCounter() {
  const Instruction& test = *body.back();
  continues = backSuccessor == 0 ? test.condition : negated(test.condition);
  std::optional<Progression> a = progressionOf(test.use(0));
  std::optional<Progression> b = progressionOf(test.use(1));
  if (!a || !b) return;
  if (a->stride == 0) {
    std::swap(a, b);
    continues = mirrored(continues);
  }
  if (a->stride == 0 || b->stride != 0 || !isWithin(a->stride, kLargestStep)) return;
  counter = std::move(a);
  limit = std::move(*b);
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

// A narrow counter that can step over its limit may wrap round and go on. So may one of 64 bits,
// but not before an address that moves with it has left the address space.
bool CountedLoop::hasTripCount() const {
  using enum Condition;
  bool rises = counter->stride > 0;
  bool isStrict =
      continues == Ne || continues == (rises ? SLt : SGt) || continues == (rises ? ULt : UGt);
  bool isInclusive = continues == (rises ? SLe : SGe) || continues == (rises ? ULe : UGe);
  bool cannotWrap = counter->type == Type::I64 || (isStrict && isWithin(counter->stride, 1)) ||
                    (counter->extendsExactly && !isUnsignedOrder(continues));
  return (isStrict || isInclusive) && cannotWrap;
}

}  // namespace minicc
