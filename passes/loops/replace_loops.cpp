// A counted loop that carries nothing but counters from one iteration to the next need run only its
// last iteration, apart from its stores. If those fill or copy an array, the library does it
// faster.
//
//     for (i = 0; i < n; i++) a[i] = 0;       =>     memset(a, 0, n * sizeof *a);  i = n;
//     for (i = 0; i < n; i++) a[i] = b[i];    =>     memcpy(a, b, n * sizeof *a);  i = n;
//
// Linear in the size of the function.

#include "passes/loops/replace_loops.h"

#include "mir/ir/edges.h"
#include "mir/ir/module.h"
#include "passes/analysis/alias_analysis.h"
#include "passes/analysis/speculation.h"
#include "passes/edit/linear.h"

namespace minicc {

namespace {

constexpr Parameter kCopyingParameters[] = {{Type::I64}, {Type::I64}, {Type::I64}};
constexpr Parameter kFillingParameters[] = {{Type::I64}, {Type::I32}, {Type::I64}};
constexpr Signature kCopying{kCopyingParameters};
constexpr Signature kFilling{kFillingParameters};

class Replacer {
 public:
  Replacer(Function& function, PassContext& context) : function_(function), context_(context) {}

  /// Adds what is needed before the loop, and returns the test that should then end it at once.
  std::optional<ExitTest> prepare(const LoopView& loop) {
    std::optional<ExitTest> test = loop.blocks().size() == 1 ? loop.exitTest() : std::nullopt;
    if (!test) return std::nullopt;
    std::vector<Counter> counters;
    for (Instruction& phi : loop.header().phis()) {
      std::optional<Counter> counter = loop.counterAt(phi);
      if (!counter) return std::nullopt;
      counters.push_back(*counter);
    }
    Instruction* load = nullptr;
    Instruction* store = nullptr;
    for (Instruction& instruction : loop.header().body()) {
      if (canRunAnywhere(function_, instruction)) continue;
      Instruction*& access = instruction.opcode == Opcode::Store ? store : load;
      bool isAccess = instruction.opcode == Opcode::Store || instruction.opcode == Opcode::Load;
      if (!isAccess || instruction.access().isOrdered() || std::exchange(access, &instruction))
        return std::nullopt;
    }
    Operand trips = loop.emitTripCount(*test);
    if (!trips || (store && !callLibrary(loop, *store, load, trips))) return std::nullopt;

    Builder builder = loop.beforeLoop();
    for (const Counter& counter : counters) {
      Operand earlier =
          builder.resizeInteger(counter.step.type, builder.binary(Opcode::Add, trips, -1), false);
      Operand last = builder.binary(counter.increment->opcode, counter.start,
                                    builder.binary(Opcode::Mul, earlier, counter.step));
      counter.phi->use(loop.header().predecessor(1) == loop.preheader()) = last;
    }
    context_.remarks.done(loop.location(), "loop replaced by ",
                          !store ? "its last iteration"
                          : load ? "memcpy"
                                 : "memset");
    context_.count("loops replaced");
    return test;
  }

 private:
  /// The lowest address of an access that moves up by its own size in each iteration.
  Operand startOf(const LoopView& loop, const Instruction& access) {
    const Operand& pointer = *access.address();
    std::optional<LinearAddress> address = LinearAddress::of(function_, loop, pointer);
    if (!address || !address->stride().isImmediate(sizeOf(access.type))) return {};
    Operand start = address->at(address->counter().start);
    return loop.beforeLoop().binary(Opcode::PointerAdd, start, pointer.number);
  }

  /// The byte that a store repeats, as memset takes it.
  static Operand fillingOf(const LoopView& loop, const Operand& x) {
    constexpr uint64_t kEachByte = 0x0101010101010101;
    if (x.isImmediate() && x == Operand::ofBits(x.type, uint8_t(x.number) * kEachByte)) {
      return Operand::ofInteger(Type::I32, uint8_t(x.number));
    }
    bool isByte = x.type == Type::I8 && loop.isInvariant(x);
    return isByte ? loop.beforeLoop().resizeInteger(Type::I32, x, false) : Operand();
  }

  bool areApart(const Instruction& store, const Instruction& load) {
    if (!aliases_) aliases_.emplace(function_, context_);
    auto whole = [&](const Instruction& access) {
      return Place{*access.address(), Place::kUnknownSize, aliases_->originOf(*access.address())};
    };
    return !aliases_->mayOverlap(whole(store), whole(load));
  }

  bool callLibrary(const LoopView& loop, Instruction& store, const Instruction* load,
                   const Operand& trips) {
    const Module& module = function_.module();
    SymbolId callee = module.runtime(load ? Runtime::Memcpy : Runtime::Memset);
    // Where the module defines it, this may be the very loop that does the work.
    if (function_.is(FunctionFlag::KeepsLoops) || !context_.options.assumesLibrary ||
        !context_.moduleFacts || module.symbol(callee).isDefined)
      return false;
    if (load && (store.use(0) != load->result() || !areApart(store, *load))) return false;
    Operand to = startOf(loop, store);
    Operand source = load ? startOf(loop, *load) : fillingOf(loop, store.use(0));
    if (!to || !source) return false;

    Builder builder = loop.beforeLoop();
    builder.location = store.location;
    Operand arguments[] = {to, source, builder.binary(Opcode::Mul, trips, sizeOf(store.type))};
    builder.call(load ? kCopying : kFilling, Operand::ofSymbol(callee), arguments);
    function_.erase(store);
    return true;
  }

  Function& function_;
  PassContext& context_;
  std::optional<AliasAnalysis> aliases_;
};

}  // namespace

void replaceLoops(Function& function, PassContext& context) {
  Replacer replacer(function, context);
  std::vector<ExitTest> tests;
  for (const LoopView& loop : prepareLoops(function, context)) {
    if (std::optional<ExitTest> test = replacer.prepare(loop)) tests.push_back(*test);
  }
  for (const ExitTest& test : tests)
    replaceWithJump(function, test.branch->block, 1 - test.backEdge);
}

}  // namespace minicc
