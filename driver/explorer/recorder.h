// Records one function's way through the passes.
#pragma once

#include "driver/explorer/lister.h"
#include "driver/pipeline/plan.h"
#include "passes/explanations.h"

namespace minicc {

class FunctionRecorder {
 public:
  /// Begins with the function as it is now.
  FunctionRecorder(const Function& function, const SourceManager& sources,
                   record::Function& record);

  /// As PassObserver's.
  Changed runStep(const Step& step, Function& function, PassContext& context,
                  const std::vector<Remark>& remarks);
  void end(const Function& function);

 private:
  void addStage(const Step& step, const Function& function, const std::vector<Remark>& remarks);
  /// Has each allocator that the compilation does not use work on a copy of the function.
  void addOtherAllocations(const Step& step, const Function& function, const PassContext& context);
  void addUnscheduledLoops(const Function& function);

  const SourceManager& sources_;
  record::Function& record_;
  Lister lister_;
  record::Listing latest_;
};

}  // namespace minicc
