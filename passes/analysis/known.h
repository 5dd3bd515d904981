// What is known of an integer: which bits are fixed, and the range in which it lies. Like
// immediates, masks and bounds are sign-extended from the integer's type.
#pragma once

#include <optional>

#include "mir/ir/instruction.h"

namespace minicc {

constexpr int64_t largestOf(Type type) { return int64_t(zeroExtend(-1, type) >> 1); }
constexpr int64_t smallestOf(Type type) { return ~largestOf(type); }

struct Known {
  uint64_t zeros = 0;
  uint64_t ones = 0;
  int64_t min = INT64_MIN;
  int64_t max = INT64_MAX;

  static Known anyOf(Type type) { return {0, 0, smallestOf(type), largestOf(type)}; }
  static Known exactly(int64_t number) {
    return {~uint64_t(number), uint64_t(number), number, number};
  }
  static Known inRange(int64_t min, int64_t max);
  static Known withBits(Type type, uint64_t zeros, uint64_t ones);

  bool isConstant() const { return min == max; }
  bool isNonNegative() const { return min >= 0; }
  bool fitsSigned(Type type) const { return min >= smallestOf(type) && max <= largestOf(type); }
  bool fitsUnsigned(Type type) const { return min >= 0 && uint64_t(max) <= zeroExtend(-1, type); }
  /// The bits that may be set.
  uint64_t possible() const { return ~zeros; }
  // Sign extension keeps the unsigned order.
  uint64_t unsignedMin() const { return (min ^ max) >= 0 ? uint64_t(min) : ones; }
  uint64_t unsignedMax() const { return (min ^ max) >= 0 ? uint64_t(max) : possible(); }

  /// What holds of a value that is this one or `other`.
  Known unionWith(const Known& other) const;
  /// What holds of a value that is both. A contradiction, as in dead code, teaches nothing.
  Known intersectionWith(const Known& other) const;
  /// What holds once `this condition other` is known to.
  Known given(Condition condition, const Known& other) const;
};

/// What is known of the result of an integer instruction with one or two integer operands.
Known knownResult(const Instruction& instruction, const Known& a, const Known& b);
/// Whether an Add, Sub or Mul of such operands always fits in `type`, read as signed.
bool neverWraps(Opcode opcode, Type type, const Known& a, const Known& b);
/// The outcome of an integer comparison, if it is always the same.
std::optional<bool> decide(Condition condition, const Known& a, const Known& b);
/// The outcome of `question` where `fact` holds of the same operands, if that settles it.
std::optional<bool> implies(Condition fact, Condition question);

}  // namespace minicc
