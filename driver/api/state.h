// What lies behind the public interface. Within minicc::api, plain names are the public ones, so
// the IR's are written as minicc::Function.
#pragma once

#include <deque>

#include "minicc/minicc.h"
#include "mir/ir/builder.h"
#include "mir/ir/module.h"
#include "mir/support/source_manager.h"

namespace minicc::api {

/// Names a module or a function. Unlike its address, the number is never used again.
uint64_t newSerial();

/// Translates an enumerator by a table in the order of its public enumeration.
auto lookUp(const auto& table, auto enumerator) {
  auto index = static_cast<size_t>(enumerator);
  if (index >= std::size(table)) throw Error("a value is outside its enumeration");
  return table[index];
}

/// Every Function is one of these.
struct FunctionState : Function {
  FunctionState(minicc::Function& function, SourceManager& sources, uint64_t moduleSerial)
      : builder(Builder::startFunction(function)), sources(sources), moduleSerial(moduleSerial) {}

  [[noreturn]] void fail(std::string_view message) const;
  /// These fail for what belongs to another function or module.
  Operand operand(Value value) const;
  BlockId block(Block block) const;
  /// The builder, unless the current block has ended.
  Builder& open();
  Value result(Operand operand) const;

  Builder builder;
  SourceManager& sources;
  const uint64_t moduleSerial;
  const uint64_t serial = newSerial();
};

struct Module::State {
  explicit State(std::string_view sourceName);

  SymbolId declare(std::string_view name, SymbolKind kind);
  SymbolId define(std::string_view name, SymbolKind kind, Linkage linkage);
  Value addressOf(SymbolId symbol) const;

  SourceManager sources;
  minicc::Module module;
  std::deque<FunctionState> functions;
  const uint64_t serial = newSerial();
};

/// The way into the public classes.
struct Access {
  /// `owner` is the serial number of the function or module in which the value has its meaning, or
  /// 0.
  static Value makeValue(Operand operand, uint64_t owner);
  static Operand operandOf(Value value);
  static uint64_t ownerOf(const auto& handle) { return handle.owner_; }

  static Block makeBlock(BlockId id, uint64_t owner);
  static BlockId idOf(Block block) { return BlockId(block.index_); }

  static Module::State& stateOf(Module& module);
};

minicc::Type translate(Type type);
/// The signature of a function, or of a call whose `arguments` may go beyond the parameters.
const minicc::Signature& translate(minicc::Module& module, const Signature& signature,
                                   std::span<const Operand> arguments = {});
void checkSize(uint64_t size, uint32_t alignment);

}  // namespace minicc::api
