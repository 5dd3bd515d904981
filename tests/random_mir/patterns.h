// Instances of the patterns in passes/fold/integer.rules, so that every rule is tried, even a new
// one. Chance alone would seldom write `(x << (n & 31)) | (x >> (-n & 31))`.
#pragma once

#include "tests/random_mir/function_generator.h"

namespace minicc::random_mir {

/// Each operand of an instance is loaded from a table that holds this many values for it.
constexpr int64_t kInputRows = 4;

/// Writes an instance of some rule's pattern and returns its value, or no operand if it found none
/// that is defined. Its inputs are added to `table`. `row` points at one of the first kInputRows
/// words of that.
Operand addPatternInstance(Builder& builder, Random& random, Symbol& table, Operand row);

}  // namespace minicc::random_mir
