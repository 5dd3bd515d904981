#include "driver/pass_table.h"

#include <algorithm>
#include <array>

#include "mir/machine/model.h"
#include "mir/text/printer.h"
#include "passes/fold/fold.h"
#include "passes/fold/propagate_constants.h"
#include "passes/inline/bind_arguments.h"
#include "passes/inline/inline.h"
#include "passes/layout/layout.h"
#include "passes/loops/forward_stores.h"
#include "passes/loops/hoist.h"
#include "passes/loops/reduce_strength.h"
#include "passes/loops/replace_loops.h"
#include "passes/loops/rotate.h"
#include "passes/loops/unroll.h"
#include "passes/loops/widen.h"
#include "passes/pipeliner/pipeliner.h"
#include "passes/regalloc/regalloc.h"
#include "passes/scalar/check_calls.h"
#include "passes/scalar/dead_stores.h"
#include "passes/scalar/demanded_bits.h"
#include "passes/scalar/if_convert.h"
#include "passes/scalar/lower_switch.h"
#include "passes/scalar/merge_conditions.h"
#include "passes/scalar/merge_stores.h"
#include "passes/scalar/merge_tails.h"
#include "passes/scalar/order_steps.h"
#include "passes/scalar/pin_variables.h"
#include "passes/scalar/place_roots.h"
#include "passes/scalar/reassociate.h"
#include "passes/scalar/share_slots.h"
#include "passes/scalar/sink.h"
#include "passes/scalar/switch_tables.h"
#include "passes/scalar/tail_calls.h"
#include "passes/ssa/build_ssa.h"
#include "passes/tail_dup/tail_dup.h"
#include "passes/tail_dup/thread_states.h"
#include "passes/vector/slp.h"
#include "passes/vector/vectorize.h"
#include "target-x86/target.h"

namespace minicc {

namespace {

Analyses* analysesIfOptimizing(PassContext& context) {
  return context.options.level > 0 ? &context.analyses : nullptr;
}

void lowerAbi(Function& function, PassContext&) { x86::lowerAbi(function); }

void select(Function& function, PassContext& context) {
  bool isInOrder = context.machine && context.machine->isInOrder();
  x86::selectInstructions(function, analysesIfOptimizing(context), !isInOrder);
}

void layOutFrame(Function& function, PassContext& context) {
  if (!x86::layOutFrame(function, analysesIfOptimizing(context))) return;
  context.remarks.done(function.location, "the frame is set up only on the paths that need it");
  context.count("functions shrink-wrapped");
}

/// A slot whose address went to an inlined callee can be promoted only once that address is folded.
void foldIfSlots(Function& function, PassContext& context) {
  auto isPointerToSlot = [](const Operand& use) { return use.isSlot() && !use.isAddress(); };
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (std::ranges::any_of(instruction.uses(), isPointerToSlot)) return fold(function, context);
    }
  }
}

/// Only the loop passes run before the next fold.
void foldIfLoops(Function& function, PassContext& context) {
  if (context.analyses.depthFirstOrder().hasCycles()) fold(function, context);
}

/// A pass that makes code faster by making it larger.
template <auto kPass>
auto forSpeed(Function& function, PassContext& context) {
  using Result = decltype(kPass(function, context));
  return function.is(FunctionFlag::Small) ? Result() : kPass(function, context);
}

using enum Stage;
using enum Form;

