// The verifier's checks, in the order in which they run. Each relies on those above it.
#pragma once

#include "mir/analysis/analyses.h"
#include "mir/analysis/liveness.h"
#include "mir/verifier/report.h"

namespace minicc::verifier {

/// What the instructions ask of the frame.
struct FrameUse {
  IdVector<SlotId, uint8_t> isSlotNamed;
  RegisterSet written;
  const Instruction* firstCall = nullptr;
};

/// Blocks, edges, and which instructions stand where.
void checkStructure(Report& report);
/// Each instruction on its own, against the opcode table.
FrameUse checkInstructions(Report& report);
/// What the table cannot say about an instruction. Part of checkInstructions.
void checkMeaning(Report& report, const Instruction& instruction);
void checkSignature(Report& report, Site site, const Signature& signature);
void checkFrame(Report& report, const FrameUse& use, Thoroughness thoroughness);
void checkSlotAlignments(Report& report);

/// Before allocation: each value has one definition, which dominates its uses.
void checkSsa(Report& report, Analyses& analyses);
/// Each `musttail` call is the last thing that the function does.
void checkTailCalls(Report& report);
/// Nothing that a collector would have to update is hidden from it across a call.
void checkReferences(Report& report);
/// After allocation: each register that is read holds enough bits, on every path.
void checkRegisters(Report& report, Analyses& analyses);
/// After allocation: each register and slot that is read holds the value that the operand names.
void checkAllocation(Report& report, Analyses& analyses);
/// Works out liveness another way, and compares.
void checkLiveness(Report& report, Analyses& analyses, const Liveness& claimed);

}  // namespace minicc::verifier
