// An address that is `base + slope * counter`, for an invariant base and slope.
#pragma once

#include "passes/edit/loop_view.h"

namespace minicc {

class LinearAddress {
 public:
  static std::optional<LinearAddress> of(Function& function, const LoopView& loop,
                                         const Operand& pointer);

  const Counter& counter() const { return *counter_; }
  // These compute before the loop, but give an immediate where they can.
  /// The address when the counter is `count`.
  Operand at(const Operand& count) const { return valueAt(pointer_, count); }
  Operand slope() const { return slopeOf(pointer_); }
  /// How much the address grows in an iteration.
  Operand stride() const { return emit(Opcode::Mul, slope(), counter_->step); }

 private:
  LinearAddress(Function& function, const LoopView& loop, const Operand& pointer)
      : function_(&function), loop_(&loop), pointer_(pointer.plain()) {}

  bool isLinear(const Operand& x, unsigned depth);
  Operand emit(Opcode opcode, const Operand& a, const Operand& b) const;
  Operand valueAt(const Operand& x, const Operand& count) const;
  Operand slopeOf(const Operand& x) const;

  Function* function_;
  const LoopView* loop_;
  Operand pointer_;
  std::optional<Counter> counter_;
};

}  // namespace minicc
