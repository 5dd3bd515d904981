// Known bits and ranges, at 8 bits: whatever the analysis claims of operands that lie in two sets
// must hold for every pair of their members.

#include "passes/analysis/known.h"

#include <algorithm>
#include <array>
#include <iostream>
#include <vector>

#include "mir/interpreter/arithmetic.h"
#include "mir/ir/evaluate.h"
#include "mir/support/text.h"
#include "tests/prove/checks.h"

namespace minicc::prove {

namespace {

using enum Opcode;
constexpr unsigned kIntegerConditions = unsigned(Condition::FEq);

struct Set {
  Known known;
  std::vector<int8_t> members;
};

bool contains(const Known& known, int64_t x) {
  return x >= known.min && x <= known.max && !(x & known.zeros) && !(~x & known.ones);
}

std::string describe(const Known& known) {
  return concat('[', known.min, ", ", known.max, "] with zeros ", known.zeros & 0xff, " and ones ",
                known.ones & 0xff);
}

/// Every number, the ranges between some boundaries, and patterns of known bits.
std::vector<Set> makeSets() {
  std::vector<Set> sets;
  auto add = [&](Known known) {
    Set& set = sets.emplace_back(known);
    for (int x = INT8_MIN; x <= INT8_MAX; ++x) {
      if (contains(known, x)) set.members.push_back(int8_t(x));
    }
  };
  for (int x = INT8_MIN; x <= INT8_MAX; ++x) add(Known::exactly(x));
  constexpr int kBounds[] = {-128, -9, -1, 0, 1, 2, 7, 64, 127};
  for (int min : kBounds) {
    for (int max : kBounds) {
      if (min < max) add(Known::inRange(min, max));
    }
  }
  for (uint64_t zeros : {0x00, 0x03, 0x54, 0x80}) {
    for (uint64_t ones : {0x00, 0x01, 0x28, 0x80}) {
      if (!(zeros & ones)) add(Known::withBits(Type::I8, zeros, ones));
    }
  }
  return sets;
}

/// Calls `claimFor(a, b)` for each pair of sets, and tries what it returns on their members.
template <class ClaimFor>
uint64_t tryAll(const std::vector<Set>& sets, std::string_view subject, ClaimFor claimFor) {
  uint64_t tried = 0;
  for (const Set& a : sets) {
    for (const Set& b : sets) {
      auto holdsOf = claimFor(a.known, b.known);
      for (int8_t x : a.members) {
        for (int8_t y : b.members) {
          if (holdsOf(x, y)) continue;
          throw Counterexample{concat("what is known of ", subject, " is false for ", int(x),
                                      " in ", describe(a.known), ", and ", int(y), " in ",
                                      describe(b.known))};
        }
      }
      tried += a.members.size() * b.members.size();
    }
  }
  return tried;
}

/// The results of an operation, by the bytes of its operands. None where it is undefined.
class Results {
 public:
  template <class Operation>
  explicit Results(Operation operation) {
    for (unsigned i = 0; i < 1U << 16; ++i) {
      table_.push_back(operation(Operand::ofBits(Type::I8, i >> 8), Operand::ofBits(Type::I8, i)));
    }
  }
  const std::optional<int64_t>& of(int8_t x, int8_t y) const {
    return table_[uint8_t(x) << 8 | uint8_t(y)];
  }

