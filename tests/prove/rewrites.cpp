// The integer rewrites that integer.rules lists as left in C++. Each check writes small functions
// of one number, folds them, and runs them before and after on every 8-bit input, on the 256 inputs
// to either side of each end of each type, and on any that the check adds.

#include <functional>
#include <iostream>
#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/module.h"
#include "mir/support/text.h"
#include "mir/text/printer.h"
#include "passes/analysis/known.h"
#include "passes/fold/fold.h"
#include "target-x86/target.h"
#include "tests/prove/checks.h"
#include "tests/random_mir/step.h"

namespace minicc::prove {

namespace {

using enum Opcode;
using interpreter::Scalar;
using Body = std::function<Operand(Builder&, Operand)>;

constexpr Opcode kBinary[] = {Add, Sub, Mul, SDiv, UDiv, SRem, URem,
                              And, Or,  Xor, Shl,  LShr, AShr, RotateLeft};
constexpr int64_t kBytes[] = {-128, -127, -64, -3, -2, -1, 0, 1, 2, 3, 7, 8, 100, 127};
constexpr unsigned kIntegerConditions = unsigned(Condition::FEq);
constexpr Flags<InstructionFlag> kNsw = InstructionFlag::NoSignedWrap;

Operand byte(int64_t number) { return Operand::ofInteger(Type::I8, number); }

/// The result of a function of one block, or none if it traps.
std::optional<Scalar> run(const Function& function, Scalar input) try {
  constexpr uint64_t kSymbolAddress = uint64_t(1) << 32;
  IdVector<ValueId, Scalar> values(function.valueCount());
  values[function.parameters().def().value()] = input;
  auto read = [&](const Operand& use) {
    if (use.isValue()) return values[use.value()];
    if (use.isUndef()) return Scalar::arbitrary(use.type);
    return Scalar{use.unsignedNumber() + (use.isSymbol() ? kSymbolAddress : 0)};
  };
  for (const Instruction* at = function.parameters().next;; at = at->next) {
    if (at->opcode == Return) return read(at->use(0));
    values[at->def().value()] = random_mir::step(*at, read);
  }
} catch (const interpreter::Failure&) {
  return std::nullopt;
}

class Check {
 public:
  explicit Check(std::string_view name) : name_(name) { options_.level = 2; }

  Operand address(int64_t offset) {
    return Operand::ofSymbol(module_.intern("data", SymbolKind::Data), offset);
  }

  void tryFunction(Type type, const Body& body, std::vector<int64_t> inputs = {}) {
    const Parameter parameter[] = {{type}};
    const Parameter result[] = {{Type::I64}};
    Signature signature{parameter, result};
    SymbolId symbol = module_.intern("f", SymbolKind::Function);
    Function before(module_, symbol, signature);
    Function after(module_, symbol, signature);
    for (Function* function : {&before, &after}) {
      Builder builder = Builder::startFunction(*function);
      Operand value = body(builder, function->parameters().result());
      builder.returnValues({{builder.resizeInteger(Type::I64, value, false)}});
    }
    PassContext context(after, options_);
    fold(after, context);
    foldForMachine(after, context);
    changed_ += printFunction(before, {}) != printFunction(after, {});

    for (uint64_t i = 0; i < 256; ++i) {
      inputs.push_back(int64_t(i));
      if (type == Type::I8) continue;
      uint64_t largest = largestOf(type);
      for (uint64_t input : {~i, largest - i, ~largest + i, i * 0x0102030405060708 + 0x80})
        inputs.push_back(int64_t(input));
    }
    for (int64_t input : inputs) compare(before, after, {zeroExtend(input, type)});
  }

  void finish() const {
    if (changed_ == 0) throw Counterexample{concat("no function was changed by ", name_)};
    std::cout << name_ << ": " << tried_ << " inputs\n";
  }

 private:
  void compare(const Function& before, const Function& after, Scalar input) {
    std::optional<Scalar> old = run(before, input);
    if (!old) return;
    ++tried_;
    std::optional<Scalar> now = run(after, input);
    if (now && (((now->bits ^ old->bits) | now->undefined) & ~old->undefined) == 0) return;
    throw Counterexample{concat(name_, " is wrong for ", input.bits, ":\n",
                                printFunction(before, {}), printFunction(after, {}))};
  }

