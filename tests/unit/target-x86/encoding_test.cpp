// Every form of every mnemonic, with seeded random operands, must encode as the same bytes that
// three assemblers make of its text: MC's, GNU's and NASM.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <unordered_set>

#include "mir/support/source_manager.h"
#include "mir/support/text.h"
#include "target-x86/emit/mnemonics.h"
#include "target-x86/emit/output.h"
#include "target-x86/native/expand.h"
#include "target-x86/target.h"

namespace minicc::x86 {
namespace {

using enum Mnemonic;
using N = NativeOperand;

class Sampler {
 public:
  std::vector<NativeInstruction> instructions;

  void addIntegerForms(unsigned size) {
    for (Mnemonic mnemonic : {Mov, Add, Adc, Sub, Sbb, And, Or, Xor, Cmp}) {
      add(mnemonic, reg(size), either(size));
      add(mnemonic, memory(size), reg(size));
      add(mnemonic, either(size), immediate(size));
    }
    add(Test, either(size), reg(size));
    add(Test, either(size), immediate(size));
    for (Mnemonic mnemonic : {Neg, Not}) add(mnemonic, reg(size));
    for (Mnemonic mnemonic : {Shl, Shr, Sar, Rol}) {
      add(mnemonic, reg(size), N::ofImmediate(1 + below(7), 1));
      add(mnemonic, reg(size), N::ofRegister(kRcx, 1));
    }
    add(Xchg, memory(size), reg(size));
    // The assemblers disagree on the order of the two prefixes of a locked 16-bit instruction.
    for (Mnemonic mnemonic : {LockXadd, LockCmpxchg}) {
      if (size != 2) add(mnemonic, memory(size), reg(size));
    }
  }

  void addWideForms(unsigned size) {
    for (Mnemonic mnemonic : {Movzx, Movsx}) add(mnemonic, reg(size), either(1 + below(2)));
    for (Mnemonic mnemonic : {Imul, Bsf, Bsr}) add(mnemonic, reg(size), either(size));
    for (Mnemonic mnemonic : {MulWide, ImulWide, Div, Idiv}) add(mnemonic, either(size));
    add(Lea, reg(size), memory(size));
    add(Imul, reg(size), either(size), immediate(size));
    add(Bt, reg(size), below(2) ? reg(size) : N::ofImmediate(below(32), 1));
    add(Bswap, reg(size));
    add(Cmov, reg(size), either(size)).code = ConditionCode(below(16));
  }

  void addScalarForms(unsigned size) {
    for (Mnemonic mnemonic : {AddScalar, SubScalar, MulScalar, DivScalar, MinScalar, MaxScalar,
                              SqrtScalar, UcomiScalar, ComiScalar}) {
      add(mnemonic, sse(size), sseOrMemory(size));
    }
    add(MovScalar, sse(size), memory(size));
    add(MovScalar, memory(size), sse(size));
    add(MovBits, sse(size), reg(size));
    add(MovBits, reg(size), sse(size));
    add(IntToScalar, sse(size), either(4 << below(2)));
    add(ScalarToInt, reg(4 << below(2)), sseOrMemory(size));
    add(ScalarToScalar, sse(size), sseOrMemory(12 - size));
  }

  void addOtherForms() {
    add(Mov, reg(8), N::ofImmediate(int64_t(random_()) >> below(40)));
    add(Mov, reg(8), N::of(NativeKind::ThreadPointer, 0, below(64)));
    add(Movsx, reg(8), either(4));
    add(Xchg, N::ofRegister(kRax), N::ofRegister(Register(1 + below(15))));
    add(Set, reg(1)).code = ConditionCode(below(16));
    for (Mnemonic mnemonic : {Jmp, Call}) add(mnemonic, either(8));
    for (Mnemonic mnemonic : {Push, Pop, UntrackedJmp, UntrackedCall}) add(mnemonic, reg(8));
    for (Mnemonic mnemonic : {Movaps, Xorps, Andps}) add(mnemonic, sse(16), sse(16));
    add(Movups, sse(16), memory(16));
    add(Movups, memory(16), sse(16));
    for (unsigned size : {4, 8, 10}) add(below(2) ? Fld : Fstp, memory(size));
    for (Mnemonic mnemonic : {Fild, Fistp}) add(mnemonic, memory(8));
    for (Mnemonic mnemonic : {Fnstcw, Fldcw}) add(mnemonic, memory(2));
    for (const MnemonicInfo& info : mnemonic_rows::kRows) {
      if (info.shape == Shape::Fixed) add(info.mnemonic);
    }
  }

