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

void name(Instruction& instruction, std::string_view word) {
  for (unsigned i = 0; i < unsigned(Opcode::FirstTarget); ++i) {
    if (genericInfo(Opcode(i)).name == word) instruction.opcode = Opcode(i);
  }
  for (unsigned i = 0; i < kConditionCount; ++i) {
    if (nameOf(Condition(i)) != word) continue;
    instruction.opcode = Opcode::Compare;
    instruction.condition = Condition(i);
  }
}

Scalar resultOf(const Instruction& instruction, Scalar a, Scalar b) {
  if (instruction.opcode != Opcode::Compare) return interpreter::compute(instruction, a, b);
  std::optional<bool> outcome = interpreter::compare(instruction, a, b);
  return {outcome.value_or(false), !outcome};
}

void answer(std::istream& questions) {
  std::string word;
  bool hasNsw = false;
  unsigned widths[3] = {};
  Scalar a;
  Scalar b;
  while (questions >> word >> hasNsw >> widths[0] >> widths[1] >> a.bits >> a.undefined >>
         widths[2] >> b.bits >> b.undefined) {
    Operand operands[3];
    for (size_t i = 0; i < 3; ++i) operands[i] = Operand::undef(integerOfSize(widths[i] / 8));
    Instruction instruction;
    instruction.firstOperand = operands;
    instruction.operandCount = widths[2] ? 3 : 2;
    instruction.defCount = 1;
    instruction.type = operands[1].type;
    instruction.flags.set(InstructionFlag::NoSignedWrap, hasNsw);
    name(instruction, word);
    try {
      Scalar result = resultOf(instruction, a, b);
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
