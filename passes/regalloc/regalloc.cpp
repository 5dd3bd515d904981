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
#include "passes/regalloc/global/colouring.h"
#include "passes/regalloc/global/pre_spill.h"
#include "passes/regalloc/local.h"

namespace minicc {

using namespace regalloc;

namespace {

void traceAssignment(const Function& function, const GlobalAssignment& global, Remarks& remarks) {
  for (const Segment& segment : global.intervals.segments) {
    if (!segment.isDefinition) continue;
    bool isAssigned = segment.reg != Register::None;
    remarks.done(function.definition(segment.value)->location, "assignment: ", segment.value,
                 " is in ", isAssigned ? remarks.spell(segment.reg) : "memory");
  }
}

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  const PassOptions& options = context.options;
  // The second return of setjmp is an edge that no analysis sees, so nothing may be shared.
  Allocator allocator = function.is(FunctionFlag::CallsReturnsTwice) ? Allocator::BottomUp
                                                                     : options.chosenAllocator();
  if (allocator == Allocator::Fast && options.level == 0) allocator = Allocator::BottomUp;
  bool assignsGlobally =
      allocator == Allocator::Global || (options.level > 0 && allocator != Allocator::BottomUp);

  if (function.variableStates) function.variableStates->notePhis(function);

  RegisterPool pool(function, options.registerLimit);
  std::optional<GlobalAssignment> global;
  if (allocator != Allocator::BottomUp) {
    if (context.analyses.reversePostOrder().size() != function.blockCount())
      removeUnreachableBlocks(function);
    preSpill(function, context);
    global.emplace(function, context, pool);
  }
  if (assignsGlobally) {
    colourWebs(function, context.analyses, *global, pool,
               allocator == Allocator::Global ? Effort::Full : Effort::Quick);
    if (options.traceAllocation) traceAssignment(function, *global, context.remarks);
  }

  StorePolicy stores = allocator == Allocator::Global    ? StorePolicy::Cheaper
                       : allocator == Allocator::TopDown ? StorePolicy::AtEviction
                                                         : StorePolicy::AtDefinition;
  Rewriter rewriter(function, context, pool, global ? &*global : nullptr, stores);
  BlockStates states(function);
  switch (allocator) {
    case Allocator::BottomUp:
    case Allocator::Fast: allocateBottomUp(rewriter, states, rewriter.global); break;
    case Allocator::TopDown: allocateTopDown(rewriter, states, TopDownStyle::Classic); break;
    case Allocator::Global: allocateTopDown(rewriter, states, TopDownStyle::Farsighted); break;
  }
  resolveEdges(rewriter, states);
  rewriter.finish();
  function.form = Form::Allocated;
}

}  // namespace minicc
