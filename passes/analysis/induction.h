// How a loop's integers change from one iteration to the next, and how many iterations there are.
// It reads generic and selected code alike, and adds none: edit/loop_code.h does that.
#pragma once

#include <vector>

#include "passes/analysis/known.h"
#include "passes/analysis/loop_view.h"

namespace minicc {

/// `phi` starts at `start`, and grows by the invariant `step` in every iteration.
struct InductionVariable {
  Instruction* phi;
  Instruction* increment;  ///< Gives the phi its next value.
  Operand start;
  Operand step;
  Opcode addition = Opcode::PointerAdd;  ///< Or Add, for an integer.
  uint32_t additions = 0;                ///< How many instructions make up the step.
  bool isMarkedNoWrap = true;
};

/// A number that does not change in the loop: multiples of invariants, and a constant.
struct Sum {
  /// `factor * value`, or `factor * value * times`. Narrow values are sign-extended.
  struct Term {
    Operand value;
    int64_t factor = 1;
    Operand times = {};
    bool operator==(const Term&) const = default;
  };

  int64_t constant = 0;
  std::vector<Term> terms = {};  ///< In a fixed order, so that sums can be compared.

  static Sum of(const Operand& invariant);
  void add(const Term& term, int64_t factor);
  Sum plus(const Sum& other, int64_t factor = 1) const;
  bool is(int64_t number) const { return terms.empty() && constant == number; }
  bool operator==(const Sum&) const = default;
};

/// An add-recurrence: a number that is `start + step * i` in iteration i.
struct Recurrence {
  Sum start = {};
  Sum step = {};
  Type type = Type::I64;       ///< The sum is right in as many bits as this type has.
  bool isExact = true;         ///< Read as signed, the number never wraps.
  Operand base = {};           ///< If it is a pointer, the one that it is derived from.
  Instruction* phi = nullptr;  ///< The first induction variable that it follows.
};

/// A loop goes on after iteration i while `counter` and `limit` pass its test.
struct TripCount {
  ExitTest test;
  Recurrence counter;  ///< Its step is a constant.
  Sum limit;
  /// The count follows from the distance between the two, as the counter cannot pass its limit.
  bool hasFormula = false;
  /// The counter has taken one step by the first test, and that step did not wrap either.
  bool isOneStepOn = false;
  std::optional<uint64_t> constant = {};
  uint64_t greatest = UINT64_MAX;

  bool rises() const { return counter.step.constant > 0; }
  uint64_t stepSize() const { return rises() ? counter.step.constant : -counter.step.constant; }
};

std::optional<InductionVariable> inductionVariableAt(const LoopView& loop, Instruction& phi);
std::optional<Recurrence> recurrenceOf(const LoopView& loop, const Operand& x);
std::optional<Recurrence> recurrenceOfAddress(const LoopView& loop, const Instruction& access);
/// How often the body runs, if only the exit test ends the loop.
std::optional<TripCount> findTripCount(const LoopView& loop);

/// Whether the variable stays within its type, read as signed or as unsigned.
bool neverWraps(const LoopView& loop, const InductionVariable& variable, bool isSigned);
/// Whether it does, read as unsigned, when `offset` is added to it.
bool staysUnsigned(const LoopView& loop, const InductionVariable& variable, int64_t offset);
/// Whether the result of arithmetic does, read as signed.
bool neverWraps(const LoopView& loop, const Instruction& instruction);
/// What is known of an integer, given the tests of the loops that count it.
Known rangeOf(const LoopView& loop, const Operand& x, unsigned depth = 0);

}  // namespace minicc
