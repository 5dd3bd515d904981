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
#include "passes/analysis/dependence.h"
#include "passes/analysis/speculation.h"
#include "passes/edit/loop_code.h"
#include "passes/edit/preheader.h"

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
    if (loop.blocks().size() != 1) return std::nullopt;
    std::vector<InductionVariable> counters;
    for (Instruction& phi : loop.header().phis()) {
      std::optional<InductionVariable> counter = inductionVariableAt(loop, phi);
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
    std::optional<TripCount> trips = findTripCount(loop);
    if (!trips || !trips->hasFormula || (store && !callLibrary(loop, *store, load, *trips)))
      return std::nullopt;

    Sum allButLast = Sum::of(emitTripCount(builderBefore(loop), *trips)).plus({-1});
    for (const InductionVariable& counter : counters)
      counter.phi->use(loop.entryIndex()) =
          emitValueAfter(builderBefore(loop), counter, allButLast);
    context_.remarks.done(loop.location(), "loop replaced by ",
                          !store ? "its last iteration"
                          : load ? "memcpy"
                                 : "memset");
    context_.count("loops replaced");
    return trips->test;
  }

 private:
  /// The lowest address of an access that moves up by its own size in each iteration.
  static Operand startOf(const LoopView& loop, const Access& access) {
    if (!access.address || !access.address->base || access.stride() != access.size) return {};
    return emitPointer(builderBefore(loop), access.address->base, access.address->start);
  }

  /// The byte that a store repeats, as memset takes it.
  static Operand fillingOf(const LoopView& loop, const Operand& x) {
    constexpr uint64_t kEachByte = 0x0101010101010101;
    if (x.isImmediate() && x == Operand::ofBits(x.type, uint8_t(x.number) * kEachByte)) {
      return Operand::ofInteger(Type::I32, uint8_t(x.number));
    }
    bool isByte = x.type == Type::I8 && loop.isInvariant(x);
    return isByte ? builderBefore(loop).resizeInteger(Type::I32, x, false) : Operand();
  }

  bool areApart(const Access& a, const Access& b, const TripCount& trips) {
    if (!aliases_) aliases_.emplace(function_, context_);
    return findDependence(a, b, 0, trips, &*aliases_).kind == MemoryDependence::Independent &&
           findDependence(b, a, 0, trips, &*aliases_).kind == MemoryDependence::Independent;
  }

  bool callLibrary(const LoopView& loop, Instruction& store, const Instruction* load,
                   const TripCount& trips) {
    const Module& module = function_.module();
    SymbolId callee = module.runtime(load ? Runtime::Memcpy : Runtime::Memset);
    // Where the module defines it, this may be the very loop that does the work.
    if (function_.is(FunctionFlag::KeepsLoops) || !context_.options.assumesLibrary ||
        !context_.moduleFacts || module.symbol(callee).isDefined)
      return false;
    Access written(loop, store);
    if (load && (store.use(0) != load->result() || !areApart(written, {loop, *load}, trips)))
      return false;
    Operand to = startOf(loop, written);
    Operand source = load ? startOf(loop, {loop, *load}) : fillingOf(loop, store.use(0));
    if (!to || !source) return false;

    Builder builder = builderBefore(loop);
    builder.location = store.location;
    Operand arguments[] = {
        to, source, builder.binary(Opcode::Mul, emitTripCount(builder, trips), written.size)};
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