  std::string_view name_;
  Module module_{x86::target()};
  PassOptions options_;
  uint64_t changed_ = 0;
  uint64_t tried_ = 0;
};

void evaluateConstants(Check& check) {
  for (Opcode opcode : kBinary) {
    for (int64_t a : kBytes) {
      for (int64_t b : kBytes) {
        check.tryFunction(Type::I8,
                          [&](Builder& code, Operand) { return code.binary(opcode, byte(a), b); });
      }
    }
  }
}

void chooseUndef(Check& check) {
  Operand undef = Operand::undef(Type::I8);
  for (Opcode opcode : kBinary) {
    check.tryFunction(Type::I8,
                      [&](Builder& code, Operand x) { return code.binary(opcode, x, undef); });
    check.tryFunction(Type::I8,
                      [&](Builder& code, Operand x) { return code.binary(opcode, undef, x); });
  }
}

void constantRight(Check& check) {
  for (int64_t a = INT8_MIN; a <= INT8_MAX; ++a) {
    for (Opcode opcode : kBinary) {
      check.tryFunction(Type::I8,
                        [&](Builder& code, Operand x) { return code.binary(opcode, byte(a), x); });
    }
    for (unsigned i = 0; i < kIntegerConditions; ++i) {
      check.tryFunction(Type::I8, [&](Builder& code, Operand x) {
        return code.compare(Condition(i), byte(a), x);
      });
    }
  }
}

/// Tries `use(code, x OP a, b)`, for operations that each leave something known.
template <class Use>
void afterOperations(Check& check, Use use) {
  for (Opcode opcode : {And, Or, LShr, URem, SRem}) {
    for (int64_t a : kBytes) {
      for (int64_t b : kBytes) {
        check.tryFunction(Type::I8, [&](Builder& code, Operand x) {
          return use(code, code.binary(opcode, x, opcode == LShr ? a & 7 : a), byte(b));
        });
      }
    }
  }
}

void knownConstant(Check& check) {
  for (Opcode opcode : {And, Or, Mul, UDiv}) {
    afterOperations(check,
                    [&](Builder& code, Operand a, Operand b) { return code.binary(opcode, a, b); });
  }
}

void decideComparison(Check& check) {
  for (unsigned i = 0; i < kIntegerConditions; ++i) {
    afterOperations(check, [&](Builder& code, Operand a, Operand b) {
      return code.compare(Condition(i), a, b);
    });
  }
}

void inferNsw(Check& check) {
  for (Opcode opcode : {Add, Sub, Mul}) {
    for (int64_t count = 1; count < 32; ++count) {
      for (int64_t a : kBytes) {
        check.tryFunction(Type::I32, [&](Builder& code, Operand x) {
          return code.binary(opcode, Operand::ofInteger(Type::I32, a * (1 << 24) + 1),
                             code.binary(AShr, x, count));
        });
      }
    }
  }
}

void constantTerm(Check& check) {
  for (int64_t term : kBytes) {
    for (int64_t factor : {1, 3, 4, 4096, -2}) {
      for (unsigned choice = 0; choice < 8; ++choice) {
        auto flags = [&](unsigned bit) { return choice & bit ? kNsw : Flags<InstructionFlag>(); };
        check.tryFunction(Type::I32, [&](Builder& code, Operand x) {
          Operand index = code.binary(Add, x, Operand::ofInteger(x.type, term), flags(1));
          if (choice & 4) index = code.convert(SExt, Type::I64, index);
          index = code.binary(Mul, index, Operand::ofInteger(index.type, factor), flags(2));
          return code.binary(PointerAdd, check.address(0),
                             code.resizeInteger(Type::I64, index, true));
        });
      }
    }
  }
}

void symbolOffsets(Check& check) {
  for (int64_t a : kBytes) {
    check.tryFunction(Type::I64, [&](Builder& code, Operand x) {
      return code.binary(PointerAdd, code.binary(PointerAdd, check.address(3), a), x);
    });
    for (int64_t b : kBytes) {
      check.tryFunction(Type::I8, [&](Builder& code, Operand) {
        Operand result = code.binary(Sub, check.address(a), check.address(b));
        for (unsigned i = 0; i < kIntegerConditions; ++i) {
          Operand outcome = code.compare(Condition(i), check.address(a), check.address(b));
          result = code.binary(Shl, result, 1);
          result = code.binary(Or, result, code.convert(ZExt, Type::I64, outcome));
        }
        return result;
      });
    }
  }
}

/// A reciprocal errs most on the dividends furthest from zero, just below and at a multiple.
void tryDivisor(Check& check, Opcode opcode, Type type, int64_t number, bool isTested) {
  Operand divisor = Operand::ofInteger(type, number);
  bool isSigned = opcode == SDiv || opcode == SRem;
  uint64_t magnitude =
      isSigned && divisor.number < 0 ? -uint64_t(divisor.number) : divisor.unsignedNumber();
  // A dividend that is known to be narrow gets a shorter reciprocal.
  for (Type narrow : {Type::I8, Type::I16, Type::I32, Type::I64}) {
    if (narrow > type || magnitude == 0) return;
    std::vector<int64_t> inputs;
    for (uint64_t end : {zeroExtend(-1, narrow), uint64_t(largestOf(narrow))}) {
      uint64_t multiple = end / magnitude * magnitude;
      for (uint64_t input : {multiple, multiple - 1, -multiple, 1 - multiple, multiple + magnitude,
                             -multiple - magnitude})
        inputs.push_back(int64_t(input));
    }
    auto body = [&](Builder& code, Operand x) {
      Operand result = code.binary(opcode, code.resizeInteger(type, x, isSigned), divisor);
      return isTested ? code.compare(Condition::Eq, result, Operand::ofInteger(type, 0)) : result;
    };
    check.tryFunction(narrow, body, inputs);
  }
}

template <Opcode kFirst, Opcode kSecond, bool kIsTested = false>
void reciprocal(Check& check) {
  for (Opcode opcode : {kFirst, kSecond}) {
    for (Type type : {Type::I32, Type::I64}) {
      for (int64_t number = INT8_MIN; number <= UINT8_MAX; ++number)
        tryDivisor(check, opcode, type, number, kIsTested);
      for (unsigned bit = 8; bit < bitsOf(type); ++bit) {
        uint64_t power = uint64_t(1) << bit;
        for (uint64_t number : {power - 1, power, power + 1, -power, power / 8 * 7})
          tryDivisor(check, opcode, type, int64_t(number), kIsTested);
      }
    }
  }
}

/// Every way to fill the four bytes of a word with bytes of another, or with zeros.
void byteOrder(Check& check) {
  for (unsigned choices = 0; choices < 5 * 5 * 5 * 5; ++choices) {
    check.tryFunction(Type::I32, [&](Builder& code, Operand x) {
      Operand word = Operand::ofInteger(x.type, 0);
      for (int64_t to = 0, rest = choices; to < 4; ++to, rest /= 5) {
        if (rest % 5 == 4) continue;
        Operand part = code.binary(And, code.binary(LShr, x, rest % 5 * 8), 0xff);
        word = code.binary(choices % 2 ? Or : Add, word, code.binary(Shl, part, to * 8));
      }
      return word;
    });
  }
}

}  // namespace

void checkRewrites() {
  constexpr std::pair<std::string_view, void (*)(Check&)> kChecks[] = {
      {"evaluate-constants", evaluateConstants},
      {"choose-undef", chooseUndef},
      {"constant-right", constantRight},
      {"known-constant", knownConstant},
      {"decide-comparison", decideComparison},
      {"infer-nsw", inferNsw},
      {"constant-term", constantTerm},
      {"symbol-offsets", symbolOffsets},
      {"unsigned-reciprocal", reciprocal<UDiv, URem>},
      {"signed-reciprocal", reciprocal<SDiv, SRem>},
      {"divisibility", reciprocal<URem, SRem, true>},
      {"byte-order", byteOrder},
  };
  for (auto [name, run] : kChecks) {
    Check check(name);
    run(check);
    check.finish();
  }
}

}  // namespace minicc::prove