  /// The SSE forms from `first` on once more, as AVX has them.
  void addVexForms(size_t first) {
    constexpr Mnemonic kTwoOperands[] = {Movaps,      Movups,     MovScalar,  MovBits,
                                         UcomiScalar, ComiScalar, ScalarToInt};
    for (size_t i = first, end = instructions.size(); i < end; ++i) {
      NativeInstruction copy = instructions[i];
      Shape shape = infoOf(copy.mnemonic).shape;
      if (shape < Shape::Packed || shape > Shape::Convert) continue;
      copy.isVex = true;
      auto& [to, second, third] = copy.operands;
      if (shape == Shape::Packed && below(2)) to.size = second.size = 32;
      // NASM alone does not turn a move round to shorten VEX.
      if (copy.mnemonic == Movaps && to.reg < second.reg) std::swap(to.reg, second.reg);
      if (std::ranges::count(kTwoOperands, copy.mnemonic) == 0)
        third = std::exchange(second, sse(to.size));
      instructions.push_back(copy);
    }
  }

  void addRow(Opcode opcode, bool hasAvx) {
    const InstructionRow& row = rowOf(opcode);
    TypeSet types = target().opcodes[size_t(opcode)].types;
    bool isLarge = below(2) && (row.usesVex(hasAvx) || types == kWideIntegers);
    Type type = types.contains(Type::I32) ? (isLarge ? Type::I64 : Type::I32)
                : isLarge                 ? Type::V256
                                          : Type::V128;
    std::vector<N> operands;
    for (unsigned i = 0; i < row.operandCount() && row.operand(i).role != 'X'; ++i) {
      FormOperand form = row.operand(i);
      bool isMemory = form.role == 'A' || (form.role == 'M' && below(2));
      operands.push_back(form.kind == 'i'  ? N::ofImmediate(below(256))
                         : isMemory        ? memory(8)
                         : form.isVector() ? sse(16)
                                           : reg(8));
    }
    // An assembler may exchange these to shorten VEX.
    if (row.name == "movq.low" || row.name == "movss" || row.name == "movsd")
      operands.back() = N::ofRegister(xmm(below(8)));
    expandRow(opcode, type, hasAvx, operands, nullptr, instructions);
  }

  /// Scatters labels, and jumps to them that are about as far as a short jump reaches.
  void addJumps(uint32_t labelCount) {
    for (uint32_t label = 0; label < labelCount; ++label) {
      add(Label, N::of(NativeKind::Label, label));
      for (unsigned count = below(6); count > 0; --count) add(Mov, reg(8), memory(8));
      N target = N::of(NativeKind::Label, (label + labelCount + below(17) - 8) % labelCount);
      if (below(2)) add(JumpIf, target).code = ConditionCode(below(16));
      if (below(2)) add(Jmp, target);
    }
  }

 private:
  unsigned below(unsigned limit) { return random_() % limit; }
  NativeInstruction& add(Mnemonic mnemonic, N a = {}, N b = {}, N c = {}) {
    return instructions.emplace_back(NativeInstruction{mnemonic, {}, nullptr, {a, b, c}});
  }

  int64_t number() {
    constexpr int64_t kEdges[] = {0, 1, -1, 127, 128, -128, -129, 40000, INT32_MAX, INT32_MIN};
    return kEdges[below(std::size(kEdges))];
  }
  N immediate(unsigned size) {
    return N::ofImmediate(signExtend(number(), integerOfSize(size)), size);
  }
  N reg(unsigned size) { return N::ofRegister(below(4) ? Register(below(16)) : kRax, size); }
  N sse(unsigned size) { return N::ofRegister(xmm(below(16)), size); }
  N memory(unsigned size) {
    N result = N::ofMemory(below(8) ? Register(below(16)) : Register::None, number(), size);
    if (auto index = Register(below(32)); index <= kR15 && index != kRsp && index != result.reg) {
      result.index = index;
      // An index with no scale and no base would be a base, and NASM makes it one.
      result.scale = result.reg == Register::None ? 2 << below(3) : 1 << below(4);
    }
    return result;
  }
  N either(unsigned size) { return below(2) ? reg(size) : memory(size); }
  N sseOrMemory(unsigned size) { return below(2) ? sse(size) : memory(size); }

