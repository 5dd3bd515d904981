// The settings that passes read.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace minicc {

enum class Allocator : uint8_t { BottomUp, Fast, TopDown, Global };
enum class Pipeliner : uint8_t { Classic, Peeling, Validate };

struct PassOptions {
  unsigned level = 1;  ///< -O0, -O1 or -O2
  bool verifyEach = false;
  bool assumesLibrary = true;  ///< Functions with the C library's names do what it says.

  std::optional<uint32_t> tailDupSize;  ///< Overrides the budget of tail duplication.

  Pipeliner pipeliner = Pipeliner::Classic;
  bool pipelineAll = false;  ///< Pipeline every loop where it is legal, gain or no gain.
  std::string tune;          ///< The CPU to schedule for; empty for the default.

  std::optional<Allocator> allocator;
  uint32_t registerLimit = 0;    ///< Registers of each class to use; 0 for all.
  bool traceAllocation = false;  ///< Report each of the allocator's choices as a remark.

  Allocator chosenAllocator() const {
    return allocator.value_or(level >= 2 ? Allocator::Global : Allocator::Fast);
  }
};

}  // namespace minicc
