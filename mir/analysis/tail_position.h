// Whether a call is the last thing that its function does.
#pragma once

#include <string_view>
#include <unordered_map>

#include "mir/ir/function.h"

namespace minicc {

/// Its answers stay good when calls are made to return at once.
class TailPositions {
 public:
  explicit TailPositions(const Function& function) : function_(function) {}

  /// What the function still has to do after a generic call; empty if it only returns the results.
  std::string_view findWorkAfter(const Instruction& call);

 private:
  /// What happens from some point on.
  struct Future {
    std::string_view work = {};
    /// Where what is returned is now: in a value, or at the address of a slot.
    Operand results[2] = {};
  };

  Future futureAt(const Instruction& first);
  void stepBack(Future& future, const Instruction& instruction) const;

  const Function& function_;
  std::unordered_map<uint32_t, Future> futures_;  ///< By block, from after its phis.
};

/// Whether a call is marked as a tail call, and the next instruction returns its results.
bool isTailCallAndReturn(const Function& function, const Instruction& call);

/// Replaces all that follows a call, which must be no work, by a return of its results. Blocks may
/// become unreachable.
void returnAtOnce(Function& function, Instruction& call);

}  // namespace minicc
