// Finds an earlier instruction that computes the same as a given one.
#pragma once

#include <vector>

#include "mir/analysis/dominators.h"

namespace minicc {

class ValueTable {
 public:
  ValueTable(const Function& function, const Dominators& dominators);

  /// Returns an equal instruction that dominates this one, or else remembers this one and returns
  /// null. Instructions must come in pre-order of the dominator tree.
  const Instruction* findOrAdd(const Instruction& instruction);

 private:
  struct Entry {
    const Instruction* instruction = nullptr;
    uint64_t hash = 0;
  };

  bool isNumbered(const Instruction& instruction) const;
  bool areEqual(const Instruction& a, const Instruction& b) const;
  void grow();

  const Function& function_;
  const Dominators& dominators_;
  std::vector<Entry> entries_;  ///< Open addressing; the size is a power of two.
  size_t count_ = 0;
};

}  // namespace minicc
