// The rules that no text can break, because the reader builds these parts of the IR itself.

#include "mir/verifier/verifier.h"

#include <gtest/gtest.h>

#include "mir/verifier/checks.h"
#include "tests/unit/analysis/random_graph.h"

namespace minicc {
namespace {

struct Verifier : testing::Test, Fixture {
  void SetUp() override {
    builder.jump(next);
    builder.moveToEnd(next);
    builder.binary(Opcode::Add, parameter, 1);
    sum = &builder.last();
    builder.returnValues({});
    ASSERT_EQ(rules(), "");
  }

  std::string rules() const {
    std::string names;
    for (const Fault& fault : verify(function, Thoroughness::Full)) names += fault.rule;
    return names;
  }

  BlockId next = function.newBlock();
  Instruction* sum = nullptr;
};

TEST_F(Verifier, EdgeWithOneEnd) {
  function.block(next).predecessors.pop();
  EXPECT_EQ(rules(), "edges");
}

TEST_F(Verifier, InstructionThatNamesAnotherBlock) {
  sum->block = function.entry();
  EXPECT_EQ(rules(), "links");
}

TEST_F(Verifier, DefinitionThatWasNotNoted) {
  sum->def() = function.newValue(Type::I64);
  EXPECT_EQ(rules(), "links");
}

TEST_F(Verifier, StaleLiveness) {
  Liveness stale(function);
  function.erase(*sum);
  verifier::Report report(function);
  Analyses analyses(function);
  checkLiveness(report, analyses, stale);
  ASSERT_EQ(report.faults.size(), 2U);
  EXPECT_EQ(report.faults[1].rule, "liveness");
  EXPECT_EQ(report.faults[1].message,
            "%0 is not live into the block, but the liveness analysis says otherwise");
}

TEST_F(Verifier, MessageUnderlinesTheOperand) {
  sum->use(1) = Operand::ofInteger(Type::I8, 10);
  EXPECT_EQ(describeFaults(function, verify(function, Thoroughness::Quick), "after fold", nullptr),
            "verifier, after fold, in 'f', block b1:\n"
            "    %1 = add i64 %0, 10:i8\n"
            "                     ^~~~~ expected i64, but 10 is i8 [width]");
}

}  // namespace
}  // namespace minicc