  std::mt19937_64 random_{1};
};

NativeCode everyForm() {
  Sampler sampler;
  for (int round = 0; round < 40; ++round) {
    size_t first = sampler.instructions.size();
    for (unsigned size : {1, 2, 4, 8}) sampler.addIntegerForms(size);
    for (unsigned size : {4, 8}) sampler.addWideForms(size);
    for (unsigned size : {4, 8}) sampler.addScalarForms(size);
    sampler.addOtherForms();
    sampler.addVexForms(first);
    for (size_t row = 0; row < kRowCount; ++row) sampler.addRow(opcodeOfRow(row), round % 2);
  }
  // MC exchanges the sources of a commutative instruction if that shortens VEX.
  for (NativeInstruction& each : sampler.instructions) {
    N& second = each.operands[1];
    N& third = each.operands[2];
    if (second.isRegister() && third.isRegister() && second.reg >= xmm(0) && second.reg < third.reg)
      std::swap(second.reg, third.reg);
  }
  NativeCode code;
  code.labelCount = 400;
  sampler.addJumps(code.labelCount);
  code.instructions = std::move(sampler.instructions);
  return code;
}

std::string textOf(const NativeCode& code, Format format) {
  Module module(target());
  auto function = std::make_shared<PreparedFunction>();
  function->symbol = module.intern("f", SymbolKind::Function);
  function->code = code;
  module.symbol(function->symbol).isDefined = true;
  PreparedPointer functions[] = {function};
  return emitModule(module, functions, {}, SourceManager(), {.format = format});
}

/// The code in the object that `command` makes of the file `in`.
std::string codeFrom(const std::string& input, std::string_view command) {
  std::string folder = testing::TempDir() + "minicc-XXXXXX";
  EXPECT_NE(mkdtemp(folder.data()), nullptr);
  std::ofstream(folder + "/in") << input;
  std::string script =
      concat("cd '", folder, "' && ", command, " && objcopy -O binary -j .text out.o code");
  EXPECT_EQ(std::system(script.c_str()), 0);
  std::ostringstream code;
  code << std::ifstream(folder + "/code").rdbuf();
  std::filesystem::remove_all(folder);
  return code.str();
}

void expectEncoding(const NativeCode& code, const std::string& expected) {
  std::string actual = encodeFunction(code).bytes;
  if (actual == expected) return;
  size_t offset = std::ranges::mismatch(actual, expected).in1 - actual.begin();
  NativeCode one;
  size_t end = 0;
  for (const NativeInstruction& instruction : code.instructions) {
    if (instruction.mnemonic == Label) FAIL() << "the jumps differ, at byte " << offset;
    one.instructions = {instruction};
    end += encodeFunction(one).bytes.size();
    if (end > offset) FAIL() << "the first difference is in\n" << textOf(one, Format::Gas);
  }
}

TEST(Encoding, SamplesCoverEveryMnemonic) {
  std::unordered_set<Mnemonic> seen;
  for (const NativeInstruction& sample : everyForm().instructions) seen.insert(sample.mnemonic);
  for (const MnemonicInfo& info : mnemonic_rows::kRows) {
    EXPECT_TRUE(info.shape == Shape::Pseudo || seen.contains(info.mnemonic)) << info.name;
  }
}

TEST(Encoding, AgreesWithMc) {
  NativeCode code = everyForm();
  expectEncoding(code, codeFrom(assemble(textOf(code, Format::Gas), {}), "mv in out.o"));
}

TEST(Encoding, AgreesWithGas) {
  NativeCode code = everyForm();
  expectEncoding(code, codeFrom(textOf(code, Format::Gas), "as --fatal-warnings in -o out.o"));
}

TEST(Encoding, AgreesWithNasm) {
  NativeCode code = everyForm();
  expectEncoding(code, codeFrom(textOf(code, Format::Nasm), "nasm -Werror -felf64 in -o out.o"));
}

}  // namespace
}  // namespace minicc::x86
