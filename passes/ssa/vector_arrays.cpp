// Ciphers and transforms keep their state in a local array of vectors, which is too large for
// slot_pieces.cpp. If every index is a constant, it is first split into slots of one V256 each.

#include <algorithm>
#include <map>

#include "passes/ssa/slot_pieces.h"

namespace minicc {

namespace {

constexpr int64_t kPart = sizeOf(Type::V256);
/// Twice what the registers hold.
constexpr uint64_t kLargestArray = 32 * kPart;

bool isBlockAccess(const Instruction& instruction) {
  return instruction.opcode == Opcode::CopyMemory || instruction.opcode == Opcode::SetMemory;
}

/// Whether the use lies within one part, or is a block that begins with one.
bool suitsParts(const Instruction& instruction, const Operand& use, const Slot& slot) {
  bool isBlock = isBlockAccess(instruction);
  if (!use.isAddress() || instruction.access().isOrdered() ||
      !(isBlock || instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store)) {
    return false;
  }
  uint64_t size = isBlock ? instruction.use(2).number : sizeOf(instruction.type);
  uint64_t offset = use.number;
  return offset < slot.size && size <= slot.size - offset &&
         (offset % kPart + size <= kPart || (isBlock && offset % kPart == 0));
}

void splitBlockAccess(Function& function, Instruction& block, std::vector<Instruction*>& accesses) {
  while (block.use(2).number > kPart) {
    Instruction& first = function.clone(block);
    first.use(2).number = kPart;
    function.insertBefore(first, block);
    accesses.push_back(&first);
    block.use(2).number -= kPart;
    for (Operand& use : block.uses()) use = use.isAddress() ? use.at(kPart) : use;
    MemoryAccess access = block.access();
    access.alignmentLog2 = 0;
    block.setAccess(access);
  }
}

}  // namespace

bool splitVectorArrays(Function& function, const SlotPieces& cut) {
  IdVector<SlotId, uint8_t> isSplit(function.slots.size());
  for (SlotId id : cut.vectorArrays)
    isSplit[id] =
        function.slots[id].kind == SlotKind::Local && function.slots[id].size <= kLargestArray;
  auto isInSplitSlot = [&](const Operand& use) {
    return use.isSlot() && isSplit.contains(use.slot()) && isSplit[use.slot()];
  };
  std::vector<Instruction*> accesses;
  for (BlockId block : function.blocks()) {
    for (Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (!isInSplitSlot(use)) continue;
        isSplit[use.slot()] = suitsParts(instruction, use, function.slots[use.slot()]);
        accesses.push_back(&instruction);
      }
    }
  }
  std::erase_if(accesses, [&](const Instruction* access) {
    return std::ranges::none_of(access->uses(), isInSplitSlot);
  });
  for (size_t i = 0, count = accesses.size(); i < count; ++i) {
    if (isBlockAccess(*accesses[i])) splitBlockAccess(function, *accesses[i], accesses);
  }

  std::map<std::pair<SlotId, int64_t>, SlotId> parts;
  for (Instruction* access : accesses) {
    for (Operand& use : access->uses()) {
      if (!isInSplitSlot(use)) continue;
      SlotId& part = parts[{use.slot(), use.number / kPart}];
      if (!part)
        part = function.slots.add({.size = kPart,
                                   .alignment = sizeOf(Type::V128),
                                   .name = function.slots[use.slot()].name});
      use = Operand::ofSlot(part).at(use.number % kPart);
    }
  }
  return !accesses.empty();
}

}  // namespace minicc
