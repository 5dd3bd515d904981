// Holds the interpreter's meaning of each x86 opcode against the real processor. The cases come
// from the opcode table: a small framed function for each form of an opcode's operands, which is
// run both ways on edge and random values. Every bit that the interpreter calls defined must agree.

#include "target-x86/meaning.h"

#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

#include "mir/interpreter/machine.h"
#include "mir/support/error.h"
#include "mir/support/text.h"
#include "mir/text/reader.h"
#include "mir/verifier/verifier.h"
#include "target-x86/emit/encode/machine_code.h"
#include "target-x86/native/expand.h"
#include "target-x86/opcodes.h"
#include "target-x86/registers.h"
#include "target-x86/target.h"

namespace minicc::x86 {
namespace {

using namespace interpreter;

/// These need symbols, tables or a frame. tests/files/interpreter/forms.test runs them both ways.
constexpr Op kNeedAProgram[] = {VectorConstant,    Table,        Alloca,    StackSave,
                                StackRestore,      FrameAddress, Prologue,  ThreadAddress,
                                ThreadAddressCall, Epilogue,     SetCanary, Call,
                                CheckCanary,       TailCall,     Return,    JumpTable,
                                IndirectJump};

constexpr int kFormsOfEachType = 24;
constexpr int kFormsOfEachComparison = 60;
constexpr int kTriesForOneForm = 20;
constexpr int kRunsOfEachForm = 24;

// A case works on one buffer of rows. Use k is in row k.
constexpr unsigned kRowSize = 32;
constexpr unsigned kFirstX87Row = 5, kFirstResultRow = 7, kRowCount = 12;
using Buffer = std::array<uint8_t, size_t{kRowSize} * kRowCount>;
using Words = std::array<uint64_t, sizeof(Buffer) / sizeof(uint64_t)>;

std::mt19937_64 generator;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases in each run

template <class Items>
auto among(const Items& items) {
  return items[generator() % std::size(items)];
}

std::vector<Type> membersOf(TypeSet set) {
  std::vector<Type> types;
  for (unsigned i = 0; i < kTypeCount; ++i) {
    if (set.contains(Type(i))) types.push_back(Type(i));
  }
  return types;
}

uint64_t edgeInteger(Type type) {
  uint64_t bit = uint64_t{1} << generator() % bitsOf(type);
  uint64_t top = uint64_t{1} << (bitsOf(type) - 1);
  const uint64_t choices[] = {generator() % 3, generator() % 9, generator() % 70, bit, bit - 1, top,
                              top - 1,         generator(),     generator()};
  return generator() % 4 ? among(choices) : -among(choices);
}

template <class Float>
Float edgeFloat() {
  using Limits = std::numeric_limits<Float>;
  auto whole = Float(int64_t(edgeInteger(Type::I64)));
  const Float choices[] = {0,     Limits::quiet_NaN(), Limits::infinity(), Limits::max(),
                           whole, whole / 7,           whole / 2,          Limits::denorm_min()};
  return generator() % 2 ? among(choices) : -among(choices);
}

void fillRow(uint8_t* row, Type type) {
  for (unsigned at = 0; at < kRowSize; at += sizeOf(type)) {
    auto put = [&](auto value, size_t size) { std::memcpy(row + at, &value, size); };
    if (type == Type::F32) put(edgeFloat<float>(), 4);
    if (type == Type::F64) put(edgeFloat<double>(), 8);
    if (type == Type::F80) put(edgeFloat<long double>(), 10);
    if (isInteger(type)) put(edgeInteger(type), sizeOf(type));
  }
}

/// One random form of an opcode, as the text of a function that takes the buffer.
class Case {
 public:
  Case(const OpcodeInfo& info, Type type) : info_(info), type_(type) {
    std::ranges::fill(rowTypes, type == Type::None || isVector(type) ? Type::I64 : type);
    for (unsigned i = 0; i < info.uses.count; ++i) taken_ |= fixedRegisterOf(info.uses[i]);
    for (unsigned i = 0; i < info.defs.count; ++i) taken_ |= fixedRegisterOf(info.defs[i]);
    std::string uses;
    for (unsigned i = 0; i < info.uses.count; ++i) append(uses, i ? ", " : " ", makeUse(i));
    std::string line;
    for (unsigned i = 0; i < info.defs.count; ++i) append(line, i ? ", " : "", makeDef(i));
    append(line, line.empty() ? "" : " = ", info.name);
    if (info.is(Trait::Conditional))
      append(line, ' ', nameOf(Condition(generator() % kConditionCount)));
    if (type != Type::None) append(line, ' ', nameOf(type));
    line += uses;
    if (info.name.starts_with("x87")) surroundWithX87();
    if (info.is(Trait::Branch)) {
      append(line, ", yes, no\nyes:\nx86.store i8 1, ", row(kFirstResultRow), "\nx86.return\nno:");
    }
    text = concat("mir 1\nfunction @f(i64) ", type == Type::V256 ? "features(avx) " : "",
                  "framed {\nrdi:%p:i64 = parameters\n", before_, line, '\n', after_,
                  "x86.return\n}\n");
  }

