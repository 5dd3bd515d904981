#include "mir/analysis/analyses.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "mir/analysis/liveness.h"
#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "tests/unit/analysis/random_graph.h"

namespace minicc {
namespace {

constexpr unsigned kSeeds = 300;

TEST(Dominators, AgreeWithRemovingEachBlock) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph(seed);
    Analyses analyses(graph.function);
    const Dominators& dominators = analyses.dominators();
    for (BlockId block : graph.blocks) {
      uint32_t count = 0;
      for (BlockId other : graph.blocks) {
        ASSERT_EQ(dominators.dominates(other, block), graph.dominates(other, block));
        count += graph.dominates(other, block);
      }
      if (count < 2) continue;
      BlockId parent = dominators.immediateDominator(block);
      ASSERT_TRUE(graph.dominates(parent, block));
      ASSERT_EQ(dominators.depth(block), count - 1);
      ASSERT_EQ(dominators.depth(parent), count - 2);
      ASSERT_EQ(std::ranges::count(dominators.children(parent), block), 1);
    }
  }
}

bool isInNaturalLoop(const RandomGraph& graph, BlockId header, BlockId block) {
  return std::ranges::any_of(graph.function.block(header).predecessors, [&](Edge edge) {
    return graph.dominates(header, edge.block) && graph.isReachable(block) &&
           (block == header || graph.reaches(block, edge.block, header));
  });
}

TEST(Loops, AgreeWithTheDefinition) {
  unsigned irreducibleCount = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph(seed);
    Analyses analyses(graph.function);
    const LoopForest& loops = analyses.loops();
    bool isIrreducible = false;
    for (BlockId block : graph.blocks) {
      uint32_t depth = 0;
      for (BlockId header : graph.blocks) {
        bool isInside = isInNaturalLoop(graph, header, block);
        ASSERT_EQ(loops.isHeader(header) && loops.contains(loops[loops.loopOf(header)], block),
                  isInside);
        depth += isInside;
      }
      ASSERT_EQ(loops.depth(block), depth);
      if (!graph.isReachable(block)) continue;
      for (Edge edge : graph.function.block(block).successors) {
        if (loops.position(edge.block) > loops.position(block)) continue;
        ASSERT_TRUE(graph.reaches(edge.block, block));
        isIrreducible |= !graph.dominates(edge.block, block);
      }
    }
    ASSERT_EQ(loops.isIrreducible(), isIrreducible);
    irreducibleCount += isIrreducible;
  }
  EXPECT_GT(irreducibleCount, kSeeds / 10);
}

TEST(Frequencies, FlowIsConservedOutsideLoops) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph(seed);
    Analyses analyses(graph.function);
    const Frequencies& frequencies = analyses.frequencies();
    for (BlockId block : graph.blocks) {
      ASSERT_EQ(frequencies.of(block) > 0, graph.isReachable(block));
      if (analyses.depthFirstOrder().hasCycles() || block == graph.function.entry()) continue;
      float inflow = 0;
      for (Edge edge : graph.function.block(block).predecessors) {
        if (graph.isReachable(edge.block)) inflow += frequencies.ofEdge(edge.block, edge.index);
      }
      ASSERT_NEAR(frequencies.of(block), inflow, 1e-5);
    }
  }
}

TEST(Frequencies, LoopsAreHotAndErrorsCold) {
  Fixture f;
  BlockId outer = f.function.newBlock(), inner = f.function.newBlock(),
          latch = f.function.newBlock();
  BlockId error = f.function.newBlock(), rare = f.function.newBlock(), exit = f.function.newBlock();
  auto branch = [&](BlockId from, BlockId ifTrue, BlockId ifFalse) -> Instruction& {
    return Builder(f.function, from)
        .branch(Condition::SLt, f.parameter, f.parameter, ifTrue, ifFalse);
  };
  branch(f.function.entry(), rare, outer).flags = InstructionFlag::Unlikely;
  branch(outer, error, inner);
  branch(inner, inner, latch);
  branch(latch, outer, exit);
  Builder(f.function, error).unreachable();
  Builder(f.function, rare).jump(exit);
  Builder(f.function, exit).returnValues({});

  Analyses analyses(f.function);
  const Frequencies& frequencies = analyses.frequencies();
  EXPECT_NEAR(frequencies.of(outer), 16, 0.5);
  EXPECT_NEAR(frequencies.of(inner), 256, 8);
  EXPECT_NEAR(frequencies.of(exit), 1, 0.01);
  EXPECT_LT(frequencies.of(rare), 0.01);
  EXPECT_LT(frequencies.of(error), 0.01);
  EXPECT_TRUE(frequencies.isDeadEnd(error));
  EXPECT_FALSE(frequencies.isDeadEnd(outer));
}

