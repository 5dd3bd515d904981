#include "passes/analysis/module_facts.h"

namespace minicc {

namespace {

std::vector<const Instruction*> directCallsIn(const Function& function) {
  std::vector<const Instruction*> calls;
  for (BlockId block : function.blocks()) {
    for (const Instruction& call : function.block(block).instructions()) {
      if (call.opcode == Opcode::Call && call.use(0).isSymbol() && call.use(0).number == 0)
        calls.push_back(&call);
    }
  }
  return calls;
}

/// Whether the call's arguments are just the callee's parameters, and the callee may rely on them.
bool canSpecialize(const Function& callee, const Function& caller, const Instruction& call) {
  auto isPlain = [](const Signature& signature) {
    return !signature.isVariadic && countAggregates(signature) == 0;
  };
  return callee.form == Form::Generic && !callee.is(FunctionFlag::Opaque) &&
         callee.module().symbol(callee.symbol).isLocal() && isPlain(*callee.signature) &&
         isPlain(caller.signatureOf(call)) &&
         std::ranges::equal(call.uses().subspan(1), callee.parameters().defs(), {}, &Operand::type,
                            &Operand::type);
}

}  // namespace

ModuleFacts::ModuleFacts(Module& module, std::span<Function* const> functions, bool assumesLibrary,
                         bool isWhole)
    : module_(module),
      functions_(functions.begin(), functions.end()),
      graph_(module, functions, isWhole),
      library_(module, assumesLibrary),
      accesses_(module.symbolCount()),
      waveOf_(functions.size(), UINT32_MAX),
      summaries_(functions.size()),
      arguments_(functions.size()) {
  for (const Function* function : functions) graph_.scan(*function);
  referenceCounts_ = graph_.countReferences(true);
  findWaves();
  for (const std::vector<uint32_t>& wave : waves_) {
    for (uint32_t i : wave) noteAccesses(*functions[i]);
  }
  if (isWhole) findConstantArguments();
  // A function that is bound to a parameter must be finished first, to be inlined there.
  bool hasCallbacks = false;
  for (uint32_t i = 0; i < functions.size(); ++i) {
    for (const Operand& constant : arguments_[i]) {
      if (!constant.isSymbol() || graph_.indexOf(constant.symbol()) == CallGraph::kNoBody) continue;
      graph_.addReference(i, constant.symbol());
      hasCallbacks = true;
    }
  }
  if (hasCallbacks) findWaves();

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

void ModuleFacts::findWaves() {
  waves_ = graph_.waves(referenceCounts_);
  for (uint32_t wave = 0; wave < waves_.size(); ++wave) {
    for (uint32_t i : waves_[wave]) waveOf_[i] = wave;
  }
  wavesReached_.assign(functions_.size(), 0);
  for (const std::vector<uint32_t>& wave : waves_) {
    for (uint32_t i : wave) {
      for (SymbolId reference : graph_.referencesOf(*functions_[i])) {
        uint32_t callee = graph_.indexOf(reference);
        if (callee == CallGraph::kNoBody) continue;
        uint32_t reached =
            waveOf_[callee] < waveOf_[i] ? wavesReached_[callee] : waveOf_[callee] + 1;
        wavesReached_[i] = std::max(wavesReached_[i], reached);
      }
    }
  }
}

// Callers come first, so that a constant is handed down through any number of calls. The calls that
// have been seen by a function's turn must account for all references to it.
void ModuleFacts::findConstantArguments() {
  std::vector<uint32_t> callsSeen(functions_.size());
  auto noteCall = [&](uint32_t caller, const Instruction& call) {
    uint32_t callee = graph_.indexOf(call.use(0).symbol());
    if (callee == CallGraph::kNoBody ||
        !canSpecialize(*functions_[callee], *functions_[caller], call))
      return;
    if (waveOf_[callee] >= waveOf_[caller] && callee != caller) return;  // it has had its turn
    std::vector<Operand>& constants = arguments_[callee];
    bool isFirst = callsSeen[callee]++ == 0;
    if (isFirst) constants.resize(call.useCount() - 1);
    std::span<const Operand> own = functions_[caller]->parameters().defs();
    for (uint32_t i = 0; i < constants.size(); ++i) {
      Operand argument = call.use(1 + i);
      size_t passedOn = std::ranges::find(own, argument) - own.begin();
      if (passedOn < arguments_[caller].size() && (caller != callee || passedOn == i))
        argument = arguments_[caller][passedOn];
      bool isConstant =
          argument.isImmediate() ||
          (argument.isSymbol() && module_.symbol(argument.symbol()).kind != SymbolKind::Label);
      constants[i] = isConstant && (isFirst || argument == constants[i]) ? argument : Operand();
    }
  };
  for (size_t wave = waves_.size(); wave-- > 0;) {
    for (uint32_t i : waves_[wave]) {
      std::vector<const Instruction*> calls = directCallsIn(*functions_[i]);
      auto isRecursive = [&](const Instruction* call) {
        return call->use(0).symbol() == functions_[i]->symbol;
      };
      for (const Instruction* call : calls) {
        if (isRecursive(call)) noteCall(i, *call);
      }
      if (callsSeen[i] != referenceCounts_[functions_[i]->symbol]) arguments_[i].clear();
      for (const Instruction* call : calls) {
        if (!isRecursive(call)) noteCall(i, *call);
      }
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
  if (!graph_.isWhole() && function.inlining != Inlining::Always) return;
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

const FunctionSummary* ModuleFacts::summaryOf(const Instruction& call,
                                              const Function& caller) const {
  const Operand& callee = call.use(0);
  if (!callee.isSymbol() || callee.number != 0) return nullptr;
  uint32_t index = graph_.indexOf(callee.symbol());
  if (index == CallGraph::kNoBody || waveOf_[index] >= waveOf_[graph_.indexOf(caller.symbol)]) {
    return nullptr;
  }
  // If only the callee has its aggregates in registers yet, the call still reads and writes memory.
  const FunctionSummary& summary = summaries_[index];
  bool agrees = countAggregates(caller.signatureOf(call)) <= summary.aggregates;
  return summary.function && agrees ? &summary : nullptr;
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
