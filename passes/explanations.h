// What passes know and the code does not show, for the explorer and for --report. A pass adds to it
// only if PassContext::explanations is set.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mir/ir/operand.h"
#include "mir/machine/model.h"
#include "mir/support/location.h"

namespace minicc {

/// Why a register allocator stored, reloaded or recomputed a value.
struct SpillExplanation {
  ValueId value;
  InstructionId instruction;  ///< In the allocated code: the one that does so.
  std::string reason;         ///< Such as "the call at line 9 clobbers rcx".
};

/// A value that is in a spill slot somewhere.
struct SpilledValue {
  ValueId value;
  Location location;
  std::string reason;
};

/// What the modulo scheduler made of one loop. It is filled in as far as the scheduler got.
struct LoopExplanation {
  struct Node {
    std::string text;  ///< The instruction, as it read before the loop was changed.
    Location location;
    Timing timing;
    int32_t start = -1;      ///< stage * II + cycle, if there is a schedule.
    int32_t plainStart = 0;  ///< Within an iteration of the loop as it is.
  };
  struct Dependence {
    uint32_t from;  ///< An index into `nodes`.
    uint32_t to;
    int32_t latency;
    uint32_t distance;  ///< In iterations.
    bool isThroughMemory = false;
    bool isCritical = false;  ///< On the cycle that sets `recurrenceBound`.
  };

  BlockId header;
  Location location;
  bool wasPipelined = false;
  std::string verdict;  ///< The text of the remark.

  std::vector<Node> nodes;
  std::vector<Dependence> dependences;
  uint32_t resourceBound = 0;
  std::string busiestUnits;  ///< In words.
  uint32_t recurrenceBound = 0;
  uint32_t initiationInterval = 0;  ///< 0 if no schedule was found.
  std::string whyNotShorter;        ///< What stood in the way, if the bounds allow a shorter one.
  uint32_t stageCount = 0;
  // Predicted, for each iteration.
  float cyclesAsItIs = 0;
  float cyclesPipelined = 0;
};

struct Explanations {
  std::vector<SpillExplanation> spills;
  std::vector<SpilledValue> spilledValues;
  std::vector<LoopExplanation> loops;
};

}  // namespace minicc
