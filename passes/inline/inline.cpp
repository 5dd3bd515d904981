// Inlining replaces a call by a copy of the callee. That saves the call, and lets the other passes
// fit the callee's code to its arguments.
//
// Callees are optimized before their callers, so a callee's size is what it will really cost, and
// its own calls have been decided. A call is inlined if the callee
//
//  - is declared always_inline, or is no larger than the call;
//  - is used nowhere else, so that no code is added;
//  - or fits a budget, which is larger in a loop and for a function declared `inline`. Code that
//    constant arguments make dead or constant does not count.
//
// Growth is bounded for each call and for each caller, so the pass is linear.

#include "passes/inline/inline.h"

#include <algorithm>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "passes/analysis/module_facts.h"
#include "passes/edit/body_copy.h"
#include "passes/inline/specialized_size.h"

namespace minicc {

namespace {

// Budgets are in the units of codeSizeOf, on top of the size of the call.
struct Budgets {
  uint32_t plain;
  uint32_t inLoop;
  uint32_t hinted;
};
/// The first are for size: a call also costs its caller registers.
constexpr Budgets kBudgetsByLevel[] = {{2, 2, 2}, {4, 20, 30}, {16, 60, 90}};
/// A caller takes in no more than this much, or than its own size if that is greater.
constexpr uint32_t kGrowthLimit = 2000;
/// The same for always_inline functions, which could otherwise double at each level of calls.
constexpr uint32_t kForcedGrowthLimit = 100'000;
/// A function that is used once adds no code, but very large functions allocate registers worse.
constexpr uint32_t kLargestMoved = 1000;
/// Each move copies all that was moved before, so a long chain of calls is cut after this many.
constexpr uint32_t kMostMoves = 16;
/// Where a call is rare, even that is not worth the registers that the caller must then save.
constexpr uint32_t kLargestMovedIfCold = 40;
constexpr float kColdFrequency = 0.02F;
/// A call that most runs of its caller skip gets the budget of -O1.
constexpr float kSeldomFrequency = 0.2F;
/// A callee's slots stay in the frame for as long as the caller runs, at each level of a recursion.
constexpr uint64_t kFrameGrowthLimit = 1024;
constexpr uint64_t kRecursiveFrameGrowthLimit = 128;
/// How often a call that came with an inlined body may itself be inlined.
constexpr uint32_t kDeepestNesting = 8;

/// A recursive function is copied into itself until it would be larger than this.
constexpr uint32_t kLargestRecursive = 150;
/// Beyond this size, a call is too small a part of the work.
constexpr uint32_t kLargestRecursiveBody = 48;

/// Each round doubles a body, unless the call is all there is to it.
constexpr uint32_t kMostRecursiveRounds = 5;

/// What a body must not lose by being inlined. If it must be inlined, its caller takes these on.
constexpr FunctionFlags kRestrictions{FunctionFlag::KeepsLoops, FunctionFlag::KeepsCalls,
                                      FunctionFlag::NullIsValid, FunctionFlag::FloatEnvironment,
                                      FunctionFlag::NoJumpTables};

FunctionFlags flagsAfterInlining(const Function& caller, const Function& callee) {
  FunctionFlags flags = caller.flags | (callee.flags & kRestrictions);
  if (!callee.is(FunctionFlag::QuietFloats)) flags.clear(FunctionFlag::QuietFloats);
  if (!callee.is(FunctionFlag::ReordersFloats)) flags.clear(FunctionFlag::ReordersFloats);
  if (!callee.is(FunctionFlag::FusesFloats) && callee.features().has(Feature::Fma))
    flags.clear(FunctionFlag::FusesFloats);
  return flags;
}

std::vector<BlockId> blocksOf(const Function& function) {
  std::vector<BlockId> blocks;
  for (BlockId block : function.blocks()) blocks.push_back(block);
  return blocks;
}

/// Whether some inner loop is without any of the calls, so that they are a small part of the work.
bool worksInLoop(const Function& function, std::span<Instruction* const> calls) {
  Analyses analyses(function);
  const LoopForest& loops = analyses.loops();
  return std::ranges::any_of(loops.all(), [&](const Loop& loop) {
    return loop.isInnermost && std::ranges::none_of(calls, [&](const Instruction* call) {
             return loops.loopOf(call->block) == loop.id;
           });
  });
}

struct Site {
  Instruction* call;
  bool isInLoop;
  bool isCold;
  bool isSeldom = false;
  uint32_t nesting = 0;
};

class Inliner {
 public:
  Inliner(Function& function, PassContext& context, bool isOnlyRequired = false)
      : function_(function),
        context_(context),
        facts_(*context.moduleFacts),
        isOnlyRequired_(isOnlyRequired) {
    for (const Slot& slot : function.slots) freeDepth_ = std::max(freeDepth_, slot.scope.depth + 1);
    outermostDepth_ = freeDepth_;
  }

