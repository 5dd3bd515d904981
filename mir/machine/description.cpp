// Every instruction falls into one class, which has a unit and a latency. One with an operand in
// memory needs the unit of `load` or `store` as well. A constant in memory is free.

#include "mir/machine/description.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <deque>
#include <optional>
#include <sstream>

#include "mir/ir/function.h"
#include "mir/support/error.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

enum Class : uint8_t {
  kInteger,
  kBranch,
  kMove,
  kLoad,
  kStore,
  kMultiply,
  kDivide,
  kFloat,
  kFloatMultiply,
  kFloatDivide,
};
constexpr std::array<std::string_view, 10> kClassNames = {
    "integer",  "branch", "move",  "load",           "store",
    "multiply", "divide", "float", "float-multiply", "float-divide"};

/// These bound the reservation tables, and the work of filling them.
constexpr unsigned kMostUnits = 32, kLongestLatency = 200;

Class classOf(const Function& function, const Instruction& instruction) {
  using enum Opcode;
  const OpcodeInfo& info = function.info(instruction);
  bool isOnFloats = isFloat(instruction.type);
  switch (info.meaning) {
    case Load:
    case Reload: return kLoad;
    case Store:
    case Spill: return kStore;
    case Copy: return instruction.use(0).isValue() ? kMove : kInteger;
    case Mul:
    case FMul: return isOnFloats ? kFloatMultiply : kMultiply;
    case FDiv:
    case FSqrt: return kFloatDivide;
    default: break;
  }
  if (info.lanes.onIntegers == Mul) return isOnFloats ? kFloatMultiply : kMultiply;
  if (info.lanes.onFloats == FDiv || info.lanes.onFloats == FSqrt) return kFloatDivide;
  if (info.is(Trait::Intrinsic) && info.is(Trait::RaisesFloatException)) return kFloat;
  if (info.is({Trait::Terminator, Trait::Call})) return kBranch;
  if (info.is(Trait::MayTrap)) return kDivide;
  return isOnFloats ? kFloat : kInteger;
}

class DescribedMachine final : public MachineModel {
 public:
  struct Operation {
    uint16_t latency;
    std::optional<ResourceUse> use;
  };
  enum Access : uint8_t { kNoAccess, kReads, kWrites };

  Timing timing(const Function& function, const Instruction& instruction) const override {
    Class kind = classOf(function, instruction);
    const Operand* address = instruction.address();
    bool isLiteral = address && address->kind == OperandKind::Literal;
    if (kind == kLoad && isLiteral) kind = isFloat(instruction.type) ? kFloat : kInteger;
    bool isAddressed = address && !isLiteral;
    auto isInSlot = [](const Operand& operand) { return operand.is(OperandFlag::InSlot); };
    bool reads = (isAddressed && function.has(instruction, Trait::Loads)) ||
                 std::ranges::any_of(instruction.uses(), isInSlot);
    bool writes = isAddressed && function.has(instruction, Trait::Stores);

    bool isPlain = kind == kLoad || kind == kStore;
    Access access = isPlain ? kNoAccess : writes ? kWrites : reads ? kReads : kNoAccess;
    return {.latency = isPlain ? uint16_t{0} : operations[kind]->latency,
            .loadLatency = reads ? loadLatency : uint16_t{0},
            .issueSlots = operations[kind]->latency != 0,
            .uses = uses_[kind][access]};
  }

  std::string describeUnit(uint32_t resource) const override { return unitWords[resource]; }

  /// Once every class has its operation.
  void finish() {
    loadLatency = operations[kLoad]->latency;
    storeLatency = operations[kStore]->latency;
    for (size_t kind = 0; kind < kClassNames.size(); ++kind) {
      for (Access access : {kNoAccess, kReads, kWrites}) {
        std::vector<ResourceUse>& uses = uses_[kind][access];
        if (operations[kind]->use) uses.push_back(*operations[kind]->use);
        if (access == kNoAccess) continue;
        // A unit that does both the operation and the access takes them together.
        const std::optional<ResourceUse>& use = operations[access == kReads ? kLoad : kStore]->use;
        if (use && (uses.empty() || uses[0].resource != use->resource)) uses.push_back(*use);
      }
    }
  }

  std::array<std::optional<Operation>, kClassNames.size()> operations;
  std::deque<std::string> unitNames;
  std::vector<std::string> unitWords;

