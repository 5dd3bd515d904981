// The one table of passes. Running, printing, timing, checking, stopping and resuming all hang on
// it, so no pass knows about them.
#pragma once

#include <span>
#include <string_view>

#include "passes/pass.h"

namespace minicc {

/// How much of the module a pass may look at, and so how soon it can run.
enum class Stage : uint8_t {
  Local,  ///< Its own function only. It runs while the front end reads on.
  Early,  ///< Callees that have finished this stage too.
  Late,   ///< What is known of the whole module. It runs only on functions that are still needed.
};

struct Pass {
  std::string_view name;
  void (*run)(Function&, PassContext&);
  uint8_t level;  ///< The lowest -O level that runs it. No code can be emitted without those of 0.
  Stage stage;
  Form form;                      ///< Functions in any other form skip the pass.
  std::string_view purpose = {};  ///< Only where the pass first appears.
};

/// In the order in which they run. A pass may appear several times.
std::span<const Pass> passTable();

}  // namespace minicc
