// The hook on which the explorer and --bisect hang. No pass knows about it.
#pragma once

#include <vector>

#include "driver/pipeline/plan.h"

namespace minicc {

/// A pipeline that has an observer waits for the whole module and then works on one thread, so the
/// calls come in the same order in every run.
class PassObserver {
 public:
  virtual ~PassObserver() = default;

  /// Before a function's first pass. The sources outlive the function.
  virtual void begin(const Function&, const SourceManager&) {}
  /// Runs the step's pass, or leaves it out. The pass's remarks arrive in `remarks`.
  virtual Changed runStep(const Step& step, Function& function, PassContext& context,
                          const std::vector<Remark>& remarks) = 0;
  /// After its last pass, unless the function is dropped.
  virtual void end(const Function&) {}
};

}  // namespace minicc
