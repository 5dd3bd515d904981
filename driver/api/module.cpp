// The public Module: symbols, and the way through the pipeline and the linker.
#include <algorithm>
#include <bit>
#include <cstdio>

#include "driver/api/state.h"
#include "driver/link.h"
#include "driver/pipeline.h"
#include "mir/support/text.h"
#include "mir/text/reader.h"
#include "mir/text/syntax.h"
#include "mir/verifier/calls.h"
#include "target-x86/target.h"

namespace minicc::api {

namespace {

/// Code reaches data and locals by 32-bit offsets.
constexpr uint64_t kMaxSize = INT32_MAX;
constexpr uint32_t kMaxAlignment = 4096;

/// In the order of the public enumeration.
constexpr minicc::Output kOutputs[] = {minicc::Output::Object, minicc::Output::Assembly,
                                       minicc::Output::Nasm, minicc::Output::Mir};

/// A Type beyond the enumeration holds its index plus one, above these bits of its module's serial.
constexpr unsigned kOwnerBits = 10;
constexpr size_t kMostTypes = INT32_MAX >> kOwnerBits;

PipelineOptions translate(Output output, const Options& options) {
  if (options.level > 2) throw Error("the level must be 0, 1 or 2");
  PipelineOptions result;
  result.output = lookUp(kOutputs, output);
  result.passes.level = options.level;
  result.debugInfo = options.debugInfo;
  result.threads = std::max(options.threads, 1U);
  result.verifyInput = true;
  if (options.remarks) result.remarks = {"all"};
  if (output == Output::Mir) result.onlyPasses.emplace();
  return result;
}

void finishBuilding(Access::ModuleState& state, const Options& options) {
  for (FunctionState& function : state.functions) {
    function.finish();
    if (options.debugInfo) continue;
    for (Slot& slot : function.function.slots) slot.variable = {};
  }
  if (options.processor) {
    std::optional<Features> features = featuresOfProcessor(options.processor);
    if (!features) throw Error(concat("there is no processor '", options.processor, "'"));
    for (const auto& function : state.module.functions) {
      if (function->form == Form::Generic) function->setFeatures(function->features() | *features);
    }
  }
  checkSymbols(state.module);
  for (uint32_t i = 0; i < state.module.symbolCount(); ++i) {
    state.module.symbol(SymbolId(i)).isUseNoted = false;  // Its attributes may have changed since.
    state.module.noteUse(SymbolId(i));
  }
}

}  // namespace

void checkSize(uint64_t size, uint32_t alignment) {
  if (size > kMaxSize) throw Error(concat("a size exceeds the limit of ", kMaxSize, " bytes"));
  if (!std::has_single_bit(alignment) || alignment > kMaxAlignment) {
    throw Error(concat("an alignment must be a power of two, up to ", kMaxAlignment));
  }
}

Module::State::State(std::string_view sourceName) : module(x86::target()) {
  module.sourceName = sourceName;
}

SymbolId Module::State::declare(std::string_view name, SymbolKind kind) {
  if (name.empty() || name.find('\0') != std::string_view::npos) {
    throw Error("a symbol's name must not be empty or hold a zero byte");
  }
  SymbolId id = withPublicErrors(sources, [&] { return module.intern(name, kind); });
  if (module.symbol(id).kind != kind) throw Error(concat("'", name, "' is both function and data"));
  return id;
}

SymbolId Module::State::define(std::string_view name, SymbolKind kind, Linkage linkage) {
  SymbolId id = declare(name, kind);
  Symbol& symbol = module.symbol(id);
  if (std::exchange(symbol.isDefined, true)) throw Error(concat("'", name, "' is defined twice"));
  if (linkage == Linkage::Internal) symbol.linkage = minicc::Linkage::Internal;
  return id;
}

Value Module::State::addressOf(SymbolId symbol) const {
  return Access::makeValue(Operand::ofSymbol(symbol), serial);
}

Operand Module::State::symbolAt(Value address) const {
  Operand operand = Access::operandOf(address);
  if (!operand.isSymbol() || Access::ownerOf(address) != serial)
    throw Error("a value is not the address of a symbol of this module");
  return operand;
}

Type Module::State::addType(const Parameter& parameter) {
  if (types.size() == kMostTypes) throw Error("the module has too many types");
  types.push_back(parameter);
  return static_cast<Type>(types.size() << kOwnerBits | serial % (1 << kOwnerBits));
}

Parameter Module::State::parameterOf(Type type) const {
  size_t number = static_cast<uint32_t>(type) >> kOwnerBits;
  if (number == 0) return {api::translate(type)};
  if (number > types.size() || (static_cast<uint32_t>(type) ^ serial) % (1 << kOwnerBits) != 0)
    throw Error("a type belongs to another module");
  return types[number - 1];
}

const minicc::Signature& Module::State::translate(const Signature& signature,
                                                  std::span<const Operand> arguments) {
  std::vector<Parameter> parameters, results;
  for (Type type : signature.parameters) parameters.push_back(parameterOf(type));
  while (signature.isVariadic && parameters.size() < arguments.size()) {
    parameters.push_back({arguments[parameters.size()].type});
  }
  if (signature.secondResult && !signature.result) throw Error("a second result needs a first");
  for (std::optional<Type> result : {signature.result, signature.secondResult}) {
    if (result) results.push_back(parameterOf(*result));
  }
  return module.keep(minicc::Signature{parameters, results, signature.isVariadic});
}

Module::State& Access::stateOf(Module& module) {
  if (!module.state_) throw Error("the module has been compiled or moved");
  return *module.state_;
}

Module::Module(std::string_view sourceName) : state_(std::make_unique<State>(sourceName)) {}
Module::Module(Module&& other) noexcept = default;
Module& Module::operator=(Module&& other) noexcept = default;
Module::~Module() = default;

Module Module::fromText(std::string_view sourceName, std::string_view text) {
  Module result(sourceName);
  State& state = *result.state_;
  withPublicErrors(state.sources, [&] {
    readModule(state.module, state.sources, state.sources.addText(sourceName, text));
  });
  return result;
}

void Module::addText(std::string_view text) {
  Access::stateOf(*this).read([&](FragmentReader& reader) { reader.readItems(text); });
}

Type Module::aggregate(const std::vector<Type>& fields) {
  State& state = Access::stateOf(*this);
  syntax::NaturalLayout layout;
  std::vector<Field> placed;
  for (Type field : fields) {
    minicc::Type type = translate(field);
    layout.add(placed.emplace_back(Field{uint32_t(layout.nextOffset(type)), type}));
  }
  Aggregate whole{layout.size(layout.alignment()), layout.alignment(), false, placed};
  return state.addType({.aggregate = &state.module.keep(whole)});
}

Type Module::type(std::string_view text) {
  State& state = Access::stateOf(*this);
  if (text == "ref") return Type::Ref;
  Parameter read = state.read([&](FragmentReader& reader) { return reader.readParameter(text); });
  bool isPlain =
      !read.aggregate && !read.isSigned && !read.isRestrict && read.type != minicc::Type::F80;
  return isPlain ? Access::makeValue(Operand::undef(read.type), 0).type() : state.addType(read);
}

Value Module::functionAddress(std::string_view name) {
  State& state = Access::stateOf(*this);
  return state.addressOf(state.declare(name, SymbolKind::Function));
}

Value Module::dataAddress(std::string_view name) {
  State& state = Access::stateOf(*this);
  return state.addressOf(state.declare(name, SymbolKind::Data));
}

Function& Module::defineFunction(std::string_view name, const Signature& signature,
                                 Linkage linkage) {
  State& state = Access::stateOf(*this);
  if (signature.parameters.size() +
          (signature.result && state.parameterOf(*signature.result).aggregate) >
      Instruction::kMaxDefs) {
    throw Error(concat("'", name, "' exceeds the limit of ", Instruction::kMaxDefs, " parameters"));
  }
  const minicc::Signature& kept = state.translate(signature);
  SymbolId symbol = state.define(name, SymbolKind::Function, linkage);
  state.module.functions.push_back(std::make_unique<minicc::Function>(state.module, symbol, kept));
  FunctionState& added = state.functions.emplace_back(*state.module.functions.back(), state);
  std::span<const Operand> values = added.function.parameters().defs().last(kept.parameters.size());
  for (size_t i = 0; i < values.size(); ++i) added.mark(values[i], signature.parameters[i]);
  return added;
}

Value Module::defineData(std::string_view name, uint64_t size, uint32_t alignment,
                         std::string_view bytes, Linkage linkage) {
  State& state = Access::stateOf(*this);
  checkSize(size, alignment);
  if (bytes.size() > size) throw Error(concat("'", name, "' has more bytes than its size"));
  SymbolId id = state.define(name, SymbolKind::Data, linkage);
  Symbol& symbol = state.module.symbol(id);
  symbol.size = size;
  symbol.alignment = alignment;
  symbol.bytes.assign(bytes.begin(), bytes.end());
  return state.addressOf(id);
}

Value Module::string(std::string_view text) {
  State& state = Access::stateOf(*this);
  SymbolId id = withPublicErrors(state.sources, [&] {
    return state.module.addUnique("minicc.string", SymbolKind::Data, minicc::Linkage::Private);
  });
  Symbol& symbol = state.module.symbol(id);
  symbol.isDefined = symbol.isConstant = true;
  symbol.size = text.size() + 1;
  symbol.bytes.assign(text.begin(), text.end());
  return state.addressOf(id);
}

void Module::setAddress(Value data, uint64_t offset, Value target, int64_t addend) {
  constexpr uint64_t kSize = sizeOf(minicc::Type::I64);
  State& state = Access::stateOf(*this);
  Operand from = state.symbolAt(data).at(int64_t(offset)), to = state.symbolAt(target).at(addend);
  Symbol& symbol = state.module.symbol(from.symbol());
  Relocation added{uint64_t(from.number), to.symbol(), to.number};
  if (symbol.kind != SymbolKind::Data || symbol.size < kSize || added.offset > symbol.size - kSize)
    throw Error(concat("'", symbol.name, "' has no room for an address at offset ", offset));
  auto next = std::ranges::partition_point(symbol.relocations, [&](const Relocation& each) {
    return each.offset + each.size <= added.offset;
  });
  if (next != symbol.relocations.end() && next->offset < added.offset + kSize)
    throw Error(concat("two addresses overlap in '", symbol.name, "'"));
  symbol.relocations.insert(next, added);
}

void Module::setAttributes(Value symbol, std::string_view text) {
  State& state = Access::stateOf(*this);
  Symbol& changed = state.module.symbol(state.symbolAt(symbol).symbol());
  state.read([&](FragmentReader& reader) { reader.readAttributes(text, changed); });
}

std::string Module::compile(Output output, const Options& options) && {
  Module spent = std::move(*this);
  State& state = Access::stateOf(spent);
  PipelineOptions pipelineOptions = translate(output, options);
  return withPublicErrors(state.sources, [&] {
    finishBuilding(state, options);
    std::vector<Warning> warnings = compareCallsWithCallees(state.module);
    PipelineResult result = Pipeline(state.module, state.sources, pipelineOptions).finish();
    warnings.insert(warnings.end(), result.warnings.begin(), result.warnings.end());
    Diagnostics diagnostics(state.sources);
    for (const auto& [name, location, message] : warnings)
      diagnostics.warning(WarningName::lookUp(name), location, message);
    std::string messages = diagnostics.text() + result.report;
    if (options.messages) {
      *options.messages += messages;
    } else {
      std::fwrite(messages.data(), 1, messages.size(), stderr);
    }
    return std::move(result.output);
  });
}

void Module::writeProgram(const std::string& path, const Options& options,
                          const std::vector<std::string>& linkerArguments) && {
  std::vector<LinkInput> inputs = {{"module.o", std::move(*this).compile(Output::Object, options)}};
  for (const std::string& argument : linkerArguments) inputs.push_back({argument});
  withPublicErrors(SourceManager(), [&] { linkObjects(std::move(inputs), path, {}); });
}

}  // namespace minicc::api
