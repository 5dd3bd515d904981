#pragma once

#include <string>
#include <vector>

#include "passes/pass.h"
#include "passes/regalloc/global/assignment.h"

namespace minicc::regalloc {

/// Why a value has to leave its register.
enum class Cause : uint8_t { Clobbered, Fixed, Pressure };

/// Keeps the reason for each spill, for remarks and for the explorer.
class SpillReasons {
 public:
  /// To be made before the function is changed. `global` may be null.
  SpillReasons(const Function& function, PassContext& context, GlobalAssignment* global);

  /// Returns the reason in words.
  std::string noteEviction(ValueId value, Cause cause, const Instruction& at, Register reg);
  /// The instruction stores, reloads or rematerializes the value.
  void noteSpillCode(const Instruction& instruction, ValueId value) {
    spillCode_.emplace_back(&instruction, value);
  }
  /// Makes a remark on each value that the finished code has in a slot.
  void remark() const;
  /// Tells the explorer about the spill code that is still there.
  void publish() const;

 private:
  struct Reason {
    std::string text;
    Location location;
  };

  void noteCallsCrossed(GlobalAssignment& global);
  Reason reasonFor(ValueId value) const;

  const Function& function_;
  PassContext& context_;
  const GlobalAssignment* global_;
  IdVector<ValueId, Reason> evictions_;
  /// For a value that is never evicted, because it was assigned no register.
  IdVector<ValueId, const Instruction*> callCrossed_;
  /// The same for any member of a web, since they all share one place.
  IdVector<WebId, const Instruction*> callCrossedByWeb_;
  std::vector<std::pair<const Instruction*, ValueId>> spillCode_;
};

}  // namespace minicc::regalloc