  std::string text;
  Type rowTypes[kRowCount];

 private:
  static std::string row(unsigned number) { return concat("[rdi:%p + ", number * kRowSize, ']'); }
  static RegisterSet fixedRegisterOf(const OperandRule& rule) {
    return rule.reg == Register::None ? RegisterSet() : rule.reg;
  }
  Type typeFor(const OperandRule& rule) const {
    if (rule.types.empty() || (rule.types.contains(type_) && generator() % 2)) return type_;
    return among(membersOf(rule.types));
  }

  Register pickRegister(Type type, RegisterSet avoided) {
    std::vector<Register> free;
    for (Register reg : (kCallerSaved & target().registersOf(classOf(type))) - avoided) {
      free.push_back(reg);
    }
    return among(free);
  }

  /// Loads a whole register, so that there is rubbish above a narrow integer.
  std::string load(unsigned number, Type type, Register reg) {
    if (reg == Register::None) reg = pickRegister(type, taken_);
    taken_.insert(reg);
    latest_ = reg;
    std::string value = concat(target().nameOf(reg), ":%", char('a' + number));
    append(before_, value, " = x86.load ", nameOf(isInteger(type) ? Type::I64 : type), ' ',
           row(number), '\n');
    return type == Type::I64 ? value : concat(value, ':', nameOf(type));
  }

  std::string makeAddress(unsigned number) {
    unsigned scale = 1 << generator() % 4;
    if (info_.opcode == Lea) {
      std::string base = load(0, Type::I64, Register::None);
      return concat('[', base, " + ", load(1, Type::I64, Register::None), " * ", scale, " + ",
                    generator() % 999, ']');
    }
    if (generator() % 2) return row(number);
    Register index = pickRegister(Type::I64, taken_);
    taken_.insert(index);
    append(before_, target().nameOf(index), ":%i = copy i64 -2\n");
    return concat("[rdi:%p + ", target().nameOf(index), ":%i * ", scale, " + ",
                  number * kRowSize + 2 * scale, ']');
  }

  std::string makeUse(unsigned number) {
    const OperandRule& rule = info_.uses[number];
    Type type = typeFor(rule);
    if (!isVector(type)) rowTypes[number] = type;
    std::vector<Accept> forms;
    for (Accept form : {Accept::Value, Accept::Immediate32, Accept::Address}) {
      if (rule.accepts.has(form)) forms.push_back(form);
    }
    Accept form = among(forms);
    if (form == Accept::Address) return makeAddress(number);
    if (form == Accept::Immediate32) {
      bool isScale = info_.opcode == AddScaled && number == 2;
      Type fitting = std::min(type, Type::I32);
      return concat(
          isScale ? 1 << generator() % 4 : signExtend(int64_t(edgeInteger(fitting)), fitting), ':',
          nameOf(type));
    }
    std::string value = load(number, type, rule.reg);
    if (rule.flags.has(OperandFlag::Tied)) tied_.push_back(latest_);
    return value;
  }

  std::string makeDef(unsigned number) {
    const OperandRule& rule = info_.defs[number];
    Type type = typeFor(rule);
    Register reg = rule.flags.has(OperandFlag::Tied) ? tied_[number] : rule.reg;
    // Often it is the register of a use, which takes other native code.
    if (reg == Register::None) reg = pickRegister(type, kRdi);
    std::string value = concat(target().nameOf(reg), ":%r", number, ':', nameOf(type));
    append(after_, "x86.store ", nameOf(type), ' ', value, ", ", row(kFirstResultRow + number),
           '\n');
    return value;
  }

  /// Starts with two numbers on the stack, and stores all that are left.
  void surroundWithX87() {
    unsigned left = 1;
    switch (Op(info_.opcode)) {
      case X87Set: left = 0; break;
      case X87Push: left = 3; break;
      case X87Swap:
      case X87Neg:
      case X87Abs:
      case X87SaveMode: left = 2; break;
      case X87LoadMode:
        // It shows in how the next number becomes an integer.
        append(before_, "x87.savemode i16 ", row(1), "\nx86.store i16 ",
               generator() % 2 ? 0xf7f : 0x37f, ", ", row(0), '\n');
        append(after_, "x87.pop i64 ", row(2), "\nx87.loadmode i16 ", row(1), '\n');
        break;
      default: break;
    }
    for (unsigned number : {kFirstX87Row, kFirstX87Row + 1}) {
      rowTypes[number] = Type::F80;
      append(before_, "x87.push f80 ", row(number), '\n');
    }
    for (unsigned i = 0; i < left; ++i)
      append(after_, "x87.pop f80 ", row(kFirstResultRow + 1 + i), '\n');
  }

