// The updater against the textbook: phis at the iterated dominance frontier of the definitions,
// where the variable is live, and each read named by the nearest dominating definition.

#include "passes/edit/ssa_updater.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "mir/analysis/analyses.h"
#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/module.h"
#include "target-x86/target.h"

namespace minicc {
namespace {

using BlockSet = IdVector<BlockId, uint8_t>;

class SsaUpdaterTest : public testing::Test {
 protected:
  /// Blocks that hold nothing but a terminator, which the updater does not look at.
  std::unique_ptr<Function> makeBlocks(uint32_t count) {
    auto function = std::make_unique<Function>(module_, symbol_, signature_);
    for (uint32_t i = 0; i < count; ++i) Builder(*function, function->newBlock()).unreachable();
    return function;
  }

  /// Every block is reachable. Further edges go anywhere, so many loops are irreducible.
  std::unique_ptr<Function> makeRandomGraph(std::mt19937& random) {
    uint32_t count = 2 + random() % 24;
    auto function = makeBlocks(count);
    for (uint32_t i = 1; i < count; ++i) {
      addEdge(*function, BlockId(i - 1 - random() % std::min(i, 3U)), BlockId(i));
    }
    for (uint32_t extra = random() % count; extra > 0; --extra) {
      BlockId from(random() % count);
      addEdge(*function, from, BlockId(1 + random() % (count - 1)));
    }
    return function;
  }

  Module module_{x86::target()};
  SymbolId symbol_ = module_.intern("f", SymbolKind::Function);
  Signature signature_;
};

/// Adds to `set` each block of which `belongs` holds, until there are no more.
template <class Predicate>
void close(const Function& function, BlockSet& set, Predicate belongs) {
  for (bool grew = true; std::exchange(grew, false);) {
    for (BlockId block : function.blocks()) {
      if (set[block] || !belongs(block)) continue;
      set[block] = true;
      grew = true;
    }
  }
}

BlockSet expectedPhis(const Function& function, const Dominators& dominators,
                      const BlockSet& defines, BlockSet isLiveIn) {
  BlockSet hasPhi(function.blockCount());
  close(function, hasPhi, [&](BlockId join) {
    for (BlockId source : function.blocks()) {
      if (!(defines[source] || hasPhi[source]) || dominators.strictlyDominates(source, join))
        continue;
      for (Edge edge : function.block(join).predecessors) {
        if (dominators.dominates(source, edge.block)) return true;
      }
    }
    return false;
  });
  close(function, isLiveIn, [&](BlockId block) {
    return !defines[block] && std::ranges::any_of(function.block(block).successors,
                                                  [&](Edge edge) { return isLiveIn[edge.block]; });
  });
  for (BlockId block : function.blocks()) hasPhi[block] &= isLiveIn[block];
  return hasPhi;
}

Operand definitionIn(BlockId block) { return Operand::ofInteger(Type::I32, block.index()); }

TEST_F(SsaUpdaterTest, AgreesWithDominanceFrontiers) {
  uint32_t irreducibleGraphs = 0;
  for (uint32_t seed = 0; seed < 3000; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    auto function = makeRandomGraph(random);
    BlockSet defines(function->blockCount());
    BlockSet reads(function->blockCount());
    IdVector<BlockId, Operand> uses(function->blockCount(), Operand::undef(Type::I32));
    SsaUpdater ssa(*function);
    VariableId variable = ssa.addVariable(Type::I32);
    for (BlockId block : function->blocks()) {
      reads[block] = random() % 3 == 0;
      if (reads[block]) ssa.requestOnEntry(variable, block, uses[block]);
      defines[block] = random() % 5 == 0;
      if (defines[block]) ssa.define(variable, block, definitionIn(block));
    }
    ssa.finish();

    Analyses analyses(*function);
    irreducibleGraphs += analyses.loops().isIrreducible();
    const Dominators& dominators = analyses.dominators();
    BlockSet hasPhi = expectedPhis(*function, dominators, defines, reads);
    for (BlockId block : function->blocks()) {
      ASSERT_EQ(function->block(block).hasPhis(), bool(hasPhi[block])) << block.index();
    }
    auto atEndOf = [&](BlockId block) {
      for (; block; block = dominators.immediateDominator(block)) {
        if (defines[block]) return definitionIn(block);
        if (hasPhi[block]) return function->block(block).first->result();
      }
      return Operand::undef(Type::I32);
    };
    for (BlockId id : function->blocks()) {
      const Block& block = function->block(id);
      if (reads[id]) {
        ASSERT_EQ(uses[id],
                  hasPhi[id] ? block.first->result() : atEndOf(dominators.immediateDominator(id)));
      }
      for (uint32_t i = 0; hasPhi[id] && i < block.predecessors.size(); ++i) {
        ASSERT_EQ(block.first->use(i), atEndOf(block.predecessor(i)));
      }
    }
  }
  EXPECT_GT(irreducibleGraphs, 1000U);
}

TEST_F(SsaUpdaterTest, SearchesLongChainsWithoutRecursion) {
  constexpr uint32_t kCount = 100000;
  auto function = makeBlocks(kCount);
  for (uint32_t i = 1; i < kCount; ++i) {
    addEdge(*function, BlockId(i - 1), BlockId(i));
    if (i > 2) addEdge(*function, BlockId(i), BlockId(i - 1));
  }
  SsaUpdater ssa(*function);
  VariableId variable = ssa.addVariable(Type::I32);
  ssa.define(variable, BlockId(1), definitionIn(BlockId(1)));
  Operand use = Operand::undef(Type::I32);
  ssa.requestOnEntry(variable, BlockId(kCount - 1), use);
  EXPECT_EQ(ssa.finish(), 0U);
  EXPECT_EQ(use, definitionIn(BlockId(1)));
}

TEST_F(SsaUpdaterTest, GivesUndefInACycleThatNothingReaches) {
  auto function = makeBlocks(3);
  addEdge(*function, BlockId(1), BlockId(2));
  addEdge(*function, BlockId(2), BlockId(1));
  SsaUpdater ssa(*function);
  Operand use = definitionIn(BlockId(0));
  ssa.requestOnEntry(ssa.addVariable(Type::I32), BlockId(2), use);
  ssa.finish();
  EXPECT_TRUE(use.isUndef());
}

}  // namespace
}  // namespace minicc
