// Folds seeded random expressions, and compares what they compute before and after.

#include "passes/fold/fold.h"

#include <gtest/gtest.h>

#include <random>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/evaluate.h"
#include "mir/ir/module.h"
#include "mir/text/printer.h"
#include "mir/verifier/verifier.h"
#include "passes/analysis/known.h"
#include "passes/scalar/merge_conditions.h"
#include "target-x86/target.h"

namespace minicc {
namespace {

using enum Opcode;
constexpr Parameter kTwoWords[] = {{Type::I64}, {Type::I32}};
constexpr Parameter kOneWord[] = {{Type::I64}};
constexpr Signature kSignature{kTwoWords, kOneWord};

/// Rules match small constants, masks and the ends of ranges, so those are what this mostly gives.
int64_t interestingNumber(std::mt19937_64& random, Type type) {
  uint64_t bit = uint64_t(1) << random() % bitsOf(type);
  uint64_t choices[] = {random() % 4,
                        random() % 12,
                        bit,
                        bit - 1,
                        bit + 1,
                        8 * (random() % 8),
                        uint64_t(0xff) << 8 * (random() % 4),
                        random()};
  uint64_t number = choices[random() % std::size(choices)];
  return signExtend(int64_t(random() % 4 == 0 ? -number : number), type);
}

/// Writes a few operations, each mostly on the latest results, between guards that return early.
class Generator {
 public:
  Generator(Function& function, std::mt19937_64& random)
      : function_(function), builder_(Builder::startFunction(function)), random_(random) {
    for (const Operand& def : function.parameters().defs()) values_.push_back(def);
  }

  void write() {
    BlockId early = function_.newBlock();
    Builder(function_, early).returnValues({{Operand::ofInteger(Type::I64, 77)}});
    for (unsigned count = 2 + random_() % 7; count > 0; --count) {
      if (random_() % 5 != 0) {
        values_.push_back(operation());
        continue;
      }
      BlockId onward = function_.newBlock();
      Operand a = recent();
      builder_.branch(condition(), a, operandOf(a.type), onward, early);
      builder_.moveToEnd(onward);
    }
    builder_.returnValues({{builder_.resizeInteger(Type::I64, values_.back(), random_() % 2)}});
  }

 private:
  Condition condition() { return Condition(random_() % unsigned(Condition::FEq)); }
  Operand recent() {
    return values_[values_.size() - 1 - (random_() % 2 ? 0 : random_() % values_.size())];
  }
  Operand operandOf(Type type) {
    if (random_() % 5 < 3) return Operand::ofInteger(type, interestingNumber(random_, type));
    return builder_.resizeInteger(type, recent(), random_() % 2);
  }

  Operand operation() {
    constexpr Opcode kOpcodes[] = {Add, Add, Sub,  Mul,  SDiv,  UDiv,    SRem,   URem,
                                   And, And, Or,   Xor,  Shl,   LShr,    AShr,   RotateLeft,
                                   Neg, Not, SExt, ZExt, Trunc, Compare, Select, PointerAdd};
    Opcode opcode = kOpcodes[random_() % std::size(kOpcodes)];
    Operand a = recent();
    if (opcode == Neg || opcode == Not) return builder_.unary(opcode, a);
    if (opcode == SExt || opcode == ZExt || opcode == Trunc)
      return builder_.resizeInteger(integerOfSize(1 << random_() % 4), a, opcode == SExt);
    if (opcode == PointerAdd)
      return builder_.binary(opcode, values_[0], builder_.resizeInteger(Type::I64, a, true));
    Operand b = operandOf(a.type);
    if (opcode == Compare) return builder_.compare(condition(), a, b);
    if (opcode == Select) {
      Operand x = random_() % 3 ? operandOf(a.type) : a;
      return builder_.select(condition(), a, b, x, random_() % 3 ? operandOf(a.type) : b);
    }
    if (genericInfo(opcode).is(Trait::Shift) && b.isImmediate())
      b.number = int64_t(b.unsignedNumber() % bitsOf(a.type));
    if (random_() % 6 == 0) std::swap(a, b);
    Flags<InstructionFlag> flags;
    flags.set(InstructionFlag::NoSignedWrap,
              (opcode == Add || opcode == Sub || opcode == Mul || opcode == Shl) && random_() % 2);
    return builder_.binary(opcode, a, b, flags);
  }

