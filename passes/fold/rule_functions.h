// What the guards and constants of integer.rules call. tools/rules/prover.py says what each means.
// Numbers are sign-extended to 64 bits, and unsigned so that they wrap.
#pragma once

#include "mir/ir/evaluate.h"
#include "passes/analysis/known.h"

namespace minicc::rule_functions {

constexpr bool isLess(uint64_t a, uint64_t b) { return int64_t(a) < int64_t(b); }
constexpr uint64_t signedMin(uint64_t a, uint64_t b) { return isLess(a, b) ? a : b; }
constexpr uint64_t lowBits(uint64_t count) {
  return count >= 64 ? ~uint64_t(0) : (uint64_t(1) << count) - 1;
}

inline bool fitsIn(Type type, Opcode opcode, uint64_t a, uint64_t b) {
  return neverWraps(opcode, type, Known::exactly(signExtend(int64_t(a), type)),
                    Known::exactly(signExtend(int64_t(b), type)));
}
inline bool holdsOfNumbers(Condition condition, uint64_t a, uint64_t b) {
  return holds(condition, Operand::ofBits(Type::I64, a), Operand::ofBits(Type::I64, b));
}

inline bool fits(const Known& x, uint64_t width) {
  return x.min >= int64_t(~lowBits(width - 1)) && x.max <= int64_t(lowBits(width - 1));
}
inline bool fitsUnsigned(const Known& x, uint64_t width) {
  return x.min >= 0 && uint64_t(x.max) <= lowBits(width);
}
inline bool subset(const Known& a, const Known& b) { return (a.possible() & ~b.ones) == 0; }
inline bool disjoint(const Known& a, const Known& b) { return (a.possible() & b.possible()) == 0; }

constexpr bool isOrNegates(Condition a, Condition b) { return a == b || a == negated(b); }
constexpr Condition asUnsigned(Condition condition) {
  constexpr unsigned kDistance = unsigned(Condition::ULt) - unsigned(Condition::SLt);
  return isSignedOrder(condition) ? Condition(unsigned(condition) + kDistance) : condition;
}

}  // namespace minicc::rule_functions