  bool run() {
    findSites();
    bool hasChanged = false;
    // Last first, so that splitting a block moves each instruction once.
    while (!sites_.empty()) {
      Site site = sites_.back();
      sites_.pop_back();
      const FunctionSummary* callee = summaryOf(*site.call);
      if (!callee) continue;
      std::string_view name = callee->function->name();
      if (std::string_view obstacle = findObstacle(site, *callee); obstacle.empty()) {
        context_.remarks.done(*site.call, "inlined '", name, "' (size ", callee->size, ")");
        expand(site, *callee);
        hasChanged = true;
      } else {
        context_.remarks.missed(*site.call, "'", name, "' (size ", callee->size,
                                ") not inlined: ", obstacle);
        if (callee->neverReturns) hasChanged |= endBlockAfter(*site.call);
      }
    }
    return hasChanged;
  }

 private:
  const FunctionSummary* summaryOf(const Instruction& call) const {
    const FunctionSummary* summary = facts_.summaryOf(call, function_);
    bool isWanted =
        summary && (!isOnlyRequired_ || summary->function->inlining == Inlining::Always);
    return isWanted ? summary : nullptr;
  }

  void findSites() {
    for (BlockId block : function_.blocks()) {
      for (Instruction& instruction : function_.block(block).instructions()) {
        ownSize_ += codeSizeOf(instruction);
        if (instruction.opcode != Opcode::Call || !summaryOf(instruction)) continue;
        if (isOnlyRequired_) {
          sites_.push_back({&instruction, false, false});
          continue;
        }
        const Frequencies& frequencies = context_.analyses.frequencies();
        bool isInLoop = bool(context_.analyses.loops().loopOf(block));
        bool isCold = !isInLoop && block != function_.entry() &&
                      (frequencies.isDeadEnd(block) || frequencies.of(block) < kColdFrequency);
        sites_.push_back({&instruction, isInLoop, isCold,
                          !isInLoop && frequencies.of(block) < kSeldomFrequency});
      }
    }
  }

  /// Why the call should stay; empty if it should be inlined.
  std::string_view findObstacle(const Site& site, const FunctionSummary& callee) const {
    const Function& body = *callee.function;
    if (!callee.obstacle.empty()) return callee.obstacle;
    if (!matchesCallee(function_, *site.call, body))
      return "the call's types differ from the function's";
    if (!function_.features().hasAll(body.features())) return "it uses more of the processor";
    uint32_t callSize = codeSizeOf(*site.call);
    bool isForced =
        body.inlining == Inlining::Always && growth_ + callee.size <= kForcedGrowthLimit;
    if (isForced) return {};
    if (isOnlyRequired_) return "the caller has grown enough";
    if (function_.is(FunctionFlag::GeneralRegistersOnly) &&
        !body.is(FunctionFlag::GeneralRegistersOnly))
      return "it uses more of the processor";
    if (flagsAfterInlining(function_, body) != function_.flags)
      return "it is compiled with other options";
    if (callee.size <= callSize) return {};

    if (growth_ + callee.size > std::max(kGrowthLimit, ownSize_))
      return "the caller has grown enough";
    uint64_t limit = facts_.mayRecurse(function_) ? kRecursiveFrameGrowthLimit : kFrameGrowthLimit;
    if (callee.frameSize != 0 && frameGrowth_ + callee.frameSize > limit)
      return "the frame would grow too much";
    if (function_.module().symbol(body.symbol).section !=
        function_.module().symbol(function_.symbol).section) {
      return "it is in another section";
    }
    auto isRestrict = [](const Parameter& parameter) { return parameter.isRestrict; };
    if (callee.loopCount != 0 &&
        std::ranges::count_if(body.signature->parameters, isRestrict) > 1) {
      return "its loops would lose what 'restrict' promises";
    }
    bool isSmall = function_.is(FunctionFlag::Small);
    bool isCold = !isSmall && (site.isCold || callee.neverReturns || body.is(FunctionFlag::Small));
    if (facts_.isReferencedOnce(body.symbol) && site.nesting == 0 && callee.depth < kMostMoves &&
        callee.size <= (isCold ? kLargestMovedIfCold : kLargestMoved)) {
      return {};
    }
    if (isCold) return "the call is rare";

    unsigned mostLevel = site.isSeldom && body.inlining != Inlining::Hinted ? 1 : 2;
    const Budgets& budgets =
        kBudgetsByLevel[isSmall ? 0 : std::clamp(context_.options.level, 1U, mostLevel)];
    // Beside several loops of the callee's own, the call costs little.
    bool isCostly = site.isInLoop && callee.loopCount <= 1;
    uint32_t budget = callSize + (body.inlining == Inlining::Hinted ? budgets.hinted
                                  : isCostly                        ? budgets.inLoop
                                                                    : budgets.plain);
    return callee.size <= budget || fitsWhenSpecialized(callee, *site.call, budget)
               ? ""
               : "it is too large";
  }