  Function& function_;
  Builder builder_;
  std::mt19937_64& random_;
  std::vector<Operand> values_;
};

bool wraps(const Instruction& instruction, const Operand& a, const Operand& b,
           const Operand& result) {
  if (instruction.opcode == Shl) return result.number >> b.number != a.number;
  if (instruction.opcode == Neg) return a.number == smallestOf(a.type);
  return !neverWraps(instruction.opcode, a.type, Known::exactly(a.number),
                     Known::exactly(b.number));
}

/// The function's result, or none if any instruction's is undefined.
std::optional<int64_t> run(const Function& function, int64_t x, int64_t y) {
  IdVector<ValueId, Operand> values(function.valueCount());
  values[function.parameters().def(0).value()] = Operand::ofInteger(Type::I64, x);
  values[function.parameters().def(1).value()] = Operand::ofInteger(Type::I32, y);
  Edge edge{};
  for (const Instruction* at = function.parameters().next;; at = at->next) {
    auto use = [&](uint32_t i) {
      return at->use(i).isValue() ? values[at->use(i).value()] : at->use(i);
    };
    auto isTrue = [&] { return holds(at->condition, use(0), use(1)); };
    while (at->opcode == Jump || at->opcode == Branch) {
      edge = function.blockOf(*at).successors[at->opcode == Branch && !isTrue()];
      at = function.block(edge.block).first;
    }
    if (at->opcode == Return) return use(0).number;
    std::optional<Operand> result =
        at->opcode == Phi       ? use(edge.index)
        : at->opcode == Compare ? Operand::ofInteger(Type::I32, isTrue())
        : at->opcode == Select
            ? use(isTrue() ? 2 : 3)
            : evaluate(at->opcode, at->def().type, use(0), use(at->useCount() - 1));
    if (!result || (at->is(InstructionFlag::NoSignedWrap) &&
                    wraps(*at, use(0), use(at->useCount() - 1), *result))) {
      return std::nullopt;
    }
    values[at->def().value()] = *result;
  }
}

TEST(Fold, KeepsTheResultsOfRandomExpressions) {
  constexpr unsigned kFunctions = 20000;
  constexpr unsigned kInputs = 24;
  Module module(x86::target());
  SymbolId symbol = module.intern("f", SymbolKind::Function);
  PassOptions options;
  options.level = 2;
  unsigned compared = 0;
  for (unsigned seed = 0; seed < kFunctions; ++seed) {
    Function original(module, symbol, kSignature);
    Function folded(module, symbol, kSignature);
    std::mt19937_64 random(seed);
    std::mt19937_64 same = random;
    Generator(original, random).write();
    Generator(folded, same).write();

    std::vector<Statistic> statistics;
    PassContext context(folded, options);
    context.statistics = &statistics;
    removeUnreachableBlocks(folded);
    for (auto pass : {fold, mergeConditions, foldForMachine}) pass(folded, context);
    auto both = [&] { return printFunction(original, {}) + printFunction(folded, {}); };
    ASSERT_TRUE(verify(folded, Thoroughness::Full).empty()) << both();
    for (const Statistic& each : statistics)
      ASSERT_NE(each.name, "instructions given up on") << both();

    for (unsigned i = 0; i < kInputs; ++i) {
      int64_t x = interestingNumber(random, Type::I64);
      int64_t y = interestingNumber(random, Type::I32);
      std::optional<int64_t> expected = run(original, x, y);
      if (!expected) continue;
      ++compared;
      ASSERT_EQ(run(folded, x, y), expected) << "for " << x << ", " << y << both();
    }
  }
  EXPECT_GT(compared, kFunctions * kInputs / 2);
}

}  // namespace
}  // namespace minicc
