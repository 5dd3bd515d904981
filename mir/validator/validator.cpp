#include "mir/validator/validator.h"

#include <algorithm>
#include <unordered_map>

#include "mir/support/text.h"
#include "mir/validator/search.h"

namespace minicc {

using namespace validator;

namespace {

/// A small file gets more inputs for each function, up to a limit, in about the same time.
constexpr uint32_t kSymbolsAtLeastEffort = 200;
constexpr uint32_t kMostEffortOfPass = 12;
/// Two files are compared once, not after each of forty passes.
constexpr uint32_t kEffortOfEdit = 8;

unsigned effortFor(const Module& module) {
  return std::clamp(kSymbolsAtLeastEffort / module.symbolCount(), 1U, kMostEffortOfPass);
}

/// The data that some instruction plainly stores to.
IdVector<SymbolId, uint8_t> findWritten(const Module& module) {
  IdVector<SymbolId, uint8_t> isWritten(module.symbolCount());
  for (const auto& function : module.functions) {
    for (BlockId block : function->blocks()) {
      for (const Instruction& store : function->block(block).instructions()) {
        if (!function->has(store, Trait::Stores)) continue;
        Operand base = *store.address();
        const Instruction* sum =
            function->form <= Form::Selected ? function->definition(base) : nullptr;
        if (sum && sum->useCount() && !sum->use(0).isAddress()) base = sum->use(0);
        if (base.isSymbol()) isWritten[base.symbol()] = true;
      }
    }
  }
  return isWritten;
}

}  // namespace

std::string Difference::describe(std::string_view first, std::string_view second) const {
  return concat("\n  given", input, "\n  ", first, ' ', before, "\n  ", second, ' ', after);
}

std::string ValidationCounts::describe() const {
  return concat("exercised ", exercisedFunctions, " of ", functions, " functions and ",
                exercisedBlocks, " of ", blocks, " blocks (",
                blocks ? 100 * exercisedBlocks / blocks : 0, "%) in ", comparisons,
                comparisons == 1 ? " comparison" : " comparisons", ", on ", inputs,
                " inputs; dropped ", droppedInputs, " more");
}

struct Validator::State {
  Setting setting;
  World world;
  std::unordered_map<uint32_t, Experience> experience = {};
  ValidationCounts counts = {};
};

Validator::Validator(const Module& module, const interpreter::Processor& processor)
    : state_(new State{Setting(module), World(module.target(), processor)}) {}

Validator::~Validator() = default;

void Validator::begin(const Function& function) { state_->setting.update(function); }

bool Validator::hasChanged(const Function& function) const {
  return !state_->setting.bodyOf(function.symbol)->equals(function);
}

std::optional<Difference> Validator::check(const Function& function,
                                           const std::function<bool(SymbolId)>& isReadOnly) {
  Setting& setting = state_->setting;
  setting.isKnownVariable = isReadOnly;
  std::unique_ptr<Version> before = setting.update(function);
  return search(state_->world, {setting, *before}, {setting, *setting.bodyOf(function.symbol)},
                before->function().form == Form::Generic, effortFor(setting.module()),
                state_->experience[function.symbol.index()], state_->counts);
}

void Validator::end(const Function& function) { state_->experience.erase(function.symbol.index()); }

const ValidationCounts& Validator::counts() const { return state_->counts; }

struct ModuleComparer::State {
  Setting original;
  Setting edited;
  World world;
  ValidationCounts counts = {};

  State(const Module& first, const Module& second, const interpreter::Processor& processor)
      : original(first), edited(second, &original), world(first.target(), processor) {}
};

ModuleComparer::ModuleComparer(const Module& original, const Module& edited,
                               const interpreter::Processor& processor)
    : state_(std::make_unique<State>(original, edited, processor)) {
  for (const auto& function : original.functions) state_->original.update(*function);
  for (const auto& function : edited.functions) state_->edited.update(*function);
  // An optimizer may have found that any other variable of the file's own is never written.
  state_->original.isKnownVariable = [&original, isWritten = findWritten(original)](SymbolId id) {
    return original.symbol(id).isLocal() && !isWritten[id];
  };
}

ModuleComparer::~ModuleComparer() = default;

std::optional<Difference> ModuleComparer::compare(const Function& original,
                                                  const Function& edited) {
  Experience experience;
  return search(state_->world, {state_->original, *state_->original.bodyOf(original.symbol)},
                {state_->edited, *state_->edited.bodyOf(edited.symbol)}, true,
                kEffortOfEdit * effortFor(original.module()), experience, state_->counts);
}

const Symbol* ModuleComparer::findChangedData() const {
  const Module& edited = state_->edited.module();
  for (uint32_t i = 0; i < edited.symbolCount(); ++i) {
    const Symbol& data = edited.symbol(SymbolId(i));
    SymbolId id = state_->original.module().find(data.name);
    if (!id || data.kind != SymbolKind::Data || !data.isDefined) continue;
    const Symbol& model = state_->original.module().symbol(id);
    if (!model.isDefined) continue;
    if (model.size != data.size) return &data;
    auto differsAt = [&](uint64_t offset) {
      return state_->original.wordOf(model, offset) != state_->edited.wordOf(data, offset);
    };
    for (const Symbol* each : {&model, &data}) {
      for (uint64_t offset = 0; offset < each->bytes.size(); offset += sizeof(uint64_t)) {
        if (differsAt(offset)) return &data;
      }
      if (std::ranges::any_of(each->relocations, differsAt, &Relocation::offset)) return &data;
    }
  }
  return nullptr;
}

const ValidationCounts& ModuleComparer::counts() const { return state_->counts; }

}  // namespace minicc
