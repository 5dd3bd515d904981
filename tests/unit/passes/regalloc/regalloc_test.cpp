#include "passes/regalloc/regalloc.h"

#include <gtest/gtest.h>

#include <random>

#include "mir/ir/module.h"
#include "mir/text/printer.h"
#include "mir/verifier/verifier.h"
#include "tests/unit/passes/regalloc/tiny_target.h"

namespace minicc {
namespace {

constexpr Parameter kWords[2] = {};
constexpr Signature kSignature{kWords, std::span(kWords, 1)};

struct Setting {
  const char* name;
  Allocator allocator;
  unsigned level;
};
constexpr Setting kSettings[] = {{"BottomUp", Allocator::BottomUp, 2},
                                 {"Fast", Allocator::Fast, 1},
                                 {"TopDownAlone", Allocator::TopDown, 0},
                                 {"TopDown", Allocator::TopDown, 1},
                                 {"Global", Allocator::Global, 2}};

/// A random function, allocated, and what it computed before that.
struct Sample {
  Sample(Module& module, uint32_t seed, const Setting& setting)
      : function(module, module.intern("f", SymbolKind::Function), kSignature) {
    tiny::generate(function, seed);
    EXPECT_EQ(faults(), "");
    expected = tiny::run(function);
    PassOptions options;
    options.level = setting.level;
    options.allocator = setting.allocator;
    PassContext context(function, options);
    allocateRegisters(function, context);
  }

  std::string faults() const {
    return describeFaults(function, verify(function, Thoroughness::Full), "in a test", nullptr);
  }

  Function function;
  std::vector<uint64_t> expected;
};

class RegisterAllocation : public testing::TestWithParam<Setting> {};

TEST_P(RegisterAllocation, KeepsWhatRandomFunctionsCompute) {
  Module module(tiny::target());
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    Sample sample(module, seed, GetParam());
    ASSERT_EQ(sample.faults(), "") << "seed " << seed << printFunction(sample.function);
    ASSERT_EQ(tiny::run(sample.function), sample.expected)
        << "seed " << seed << printFunction(sample.function);
  }
}

/// Moves one operand to another register or slot, or drops one move, spill or reload.
void corrupt(Function& function, std::mt19937& random) {
  std::vector<Instruction*> instructions;
  for (BlockId block : function.blocks()) {
    for (Instruction& instruction : function.block(block).instructions()) {
      if (instruction.operandCount != 0) instructions.push_back(&instruction);
    }
  }
  Instruction& victim = *instructions[random() % instructions.size()];
  Operand& operand = victim.operands()[random() % victim.operandCount];
  if (isGeneric(victim.opcode) && victim.previous && random() % 2 == 0) {
    function.erase(victim);
  } else if (operand.is(OperandFlag::InSlot)) {
    operand.number = int64_t(random() % function.slots.size());
  } else if (operand.isValue()) {
    operand.reg = Register(random() % 4);
  }
}

TEST_P(RegisterAllocation, TheVerifierCatchesEveryCorruptionThatMatters) {
  Module module(tiny::target());
  std::mt19937 random(1);
  for (uint32_t seed = 0, harmful = 0; harmful < 300; ++seed) {
    Sample sample(module, seed, GetParam());
    corrupt(sample.function, random);
    if (tiny::run(sample.function) == sample.expected) continue;
    ++harmful;
    ASSERT_NE(sample.faults(), "") << "seed " << seed << printFunction(sample.function);
  }
}

INSTANTIATE_TEST_SUITE_P(, RegisterAllocation, testing::ValuesIn(kSettings),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace minicc
