// The public Module: symbols, and the way through the pipeline and the linker.
#include <algorithm>
#include <bit>

#include "driver/api/state.h"
#include "driver/link.h"
#include "driver/pipeline.h"
#include "mir/support/diagnostics.h"
#include "mir/support/text.h"
#include "mir/text/reader.h"
#include "target-x86/target.h"

namespace minicc::api {

namespace {

/// Code reaches data and locals by 32-bit offsets.
constexpr uint64_t kMaxSize = INT32_MAX;
constexpr uint32_t kMaxAlignment = 4096;

/// In the order of the public enumeration.
constexpr minicc::Output kOutputs[] = {minicc::Output::Object, minicc::Output::Assembly,
                                       minicc::Output::Nasm, minicc::Output::Mir};

/// Runs `action`, and turns minicc's own exceptions into Errors.
auto withPublicErrors(const SourceManager& sources, const auto& action) {
  Diagnostics diagnostics(sources);
  try {
    return action();
  } catch (const CompileError& error) {
    diagnostics.report(error);
  } catch (const InternalError& error) {
    diagnostics.report(error);
  }
  throw Error(diagnostics.text().substr(0, diagnostics.text().size() - 1));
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
  if (signature.parameters.size() > Instruction::kMaxDefs) {
    throw Error(concat("'", name, "' exceeds the limit of ", Instruction::kMaxDefs, " parameters"));
  }
  SymbolId symbol = state.define(name, SymbolKind::Function, linkage);
  state.module.functions.push_back(
      std::make_unique<minicc::Function>(state.module, symbol, translate(state.module, signature)));
  return state.functions.emplace_back(*state.module.functions.back(), state.sources, state.serial);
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

std::string Module::compile(Output output, const Options& options) && {
  Module spent = std::move(*this);
  State& state = Access::stateOf(spent);
  if (options.level > 2) throw Error("the level must be 0, 1 or 2");
  PipelineOptions pipelineOptions;
  pipelineOptions.output = lookUp(kOutputs, output);
  pipelineOptions.passes.level = options.level;
  pipelineOptions.debugInfo = options.debugInfo;
  pipelineOptions.threads = std::max(options.threads, 1U);
  pipelineOptions.verifyInput = true;
  if (output == Output::Mir) pipelineOptions.onlyPasses.emplace();
  for (uint32_t i = 0; i < state.module.symbolCount(); ++i) state.module.noteUse(SymbolId(i));
  return withPublicErrors(state.sources, [&] {
    return Pipeline(state.module, state.sources, pipelineOptions).finish().output;
  });
}

void Module::writeProgram(const std::string& path, const Options& options,
                          const std::vector<std::string>& linkerArguments) && {
  std::vector<LinkInput> inputs = {{"module.o", std::move(*this).compile(Output::Object, options)}};
  for (const std::string& argument : linkerArguments) inputs.push_back({argument});
  withPublicErrors(SourceManager(), [&] { linkObjects(std::move(inputs), path, {}); });
}

}  // namespace minicc::api
