// The x86-64 System V target, and its passes in the order in which they run.
#pragma once

#include "mir/target.h"

namespace minicc {
class Analyses;
}

namespace minicc::x86 {

const Target& target();

/// Generic to generic: splits the aggregates that travel in registers, and expands `va.arg`.
void lowerAbi(Function& function);

/// See Target. The convention must have been applied.
std::string_view findTailCallObstacle(const Function& function, const Instruction& call);

/// Generic to Selected. With analyses it takes more care, and more time. A scheduler for a machine
/// that runs in order wants loads apart from their users, and so no `foldsLoads`.
void selectInstructions(Function& function, Analyses* analyses, bool foldsLoads = true);

/// Allocated to Framed. With analyses it keeps the prologue off paths that need no frame, and
/// returns whether it could.
bool layOutFrame(Function& function, Analyses* analyses);

}  // namespace minicc::x86
