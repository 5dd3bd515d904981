#include "passes/analysis/call_graph.h"

#include <algorithm>
#include <numeric>

namespace minicc {

CallGraph::CallGraph(const Module& module, std::span<Function* const> functions, bool isWhole)
    : module_(module),
      isWhole_(isWhole),
      functions_(functions.begin(), functions.end()),
      references_(functions.size()),
      indices_(module.symbolCount(), kNoBody),
      labelOwners_(module.symbolCount()) {
  for (uint32_t i = 0; i < functions.size(); ++i) {
    indices_[functions[i]->symbol] = i;
    for (SymbolId label : functions[i]->labels) labelOwners_[label] = functions[i]->symbol;
  }
}

void CallGraph::scan(const Function& function) {
  std::vector<SymbolId>& references = references_[indexOf(function.symbol)];
  references.clear();
  for (const Slot& slot : function.slots) {
    if (slot.cleanup) references.push_back(slot.cleanup);
  }
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (use.isSymbol()) references.push_back(use.symbol());
      }
    }
  }
}

IdVector<SymbolId, uint32_t> CallGraph::countReferences(bool followsInlineOnly) const {
  IdVector<SymbolId, uint32_t> counts(module_.symbolCount());
  std::vector<SymbolId> pending;
  auto refer = [&](SymbolId symbol) {
    if (symbol && counts[symbol]++ == 0) pending.push_back(symbol);
  };

  for (uint32_t i = 0; i < module_.symbolCount(); ++i) {
    const Symbol& symbol = module_.symbol(SymbolId(i));
    uint32_t body = indexOf(SymbolId(i));
    if (body != kNoBody && functions_[body]->is(FunctionFlag::InlineOnly)) continue;
    // Selection may add calls to the runtime functions, which come first.
    bool isRuntime = i < uint32_t(Runtime::Count);
    if (!symbol.isLocal() || symbol.isKept || isRuntime || (!isWhole_ && !isAlwaysInlined(body)))
      refer(SymbolId(i));
  }
  for (const Initializer& constructor : module_.constructors) refer(constructor.function);
  for (const Initializer& destructor : module_.destructors) refer(destructor.function);

  while (!pending.empty()) {
    SymbolId id = pending.back();
    pending.pop_back();
    const Symbol& symbol = module_.symbol(id);
    refer(symbol.aliasOf);
    if (labelOwners_.contains(id)) refer(labelOwners_[id]);
    for (const Relocation& relocation : symbol.relocations) refer(relocation.symbol);
    uint32_t body = indexOf(id);
    if (body == kNoBody || (functions_[body]->is(FunctionFlag::InlineOnly) && !followsInlineOnly))
      continue;
    for (SymbolId reference : references_[body]) refer(reference);
  }
  return counts;
}

// A depth-first search. An edge to a function that is still on the stack closes a cycle.
std::vector<std::vector<uint32_t>> CallGraph::waves(
    const IdVector<SymbolId, uint32_t>& counts) const {
  constexpr int32_t kUnseen = -2;
  constexpr int32_t kOnStack = -1;
  struct Visit {
    uint32_t function;
    uint32_t nextReference = 0;
    int32_t wave = 0;
  };
  std::vector<int32_t> waveOf(functions_.size(), kUnseen);
  std::vector<std::vector<uint32_t>> result;
  std::vector<Visit> stack;
  auto enter = [&](uint32_t function) {
    waveOf[function] = kOnStack;
    stack.push_back({function});
  };

  // Last first, since C defines callers after their callees more often than not.
  std::vector<uint32_t> roots(functions_.size());
  std::iota(roots.begin(), roots.end(), 0);
  // Cuts the cycle through `callee` at its last edge to a function that need not be inlined. What
  // the search has begun beyond that edge, it begins again later.
  auto cutElsewhere = [&](uint32_t callee) {
    size_t kept = stack.size() - 1;
    while (stack[kept].function != callee && isAlwaysInlined(stack[kept].function)) --kept;
    if (stack[kept].function == callee) return;
    for (; stack.size() > kept; stack.pop_back()) {
      waveOf[stack.back().function] = kUnseen;
      roots.push_back(stack.back().function);
    }
  };
  while (!roots.empty()) {
    uint32_t root = roots.back();
    roots.pop_back();
    // An inline-only body may be followed by the real definition, which replaces it.
    SymbolId symbol = functions_[root]->symbol;
    if (waveOf[root] == kUnseen && counts[symbol] != 0 && indexOf(symbol) == root) enter(root);
    while (!stack.empty()) {
      Visit& visit = stack.back();
      const std::vector<SymbolId>& references = references_[visit.function];
      if (visit.nextReference == references.size()) {
        waveOf[visit.function] = visit.wave;
        if (size_t(visit.wave) == result.size()) result.emplace_back();
        result[visit.wave].push_back(visit.function);
        stack.pop_back();
        continue;
      }
      uint32_t callee = indexOf(references[visit.nextReference]);
      if (callee != kNoBody && waveOf[callee] == kUnseen) {
        enter(callee);
        continue;
      }
      if (callee != kNoBody) visit.wave = std::max(visit.wave, waveOf[callee] + 1);
      if (isAlwaysInlined(callee) && waveOf[callee] == kOnStack) cutElsewhere(callee);
      ++stack.back().nextReference;
    }
  }
  return result;
}

}  // namespace minicc