// clang-format off
constexpr Pass kPasses[] = {
  {"place-roots",         placeRoots,          0, Local, Generic,   "show a collector the references that outlive each call"},
  {"lower-abi",           lowerAbi,            0, Local, Generic,   "split the aggregates that travel in registers"},
  {"keep-tail-calls",     keepTailCalls,       0, Local, Generic,   "return at once after the calls marked tail or musttail"},
  {"pin-variables",       pinVariables,        0, Local, Generic,   "keep in memory what the second return of setjmp reads"},
  {"build-ssa",           buildSsa,            1, Local, Generic,   "turn local variables into values"},
  {"fold",                fold,                1, Local, Generic,   "simplify and merge instructions; remove dead code"},

  {"bind-arguments",      bindArguments,       1, Early, Generic,   "use the constants that every call passes"},
  {"inline",              inlineCalls,         1, Early, Generic,   "replace calls by copies of their callees"},
  {"inline.fold",         foldIfSlots,         1, Early, Generic},
  {"always-inline",       inlineRequiredCalls, 0, Early, Generic,   "inline what is declared always_inline"},
  {"always-inline.fold",  foldIfSlots,         1, Early, Generic},
  {"build-ssa",           buildSsa,            1, Early, Generic},
  {"widen-narrow",        widenNarrowCounters, 1, Early, Generic,   "count in 32 bits"},
  {"thread-jumps",        duplicateTails,      1, Early, Generic,   "tail-dup, before branches become selects"},
  {"number-values",       numberValues,        1, Early, Generic,   "fold, and reuse what was loaded or stored before"},
  {"tail-recursion",      removeTailRecursion, 2, Early, Generic,   "turn recursion into loops"},
  {"merge-conditions",    mergeConditions,     1, Early, Generic,   "join tests of one value into a test of a range"},
  {"if-convert",          convertIfs,          1, Early, Generic,   "turn short branches into selects"},
  {"inline-recursion",    forSpeed<inlineRecursion>, 2, Early, Generic,   "copy small recursive functions into themselves"},

  {"settle",              settleQuestions,     0, Late,  Generic,   "answer what is left of constant_p and object_size"},
  {"settle.build-ssa",    buildSsa,            1, Late,  Generic},
  {"share-slots",         shareSlots,          0, Late,  Generic,   "let variables of disjoint scopes share their memory"},
  {"propagate-constants", propagateConstants,  2, Late,  Generic,   "find constants that go round loops"},
  {"switch-tables",       makeSwitchTables,    1, Late,  Generic,   "look up the constants that a switch chooses"},
  {"rotate",              rotateLoops,         1, Late,  Generic,   "move each loop's test to its bottom"},
  {"fold",                foldIfLoops,         2, Late,  Generic},
  {"unroll",              unrollLoops,         1, Late,  Generic,   "replace small constant loops by straight code",
                          "", /*rounds=*/3},  // the loop around an unrolled one may be small enough too
  {"unroll.fold",         fold,                1, Late,  Generic},
  {"unroll.build-ssa",    buildSsa,            1, Late,  Generic},
  {"hoist",               hoistInvariants,     1, Late,  Generic,   "move invariant code and memory out of loops"},
  {"widen",               widenCounters,       1, Late,  Generic,   "count in 64 bits"},
  {"number-values",       numberValues,        2, Late,  Generic},
  {"replace-loops",       replaceLoops,        2, Late,  Generic,   "fill and copy arrays with the library"},
  {"vectorize",           forSpeed<vectorizeLoops>, 2, Late,  Generic,   "run several iterations at once, in lanes"},
  {"vectorize.fold",      fold,                2, Late,  Generic},
  {"unroll-rest",         forSpeed<unrollRemainingLoops>, 2, Late, Generic, "unroll what waited for the vectorizer, or came of it"},
  {"unroll-rest.number-values", numberValues,  2, Late,  Generic},
  {"forward-stores",      forSpeed<forwardStores>, 1, Late,  Generic,   "carry what one iteration stores to the next one's load"},
  {"reduce-strength",     forSpeed<reduceStrength>, 2, Late,  Generic,   "step pointers instead of multiplying"},
  {"unroll-tiny",         forSpeed<unrollTinyLoops>, 2, Late,  Generic,   "test tiny constant loops less often"},
  {"dead-stores",         removeDeadStores,    2, Late,  Generic,   "remove stores that nothing reads"},
  {"slp-vectorize",       vectorizeStraightCode, 2, Late, Generic,  "do the same work on neighbouring members at once"},
  {"merge-stores",        mergeStores,         2, Late,  Generic,   "store adjacent bytes at once"},
  {"thread-states",       forSpeed<threadStates>, 1, Late,  Generic,   "jump from each case of a state machine to the next",
                          "", /*rounds=*/3},
  {"thread-states.fold",  fold,                1, Late,  Generic},
  {"if-convert",          convertIfs,          2, Late,  Generic},
  {"tail-dup",            duplicateTails,      1, Late,  Generic,   "copy small blocks into their predecessors; thread jumps"},
  {"demanded-bits",       dropUndemandedBits,  1, Late,  Generic,   "drop masks and extensions of bits that nothing reads"},
  {"fold-for-machine",    foldForMachine,      1, Late,  Generic,   "fold; divide by multiplying; narrow compares"},
  {"reassociate",         reassociate,         2, Late,  Generic,   "add late operands last"},
  {"sink",                sinkInstructions,    2, Late,  Generic,   "move instructions to the paths that need them"},
  {"order-steps",         orderSteps,          1, Late,  Generic,   "let a counter's old value die at its step"},
  {"tail-calls",          markTailCalls,       2, Late,  Generic,   "let last calls reuse the frame"},
  {"merge-tails",         mergeTails,          2, Late,  Generic,   "let rare paths that end alike share their code"},
  {"annotate-bases",      annotateBases,       1, Late,  Generic,   "tell the scheduler which accesses are disjoint",
                          /*after=*/"tail-recursion"},

  {"check-calls",         checkCalls,          0, Late,  Generic,   "report calls of functions declared error or warning"},
  {"keep-tail-calls",     keepTailCalls,       0, Late,  Generic},
  {"lower-switch",        lowerSwitches,       0, Late,  Generic,   "turn switches into branches and jump tables"},
  {"select",              select,              0, Late,  Generic,   "choose x86 instructions",
                          /*after=*/"lower-abi lower-switch"},
  {"hoist-constants",     hoistConstants,      1, Late,  Selected,  "make addresses and long constants before loops"},
  {"modulo-schedule",     forSpeed<scheduleLoops>, 1, Late,  Selected,  "overlap the iterations of inner loops"},
  {"list-schedule",       scheduleBlocks,      1, Late,  Selected,  "order each block for a machine that runs in order"},
  {"modulo-expand",       expandSchedules,     0, Late,  Selected,  "check schedules; make prologs, kernels and epilogs",
                          /*after=*/"modulo-schedule"},

  {"place-increments",    orderSteps,          1, Late,  Selected,  "let a variable's new value take its old one's register"},
  {"regalloc",            allocateRegisters,   0, Late,  Selected,  "give each value a register or a spill slot"},
  {"frame",               layOutFrame,         0, Late,  Allocated, "place slots, prologue and epilogues"},
  {"layout",              layOutBlocks,        1, Late,  Framed,    "order blocks so that likely edges fall through"},
  {"late-tail-dup",       forSpeed<duplicateTailsLate>, 1, Late,  Framed,    "replace jumps by copies of their targets"},
};
// clang-format on

