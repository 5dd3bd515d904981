#include "mir/ir/duplicate.h"

#include <tuple>

namespace minicc {

namespace {

auto plainMembersOf(auto& function) {
  return std::tie(function.location, function.form, function.inlining, function.flags,
                  function.frame, function.slots, function.labels, function.callSites,
                  function.inlineAsms, function.inlinedLocations, function.valueNames,
                  function.placements, function.hasTailCalls, function.references);
}

void copyBlock(const Function& original, BlockId id, Function& copy) {
  const Block& block = original.block(id);
  Block& twin = copy.block(id);
  twin.isAligned = block.isAligned;
  twin.label = block.label;
  twin.name = copy.arena().copy(block.name);
  twin.loopFacts = block.loopFacts;
  for (Edge edge : block.predecessors) twin.predecessors.push(copy.arena(), edge);
  for (Edge edge : block.successors) twin.successors.push(copy.arena(), edge);
  for (const Instruction& instruction : block.instructions()) {
    Instruction& clone = copy.clone(instruction);
    clone.id = instruction.id;
    clone.location = original.withoutState(instruction.location);
    copy.append(clone, id);
  }
}

}  // namespace

std::unique_ptr<Function> duplicate(const Function& original) {
  auto copy = std::make_unique<Function>(original.module(), original.symbol, *original.signature);
  plainMembersOf(*copy) = plainMembersOf(original);
  copy->setFeatures(original.features());
  for (Slot& slot : copy->slots) slot.name = copy->arena().copy(slot.name);
  for (std::string_view& name : copy->valueNames) name = copy->arena().copy(name);
  for (uint32_t i = 0; i < original.valueCount(); ++i) copy->newValue(original.typeOf(ValueId(i)));
  while (copy->blockCount() < original.blockCount()) {
    BlockId id = copy->newBlock();
    if (original.block(id).isRemoved) copy->discardBlock(id);
  }
  for (BlockId id : original.blocks()) {
    copy->moveBlock(id, copy->lastBlock());
    copyBlock(original, id, *copy);
  }
  // Use up the ids of erased instructions, so that no new one gets an id that is taken.
  while (copy->instructionCount() < original.instructionCount()) {
    copy->create(Opcode::Unreachable, Type::None, 0, 0);
  }
  return copy;
}

}  // namespace minicc
