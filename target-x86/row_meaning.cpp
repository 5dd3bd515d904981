// An opcode of instructions.h means what its instruction does, so the interpreter encodes it and
// lets the processor run it. That makes the generic opcode which it replaced a true second opinion.
//
// A processor knows nothing of undefined bits. So the instruction runs on several fillings of them,
// and a bit of its result is undefined if it is not the same each time.

#include "target-x86/row_meaning.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>

#include "mir/support/text.h"
#include "target-x86/emit/encode/machine_code.h"
#include "target-x86/instructions.h"
#include "target-x86/native/expand.h"

namespace minicc::x86 {

namespace {

using namespace interpreter;
using N = NativeOperand;

constexpr unsigned kMostOperands = OperandRules::kCapacity + 1;
/// By operand. The stub's argument points to one.
using Bank = std::array<std::array<uint64_t, Vector().size()>, kMostOperands>;
using Stub = void (*)(Bank*);

constexpr uint64_t kFillings[] = {0, UINT64_MAX, 0x9e3779b97f4a7c15, 0x4cf5ad432745937f};

Stub makeExecutable(const std::string& code) {
  static std::mutex mutex;
  static std::map<std::string, void*> pages;
  std::scoped_lock lock(mutex);
  auto [known, isNew] = pages.try_emplace(code);
  if (isNew) {
    void* page = mmap(nullptr, code.size(), PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page != MAP_FAILED) std::memcpy(page, code.data(), code.size());
    if (page != MAP_FAILED && mprotect(page, code.size(), PROT_READ | PROT_EXEC) == 0)
      known->second = page;
  }
  if (!known->second)
    throw Failure{"the system gives the interpreter no memory to run code in", true};
  return reinterpret_cast<Stub>(known->second);
}

class RowExecution {
 public:
  RowExecution(Machine& machine, const Instruction& instruction)
      : machine_(machine),
        instruction_(instruction),
        row_(rowOf(instruction.opcode)),
        info_(machine.function().info(instruction)) {}

  void run() {
    if (info_.is(Trait::Hint)) return;
    if (row_.form.find('A') != std::string_view::npos) return accessMemory();
    static const Features kHost = hostFeatures();
    bool hasAvx = machine_.function().features().has(Feature::Avx);
    Features needed = instruction_.type == Type::V256 ? info_.needsForV256 : info_.needs;
    needed.set(Feature::Avx, hasAvx);
    if (!kHost.hasAll(needed))
      throw Failure{concat("the interpreter needs a processor with ", namesOf(needed)), true};

    for (unsigned i = 0; i < info_.uses.count; ++i) inputs_[i + 1] = input(i);
    // The fillings differ by position, which must not show if the operands may change places.
    if (info_.is(Trait::Commutative) &&
        std::ranges::lexicographical_compare(inputs_[1], inputs_[2], {}, &Scalar::undefined,
                                             &Scalar::undefined)) {
      std::swap(inputs_[1], inputs_[2]);
    }
    Stub stub = makeStub(hasAvx);
    Vector result;
    for (const uint64_t& filling : kFillings) {
      Bank bank;
      for (unsigned i = 0; i < kMostOperands; ++i) {
        for (unsigned k = 0; k < result.size(); ++k) {
          auto [bits, undefined] = inputs_[i][k];
          bank[i][k] = (bits & ~undefined) | (std::rotl(filling, int(7 * i + 3 * k)) & undefined);
        }
      }
      stub(&bank);
      for (unsigned k = 0; k < result.size(); ++k) {
        if (&filling == kFillings) result[k].bits = bank[0][k];
        result[k].undefined |= result[k].bits ^ bank[0][k];
      }
    }
    if (machine_.nans == Nans::Arbitrary && info_.is(Trait::Commutative) &&
        info_.is(Trait::RaisesFloatException))
      forgetPayloads(result);
    machine_.defineWhole(instruction_.def(), result);
  }

 private:
  Vector input(unsigned position) {
    unsigned size = row_.operand(position + row_.hasResult()).size(instruction_.type);
    Type type = size > sizeof(uint64_t) ? (size == sizeOf(Type::V128) ? Type::V128 : Type::V256)
                                        : integerOfSize(size);
    const Operand& use = machine_.use(position);
    Vector value = machine_.wholeInput(position, type);
    if (!use.isAddress()) type = use.type;
    return isVector(type) ? value : inLowWord(value[0].inRegister(type));
  }

