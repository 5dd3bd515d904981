// An expander turns a schedule into code. With three stages, A, B and C:
//
//     prolog     A0
//                B0 A1
//     kernel     C0 B1 A2      and again, one iteration on, while there is another to start
//     epilog        C1 B2
//                      C2
//
// The code needs as many iterations as there are stages, and never touches memory for an iteration
// that the loop would not have run.
#pragma once

#include <span>
#include <string>

#include "passes/edit/ssa_updater.h"
#include "passes/pipeliner/schedule/schedule.h"

namespace minicc {

/// The three new blocks, and the parts of their making that the expanders share. Nothing leads to
/// the prolog yet, and the epilog has no terminator.
class Expansion {
 public:
  /// The blocks start empty, but for the prolog's jump. They are placed before the loop.
  Expansion(const CountedLoop& loop, const ModuloSchedule& schedule);

  const CountedLoop& loop;
  Function& function;
  int32_t stageCount;
  std::vector<KernelInstruction> pattern;
  BlockId prolog;
  BlockId kernel;
  BlockId epilog;
  /// After the epilog, the last iteration's value for each that the expander was asked for.
  std::vector<Operand> results;

  /// The kernel's phis have their operands in this order.
  static constexpr uint32_t kFromProlog = 0;
  static constexpr uint32_t kFromKernel = 1;

  /// A phi's initial or next value, which if it is a constant is put in a register in the prolog.
  Operand inRegister(const Operand& operand);
  /// A copy of an instruction of the pattern, in no block, that still names the loop's values.
  Instruction& instantiate(const KernelInstruction& placed);
  Instruction& addKernelPhi(ValueId like);
  /// Adds to the prolog or the epilog.
  void append(Instruction& instruction, BlockId block);
  /// Takes the blocks out of the function again.
  void discard();

 private:
  std::vector<std::pair<Operand, Operand>> constants_;
};

/// `liveOut` are the loop's values that are used after it.
void expandClassically(Expansion& expansion, std::span<const ValueId> liveOut);
void expandByPeeling(Expansion& expansion, std::span<const ValueId> liveOut);

/// Empty if the two kernels run the same instructions on the same iterations' values.
std::string findDifference(const Expansion& a, const Expansion& b);

}  // namespace minicc
