// The analyses of one function's control-flow graph, each computed on demand and kept until the
// graph changes.
//
// A result describes the graph as it was when it was asked for. It stays readable while a pass
// edits the graph, until the pass asks for that same analysis, or one built on it, again. Liveness
// depends on the instructions too, so it is not kept here: see liveness.h.
#pragma once

#include "mir/analysis/depth_first.h"
#include "mir/analysis/dominators.h"
#include "mir/analysis/frequencies.h"
#include "mir/analysis/loops.h"
#include "mir/ir/function.h"

namespace minicc {

class Analyses {
 public:
  explicit Analyses(const Function& function) : function_(&function) {}

  const Function& function() const { return *function_; }

  const DepthFirstOrder& depthFirstOrder();
  /// The reachable blocks, each before its successors except along edges that close a cycle.
  std::span<const BlockId> reversePostOrder() { return depthFirstOrder().reversePostOrder(); }
  const Dominators& dominators();
  const LoopForest& loops();
  const Frequencies& frequencies();

 private:
  template <class Result>
  struct Cached {
    Result result;
    uint32_t graphVersion = 0;  ///< No function with a block has version 0.
  };

  template <class Result>
  bool needsUpdate(Cached<Result>& cached) const {
    uint32_t current = function_->graphVersion();
    return std::exchange(cached.graphVersion, current) != current;
  }

  const Function* function_;
  Cached<DepthFirstOrder> order_;
  Cached<Dominators> dominators_;
  Cached<LoopForest> loops_;
  Cached<Frequencies> frequencies_;
};

}  // namespace minicc
