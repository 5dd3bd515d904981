#include "frontend/lower/demote.h"

#include "mir/ir/builder.h"

namespace minicc::c {

void demoteValuesToSlots(Function& function) {
  IdVector<ValueId, SlotId> homes(function.valueCount());
  auto demote = [&](Operand& use, Instruction& reader) {
    Instruction* definition = function.definition(use);
    if (!definition || definition->block == reader.block || definition->block == function.entry()) {
      return;
    }
    Operand value = use.plain();
    SlotId& home = homes[value.value()];
    if (!home) {
      home = function.slots.add({sizeOf(value.type), sizeOf(value.type)});
      Instruction* next =
          definition->isPhi() ? function.blockOf(*definition).firstNonPhi() : definition->next;
      Builder(function, *next).store(value, Operand::ofSlot(home));
    }
    use.id = Builder(function, reader).load(value.type, Operand::ofSlot(home)).id;
  };
  for (BlockId id : function.blocks()) {
    Block& block = function.block(id);
    for (Instruction& instruction : block.instructions()) {
      for (uint32_t i = 0; i < instruction.useCount(); ++i) {
        demote(instruction.use(i), instruction.isPhi()
                                       ? function.block(block.predecessor(i)).terminator()
                                       : instruction);
      }
    }
  }
}

}  // namespace minicc::c
