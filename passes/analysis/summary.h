// What callers need to know of a function: what a call to it does, and what inlining it would cost.
#pragma once

#include <string_view>
#include <vector>

#include "mir/ir/function.h"

namespace minicc {

class ModuleFacts;

struct FunctionSummary {
  /// Null if the linker may choose another body. Only the early passes may look inside.
  const Function* function = nullptr;
  /// Why it cannot be inlined; empty if it can.
  std::string_view obstacle;
  uint32_t size = 0;        ///< The sum of codeSizeOf over its instructions.
  uint64_t frameSize = 0;   ///< Bytes in the slots that it uses.
  uint32_t depth = 0;       ///< Of the calls that have been inlined into it, inside each other.
  uint32_t aggregates = 0;  ///< In its signature.
  uint32_t loopCount = 0;
  bool makesCalls = false;

  // Its own slots do not count as memory.
  bool readsMemory = false;
  bool writesMemory = false;
  bool alwaysReturns = true;
  bool neverReturns = true;
};

/// About how many machine instructions a generic one becomes.
uint32_t codeSizeOf(const Instruction& instruction);

/// Through how many calls the locations of a function were inlined.
class InliningDepths {
 public:
  explicit InliningDepths(const Function& function);
  uint32_t of(Location location) const {
    const InlinedLocation* inlined = function_.inlinedAt(location);
    return inlined ? depths_[inlined - function_.inlinedLocations.data()] : 0;
  }

 private:
  const Function& function_;
  std::vector<uint32_t> depths_;
};

uint32_t countAggregates(const Signature& signature);

FunctionSummary summarize(const Function& function, const ModuleFacts& facts);

}  // namespace minicc
