// narrow-inputs: tries the folds and analyses that are written in C++ on all narrow inputs.
//
// narrow-inputs FILE: says what the interpreter makes of each line of the file, so that the
// prover's meaning of each opcode can be held against it. A line is an opcode or a condition, nsw
// as 0 or 1, the result's width, and the width, bits and arbitrary bits of two operands.

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "mir/interpreter/arithmetic.h"
#include "tests/prove/checks.h"

namespace minicc::prove {

namespace {

using interpreter::Scalar;

Scalar resultOf(std::string_view word, interpreter::Operation operation, Scalar a, Scalar b) {
  for (unsigned i = 0; i < kConditionCount; ++i) {
    if (nameOf(Condition(i)) != word) continue;
    std::optional<bool> outcome = interpreter::compare(Condition(i), operation.type, a, b);
    return {outcome.value_or(false), !outcome};
  }
  for (const OpcodeInfo& row : genericOpcodes()) {
    if (row.name == word) operation.opcode = row.opcode;
  }
  return interpreter::compute(operation, a, b);
}

void answer(std::istream& questions) {
  std::string word;
  bool hasNsw = false;
  unsigned widths[3] = {};
  Scalar a;
  Scalar b;
  while (questions >> word >> hasNsw >> widths[0] >> widths[1] >> a.bits >> a.undefined >>
         widths[2] >> b.bits >> b.undefined) {
    interpreter::Operation operation{Opcode::Copy, integerOfSize(widths[1] / 8),
                                     integerOfSize(widths[0] / 8), hasNsw};
    try {
      Scalar result = resultOf(word, operation, a, b);
      std::cout << (result.bits & ~result.undefined) << ' ' << result.undefined << '\n';
    } catch (const interpreter::Failure&) {
      std::cout << "traps\n";
    }
  }
}

}  // namespace

}  // namespace minicc::prove

int main(int argc, char** argv) try {
  if (argc > 1) {
    std::ifstream questions(argv[1]);
    minicc::prove::answer(questions);
    return questions.eof() ? EXIT_SUCCESS : EXIT_FAILURE;
  }
  minicc::prove::checkKnownBits();
  minicc::prove::checkRewrites();
} catch (const minicc::prove::Counterexample& counterexample) {
  std::cerr << "error: " << counterexample.text << '\n';
  return EXIT_FAILURE;
} catch (...) {
  std::cerr << "error: a fold failed\n";
  return EXIT_FAILURE;
}
