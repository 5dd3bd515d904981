#pragma once

#include "passes/regalloc/global/grouped.h"
#include "passes/regalloc/global/live_intervals.h"

namespace minicc::regalloc {

using WebId = Id<struct WebTag>;

/// A partition of the values that are not local. Those of one web never live at once, and would
/// need moves if they were apart, so they share a register and a spill slot.
class Webs {
 public:
  Webs(const Function& function, const LiveIntervals& intervals);

  uint32_t size() const { return extents_.size(); }
  /// None for a local value.
  WebId of(ValueId value) const { return webOf_.contains(value) ? webOf_[value] : WebId(); }
  /// The points at which its spill slot may be in use.
  Interval extent(WebId web) const { return extents_[web]; }

 private:
  IdVector<ValueId, WebId> webOf_;
  IdVector<WebId, Interval> extents_;
};

}  // namespace minicc::regalloc