  const OpcodeInfo& info_;
  Type type_;
  RegisterSet taken_ = kRdi;
  Register latest_ = Register::None;
  std::vector<Register> tied_;
  std::string before_;
  std::string after_;
};

class NoEnvironment final : public Environment {
  uint64_t addressOf(SymbolId) override { throw Failure{"a case has no symbols"}; }
  const Function* bodyAt(uint64_t) override { throw Failure{"a case makes no calls"}; }
  Transfer callOutside(uint64_t, const Transfer&) override {
    throw Failure{"a case makes no calls"};
  }
};

class MeaningTest : public testing::Test {
 protected:
  static constexpr size_t kCodeSize = 4096;

  MeaningTest() : machine_(target(), processor(), environment_) { machine_.nans = Nans::Arbitrary; }
  ~MeaningTest() override { munmap(code_, kCodeSize); }

  /// Does nothing if the case is no valid MIR, as when its condition does not suit its type.
  void tryCase(const Case& form) {
    SourceManager sources;
    Module module(target());
    NativeCode native;
    try {
      readModule(module, sources, sources.addText("case.mir", form.text));
      if (!verify(*module.functions[0], Thoroughness::Full).empty()) return;
      expandFunction(*module.functions[0], native);
    } catch (const CompileError&) {
      return;
    }
    MachineCode code = encodeFunction(native);
    ASSERT_TRUE(code.fixups.empty()) << form.text;
    ASSERT_NE(code_, MAP_FAILED);
    std::memcpy(code_, code.bytes.data(), code.bytes.size());
    for (int i = 0; i < kRunsOfEachForm && !HasFailure(); ++i)
      runBothWays(form, *module.functions[0]);
  }

  void runBothWays(const Case& form, const Function& function) {
    Buffer input = {};
    for (size_t i = 0; i < kFirstResultRow; ++i) {
      uint8_t* row = &input[i * kRowSize];
      fillRow(row, form.rowTypes[i]);
      size_t other = generator() % kFirstResultRow;
      if (other < i && form.rowTypes[i] == form.rowTypes[other])
        std::memcpy(row, &input[other * kRowSize], kRowSize);
    }
    machine_.reset();
    machine_.memory.reset(nullptr, 0);
    uint64_t address = machine_.memory.allocate(input.size(), Storage::Static, "the buffer");
    machine_.memory.write(address, {reinterpret_cast<const char*>(input.data()), input.size()});
    ++runs_;
    try {
      machine_.run(function, Transfer::of({{{address}}}));
    } catch (const Failure& failure) {
      ASSERT_TRUE(failure.message == "division by zero" ||
                  failure.message == "the quotient overflows")
          << failure.message << " in\n"
          << form.text;
      return;
    }

    Buffer output = input;
    reinterpret_cast<void (*)(uint8_t*)>(code_)(output.data());
    bool isAllDefined = true;
    for (size_t at = 0; at < output.size(); at += sizeof(uint64_t)) {
      uint64_t real = 0;
      std::memcpy(&real, &output[at], sizeof(real));
      Scalar meant = machine_.memory.load(address + at, sizeof(real));
      isAllDefined &= !meant.undefined;
      if (((real ^ meant.bits) & ~meant.undefined) == 0) continue;
      FAIL() << form.text << "at offset " << at << " the processor leaves " << std::hex << real
             << " and the interpreter " << meant.bits << ", given "
             << testing::PrintToString(std::bit_cast<Words>(input));
    }
    definedRuns_ += isAllDefined;
  }

  int runs_ = 0;
  int definedRuns_ = 0;

 private:
  NoEnvironment environment_;
  Machine machine_;
  void* code_ = mmap(nullptr, kCodeSize, PROT_READ | PROT_WRITE | PROT_EXEC,
                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

TEST_F(MeaningTest, EachOpcodeDoesWhatTheProcessorDoes) {
  for (const OpcodeInfo& info : target().opcodes) {
    if (isGeneric(info.opcode) || std::ranges::count(kNeedAProgram, Op(info.opcode))) continue;
    if (info.is(Trait::Intrinsic)) continue;  // The interpreter asks the processor itself.
    for (Type type : membersOf(info.types)) {
      if (type == Type::V256 && !hostFeatures().has(Feature::Avx)) continue;
      runs_ = definedRuns_ = 0;
      int forms = info.is(Trait::Conditional) ? kFormsOfEachComparison : kFormsOfEachType;
      for (int i = 0;
           i < kTriesForOneForm * forms && runs_ < kRunsOfEachForm * forms && !HasFailure(); ++i) {
        tryCase(Case(info, type));
      }
      if (HasFailure()) return;
      // The verifier lets nothing be extended from 64 bits.
      if (type == Type::I64 && (info.opcode == ZeroExtend || info.opcode == SignExtend)) continue;
      // A meaning that called everything undefined would agree with any processor.
      EXPECT_GT(definedRuns_, runs_ / 100) << Case(info, type).text;
    }
  }
}

}  // namespace
}  // namespace minicc::x86
