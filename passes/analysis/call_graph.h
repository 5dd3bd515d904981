// Which symbols each function and each piece of data refers to, and what follows from that: what
// can be dropped, and an order of work that puts callees first. Taking a function's address counts
// like calling it, since inlining may turn the one into the other.
#pragma once

#include <span>
#include <vector>

#include "mir/ir/module.h"

namespace minicc {

class CallGraph {
 public:
  /// A graph in which no function refers to anything yet. Unless `isWhole`, the module has other
  /// functions too, which may refer to anything but those that are always inlined.
  CallGraph(const Module& module, std::span<Function* const> functions, bool isWhole);

  bool isWhole() const { return isWhole_; }

  /// Reads a function's references anew. Threads may do this for different functions at once.
  void scan(const Function& function);
  /// One that the function is about to get.
  void addReference(uint32_t function, SymbolId to) { references_[function].push_back(to); }

  /// The symbols in a function's code, once for each time that they appear.
  std::span<const SymbolId> referencesOf(const Function& function) const {
    return references_[indexOf(function.symbol)];
  }
  /// The position in `functions` of the symbol's body, or kNoBody.
  uint32_t indexOf(SymbolId symbol) const {
    return indices_.contains(symbol) ? indices_[symbol] : kNoBody;
  }
  static constexpr uint32_t kNoBody = UINT32_MAX;

  /// For each symbol, how often the code and data that other modules can reach refer to it. Being
  /// visible to them counts as one reference.
  IdVector<SymbolId, uint32_t> countReferences(bool followsInlineOnly) const;

  /// Groups the referenced functions so that each comes in a later wave than all that it refers to,
  /// except where that would close a cycle. A cycle is cut elsewhere than at a call that must be
  /// inlined, if it can be.
  std::vector<std::vector<uint32_t>> waves(const IdVector<SymbolId, uint32_t>& counts) const;

 private:
  bool isAlwaysInlined(uint32_t function) const {
    return function != kNoBody && functions_[function]->inlining == Inlining::Always;
  }

  const Module& module_;
  bool isWhole_;
  std::vector<const Function*> functions_;
  std::vector<std::vector<SymbolId>> references_;
  IdVector<SymbolId, uint32_t> indices_;
  IdVector<SymbolId, SymbolId> labelOwners_;
};

}  // namespace minicc