TEST(Analyses, AreRecomputedWhenTheGraphChanges) {
  Fixture f;
  BlockId block = f.function.newBlock();
  f.builder.jump(block);
  Builder(f.function, block).jump(block);
  Analyses analyses(f.function);
  EXPECT_EQ(analyses.loops().all()[0].blocks.size(), 1U);
  BlockId latch = splitEdge(f.function, block, 0);
  EXPECT_EQ(analyses.loops().all()[0].blocks.size(), 2U);
  EXPECT_EQ(analyses.dominators().immediateDominator(latch), block);
}

TEST(Analyses, NeedNoRecursionForADeepNest) {
  constexpr uint32_t kDepth = 50'000;
  Fixture f;
  std::vector<BlockId> headers;
  while (headers.size() < kDepth) {
    f.builder.jump(headers.emplace_back(f.function.newBlock()));
    f.builder.moveToEnd(headers.back());
  }
  for (uint32_t i = kDepth; i-- > 0;) {
    BlockId next = f.function.newBlock();
    f.builder.branch(Condition::SLt, f.parameter, f.parameter, headers[i], next);
    f.builder.moveToEnd(next);
  }
  f.builder.returnValues({});
  Analyses analyses(f.function);
  EXPECT_EQ(analyses.loops().depth(headers.back()), kDepth);
  EXPECT_EQ(analyses.dominators().depth(headers.back()), kDepth);
  EXPECT_GT(analyses.frequencies().of(headers.back()), 1e6);
  EXPECT_TRUE(Liveness(f.function).isLiveIn(f.parameter.value(), headers[0]));
}

TEST(Liveness, AgreesWithSearchingForAUse) {
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    SCOPED_TRACE(seed);
    RandomGraph graph(seed);
    BlockId home = graph.blocks[seed % graph.blocks.size()];
    BlockId user = graph.blocks[seed / 7 % graph.blocks.size()];
    Operand value =
        Builder(graph.function, graph.function.block(home).terminator()).copy(graph.parameter);
    Builder(graph.function, graph.function.block(user).terminator()).copy(value);

    Liveness liveness(graph.function);
    for (BlockId block : graph.blocks) {
      ASSERT_EQ(liveness.isLiveIn(value.value(), block), graph.reaches(block, user, home));
      ASSERT_EQ(liveness.isLiveOut(value.value(), block),
                std::ranges::any_of(graph.function.block(block).successors, [&](Edge edge) {
                  return graph.reaches(edge.block, user, home);
                }));
    }
  }
}

TEST(Evaluate, WrapsToTheWidthAndDeclinesWhatIsUndefined) {
  using enum Opcode;
  auto byte = [](int64_t number) { return Operand::ofInteger(Type::I8, number); };
  auto real = [](double number) { return Operand::ofFloat(Type::F64, number); };
  EXPECT_EQ(evaluate(Add, Type::I8, byte(127), byte(1)), byte(-128));
  EXPECT_EQ(evaluate(UDiv, Type::I8, byte(-2), byte(2)), byte(127));
  EXPECT_EQ(evaluate(SRem, Type::I8, byte(-7), byte(2)), byte(-1));
  EXPECT_EQ(evaluate(LShr, Type::I8, byte(-1), byte(7)), byte(1));
  EXPECT_EQ(evaluate(RotateLeft, Type::I8, byte(0x81), byte(9)), byte(3));
  EXPECT_EQ(evaluate(FloatToSigned, Type::I8, real(-128.9)), byte(-128));
  EXPECT_EQ(evaluate(FloatToUnsigned, Type::I8, real(-0.9)), byte(0));
  // Through a double, this would be rounded twice.
  EXPECT_EQ(evaluate(SignedToFloat, Type::F32, Operand::ofInteger(Type::I64, 0x4000004000000001)),
            Operand::ofFloat(Type::F32, 0x1.000002p62));

  EXPECT_FALSE(evaluate(UDiv, Type::I8, byte(1), byte(0)));
  EXPECT_FALSE(evaluate(SDiv, Type::I8, byte(-128), byte(-1)));
  EXPECT_FALSE(evaluate(Shl, Type::I8, byte(1), byte(8)));
  EXPECT_FALSE(evaluate(FloatToSigned, Type::I8, real(128)));
  EXPECT_FALSE(evaluate(FloatToSigned, Type::I8, real(NAN)));

  EXPECT_TRUE(holds(Condition::UGt, byte(-1), byte(1)));
  EXPECT_FALSE(holds(Condition::FGe, real(NAN), real(0)));
  EXPECT_TRUE(holds(Condition::FNotLt, real(NAN), real(0)));
}

}  // namespace
}  // namespace minicc