constexpr Form resultOf(const Pass& row) {
  return &row + 1 == std::end(kPasses) ? row.form : (&row + 1)->form;
}

constexpr bool lists(std::string_view names, std::string_view name) {
  for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
    end = std::min(names.find(' ', start), names.size());
    if (names.substr(start, end - start) == name) return true;
  }
  return false;
}

/// A pass that runs again makes up for what has spoilt its earlier run.
constexpr std::optional<Disorder> disorderIn(std::span<const Pass* const> rows) {
  for (size_t i = rows.size(); i-- > 0;) {
    bool isLastRun = true;
    for (const Pass* later : rows.subspan(i + 1)) isLastRun &= later->name != rows[i]->name;
    for (const Pass* later : rows.subspan(i + 1)) {
      if (later->form < resultOf(*rows[i]) || (isLastRun && lists(rows[i]->after, later->name)))
        return Disorder{rows[i], later};
    }
  }
  return std::nullopt;
}

constexpr auto kRows = [] {
  std::array<const Pass*, std::size(kPasses)> rows{};
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = &kPasses[i];
  return rows;
}();

constexpr bool namesOnlyPasses(const Pass& row) {
  auto isFirstListed = [&](const Pass& pass) {
    return lists(row.after, pass.name) &&
           std::ranges::find(kPasses, pass.name, &Pass::name) == &pass;
  };
  return row.after.empty() ||
         std::ranges::count_if(kPasses, isFirstListed) == std::ranges::count(row.after, ' ') + 1;
}

constexpr bool followsItsOwner(const Pass& row) {
  return !row.isCleanUp() || (&row - 1)->owner() == row.owner();
}

static_assert(std::ranges::is_sorted(kPasses, {}, &Pass::stage), "the stages are out of order");
static_assert(!disorderIn(kRows), "a row is before one of an earlier form, or one in its `after`");
static_assert(std::ranges::all_of(kPasses, namesOnlyPasses), "an `after` names no pass");
static_assert(std::ranges::all_of(kPasses, followsItsOwner), "a clean-up is not after its pass");

}  // namespace

Changed PassFunction::operator()(Function& function, PassContext& context) const {
  std::optional<FunctionPrinter> namesBefore;
  if (context.remarks.areOn()) namesBefore.emplace(function);
  Changed changed = Changed::Yes;
  if (reporting_) {
    changed = reporting_(function, context);
  } else {
    silent_(function, context);
  }
  if (namesBefore) context.remarks.fillInNames(*namesBefore);
  return changed;
}

std::span<const Pass> passTable() { return kPasses; }

Form formAfter(const Pass& row) { return resultOf(row); }

std::optional<Disorder> findDisorder(std::span<const Pass* const> rows) { return disorderIn(rows); }

}  // namespace minicc
