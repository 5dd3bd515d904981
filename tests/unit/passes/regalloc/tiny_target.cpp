#include "tests/unit/passes/regalloc/tiny_target.h"

#include <algorithm>
#include <map>
#include <random>

#include "mir/analysis/analyses.h"
#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/ir/generic_opcodes.h"

namespace minicc::tiny {

namespace {

constexpr Register kR0{0}, kR1{1}, kR2{2}, kR3{3}, kSp{4}, kFp{5};
constexpr std::string_view kNames[] = {"r0", "r1", "r2", "r3", "sp", "fp"};
constexpr Register kOrder[] = {kR0, kR1, kR2, kR3};

constexpr Type kWord = Type::I64;
constexpr OperandRule kR{Accept::Value, kWord};
constexpr OperandRule kRM{{Accept::Value, Accept::SpilledValue}, kWord};
constexpr OperandRule kTied = kR.with(OperandFlag::Tied);
constexpr OperandRule kEarly = kR.with(OperandFlag::EarlyClobber);

constexpr OpcodeInfo row(Op op, std::string_view name, OperandRules defs, OperandRules uses,
                         Traits traits = {}, RegisterSet clobbers = {}) {
  return {.opcode = Opcode(op),
          .name = name,
          .family = Family::Special,
          .types = kWord,
          .defs = defs,
          .uses = uses,
          .traits = traits,
          .clobbers = clobbers};
}

// clang-format off
constexpr OpcodeInfo kRows[] = {
  row(Add,    "t.add",    {kR},                                   {kR, kRM},    Trait::Commutative),
  row(Xor,    "t.xor",    {kTied},                                {kTied, kRM}, Trait::Commutative),
  row(Sub,    "t.sub",    {kTied},                                {kTied, kRM}),
  row(Shift,  "t.shift",  {kTied},                                {kTied, kR.fixedTo(kR1)}),
  row(Divide, "t.divide", {kR.fixedTo(kR0), kEarly.fixedTo(kR1)}, {kR.fixedTo(kR0), kRM}),
  row(Spread, "t.spread", {kEarly, kTied},                        {kR, kTied}),
  row(Store,  "t.store",  {},                                     {kR, kR, kR}, Trait::Opaque),
  row(Call,   "t.call",   {kR.fixedTo(kR0)},                      {kR, kR.fixedTo(kR0), kR.fixedTo(kR1)}, Trait::Call, {kR0, kR1, kR2}),
  row(Branch, "t.branch", {},                                     {kRM, kR},    {Trait::Terminator, Trait::Branch}),
  {Opcode(Table),  "t.table",  Family::Special, kWord,      {kEarly}, {kR}, {Trait::Terminator, Trait::Variadic}, {}, {}, Opcode::JumpTable},
  {Opcode(Return), "t.return", Family::Special, Type::None, {},       {},   {Trait::Terminator, Trait::Variadic}, {}, {}, Opcode::Return},
};
// clang-format on

constexpr auto kOpcodes = withGenericOpcodes(std::to_array(kRows));

constexpr Target kTarget{.name = "tiny",
                         .opcodes = kOpcodes,
                         .registerNames = kNames,
                         .classes = {{kR0, kR1, kR2, kR3, kSp, kFp}, {}},
                         .allocationOrder = kOrder,
                         .calleeSaved = kR3,
                         .stackPointer = kSp,
                         .framePointer = kFp,
                         .stackAlignment = 8,
                         .returnAddressSize = 8,
                         .select = nullptr};

class Generator {
 public:
  Generator(Function& function, uint32_t seed) : function_(function), random_(seed) {}

  void run() {
    makeGraph();
    Analyses analyses(function_);
    const Dominators& dominators = analyses.dominators();
    IdVector<BlockId, std::vector<Operand>> atExit(function_.blockCount());
    for (BlockId block : dominators.preOrder()) {
      Builder builder(function_, block);
      if (block == function_.entry()) {
        start(builder);
      } else {
        variables_ = atExit[dominators.immediateDominator(block)];
        for (Operand& variable : variables_) {
          if (below(3) == 0) variable = builder.phi(block, kWord).result();
        }
      }
      for (uint32_t i = below(7); i > 0; --i) addInstruction(builder);
      addTerminator(builder);
      atExit[block] = variables_;
    }
    for (BlockId block : function_.blocks()) {
      for (Instruction& phi : function_.block(block).phis()) {
        uint32_t usual = below(variables_.size());
        for (uint32_t i = 0; i < phi.useCount(); ++i) {
          variables_ = atExit[function_.block(block).predecessor(i)];
          phi.use(i) = below(8) == 0   ? constant()
                       : below(4) == 0 ? anyVariable()
                                       : variables_[usual];
        }
      }
    }
    function_.form = Form::Selected;
  }

 private:
  uint32_t below(uint32_t limit) { return random_() % limit; }
  Operand constant() { return Operand::ofInteger(kWord, below(1000)); }
  Operand& anyVariable() { return variables_[below(variables_.size())]; }

  void makeGraph() {
    uint32_t count = 2 + below(12);
    for (uint32_t i = 0; i < count; ++i) function_.newBlock();
    for (uint32_t i = 0; i + 1 < count; ++i) {
      addEdge(function_, BlockId(i), BlockId(i + 1));
      for (uint32_t more = below(6) == 0 ? 3 : below(2); more > 0; --more) {
        addEdge(function_, BlockId(i), BlockId(1 + below(count - 1)));
      }
    }
  }

