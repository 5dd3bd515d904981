// A pass is a free function, `void pass(Function&, PassContext&)`, that changes only its function.
// The table in driver/pass_table.cpp names it, and from there it is run, timed, printed and
// checked. One that leaves work for other passes returns Changed, and the table lists them after
// it.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "mir/analysis/analyses.h"
#include "mir/ir/function.h"
#include "mir/support/error.h"
#include "passes/options.h"
#include "passes/remarks.h"

namespace minicc {

class MachineModel;
struct Explanations;
class ModuleFacts;

enum class Changed : bool { No, Yes };

/// One line of --stats.
struct Statistic {
  std::string_view name;
  uint64_t count;
};

/// What the passes over one function share.
struct PassContext {
  PassContext(Function& function, const PassOptions& options)
      : options(options), analyses(function), remarks(function) {}

  const PassOptions& options;
  Analyses analyses;
  Remarks remarks;
  /// Latencies and ports. Null if the target has none.
  const MachineModel* machine = nullptr;
  /// What is known of other functions and of globals. Null unless the whole module has been read.
  const ModuleFacts* moduleFacts = nullptr;
  /// Where passes leave data for the explorer to draw. Null unless it is wanted.
  Explanations* explanations = nullptr;
  /// Null unless --stats is on.
  std::vector<Statistic>* statistics = nullptr;
  std::vector<Warning> warnings;

  /// `name` is a literal, such as "tails duplicated".
  void count(std::string_view name, uint64_t amount = 1) const {
    if (statistics && amount) [[unlikely]]
      statistics->push_back({name, amount});
  }
};

}  // namespace minicc
