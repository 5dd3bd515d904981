#pragma once

#include "passes/regalloc/registers.h"

namespace minicc::regalloc {

/// All that the bottom-up allocator may be told about the rest of the function.
class Hints {
 public:
  /// Begins a block: puts in `file` the values that should leave it in registers, and returns the
  /// point at its end. The other questions are about that block.
  virtual Point enterAtEnd(BlockId block, RegisterFile& file) = 0;
  /// Where a value should be when the block begins; None for its slot.
  virtual Register registerAtEntry(ValueId value) const = 0;
  /// Where a value should be within the block, or None.
  virtual Register registerOf(ValueId value) const = 0;
  /// The best of `free` for a value from `point` up. `hint` would save a move there.
  virtual Register chooseAbove(Point point, ValueId value, RegisterSet free, Register hint) = 0;
  /// Those of `free` in which a value that is displaced at `point` is better off than in its slot.
  virtual RegisterSet worthMovingTo(Point point, ValueId value, RegisterSet free) const = 0;

 protected:
  ~Hints() = default;
};

}  // namespace minicc::regalloc