  /// Which of two NaNs comes out depends on the order of the operands.
  void forgetPayloads(Vector& result) const {
    Type lanes = row_.lanes;
    for (unsigned start = 0; start < bitsOf(instruction_.type); start += bitsOf(lanes)) {
      Scalar& word = result[start / 64];
      if (std::isnan(Operand::ofBits(lanes, word.bits >> start % 64).floatNumber())) {
        uint64_t nan = Operand::ofFloat(lanes, NAN).unsignedNumber();
        word.undefined |= (zeroExtend(-1, lanes) & ~nan) << start % 64;
      }
    }
  }

  /// Loads each operand from the bank, runs the instruction, and stores its result.
  Stub makeStub(bool hasAvx) const {
    constexpr Register kGeneral[] = {kR8, kR9, kR10, kR11, kRsi};
    NativeCode code;
    auto move = [&](N to, N from) {
      bool isSse = kSseRegisters.contains((to.isRegister() ? to : from).reg);
      unsigned size = !isSse ? sizeof(uint64_t) : sizeOf(hasAvx ? Type::V256 : Type::V128);
      code.instructions.push_back({isSse ? Mnemonic::Movups : Mnemonic::Mov,
                                   {},
                                   nullptr,
                                   {to.sized(size), from.sized(size)}});
      code.instructions.back().isVex = isSse && hasAvx;
    };
    auto inBank = [](int64_t index) {
      return N::ofMemory(kRdi, index * int64_t{sizeof(Bank::value_type)});
    };
    std::vector<N> operands;
    for (unsigned i = 0; i <= info_.uses.count; ++i) {
      const OperandRule& rule = i == 0 ? info_.defs[0] : info_.uses[i - 1];
      if (row_.operand(i).kind == 'i') {
        operands.push_back(
            N::ofImmediate(int64_t(inputs_[i][0].as(Type::I8).defined("the constant"))));
        continue;
      }
      unsigned number = rule.flags.has(OperandFlag::Tied) ? 0 : i;
      operands.push_back(N::ofRegister(rule.reg != Register::None   ? rule.reg
                                       : row_.operand(i).isVector() ? xmm(1 + number)
                                                                    : kGeneral[number]));
      if (i != 0) move(operands.back(), inBank(i));
    }
    expandRow(instruction_.opcode, instruction_.type, hasAvx, operands, nullptr, code.instructions);
    move(inBank(0), operands[0]);
    if (hasAvx) code.instructions.emplace_back(Mnemonic::Vzeroupper);
    code.instructions.emplace_back(Mnemonic::Ret);
    return makeExecutable(encodeFunction(code).bytes);
  }

  /// These move each lane, or those that a mask of the row's lanes chooses, and may swap its bytes.
  void accessMemory() {
    Type type = instruction_.type;
    bool isLoad = row_.hasResult();
    unsigned last = info_.uses.count - 1;
    uint64_t address = machine_.readAddress(machine_.use(isLoad ? last : 0));
    auto swapped = [&](Vector value) {
      return row_.needs.has(Feature::Movbe) ? Vector{compute({Opcode::ByteSwap, type}, value[0])}
                                            : value;
    };
    Vector value = isLoad ? Vector() : swapped(machine_.wholeInput(last, type));
    if (row_.lanes == Type::None) {
      if (!isLoad) return storeWhole(machine_.memory, address, type, value);
      return machine_.defineWhole(instruction_.def(),
                                  swapped(loadWhole(machine_.memory, address, type)));
    }
    Vector mask = machine_.wholeInput(isLoad ? 0 : 1, type);
    unsigned size = sizeOf(row_.lanes);
    for (unsigned offset = 0; offset < sizeOf(type); offset += size) {
      Scalar& word = value[offset / 8];
      unsigned shift = offset % 8 * 8;
      auto part = [](Scalar whole, unsigned from) {
        return Scalar{whole.bits >> from, whole.undefined >> from};
      };
      Scalar sign = part(mask[offset / 8], shift + 8 * size - 1);
      if (!Scalar{sign.bits & 1, sign.undefined & 1}.defined("the mask")) continue;
      if (isLoad) {
        Scalar lane = machine_.memory.load(address + offset, size);
        word = {word.bits | lane.bits << shift, word.undefined | lane.undefined << shift};
      } else {
        machine_.memory.store(address + offset, size, part(word, shift).as(row_.lanes));
      }
    }
    if (isLoad) machine_.defineWhole(instruction_.def(), value);
  }

  Machine& machine_;
  const Instruction& instruction_;
  const InstructionRow& row_;
  const OpcodeInfo& info_;
  std::array<Vector, kMostOperands> inputs_ = {};
};

}  // namespace

void executeRow(Machine& machine, const Instruction& instruction) {
  RowExecution(machine, instruction).run();
}

}  // namespace minicc::x86
