// What the passes said of one function, for --report and --simulate.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "passes/explanations.h"
#include "passes/remarks.h"

namespace minicc {

/// Its locations are places in the input, and its names those of the MIR after the pass concerned.
struct FunctionReport {
  struct Loop {
    std::string header;
    LoopExplanation explanation;
  };
  struct Spill {
    std::string value;
    Location location;
    std::string reason;
  };

  std::string name;
  Location location;
  bool isEmitted = false;
  std::vector<Remark> remarks = {};
  /// By pass, then by what is counted.
  std::map<std::string_view, std::map<std::string_view, uint64_t>> counts = {};
  std::vector<Loop> loops = {};
  std::vector<Spill> spills = {};
};

}  // namespace minicc
