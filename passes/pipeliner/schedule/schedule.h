// A modulo schedule: all that the scheduler tells the expanders.
#pragma once

#include <vector>

#include "mir/verifier/verifier.h"
#include "passes/pipeliner/dependence_graph.h"

namespace minicc {

/// A new iteration starts every `initiationInterval` cycles, and runs each instruction at its time.
/// The times fall into stages of one interval each, and the kernel runs all stages at once.
struct ModuloSchedule {
  /// Bounds the size of the prolog and the epilog, whoever wrote the schedule.
  static constexpr int32_t kMostStages = 32;

  int32_t initiationInterval = 0;
  std::vector<int32_t> times;

  int32_t stageOf(NodeId node) const { return times[node] / initiationInterval; }
  int32_t cycleOf(NodeId node) const { return times[node] % initiationInterval; }
  int32_t stageCount() const;
  /// Whether `a` comes before `b` in the kernel.
  bool precedes(NodeId a, NodeId b) const;
  /// The greatest k for which `b` of iteration i + k runs before `a` of iteration i.
  int32_t overtaking(NodeId a, NodeId b) const { return stageOf(a) - stageOf(b) - precedes(a, b); }
};

/// An instruction as it stands in the kernel. An address uses the newest value of an induction
/// variable, with an offset to make up for it, so that no older value has to be kept.
struct KernelInstruction {
  NodeId node;
  int32_t stage;
  std::vector<Operand> uses;  ///< They still name the loop's own values.
  uint32_t rebasedUses = 0;   ///< One bit for each.

  /// The stage whose iteration supplies a use.
  int32_t stageOfUse(uint32_t index) const { return rebasedUses >> index & 1 ? 0 : stage; }
};

/// In order; the branch is the last.
std::vector<KernelInstruction> arrangeKernel(const CountedLoop& loop,
                                             const ModuloSchedule& schedule);

/// The checks for those of the graph's assumptions that the schedule relies on.
std::vector<OverlapCheck> findOverlapChecks(const DependenceGraph& graph,
                                            const ModuloSchedule& schedule);

/// Writes the schedule on the loop's instructions, where the text form shows it.
void annotate(const CountedLoop& loop, const ModuloSchedule& schedule);

/// The schedule checker. It reads the schedule that is written on the loop into `schedule`, and
/// proves it against the dependences and the machine's resources.
std::vector<Fault> checkSchedule(const DependenceGraph& graph, ModuloSchedule& schedule);

}  // namespace minicc
