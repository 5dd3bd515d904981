#pragma once

#include <span>
#include <vector>

#include "passes/regalloc/rewrite/rewriter.h"

namespace minicc::regalloc {

/// A value in a register at one end of a block.
struct HeldValue {
  ValueId value;
  Register reg;
  /// Its slot holds it too, or it is a constant.
  bool isClean = false;
};

/// What a local allocator leaves in the registers at the ends of each block. Any other live value
/// is in its slot. Phis are not listed: a phi's definition has a register if it arrives in one.
class BlockStates {
 public:
  explicit BlockStates(const Function& function) : blocks_(function.blockCount()) {}

  /// Adds to the list that the next call of closeEntry or closeExit will take.
  void add(HeldValue held) { values_.push_back(held); }
  void closeEntry(BlockId block) { blocks_[block].entry = close(); }
  void closeExit(BlockId block) { blocks_[block].exit = close(); }

  // Good until the next `add`.
  std::span<const HeldValue> entry(BlockId block) const { return list(blocks_[block].entry); }
  std::span<const HeldValue> exit(BlockId block) const { return list(blocks_[block].exit); }

 private:
  struct List {
    uint32_t first = 0;
    uint32_t count = 0;
  };
  struct Ends {
    List entry;
    List exit;
  };

  List close() {
    uint32_t first = std::exchange(closed_, values_.size());
    return {first, closed_ - first};
  }
  std::span<const HeldValue> list(List which) const {
    return {values_.data() + which.first, which.count};
  }

  std::vector<HeldValue> values_;
  uint32_t closed_ = 0;
  IdVector<BlockId, Ends> blocks_;
};

/// Adds to each edge the code that takes values from where its source leaves them to where its
/// target expects them, and replaces the phis by renames.
void resolveEdges(Rewriter& rewriter, const BlockStates& states);

}  // namespace minicc::regalloc
