// Register allocation has two stages. Global assignment (global/) says which values cross from
// block to block in which registers. A local allocator then gives each operand its register, one
// block at a time, and rewrite/edges.cpp joins the blocks.
//
//                  global assignment   local allocator   stores
//     bottom-up    never               bottom_up.cpp     at definitions
//     fast         above -O0           bottom_up.cpp     at definitions
//     top-down     above -O0           top_down.cpp      at evictions and ends of blocks
//     global       always              top_down.cpp      wherever they run less

#include "passes/regalloc/regalloc.h"

#include <optional>

#include "mir/ir/edges.h"
#include "mir/ir/variable_states.h"
#include "passes/regalloc/local.h"

namespace minicc {

using namespace regalloc;

namespace {

void traceAssignment(const Function& function, const GlobalAssignment& global, Remarks& remarks) {
  for (const Segment& segment : global.intervals.segments) {
    if (!segment.isDefinition) continue;
    bool isAssigned = segment.reg != Register::None;
    remarks.done(*function.definition(segment.value), "assignment: ", segment.value, " is in ",
                 isAssigned ? remarks.spell(segment.reg) : "memory");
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
    colourWebs(function, context.analyses, *global, pool, allocator != Allocator::Fast);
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
    case Allocator::TopDown: allocateTopDown(rewriter, states, Eviction::LeastRecentlyUsed); break;
    case Allocator::Global: allocateTopDown(rewriter, states, Eviction::FurthestNextUse); break;
  }
  resolveEdges(rewriter, states);
  rewriter.finish();
  function.form = Form::Allocated;
}

}  // namespace minicc