  void expand(const Site& site, const FunctionSummary& callee) {
    const Function& body = *callee.function;
    uint32_t firstSlot = function_.slots.size();
    BodyCopy copy(function_, *site.call, body, blocksOf(body));
    copy.replaceCall();
    function_.flags = flagsAfterInlining(function_, body) | (body.flags & FunctionFlag::Unsettled);
    placeScopes(firstSlot, site.nesting == 0 ? outermostDepth_ : freeDepth_);
    growth_ += callee.size - std::min(callee.size, codeSizeOf(*site.call));
    frameGrowth_ += callee.frameSize;
    context_.count("calls inlined");
    if (site.nesting == kDeepestNesting) return;
    for (Instruction* call : copy.specializedCalls()) {
      sites_.push_back({call, site.isInLoop, site.isCold, site.isSeldom, site.nesting + 1});
    }
  }

  /// No two calls in one body run at the same time, so their slots get scopes that follow each
  /// other, from the same `depth` on.
  void placeScopes(uint32_t firstSlot, uint32_t depth) {
    uint32_t length = 1;
    for (uint32_t i = firstSlot; i < function_.slots.size(); ++i)
      length = std::max(length, function_.slots[SlotId(i)].scope.end);
    bool fits = uint64_t{clock_} + length <= INT32_MAX;
    uint32_t start = clock_;
    for (uint32_t i = firstSlot; i < function_.slots.size(); ++i) {
      Slot& slot = function_.slots[SlotId(i)];
      SlotScope own = std::exchange(slot.scope, {});
      if (!fits || slot.size < SlotScope::kSmallestSlot) continue;
      slot.scope = {start + own.begin, start + (own ? own.end : length), depth + own.depth};
      freeDepth_ = std::max(freeDepth_, slot.scope.depth + 1);
      clock_ = start + length;
    }
  }

  /// What follows a call that never returns is dead, and what leads to it is cold.
  bool endBlockAfter(Instruction& call) {
    if (call.next->opcode == Opcode::Unreachable || call.isTailCall()) return false;
    splitBlock(function_, *call.next);
    Builder(function_, call.block, call.location).unreachable();
    return true;
  }

  Function& function_;
  PassContext& context_;
  const ModuleFacts& facts_;
  bool isOnlyRequired_;
  std::vector<Site> sites_;
  // See SlotScope.
  uint32_t clock_ = 0;
  uint32_t freeDepth_ = 1;
  uint32_t outermostDepth_;  ///< For the calls that the function had to begin with.
  uint32_t ownSize_ = 0;
  uint32_t growth_ = 0;
  uint64_t frameGrowth_ = 0;
};

}  // namespace

Changed inlineCalls(Function& function, PassContext& context) {
  if (!context.moduleFacts || !Inliner(function, context).run()) return Changed::No;
  removeUnreachableBlocks(function);
  return Changed::Yes;
}

Changed inlineRequiredCalls(Function& function, PassContext& context) {
  if (!context.moduleFacts || !function.module().hasAlwaysInline) return Changed::No;
  if (!Inliner(function, context, true).run()) return Changed::No;
  removeUnreachableBlocks(function);
  return Changed::Yes;
}

void inlineRecursion(Function& function, PassContext& context) {
  for (uint32_t round = 0; context.moduleFacts && round < kMostRecursiveRounds; ++round) {
    std::vector<Instruction*> calls;
    for (BlockId block : function.blocks()) {
      for (Instruction& call : function.block(block).instructions()) {
        if (call.opcode == Opcode::Call && call.use(0) == Operand::ofSymbol(function.symbol) &&
            matchesCallee(function, call, function)) {
          calls.push_back(&call);
        }
      }
    }
    if (calls.empty()) return;
    FunctionSummary self = summarize(function, *context.moduleFacts);
    if (!self.function || !self.obstacle.empty() || self.frameSize != 0 ||
        self.size > kLargestRecursiveBody || self.size * (calls.size() + 1) > kLargestRecursive ||
        worksInLoop(function, calls)) {
      return;
    }

    // All the copies are made before the body changes.
    std::vector<BlockId> blocks = blocksOf(function);
    std::vector<BodyCopy> copies;
    copies.reserve(calls.size());
    for (Instruction* call : calls) copies.emplace_back(function, *call, function, blocks);
    for (BodyCopy& copy : copies) copy.replaceCall();
    removeUnreachableBlocks(function);
    context.remarks.done(function.location, "inlined into itself (size ", self.size, ")");
    context.count("recursive calls inlined", calls.size());
  }
}

}  // namespace minicc
