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
#include <set>

#include "mir/analysis/liveness.h"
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

/// Whether a value may be live when a call returns for the second time. No analysis sees that
/// edge, so the value's spill slot must then be its own.
bool mayResumeWithValues(const Function& function) {
  if (!function.marksReturnsTwice()) return function.is(FunctionFlag::CallsReturnsTwice);
  Liveness liveness(function);
  for (BlockId block : function.blocks()) {
    std::set<ValueId> live;
    auto add = [&](ValueId value) {
      if (!constantOf(function, value)) live.insert(value);
    };
    std::ranges::for_each(liveness.liveOut(block), add);
    for (const Instruction& each : function.block(block).reversed()) {
      for (const Operand& def : each.defs()) live.erase(def.value());
      bool isCall = function.info(each).meaning == Opcode::Call;
      if (isCall && function.siteOf(each).returnsTwice && !live.empty()) return true;
      for (const Operand& use : each.uses()) {
        if (use.isValue()) add(use.value());
      }
    }
  }
  return false;
}

}  // namespace

void allocateRegisters(Function& function, PassContext& context) {
  const PassOptions& options = context.options;
  Allocator allocator =
      mayResumeWithValues(function) ? Allocator::BottomUp : options.chosenAllocator();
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
