// The analyses of one function's control-flow graph, each computed on demand and kept until the
// graph changes.
#pragma once

#include "mir/ir/function.h"

namespace minicc {

class Analyses {
 public:
  explicit Analyses(const Function& function) : function_(&function) {}

  const Function& function() const { return *function_; }

 private:
  const Function* function_;
};

}  // namespace minicc
