// Register allocation. The three allocators are put together from the same parts:
//
//                 plan (plan/)                   walk           stores
//     fast        a home for each web            bottom_up.cpp  at definitions
//     top-down    a home for each web            top_down.cpp   at evictions and ends of blocks
//     global      homes by loop and early exit   top_down.cpp   wherever they run less
//
// The plan says which values cross from block to block in which registers; at -O0 none does. A walk
// then gives each operand its register, one block at a time, and rewrite/edges.cpp joins the
// blocks.

#include "passes/regalloc/regalloc.h"

#include <optional>

#include "mir/ir/edges.h"
#include "mir/ir/variable_states.h"
#include "passes/regalloc/plan/homes.h"
#include "passes/regalloc/plan/long_lives.h"
#include "passes/regalloc/walks.h"

namespace minicc {

using namespace regalloc;

namespace {

void traceHomes(const Function& function, const Plan& plan, Remarks& remarks) {
  for (const Segment& segment : plan.ranges.segments) {
    if (!segment.isDefinition) continue;
    bool hasHome = segment.home != Register::None;
    remarks.done(function.definition(segment.value)->location, "plan: ", segment.value,
                 " has its home in ", hasHome ? remarks.spell(segment.home) : "memory");
  }
}

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  const PassOptions& options = context.options;
  Allocator allocator =
      options.allocator.value_or(options.level >= 2 ? Allocator::Global : Allocator::Fast);
  bool wantsHomes = options.level > 0 || allocator == Allocator::Global;
  if (function.is(FunctionFlag::CallsReturnsTwice)) {
    // The second return is an edge that no analysis sees, so no slot or register may be shared.
    allocator = Allocator::Fast;
    wantsHomes = false;
  }

  if (function.variableStates) function.variableStates->notePhis(function);

  RegisterPool pool(function, options.registerLimit);
  std::optional<Plan> plan;
  if (wantsHomes || allocator != Allocator::Fast) {
    if (context.analyses.reversePostOrder().size() != function.blockCount())
      removeUnreachableBlocks(function);
    boundLiveSets(function, context);
    plan.emplace(function, context, pool);
  }
  if (wantsHomes) {
    chooseHomes(function, context.analyses, *plan, pool,
                allocator == Allocator::Global ? Effort::Full : Effort::Quick);
    if (options.traceAllocation) traceHomes(function, *plan, context.remarks);
  }

  StorePolicy stores = allocator == Allocator::Fast      ? StorePolicy::AtDefinition
                       : allocator == Allocator::TopDown ? StorePolicy::AtEviction
                                                         : StorePolicy::Cheaper;
  Rewriter rewriter(function, context, pool, plan ? &*plan : nullptr, stores);
  Boundaries boundaries(function);
  switch (allocator) {
    case Allocator::Fast: allocateBottomUp(rewriter, boundaries); break;
    case Allocator::TopDown: allocateTopDown(rewriter, boundaries, TopDownStyle::Classic); break;
    case Allocator::Global: allocateTopDown(rewriter, boundaries, TopDownStyle::Farsighted); break;
  }
  resolveEdges(rewriter, boundaries);
  rewriter.finish();
  function.form = Form::Allocated;
}

}  // namespace minicc
