#include "driver/pass_table.h"

#include "passes/layout/layout.h"
#include "passes/loops/rotate.h"
#include "passes/lower/lower_switch.h"
#include "passes/pipeliner/pipeliner.h"
#include "passes/ssa/build_ssa.h"
#include "passes/tail_dup/tail_dup.h"
#include "passes/regalloc/regalloc.h"
#include "target-x86/target.h"

namespace minicc {

namespace {

Analyses* analysesIfOptimizing(PassContext& context) {
  return context.options.level > 0 ? &context.analyses : nullptr;
}

void lowerAbi(Function& function, PassContext&) { x86::lowerAbi(function); }

void select(Function& function, PassContext& context) {
  x86::selectInstructions(function, analysesIfOptimizing(context));
}

void layOutFrame(Function& function, PassContext& context) {
  if (!x86::layOutFrame(function, analysesIfOptimizing(context))) return;
  context.remarks.done(function.location, "the frame is set up only on the paths that need it");
  context.count("functions shrink-wrapped");
}

using enum Stage;
using enum Form;

// clang-format off
constexpr Pass kPasses[] = {
  {"lower-abi",       lowerAbi,          0, Local, Generic,   "split the aggregates that travel in registers"},
  {"build-ssa",       buildSsa,          1, Local, Generic,   "turn local variables into values"},
  {"rotate",          rotateLoops,       1, Local, Generic,   "move each loop's test to its bottom"},
  {"tail-dup",        duplicateTails,    1, Local, Generic,   "copy small blocks into their predecessors; thread jumps"},

  {"lower-switch",    lowerSwitches,     0, Late,  Generic,   "turn switches into branches and jump tables"},
  {"select",          select,            0, Late,  Generic,   "choose x86 instructions"},
  {"modulo-schedule", scheduleLoops,     1, Late,  Selected,  "overlap the iterations of inner loops"},
  {"modulo-expand",   expandSchedules,   0, Late,  Selected,  "check schedules; make prologs, kernels and epilogs"},

  {"regalloc",        allocateRegisters, 0, Late,  Selected,  "give each value a register or a spill slot"},
  {"frame",           layOutFrame,       0, Late,  Allocated, "place slots, prologue and epilogues"},
  {"layout",          layOutBlocks,      1, Late,  Framed,    "order blocks so that likely edges fall through"},
  {"late-tail-dup",   duplicateTailsLate, 1, Late, Framed,    "replace jumps by copies of their targets"},
};
// clang-format on

}  // namespace

std::span<const Pass> passTable() { return kPasses; }

}  // namespace minicc
