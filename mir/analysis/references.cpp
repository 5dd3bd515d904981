// A front end marks the values and slots that hold references. What is loaded from such a slot is
// one too. What is computed from one, and may still point into its object, is derived:
//
//     %pair:ref = call @cons(%a, %b)
//     %field = ptradd %pair, 8          derived
//     %tag = and %pair, 7               only a number
//
// Liveness is found for one holder at a time, backwards from its uses, so the cost is the total
// length of their live ranges.

#include "mir/analysis/references.h"

#include <algorithm>
#include <set>

namespace minicc {

References::References(const Function& function)
    : function_(function), values_(function.valueCount()), liveOut_(function.blockCount()) {
  for (const Operand& marked : function.references) add(marked, false);
  for (bool hasChanged = true; std::exchange(hasChanged, false);) {
    for (BlockId block : function.blocks()) {
      for (const Instruction& instruction : function.block(block).instructions())
        hasChanged |= propagate(instruction);
    }
  }
  findLiveOut();
  for (BlockId block : function.blocks()) findLiveAcross(block);
}

HolderId References::find(const Operand& operand) const {
  if (operand.isValue())
    return values_.contains(operand.value()) ? values_[operand.value()] : HolderId();
  auto found = operand.isSlot() ? words_.find({operand.id, operand.number}) : words_.end();
  return found == words_.end() ? HolderId() : found->second;
}

std::span<const HolderId> References::liveAcross(const Instruction& call) const {
  auto found = liveAcross_.find(&call);
  return found == liveAcross_.end() ? std::span<const HolderId>() : found->second;
}

bool References::add(const Operand& place, bool isDerived) {
  HolderId& id = place.isValue() ? values_[place.value()] : words_[{place.id, place.number}];
  if (id) return false;
  id = holders_.add({place.plain(), isDerived});
  return true;
}

bool References::propagate(const Instruction& instruction) {
  if (instruction.type != Type::I64 && instruction.opcode != Opcode::Select) return false;
  if (instruction.opcode == Opcode::Store) {
    const Operand& stored = instruction.use(0);
    return stored.isValue() && find(stored) && instruction.use(1).isSlot() &&
           add(instruction.use(1), true);
  }
  if (instruction.opcode == Opcode::Load) {
    HolderId word = instruction.use(0).isSlot() ? find(instruction.use(0)) : HolderId();
    return word && add(instruction.def(), holders_[word].isDerived);
  }
  return derives(instruction) && add(instruction.def(), true);
}

bool References::derives(const Instruction& instruction) const {
  auto holds = [&](const Operand& use) { return use.isValue() && find(use); };
  auto isSmallMask = [](const Operand& use) {
    return use.isImmediate() && use.number >= 0 && fitsIn32Bits(use.number);
  };
  std::span<const Operand> uses = instruction.uses();
  switch (instruction.opcode) {
    case Opcode::And:
      return std::ranges::none_of(uses, isSmallMask) && std::ranges::any_of(uses, holds);
    case Opcode::Sub: return holds(uses[0]) && !holds(uses[1]);
    case Opcode::Select: return std::ranges::any_of(uses.subspan(2), holds);
    case Opcode::Copy:
    case Opcode::Phi:
    case Opcode::Add:
    case Opcode::PointerAdd:
    case Opcode::ObjectWithin:
    case Opcode::Or:
    case Opcode::Xor: return std::ranges::any_of(uses, holds);
    default: return false;
  }
}

/// Gives the holders that an instruction reads, and those that it writes. A phi reads on its edges.
void References::visit(const Instruction& instruction, auto read, auto write) const {
  bool fillsAggregate =
      instruction.opcode == Opcode::Call && function_.signatureOf(instruction).returnsAggregate();
  const Operand* target = fillsAggregate                              ? &instruction.use(1)
                          : function_.has(instruction, Trait::Stores) ? instruction.address()
                                                                      : nullptr;
  bool isScalarAccess = instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
  for (const Operand& use : instruction.uses()) {
    if (use.isValue() && find(use) && !instruction.isPhi()) read(find(use));
    if (!use.isSlot()) continue;
    for (auto word = words_.lower_bound({use.id, INT64_MIN});
         word != words_.end() && word->first.first == use.id; ++word) {
      if (isScalarAccess && use.isAddress() && word->first.second != use.number) continue;
      &use == target ? write(word->second) : read(word->second);
    }
  }
  for (const Operand& def : instruction.defs()) {
    if (find(def)) write(find(def));
  }
}

void References::findLiveOut() {
  struct Blocks {
    std::vector<BlockId> reading;  ///< Before they write it.
    std::vector<BlockId> writing;
    std::vector<BlockId> feedingPhis;
  };
  IdVector<HolderId, Blocks> blocksOf(holders_.size());
  for (BlockId id : function_.blocks()) {
    auto read = [&](HolderId holder) {
      Blocks& blocks = blocksOf[holder];
      if (blocks.writing.empty() || blocks.writing.back() != id) blocks.reading.push_back(id);
    };
    const Block& block = function_.block(id);
    for (const Instruction& instruction : block.instructions()) {
      visit(instruction, read, [&](HolderId holder) { blocksOf[holder].writing.push_back(id); });
      for (uint32_t i = 0; instruction.isPhi() && i < instruction.useCount(); ++i) {
        if (HolderId holder = find(instruction.use(i)))
          blocksOf[holder].feedingPhis.push_back(block.predecessor(i));
      }
    }
  }

  // Each says which holder has last passed through a block.
  IdVector<BlockId, HolderId> written(function_.blockCount()), entered(function_.blockCount());
  for (uint32_t i = 0; i < holders_.size(); ++i) {
    HolderId holder(i);
    std::vector<BlockId>& liveIn = blocksOf[holder].reading;
    auto markLiveOut = [&](BlockId block) {
      if (!liveOut_[block].empty() && liveOut_[block].back() == holder) return;
      liveOut_[block].push_back(holder);
      if (written[block] != holder) liveIn.push_back(block);
    };
    for (BlockId block : blocksOf[holder].writing) written[block] = holder;
    for (BlockId block : blocksOf[holder].feedingPhis) markLiveOut(block);
    while (!liveIn.empty()) {
      BlockId block = liveIn.back();
      liveIn.pop_back();
      if (std::exchange(entered[block], holder) == holder) continue;
      if (block == function_.entry()) liveAtEntry_.push_back(holder);
      for (Edge edge : function_.block(block).predecessors) markLiveOut(edge.block);
    }
  }
}

void References::findLiveAcross(BlockId block) {
  std::set<HolderId> live(liveOut_[block].begin(), liveOut_[block].end());
  auto ignore = [](HolderId) {};
  for (const Instruction& instruction : function_.block(block).reversed()) {
    visit(instruction, ignore, [&](HolderId holder) { live.erase(holder); });
    if (mayCollect(instruction) && !live.empty())
      liveAcross_[&instruction].assign(live.begin(), live.end());
    visit(instruction, [&](HolderId holder) { live.insert(holder); }, ignore);
  }
}

}  // namespace minicc
