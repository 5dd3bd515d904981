// What the passes over one function may know of the rest of a complete module.
//
//     ModuleFacts facts(module, functions, assumesLibrary);
//     for (const auto& wave : facts.waves()) {      // one after another
//       for (uint32_t i : wave) {                   // on any threads
//         run the early passes over functions[i];
//         facts.noteFinished(*functions[i]);
//       }
//     }
//     for (uint32_t i : facts.dropUnreferenced()) run the late passes over functions[i];
//
// A function sees only those of earlier waves, so the number of threads changes nothing.
#pragma once

#include <span>
#include <vector>

#include "passes/analysis/call_graph.h"
#include "passes/analysis/library.h"
#include "passes/analysis/summary.h"

namespace minicc {

class ModuleFacts {
 public:
  /// Unless `isWhole` (see CallGraph), the facts are good only for inlining what must be inlined.
  ModuleFacts(Module& module, std::span<Function* const> functions, bool assumesLibrary,
              bool isWhole = true);

  /// Positions in `functions`. A function that nothing refers to is in no wave.
  const std::vector<std::vector<uint32_t>>& waves() const { return waves_; }
  /// The function will not change again until every wave is done.
  void noteFinished(const Function& function);
  /// Undefines the local data and functions that nothing refers to any more. Returns the positions
  /// of the functions to emit, in order.
  std::vector<uint32_t> dropUnreferenced();

  /// Null unless the callee is in an earlier wave, and its body is the one that `call` would run.
  const FunctionSummary* summaryOf(const Instruction& call, const Function& caller) const;
  /// Whether the input had just one reference to the symbol, and no other module can have one.
  bool isReferencedOnce(SymbolId symbol) const {
    return referenceCounts_[symbol] == 1 && module_.symbol(symbol).isLocal();
  }
  /// Whether it is on a cycle of references. A few functions that only lead to one count too.
  bool mayRecurse(const Function& function) const {
    uint32_t index = graph_.indexOf(function.symbol);
    return wavesReached_[index] > waveOf_[index];
  }
  /// For each parameter, the constant that every call passes, or no operand. It may be empty.
  std::span<const Operand> constantArgumentsOf(const Function& function) const {
    return arguments_[graph_.indexOf(function.symbol)];
  }
  /// Whether a pointer to the data may be anywhere but in the address arithmetic of one access.
  bool isAddressTaken(SymbolId data) const { return accesses_[data].isAddressTaken; }
  /// Whether the data keeps the contents that this module gives it.
  bool isReadOnly(SymbolId data) const;
  LibraryFunction libraryFunctionOf(const Instruction& call) const {
    return library_.calleeOf(call);
  }

 private:
  struct Accesses {
    bool isAddressTaken = false;
    bool isWritten = false;
  };

  void noteAccesses(const Function& function);
  void findWaves();
  void findConstantArguments();

  Module& module_;
  std::vector<Function*> functions_;
  CallGraph graph_;
  Library library_;
  IdVector<SymbolId, uint32_t> referenceCounts_;
  IdVector<SymbolId, Accesses> accesses_;
  std::vector<std::vector<uint32_t>> waves_;
  std::vector<uint32_t> waveOf_;
  /// One more than the latest wave that a function reaches by a reference that closes a cycle.
  std::vector<uint32_t> wavesReached_;
  std::vector<FunctionSummary> summaries_;
  std::vector<std::vector<Operand>> arguments_;
};

}  // namespace minicc