 private:
  std::vector<ResourceUse> uses_[kClassNames.size()][3];
};

class MachineReader {
 public:
  explicit MachineReader(DescribedMachine& machine) : machine_(machine) {}

  void read(std::string_view text) {
    for (std::string_view line : split(text, '\n')) {
      ++lineNumber_;
      words_ = std::istringstream(std::string(line.substr(0, line.find('#'))));
      std::string first = nextWord();
      if (first.empty()) continue;
      first == "issue" ? readIssue() : first == "unit" ? readUnit() : readClass(first);
      if (std::string extra = nextWord(); !extra.empty())
        fail("expected the end of the line, not '", extra, "'");
    }
    lineNumber_ = 0;
    if (!hasIssue_) fail("no line gives the issue width, such as 'issue 2'");
    for (size_t kind = 0; kind < kClassNames.size(); ++kind) {
      if (!machine_.operations[kind])
        fail("no line gives the unit and latency of the class '", kClassNames[kind], "'");
    }
    machine_.finish();
  }

 private:
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw CompileError{
        {}, concat(machine_.name, lineNumber_ ? concat(':', lineNumber_) : "", ": ", parts...)};
  }

  std::string nextWord() {
    std::string word;
    words_ >> word;
    return word;
  }

  uint16_t readNumber(std::string_view what, unsigned least, unsigned most) {
    std::string word = nextWord();
    unsigned number = 0;
    auto [end, status] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (status != std::errc() || end != word.data() + word.size() || number < least ||
        number > most) {
      fail("expected ", what, ", from ", least, " to ", most,
           word.empty() ? "" : concat(", not '", word, "'"));
    }
    return uint16_t(number);
  }

  void readIssue() {
    if (std::exchange(hasIssue_, true)) fail("the issue width is given twice");
    machine_.issueWidth = readNumber("the issue width", 1, kMostUnits);
  }

  void readUnit() {
    std::string name = nextWord();
    if (name.empty() || name == "none") fail("expected the unit's name, which cannot be 'none'");
    if (std::ranges::count(machine_.unitNames, name)) fail("the unit '", name, "' is given twice");
    if (machine_.resources.size() == kMostUnits) fail("there are over ", kMostUnits, " units");
    uint32_t count = readNumber("how many there are of the unit", 1, kMostUnits);
    machine_.resources.push_back({machine_.unitNames.emplace_back(name), count});
    std::string words = nextWord();
    for (std::string word; !(word = nextWord()).empty();) append(words, ' ', word);
    machine_.unitWords.push_back(words.empty() ? name + " unit" : words);
  }

  void readClass(const std::string& name) {
    size_t kind = std::ranges::find(kClassNames, name) - kClassNames.begin();
    if (kind == kClassNames.size()) {
      std::string known;
      for (std::string_view each : kClassNames) append(known, known.empty() ? "" : ", ", each);
      fail("expected 'issue', 'unit' or a class of operation (", known, "), not '", name, "'");
    }
    if (machine_.operations[kind]) fail("the class '", name, "' is given twice");

    std::string unit = nextWord();
    if (unit.empty()) fail("expected the unit that runs '", name, "'");
    size_t resource = std::ranges::find(machine_.unitNames, unit) - machine_.unitNames.begin();
    if (unit != "none" && resource == machine_.unitNames.size())
      fail("no line above gives the unit '", unit, "'");
    auto& operation = machine_.operations[kind].emplace(
        DescribedMachine::Operation{readNumber("the latency", kind != kMove, kLongestLatency), {}});
    if (unit == "none") return;
    if (operation.latency == 0)
      fail("a move of latency 0 is only a renaming, so its unit is 'none'");
    std::string word = nextWord();
    if (!word.empty() && word != "busy")
      fail("expected 'busy' or the end of the line, not '", word, "'");
    uint16_t busy = word.empty() ? 1 : readNumber("the busy cycles", 1, kLongestLatency);
    operation.use = {uint16_t(resource), busy};
  }

  DescribedMachine& machine_;
  std::istringstream words_;
  unsigned lineNumber_ = 0;
  bool hasIssue_ = false;
};

}  // namespace

std::unique_ptr<MachineModel> readMachine(std::string_view name, std::string_view text) {
  auto machine = std::make_unique<DescribedMachine>();
  machine->name = name;
  MachineReader(*machine).read(text);
  return machine;
}

}  // namespace minicc
