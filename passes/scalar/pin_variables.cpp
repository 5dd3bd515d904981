// `longjmp` makes a call of `setjmp` return again, along an edge that the graph lacks. What arrives
// along that edge is memory alone. So the variables that are live after such a call are pinned:
// their addresses escape, so that they stay in memory and are up to date at every call.
//
//     store 0, [$n]                          store volatile $n, [$pins]
//     call @setjmp(...) returns_twice   =>   store 0, [$n]
//     %x = load [$n]                         call @setjmp(...) returns_twice
//                                            %x = load [$n]
//
// The other variables are optimized as usual. The cost is the total length of the live ranges.

#include "passes/scalar/pin_variables.h"

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"

namespace minicc {

namespace {

/// Where a slot is first named in each block that names it.
struct Mentions {
  std::vector<BlockId> reads;
  std::vector<BlockId> overwrites;
  BlockId last;
};

/// Anything but a store to the whole of a slot counts as a read.
IdVector<SlotId, Mentions> findMentions(const Function& function) {
  IdVector<SlotId, Mentions> all(function.slots.size());
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (!use.isSlot() || std::exchange(all[use.slot()].last, block) == block) continue;
        bool overwrites = instruction.opcode == Opcode::Store && &use == instruction.address() &&
                          use.number == 0 &&
                          sizeOf(instruction.type) == function.slots[use.slot()].size;
        (overwrites ? all[use.slot()].overwrites : all[use.slot()].reads).push_back(block);
      }
    }
  }
  return all;
}

/// Starts a block after each call that returns twice, and returns those blocks.
std::vector<BlockId> splitAtReturns(Function& function) {
  std::vector<Instruction*> calls;
  for (BlockId block : function.blocks()) {
    for (Instruction& call : function.block(block).instructions()) {
      if (call.opcode == Opcode::Call && function.siteOf(call).returnsTwice) calls.push_back(&call);
    }
  }
  std::vector<BlockId> returns;
  for (Instruction* call : calls) {
    returns.push_back(splitBlock(function, *call->next));
    Builder(function, call->block, call->location).jump(returns.back());
  }
  return returns;
}

}  // namespace

void pinVariables(Function& function, PassContext& context) {
  if (!function.marksReturnsTwice()) return;
  // The frame must outlast every call, since any of them may come back into it.
  function.flags.set({FunctionFlag::CallsReturnsTwice, FunctionFlag::KeepsCalls});
  if (context.options.level == 0) return;
  IdVector<BlockId, uint8_t> isReturn(function.blockCount() + function.callSites.size());
  for (BlockId block : splitAtReturns(function)) isReturn[block] = true;

  IdVector<SlotId, Mentions> mentions = findMentions(function);
  IdVector<BlockId, SlotId> seenFor(function.blockCount());
  auto isLiveAtReturn = [&](SlotId slot) {
    for (BlockId block : mentions[slot].overwrites) seenFor[block] = slot;
    for (std::vector<BlockId>& work = mentions[slot].reads; !work.empty();) {
      BlockId block = work.back();
      work.pop_back();
      if (std::exchange(seenFor[block], slot) == slot) continue;
      if (isReturn[block]) return true;
      for (uint32_t i = 0; i < function.block(block).predecessors.size(); ++i)
        work.push_back(function.block(block).predecessor(i));
    }
    return false;
  };

  Builder builder(function, *function.parameters().next);
  Operand pins = Operand::ofSlot(function.slots.add({sizeOf(Type::I64), sizeOf(Type::I64)}));
  MemoryAccess access;
  access.isVolatile = true;
  for (uint32_t i = 0; i < mentions.size(); ++i) {
    if (!isLiveAtReturn(SlotId(i))) continue;
    builder.store(Operand::ofSlot(SlotId(i)), pins, access);
    context.count("variables pinned");
    if (std::string_view name = function.slots[SlotId(i)].name; !name.empty())
      context.remarks.done(function.location, "'", name,
                           "' stays in memory: it is live at a setjmp");
  }
}

}  // namespace minicc
