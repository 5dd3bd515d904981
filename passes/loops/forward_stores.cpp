// If a load reads what the iteration before has stored, each iteration waits for a round trip
// through memory. A phi can carry the value instead.
//
//     for (i = 1; i < n; i++)               x = a[0];
//       a[i] = a[i - 1] + b[i];     =>      for (i = 1; i < n; i++) a[i] = x = x + b[i];
//
// The addresses are recurrences, and the store's is one step ahead of the load's. A load that has
// been replaced is a source in its turn, so a[i - 2] follows a[i - 1].
//
// It runs after the vectorizer, which the phi would stop. Only innermost loops with few accesses
// are looked at, so it is linear.

#include "passes/loops/forward_stores.h"

#include <algorithm>

#include "passes/analysis/speculation.h"
#include "passes/edit/loop_code.h"
#include "passes/edit/preheader.h"
#include "passes/loops/promote.h"

namespace minicc {

namespace {

/// Each load is compared with each store.
constexpr size_t kMostAccesses = 48;
/// Each carried value takes a register for the whole loop.
constexpr size_t kMostCarried = 6;

struct Step {
  Instruction* access;
  std::optional<Recurrence> address;
  Operand carried = {};  ///< For a load, the phi that will replace it.

  Operand value() const { return carried ? carried : access->use(0); }
};

class Forwarder {
 public:
  Forwarder(const LoopView& loop, PassContext& context, std::optional<AliasAnalysis>& aliases)
      : function_(loop.function()),
        context_(context),
        loop_(loop),
        aliases_(aliases),
        dominators_(context.analyses.dominators()),
        accesses_(loop, dominators_, context.moduleFacts) {}

  void run() {
    if (accesses_.all().size() > kMostAccesses) return;
    for (Instruction* access : accesses_.all()) {
      bool isPlain = isLoadOrStore(*access) && !access->access().isOrdered();
      steps_.push_back({access, isPlain ? recurrenceOfAddress(loop_, *access) : std::nullopt});
    }
    std::vector<const Step*> sources;
    for (const Step& step : steps_) {
      if (step.address && step.access->opcode == Opcode::Store) sources.push_back(&step);
    }
    size_t stores = sources.size();
    for (size_t i = 0; i < sources.size(); ++i) {
      for (Step& load : steps_) {
        if (sources.size() == stores + kMostCarried || !canForward(*sources[i], load)) continue;
        carry(*sources[i], load);
        sources.push_back(&load);
      }
    }
    for (const Step* load : std::span(sources).subspan(stores)) {
      function_.rewrite(*load->access, Opcode::Copy, {load->carried});
      load->access->detail = 0;
    }
  }

 private:
  bool canForward(const Step& source, const Step& load) {
    if (load.access->opcode != Opcode::Load || load.carried || !load.address ||
        !load.address->base || load.access->type != source.access->type ||
        load.address->step != source.address->step ||
        load.address->start.plus(load.address->step) != source.address->start) {
      return false;
    }
    auto refuse = [&](const auto&... reason) {
      context_.remarks.missed(*load.access,
                              "load not replaced by the last iteration's value: ", reason...);
      return false;
    };
    BlockId latch = loop_.header().predecessor(1 - loop_.entryIndex());
    if (!dominators_.dominates(source.access->block, latch))
      return refuse("not every iteration stores it");
    if (!accesses_.isSureToRun(*load.access)) return refuse("it may not run, and may fault");
    // The steps are in an order that every path through an iteration follows.
    for (const Step& other : steps_) {
      if ((&other > &source && mayWrite(other, -1, load)) ||
          (&other < &load && mayWrite(other, 0, load))) {
        return refuse("the code at ", LineOf{other.access->location}, " may write its place");
      }
    }
    return true;
  }

  /// Whether `other`, `distance` iterations later than `load`, may write what that reads.
  bool mayWrite(const Step& other, int64_t distance, const Step& load) {
    if (!function_.hasSideEffects(*other.access)) return false;
    if (other.address && other.address->step == load.address->step) {
      Sum gap =
          other.address->start.plus(other.address->step, distance).plus(load.address->start, -1);
      if (gap.terms.empty())
        return gap.constant > -int64_t{sizeOf(other.access->type)} &&
               gap.constant < int64_t{sizeOf(load.access->type)};
    }
    if (!aliases_) aliases_.emplace(function_, context_);
    Place place = aliases_->placeOf(*load.access);
    place.size = Place::kUnknownSize;  // the pointer moves
    return aliases_->mayWrite(*other.access, place);
  }

  void carry(const Step& source, Step& load) {
    Builder before = builderBefore(loop_);
    Operand pointer = emitPointer(before, load.address->base, load.address->start);
    Operand first = before.load(load.access->type, pointer, load.access->access());
    Instruction& phi = Builder(function_, *load.access).phi(loop_.blocks().front(), first.type);
    phi.use(loop_.entryIndex()) = first;
    phi.use(1 - loop_.entryIndex()) = source.value();
    load.carried = phi.result();
    context_.remarks.done(*load.access, "load replaced by the value that the code at ",
                          LineOf{source.access->location}, " had in the last iteration");
    context_.count("loads forwarded across iterations");
  }

  Function& function_;
  PassContext& context_;
  const LoopView& loop_;
  std::optional<AliasAnalysis>& aliases_;
  const Dominators& dominators_;
  LoopAccesses accesses_;
  std::vector<Step> steps_;
};

/// Whether the loop has one back edge and no other cycle, and both loads and stores one type.
bool isCandidate(const LoopView& loop) {
  if (!loop.loop().isInnermost || loop.header().predecessors.size() != 2) return false;
  TypeSet stored;
  for (BlockId block : loop.blocks()) {
    if (loop.startsInnerCycle(block)) return false;
    for (const Instruction& store : loop.function().block(block).body()) {
      if (store.opcode == Opcode::Store) stored = stored | store.type;
    }
  }
  return !stored.empty() && std::ranges::any_of(loop.blocks(), [&](BlockId block) {
    for (const Instruction& load : loop.function().block(block).body()) {
      if (load.opcode == Opcode::Load && stored.contains(load.type)) return true;
    }
    return false;
  });
}

}  // namespace

void forwardStores(Function& function, PassContext& context) {
  std::optional<AliasAnalysis> aliases;
  for (const LoopView& loop : prepareLoops(function, context)) {
    if (isCandidate(loop)) Forwarder(loop, context, aliases).run();
  }
}

}  // namespace minicc
