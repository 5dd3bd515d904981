// Finds the value of a load in earlier loads and stores.
#pragma once

#include <vector>

#include "mir/ir/builder.h"
#include "mir/ir/forwarding.h"
#include "passes/analysis/alias_analysis.h"

namespace minicc {

class LoadEliminator {
 public:
  LoadEliminator(Function& function, PassContext& context, Forwarding& forwarding);

  /// The load's value, for which new instructions may have been put before it; or no operand. A
  /// load whose value differs from path to path stays until `finish`.
  Operand find(Instruction& load);
  /// Joins those values with phis. No block may be unreachable.
  void finish();

 private:
  /// An access that leaves the wanted value in memory until the end of its block.
  struct Source {
    BlockId block;
    Instruction* access;
  };
  /// A load whose value is that of one of several sources, before its own block.
  struct Merge {
    Instruction* load;
    std::vector<std::pair<BlockId, Operand>> values;
  };
  enum class Scan : uint8_t { Found, Lost, Unchanged };

  void beginSearch(const Instruction& load, const Operand& address);
  Scan scan(Instruction* from, const Instruction* stop);
  bool searchPredecessors(BlockId block, const Instruction* load);
  bool areMergeable(Type type) const;
  Operand valueOf(const Instruction& access) const;
  Operand extract(Instruction& access, Instruction& load);
  void postpone(Instruction& load);
  Operand completeOnEdges(Instruction& load);

  Function& function_;
  PassContext& context_;
  Forwarding& forwarding_;
  const Dominators& dominators_;
  AliasAnalysis aliases_;
  std::vector<Merge> merges_;
  bool hasScopes_ = false;  ///< Some slot has a scope.

  // The current search.
  Place place_;
  const Instruction* pointerDefinition_ = nullptr;
  int stepsLeft_ = 0;
  uint32_t searchNumber_ = 0;
  IdVector<BlockId, uint32_t> lastSearchOf_;
  std::vector<BlockId> pending_;
  std::vector<Source> sources_;
};

}  // namespace minicc
