// The verifier works in layers. Each reports all that it finds, and the next runs only on a
// function that has passed, so no check needs to guard against what an earlier one rules out.
//
//     structure ──► instructions ──► frame                          Quick
//                                    SSA, or registers; liveness    Full
//
// Everything is linear in the size of the function and its live sets, but for the rounds that the
// two data-flow analyses need, which are few.

#include "mir/verifier/verifier.h"

#include "mir/verifier/checks.h"

namespace minicc {

std::vector<Fault> verify(const Function& function, Thoroughness thoroughness) {
  using namespace verifier;
  Report report(function);
  checkStructure(report);
  if (!report.faults.empty()) return std::move(report.faults);

  checkSignature(report, {}, *function.signature);
  FrameUse frameUse = checkInstructions(report);
  if (!report.faults.empty()) return std::move(report.faults);

  if (function.form != Form::Generic) checkSlotAlignments(report);
  if (function.form == Form::Framed) checkFrame(report, frameUse, thoroughness);
  if (thoroughness == Thoroughness::Full) {
    Analyses analyses(function);
    if (function.form < Form::Allocated) {
      checkSsa(report, analyses);
    } else {
      checkRegisters(report, analyses);
      if (report.faults.empty()) checkAllocation(report, analyses);
    }
    if (report.faults.empty()) checkTailCalls(report);
    if (report.faults.empty()) checkReferences(report);
    checkLiveness(report, analyses, Liveness(function));
  }
  return std::move(report.faults);
}

}  // namespace minicc