  void start(Builder& builder) {
    variables_ = {function_.newValue(kWord), function_.newValue(kWord)};
    builder.add(Opcode::Parameters, Type::None,
                {variables_[0].fixedTo(kR0), variables_[1].fixedTo(kR1)}, {});
    for (uint32_t i = below(2) == 0 ? below(3) : below(19); i > 0; --i) {
      Operand made = builder.copy(constant());
      variables_.push_back(
          below(4) == 0 ? made : builder.compute(Opcode(Add), kWord, kWord, {made, anyVariable()}));
    }
  }

  static Operand obeying(const OperandRule& rule, Operand operand) {
    operand.reg = rule.reg;
    return operand.with(rule.flags);
  }

  void add(Builder& builder, Op op, std::vector<Operand> moreUses = {}) {
    const OpcodeInfo& info = kOpcodes[op];
    std::vector<Operand> defs;
    std::vector<Operand> uses;
    defs.reserve(info.defs.count);
    uses.reserve(info.uses.count + moreUses.size());
    for (unsigned i = 0; i < info.defs.count; ++i)
      defs.push_back(obeying(info.defs[i], function_.newValue(kWord)));
    for (unsigned i = 0; i < info.uses.count; ++i)
      uses.push_back(obeying(info.uses[i], anyVariable()));
    uses.insert(uses.end(), moreUses.begin(), moreUses.end());
    builder.add(Opcode(op), op == Return ? Type::None : kWord, defs, uses);
    for (const Operand& def : defs) {
      if (op != Table && below(8) != 0) anyVariable() = def.plain();
    }
  }

  void addInstruction(Builder& builder) {
    constexpr Op kOps[] = {Add, Xor, Sub, Shift, Divide, Spread, Store, Call};
    uint32_t choice = below(std::size(kOps) + 1);
    if (choice < std::size(kOps)) return add(builder, kOps[choice]);
    Operand copy = builder.copy(below(2) == 0 ? constant() : anyVariable());
    anyVariable() = copy;
  }

  void addTerminator(Builder& builder) {
    uint32_t count = function_.block(builder.block()).successors.size();
    if (count == 0) return add(builder, Return, {anyVariable().fixedTo(kR0)});
    if (count == 2) return add(builder, Branch);
    if (count == 1) {
      builder.add(Opcode::Jump, Type::None, {}, {});
      return;
    }
    std::vector<Operand> cases;
    cases.reserve(count);
    for (uint32_t i = 0; i < count; ++i) cases.push_back(Operand::ofCase(kWord, i, i));
    add(builder, Table, cases);
  }

  Function& function_;
  std::mt19937 random_;
  std::vector<Operand> variables_;
};

class Machine {
 public:
  explicit Machine(const Function& function) : function_(function) {}

  std::vector<uint64_t> run() {
    constexpr size_t kLongestTrace = 300;
    for (Edge edge{function_.entry(), 0}; trace_.size() < kLongestTrace;) {
      const Block& block = function_.block(edge.block);
      std::vector<uint64_t> arriving;
      for (const Instruction& phi : block.phis()) arriving.push_back(read(phi.use(edge.index)));
      size_t next = 0;
      for (const Instruction& phi : block.phis()) cell(phi.def()) = arriving[next++];
      for (const Instruction& instruction : Forwards(block.firstNonPhi(), nullptr))
        execute(instruction);
      if (block.successors.empty()) break;
      edge =
          block.successors[block.successors.size() == 1 ? 0
                                                        : trace_.back() % block.successors.size()];
    }
    trace_.resize(std::min(trace_.size(), kLongestTrace));
    return trace_;
  }

 private:
  static uint64_t scramble(uint64_t x) {
    x *= 0x9e3779b97f4a7c15;
    return x ^ (x >> 29);
  }

  uint64_t& cell(const Operand& operand) {
    if (function_.form == Form::Selected) return cells_[operand.id];
    return cells_[operand.is(OperandFlag::InSlot) ? kMaxRegisters + operand.number
                                                  : indexOf(operand.reg)];
  }
  uint64_t read(const Operand& use) { return use.isValue() ? cell(use) : use.number; }
  void destroy(Register reg) {
    if (function_.form != Form::Selected) cells_[indexOf(reg)] = scramble(++garbage_);
  }

  void execute(const Instruction& instruction) {
    if (instruction.opcode == Opcode::Rename) return;
    for (const Operand& def : instruction.defs()) {
      if (def.is(OperandFlag::EarlyClobber)) destroy(def.reg);
    }
    std::vector<uint64_t> inputs;
    for (const Operand& use : instruction.uses()) inputs.push_back(read(use));
    for (Register reg : function_.clobbers(instruction)) destroy(reg);

    if (instruction.opcode == Opcode::Parameters) inputs = {1234, 5678};
    if (!isGeneric(instruction.opcode)) {
      if (function_.has(instruction, Trait::Commutative)) std::ranges::sort(inputs);
      auto digest = uint64_t(instruction.opcode);
      for (uint64_t input : inputs) digest = scramble(digest + input);
      trace_.push_back(digest);
      inputs = {scramble(digest), scramble(~digest)};
    }
    for (uint32_t i = 0; i < instruction.defCount; ++i) cell(instruction.def(i)) = inputs[i];
  }

  const Function& function_;
  std::map<uint64_t, uint64_t> cells_;
  std::vector<uint64_t> trace_;
  uint64_t garbage_ = 0;
};

}  // namespace

const Target& target() { return kTarget; }

void generate(Function& function, uint32_t seed) { Generator(function, seed).run(); }

std::vector<uint64_t> run(const Function& function) { return Machine(function).run(); }

}  // namespace minicc::tiny
