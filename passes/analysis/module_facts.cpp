#include "passes/analysis/module_facts.h"

namespace minicc {

ModuleFacts::ModuleFacts(Module& module, std::span<Function* const> functions, bool assumesLibrary,
                         bool isWhole)
    : module_(module),
      functions_(functions.begin(), functions.end()),
      graph_(module, functions, isWhole),
      library_(module, assumesLibrary),
      accesses_(module.symbolCount()),
      waveOf_(functions.size(), UINT32_MAX),
      summaries_(functions.size()) {
  for (const Function* function : functions) graph_.scan(*function);
  referenceCounts_ = graph_.countReferences(true);
  waves_ = graph_.waves(referenceCounts_);
  for (uint32_t wave = 0; wave < waves_.size(); ++wave) {
    for (uint32_t i : waves_[wave]) {
      waveOf_[i] = wave;
      noteAccesses(*functions[i]);
    }
  }

  for (uint32_t i = 0; i < module.symbolCount(); ++i) {
    const Symbol& symbol = module.symbol(SymbolId(i));
    if (!symbol.isLocal() || symbol.isKept || symbol.aliasOf || !symbol.section.empty()) {
      accesses_[SymbolId(i)].isAddressTaken = true;
    }
    if (symbol.aliasOf) accesses_[symbol.aliasOf].isAddressTaken = true;
    for (const Relocation& relocation : symbol.relocations) {
      accesses_[relocation.symbol].isAddressTaken = true;
    }
  }
}

void ModuleFacts::noteAccesses(const Function& function) {
  bool mentionsLocalData = false;
  for (SymbolId reference : graph_.referencesOf(function)) {
    const Symbol& symbol = module_.symbol(reference);
    mentionsLocalData |= symbol.kind == SymbolKind::Data && symbol.isLocal();
  }
  if (!mentionsLocalData) return;

  // Longer chains of additions than this count as taking the address.
  constexpr unsigned kLongestChain = 8;
  auto symbolUnder = [&](Operand pointer, unsigned steps) {
    for (const Instruction* sum; (sum = function.definition(pointer)); pointer = sum->use(0)) {
      if (sum->opcode != Opcode::PointerAdd || steps-- == 0) break;
    }
    return pointer.isSymbol() ? pointer.symbol() : SymbolId();
  };
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        SymbolId symbol = use.type == Type::I64 ? symbolUnder(use, kLongestChain) : SymbolId();
        if (!symbol) continue;
        Accesses& accesses = accesses_[symbol];
        if (instruction.opcode == Opcode::PointerAdd && &use == &instruction.use(0)) {
          accesses.isAddressTaken |= !symbolUnder(use, kLongestChain - 1);
        } else if (!use.isAddress() || function.has(instruction, Trait::Opaque)) {
          accesses.isAddressTaken = true;
        } else if (instruction.access().isOrdered() ||
                   (function.has(instruction, Trait::Stores) && &use == instruction.address())) {
          accesses.isWritten = true;
        }
      }
    }
  }
}

void ModuleFacts::noteFinished(const Function& function) {
  graph_.scan(function);
  summaries_[graph_.indexOf(function.symbol)] = summarize(function, *this);
}

std::vector<uint32_t> ModuleFacts::dropUnreferenced() {
  IdVector<SymbolId, uint32_t> counts = graph_.countReferences(false);
  for (uint32_t i = 0; i < counts.size(); ++i) {
    Symbol& symbol = module_.symbol(SymbolId(i));
    if (counts[SymbolId(i)] != 0 || !symbol.isLocal() || symbol.kind == SymbolKind::Label) continue;
    symbol.isDefined = false;
    symbol.aliasOf = {};
    symbol.relocations.clear();
  }
  std::vector<uint32_t> kept;
  for (uint32_t i = 0; i < functions_.size(); ++i) {
    if (counts[functions_[i]->symbol] != 0 && !functions_[i]->is(FunctionFlag::InlineOnly))
      kept.push_back(i);
  }
  return kept;
}

const FunctionSummary* ModuleFacts::summaryOf(SymbolId callee, const Function& caller) const {
  uint32_t index = graph_.indexOf(callee);
  if (index == CallGraph::kNoBody || waveOf_[index] >= waveOf_[graph_.indexOf(caller.symbol)]) {
    return nullptr;
  }
  return summaries_[index].function ? &summaries_[index] : nullptr;
}

bool ModuleFacts::isReadOnly(SymbolId data) const {
  const Symbol& symbol = module_.symbol(data);
  if (symbol.kind != SymbolKind::Data || !symbol.isDefined || symbol.aliasOf ||
      symbol.isThreadLocal || !module_.isFinal(symbol)) {
    return false;
  }
  return symbol.isConstant || (!accesses_[data].isAddressTaken && !accesses_[data].isWritten);
}

}  // namespace minicc
