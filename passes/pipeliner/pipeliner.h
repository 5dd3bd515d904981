// Software pipelining overlaps the iterations of a loop. It takes two passes over selected code,
// and in between the schedule can be printed, edited, or written by hand.
#pragma once

#include "passes/pass.h"

namespace minicc {

/// Records in each access what its address is based on, for the passes that follow selection.
void annotateBases(Function& function, PassContext& context);

/// Gives a stage and a cycle to each instruction of the loops that are worth pipelining.
void scheduleLoops(Function& function, PassContext& context);

/// For a machine that runs in order, reorders the instructions of the other blocks.
void scheduleBlocks(Function& function, PassContext& context);

/// Checks each loop's schedule, and expands it into guards, a prolog, a kernel and an epilog.
void expandSchedules(Function& function, PassContext& context);

}  // namespace minicc
