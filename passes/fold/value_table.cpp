#include "passes/fold/value_table.h"

#include <algorithm>

namespace minicc {

namespace {

constexpr uint64_t kScramble = 0x9e3779b97f4a7c15;

/// The order of the operands does not matter, so that `a + b` meets `b + a`.
uint64_t hashOf(const Instruction& instruction) {
  uint64_t hash =
      uint64_t(instruction.opcode) | (instruction.isPhi() ? instruction.block.index() << 8 : 0);
  for (const Operand& use : instruction.uses()) {
    uint64_t bits =
        (uint64_t(use.number) + (uint64_t(use.id) << 20) + uint64_t(use.kind)) * kScramble;
    hash += bits ^ bits >> 29;
  }
  return hash * kScramble >> 32;
}

}  // namespace

ValueTable::ValueTable(const Function& function, const Dominators& dominators)
    : function_(function), dominators_(dominators), entries_(32) {}

bool ValueTable::isNumbered(const Instruction& instruction) const {
  if (instruction.defCount != 1) return false;
  if (function_.is(FunctionFlag::FloatEnvironment) && function_.hasSideEffects(instruction))
    return false;
  // An operation on constants that has not been folded is there for its exception.
  if (instruction.useCount() != 0 && instruction.use(0).isImmediate() &&
      instruction.uses().back().isImmediate() && function_.mayRaise(instruction)) {
    return false;
  }
  return instruction.is(InstructionFlag::Pure) ||
         !function_.has(instruction, {Trait::Loads, Trait::Opaque});
}

bool ValueTable::areEqual(const Instruction& a, const Instruction& b) const {
  if (a.opcode != b.opcode || a.type != b.type || a.condition != b.condition ||
      a.def().type != b.def().type || (a.isPhi() && a.block != b.block)) {
    return false;
  }
  return std::ranges::equal(a.uses(), b.uses()) ||
         (function_.has(a, Trait::Commutative) && a.use(0) == b.use(1) && a.use(1) == b.use(0));
}

const Instruction* ValueTable::findOrAdd(const Instruction& instruction) {
  if (!isNumbered(instruction)) return nullptr;
  if (2 * count_ >= entries_.size()) grow();
  uint64_t hash = hashOf(instruction);
  for (size_t i = hash;; ++i) {
    Entry& entry = entries_[i & (entries_.size() - 1)];
    const Instruction* earlier = entry.instruction;
    if (earlier == &instruction) return nullptr;
    if (earlier && (entry.hash != hash || !areEqual(*earlier, instruction))) continue;
    // A result that is arbitrary on overflow cannot stand in for one that wraps.
    bool isUsable = earlier && !earlier->isErased() &&
                    dominators_.dominates(earlier->block, instruction.block) &&
                    (instruction.is(InstructionFlag::NoSignedWrap) ||
                     !earlier->is(InstructionFlag::NoSignedWrap));
    if (isUsable) return earlier;
    // The walk never comes back to the part of the tree that it has left.
    count_ += !earlier;
    entry = {&instruction, hash};
    return nullptr;
  }
}

void ValueTable::grow() {
  std::vector<Entry> old = std::exchange(entries_, std::vector<Entry>(4 * entries_.size()));
  for (const Entry& entry : old) {
    if (!entry.instruction) continue;
    size_t i = entry.hash;
    while (entries_[i & (entries_.size() - 1)].instruction) ++i;
    entries_[i & (entries_.size() - 1)] = entry;
  }
}

}  // namespace minicc
