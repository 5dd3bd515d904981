// Thousands of values that each live through thousands of blocks would make liveness, and all that
// rests on it, quadratic. Hardly any of them could get a register anyway. So in such a function the
// values that live longest for the use they get are put in memory before planning begins: a store
// follows the definition, and a load precedes each use.
//
// A life is estimated as a run of blocks in the order of the loops. Linear, but for a sort.

#include "passes/regalloc/plan/long_lives.h"

#include <algorithm>

#include "mir/ir/builder.h"
#include "passes/regalloc/registers.h"

namespace minicc::regalloc {

namespace {

/// The live sets may have this many members in all, and this many more for each block: enough for
/// every register several times over.
constexpr uint64_t kFreeMembers = 50'000;
constexpr uint64_t kMembersPerBlock = 96;

struct Life {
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

std::vector<Life> estimateLives(const Function& function, Analyses& analyses) {
  const LoopForest& loops = analyses.loops();
  const Frequencies& frequencies = analyses.frequencies();
  std::vector<Life> lives(function.valueCount());
  forEachUse(function, [&](const Operand& use, const Instruction& reader) {
    BlockId birthplace = function.definition(use)->block;
    uint32_t last = loops.position(reader.block);
    for (LoopId loop = loops.loopOf(reader.block); loop && !loops.contains(loops[loop], birthplace);
         loop = loops[loop].parent) {
      last = loops.position(loops[loop].blocks.back());
    }
    Life& life = lives[use.id];
    life.value = use.value();
    life.blockCount = std::max(life.blockCount, last - loops.position(birthplace));
    life.uses += frequencies.of(reader.block);
  });
  std::erase_if(lives, [](const Life& life) { return life.blockCount == 0; });
  return lives;
}

void putInMemory(Function& function, std::span<const Life> lives) {
  IdVector<ValueId, Operand> sources(function.valueCount());
  for (const Life& life : lives) {
    const Operand* constant = constantOf(function, life.value);
    uint32_t size = sizeOf(function.typeOf(life.value));
    sources[life.value] =
        constant ? *constant : Operand::ofSlot(function.slots.add({size, size})).at();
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
  for (const Life& life : lives) {
    if (!sources[life.value].isAddress()) continue;
    Instruction& definition = *function.definition(life.value);
    Builder(function, definition.isPhi() ? *afterPhis[definition.block] : *definition.next)
        .store(Operand::ofValue(life.value, function.typeOf(life.value)), sources[life.value]);
  }
  function.target().select(function);
}

}  // namespace

void boundLiveSets(Function& function, PassContext& context) {
  uint64_t blockCount = context.analyses.reversePostOrder().size();
  uint64_t budget = kFreeMembers + kMembersPerBlock * blockCount;
  if (blockCount * function.valueCount() <= budget) return;

  std::vector<Life> lives = estimateLives(function, context.analyses);
  uint64_t total = 0;
  for (const Life& life : lives) total += life.blockCount;
  if (total <= budget) return;

  std::ranges::stable_sort(lives, {},
                           [](const Life& life) { return life.uses / float(life.blockCount); });
  size_t count = 0;
  for (; total > budget; ++count) total -= lives[count].blockCount;
  putInMemory(function, std::span(lives).first(count));
  context.remarks.missed(function.location, count,
                         " values are kept in memory: too many live through too many blocks");
  context.count("values kept in memory", count);
}

}  // namespace minicc::regalloc
