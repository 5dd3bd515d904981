// Thousands of values that each live through thousands of blocks would make liveness, and all that
// rests on it, quadratic. Hardly any of them could get a register anyway. So in such a function the
// values that live longest for the use they get are put in memory before colouring begins: a store
// follows the definition, and a load precedes each use.
//
// A live range is estimated as a run of blocks in the order of the loops. Linear, but for a sort.

#include <algorithm>

#include "mir/ir/builder.h"
#include "passes/regalloc/global/assignment.h"

namespace minicc::regalloc {

namespace {

/// The live sets may have this many members in all, and this many more for each block: enough for
/// every register several times over.
constexpr uint64_t kFreeMembers = 50'000;
constexpr uint64_t kMembersPerBlock = 96;

struct Extent {
  ValueId value;
  uint32_t blockCount = 0;
  float uses = 0;
};

/// Calls `visit(use, reader)` for each use of a value. A phi reads at the end of a predecessor.
template <class Visit>
void forEachUse(const Function& function, Visit visit) {
  for (BlockId id : function.blocks()) {
    const Block& block = function.block(id);
    for (Instruction& user : block.instructions()) {
      for (uint32_t i = 0; i < user.useCount(); ++i) {
        if (!readsValue(user.use(i))) continue;
        visit(user.use(i), user.isPhi() ? function.block(block.predecessor(i)).terminator() : user);
      }
    }
  }
}

/// A value that is used in a deeper nest is taken to live to the end of the function.
constexpr uint32_t kMostLoopsClimbed = 32;

std::vector<Extent> estimateExtents(const Function& function, Analyses& analyses) {
  const LoopForest& loops = analyses.loops();
  const Frequencies& frequencies = analyses.frequencies();
  std::vector<Extent> extents(function.valueCount());
  forEachUse(function, [&](const Operand& use, const Instruction& reader) {
    BlockId defining = function.definition(use)->block;
    uint32_t last = loops.position(reader.block);
    uint32_t climbed = 0;
    for (LoopId loop = loops.loopOf(reader.block); loop && !loops.contains(loops[loop], defining);
         loop = loops[loop].parent) {
      if (++climbed > kMostLoopsClimbed) {
        last = loops.blockOrder().size() - 1;
        break;
      }
      last = loops.position(loops[loop].blocks.back());
    }
    Extent& extent = extents[use.id];
    extent.value = use.value();
    extent.blockCount = std::max(extent.blockCount, last - loops.position(defining));
    extent.uses += frequencies.of(reader.block);
  });
  std::erase_if(extents, [](const Extent& extent) { return extent.blockCount == 0; });
  return extents;
}

void putInMemory(Function& function, std::span<const Extent> extents) {
  IdVector<ValueId, Operand> sources(function.valueCount());
  for (const Extent& extent : extents) {
    const Operand* constant = constantOf(function, extent.value);
    uint32_t size = sizeOf(function.typeOf(extent.value));
    // It is too late to ask for a frame that is aligned to more.
    uint32_t alignment = std::min(size, function.target().stackAlignment);
    sources[extent.value] =
        constant ? *constant : Operand::ofSlot(function.slots.add({size, alignment})).at();
  }
  forEachUse(function, [&](Operand& use, Instruction& reader) {
    if (!sources.contains(use.value()) || !sources[use.value()]) return;
    Operand source = sources[use.value()];
    Builder builder(function, reader);
    use.id = (source.isAddress() ? builder.load(function.typeOf(use.value()), source)
                                 : builder.copy(source))
                 .id;
  });

  IdVector<BlockId, Instruction*> afterPhis(function.blockCount());
  for (BlockId block : function.blocks()) afterPhis[block] = function.block(block).firstNonPhi();
  for (const Extent& extent : extents) {
    if (!sources[extent.value].isAddress()) continue;
    Instruction& definition = *function.definition(extent.value);
    Builder(function, definition.isPhi() ? *afterPhis[definition.block] : *definition.next)
        .store(Operand::ofValue(extent.value, function.typeOf(extent.value)),
               sources[extent.value]);
  }
  function.target().select(function);
}

}  // namespace

void preSpill(Function& function, PassContext& context) {
  uint64_t blockCount = context.analyses.reversePostOrder().size();
  uint64_t budget = kFreeMembers + kMembersPerBlock * blockCount;
  if (blockCount * function.valueCount() <= budget) return;

  std::vector<Extent> extents = estimateExtents(function, context.analyses);
  uint64_t total = 0;
  for (const Extent& extent : extents) total += extent.blockCount;
  if (total <= budget) return;

  std::ranges::stable_sort(
      extents, {}, [](const Extent& extent) { return extent.uses / float(extent.blockCount); });
  size_t count = 0;
  for (; total > budget; ++count) total -= extents[count].blockCount;
  putInMemory(function, std::span(extents).first(count));
  context.remarks.missed(function.location, count,
                         " values are kept in memory: too many live through too many blocks");
  context.count("values kept in memory", count);
}

}  // namespace minicc::regalloc
