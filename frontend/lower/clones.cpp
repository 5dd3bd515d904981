// `target_clones` compiles a function once for each set of features that it lists. The function's
// own symbol becomes an `ifunc`, whose resolver picks the best clone that the processor can run.

#include <algorithm>

#include "frontend/ast/intrinsics.h"
#include "frontend/lower/unit_lowering.h"
#include "mir/ir/builder.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

struct Clone {
  SymbolId symbol;
  std::vector<int> bits;  ///< Each FeatureInfo::runtimeBit that it needs.
};

std::vector<int> bitsNeededBy(std::string_view name, Features added) {
  std::vector<int> bits;
  for (const FeatureInfo& feature : featureTable()) {
    if (feature.runtimeBit >= 0 && (added.has(feature.own) || feature.name == name))
      bits.push_back(feature.runtimeBit);
  }
  return bits;
}

}  // namespace

void UnitLowering::requestClones(const FunctionDefinition& definition, SymbolId symbol) {
  const Global& global = *definition.function;
  if (!definition.addressTakenLabels.empty())
    diagnostics.error(global.location,
                      concat(global.name, " cannot be cloned: it takes the address of a label"));
  std::vector<Clone> clones;
  for (std::string_view name : split(global.attributes.clones->name(), ',')) {
    FunctionDefinition& copy = clones_.emplace_back(definition);
    if (name != "default") language.obeyFlag(concat("-m", name), copy.options);
    Features added = copy.options.features;
    added.clear(definition.options.features);
    clones.push_back({requestCopy(copy, nullptr), bitsNeededBy(name, added)});
    Symbol& clone = module.symbol(clones.back().symbol);
    clone.alignment = std::max(clone.alignment, global.attributes.alignment);
    if (global.attributes.section) clone.section = module.keep(global.attributes.section->name());
  }
  std::ranges::stable_sort(clones, {}, [](const Clone& clone) { return clone.bits.size(); });

  SymbolId id = module.addUnique(concat(global.name->name(), ".resolver"), SymbolKind::Function,
                                 minicc::Linkage::Internal);
  module.symbol(id).isDefined = true;
  module.noteUse(id);
  module.symbol(symbol).aliasOf = id;
  module.symbol(symbol).isIndirect = true;
  auto resolver =
      std::make_unique<Function>(module, id, signatures.make(types.voidPointer(), {}, false));
  Builder builder = Builder::startFunction(*resolver);
  builder.call(signatures.make(types.voidType(), {}, false),
               Operand::ofSymbol(runtimeFunction(kRuntimeCpuInit)), {});
  Operand best = Operand::ofSymbol(clones[0].symbol);
  for (const Clone& clone : std::span(clones).subspan(1)) {
    Operand chosen = Operand::ofSymbol(clone.symbol);
    for (int bit : clone.bits) {
      RuntimeWord word = runtimeWordOf(bit);
      SymbolId table = module.intern(word.symbol, SymbolKind::Data);
      module.noteUse(table);
      Operand bits = builder.load(MirType::I32, Operand::ofSymbol(table, int64_t{4} * word.index));
      chosen = builder.select(Condition::Ne, builder.binary(Opcode::And, bits, word.mask),
                              Operand::ofInteger(MirType::I32, 0), chosen, best);
    }
    best = chosen;
  }
  builder.returnValues({&best, 1});
  if (!diagnostics.hasErrors()) sink_(std::move(resolver));
}

}  // namespace minicc::c