 private:
  std::vector<std::optional<int64_t>> table_;
};

uint64_t checkOpcode(const std::vector<Set>& sets, Opcode opcode, bool hasNsw) {
  Type type = opcode == SExt || opcode == ZExt ? Type::I16 : Type::I8;
  std::array operands{Operand::undef(type), Operand::undef(Type::I8), Operand::undef(Type::I8)};
  Instruction instruction;
  instruction.firstOperand = operands.data();
  instruction.operandCount = operands.size();
  instruction.defCount = 1;
  instruction.opcode = opcode;
  instruction.type = Type::I8;
  instruction.flags.set(InstructionFlag::NoSignedWrap, hasNsw);
  Results results([&](Operand x, Operand y) -> std::optional<int64_t> {
    if (!evaluate(opcode, type, x, y)) return std::nullopt;
    auto result = interpreter::compute({opcode, Type::I8, type, hasNsw}, {x.unsignedNumber()},
                                       {y.unsignedNumber()});
    if (result.undefined) return std::nullopt;
    return signExtend(int64_t(result.bits), type);
  });
  bool mustNotWrap = hasNsw && (opcode == Add || opcode == Sub || opcode == Mul);
  return tryAll(sets, genericInfo(opcode).name, [&](const Known& a, const Known& b) {
    Known known = knownResult(instruction, a, b);
    bool isDefined = mustNotWrap && neverWraps(opcode, Type::I8, a, b);
    return [&results, known, isDefined](int8_t x, int8_t y) {
      const std::optional<int64_t>& result = results.of(x, y);
      return result ? contains(known, *result) : !isDefined;
    };
  });
}

Results outcomesOf(Condition condition) {
  return Results([=](Operand x, Operand y) { return holds(condition, x, y); });
}

uint64_t checkCondition(const std::vector<Set>& sets, Condition condition) {
  Results outcomes = outcomesOf(condition);
  for (unsigned other = 0; other < kIntegerConditions; ++other) {
    std::optional<bool> implied = implies(condition, Condition(other));
    Results answers = outcomesOf(Condition(other));
    tryAll({{Known(), sets.back().members}}, "implied conditions", [&](const Known&, const Known&) {
      return [&](int8_t x, int8_t y) {
        return !implied || outcomes.of(x, y) == 0 || answers.of(x, y) == *implied;
      };
    });
  }
  return tryAll(sets, nameOf(condition), [&](const Known& a, const Known& b) {
    return [&outcomes, decided = decide(condition, a, b), refined = a.given(condition, b)](
               int8_t x, int8_t y) {
      bool outcome = outcomes.of(x, y) == 1;
      return decided.value_or(outcome) == outcome && (!outcome || contains(refined, x));
    };
  });
}

uint64_t checkTruncation(const std::vector<Set>& sets) {
  std::array operands{Operand::undef(Type::I8), Operand::undef(Type::I16)};
  Instruction truncation;
  truncation.firstOperand = operands.data();
  truncation.operandCount = operands.size();
  truncation.defCount = 1;
  truncation.opcode = Trunc;
  truncation.type = Type::I16;
  return tryAll(sets, "trunc", [&](const Known& a, const Known& b) {
    Known sum = Known::inRange(a.min + b.min, a.max + b.max);
    return [known = knownResult(truncation, sum, sum)](int8_t x, int8_t y) {
      return contains(known, int8_t(x + y));
    };
  });
}

}  // namespace

void checkKnownBits() {
  std::vector<Set> sets = makeSets();
  std::ranges::sort(sets, {}, [](const Set& set) { return set.members.size(); });
  uint64_t tried = checkTruncation(sets);
  for (Opcode opcode : {Add, Sub, Mul, Neg, Shl}) tried += checkOpcode(sets, opcode, true);
  for (Opcode opcode : {Add, Sub, Mul, Neg, Shl, LShr, AShr, RotateLeft, SDiv, UDiv, SRem, URem,
                        And, Or, Xor, Not, SExt, ZExt, PopCount}) {
    tried += checkOpcode(sets, opcode, false);
  }
  for (unsigned i = 0; i < kIntegerConditions; ++i) tried += checkCondition(sets, Condition(i));
  tried += tryAll(sets, "a union or an intersection", [](const Known& a, const Known& b) {
    return [either = a.unionWith(b), both = a.intersectionWith(b)](int8_t x, int8_t y) {
      return contains(either, x) && contains(either, y) && (x != y || contains(both, x));
    };
  });
  std::cout << "known bits and ranges: " << tried << " inputs\n";
}

}  // namespace minicc::prove
