// What lies behind the public interface. Within minicc::api, plain names are the public ones, so
// the IR's are written as minicc::Function.
#pragma once

#include <deque>
#include <map>
#include <optional>

#include "minicc/minicc.h"
#include "mir/ir/builder.h"
#include "mir/ir/debug_info.h"
#include "mir/ir/module.h"
#include "mir/support/diagnostics.h"
#include "mir/text/fragments.h"

namespace minicc::api {

/// Names a module or a function. Unlike its address, the number is never used again.
uint64_t newSerial();

/// Translates an enumerator by a table in the order of its public enumeration.
auto lookUp(const auto& table, auto enumerator) {
  auto index = static_cast<size_t>(enumerator);
  if (index >= std::size(table)) throw Error("a value is outside its enumeration");
  return table[index];
}

/// Runs `action`, and turns minicc's own exceptions into Errors.
decltype(auto) withPublicErrors(const SourceManager& sources, const auto& action) {
  auto publish = [&](const auto& error) {
    Diagnostics diagnostics(sources);
    diagnostics.report(error);
    return Error(diagnostics.text().substr(0, diagnostics.text().size() - 1));
  };
  try {
    return action();
  } catch (const CompileError& error) {
    throw publish(error);
  } catch (const InternalError& error) {
    throw publish(error);
  }
}

struct FunctionState;

/// The way into the public classes.
struct Access {
  using ModuleState = Module::State;

  /// `owner` is the serial number of the function or module in which the value has its meaning, or
  /// 0.
  static Value makeValue(Operand operand, uint64_t owner, bool isReference = false);
  static Operand operandOf(Value value);
  static uint64_t ownerOf(const auto& handle) { return handle.owner_ & ~kIsReference; }
  static bool isReference(Value value) { return value.owner_ & kIsReference; }

  template <class Handle>
  static Handle makeHandle(uint32_t index, uint64_t owner) {
    Handle handle;
    handle.index_ = index;
    handle.owner_ = owner;
    return handle;
  }
  static uint32_t indexOf(const auto& handle) { return handle.index_; }

  static ModuleState& stateOf(Module& module);

 private:
  static constexpr uint64_t kIsReference = uint64_t{1} << 63;
};

/// Every Function is one of these.
struct FunctionState : Function {
  FunctionState(minicc::Function& function, Access::ModuleState& owner);
  static FunctionState& of(Function* function) { return *static_cast<FunctionState*>(function); }

  [[noreturn]] void fail(std::string_view message) const;
  /// These fail for what belongs to another function or module.
  Operand operand(Value value) const;
  std::vector<Operand> operands(const std::vector<Value>& values) const;
  BlockId block(Block block) const;
  std::vector<SlotId> slots(const std::vector<Value>& locals) const;
  /// The builder, unless the current block has ended.
  Builder& open();
  Instruction& last() const;
  /// Marks a value or a slot if `type` is Ref.
  void mark(const Operand& place, Type type);
  Value handle(Operand operand) const;
  Instruction& addCall(Value callee, const Signature& signature,
                       const std::vector<Value>& arguments, Operand destination);
  Operand newLocalFor(const Parameter& type);
  /// Completes the phis and the scopes.
  void finish();

  /// A Location of the current place that is above all earlier ones. Scopes rest on that order.
  Location newLocation();
  DebugFunction& description();

  minicc::Function& function;
  Access::ModuleState& owner;
  Builder builder;
  const uint64_t serial = newSerial();
  std::vector<bool> isReference;                              ///< By value.
  std::map<ValueId, std::map<BlockId, Operand>> phiOperands;  ///< Until the edges are known.

  SourcePosition position;
  std::optional<size_t> descriptionIndex;  ///< In DebugInfo::functions.
  uint32_t scope = 0;
};

struct Module::State {
  explicit State(std::string_view sourceName);

  SymbolId declare(std::string_view name, SymbolKind kind);
  SymbolId define(std::string_view name, SymbolKind kind, Linkage linkage);
  Value addressOf(SymbolId symbol) const;
  /// Fails unless `address` is that of a symbol of this module.
  Operand symbolAt(Value address) const;

  Type addType(const Parameter& parameter);
  Parameter parameterOf(Type type) const;
  /// The signature of a function, or of a call whose `arguments` may go beyond the parameters.
  const minicc::Signature& translate(const Signature& signature,
                                     std::span<const Operand> arguments = {});

  /// Runs `action` on the reader of fragments.
  decltype(auto) read(const auto& action) {
    if (!fragments) fragments.emplace(module, sources);
    return withPublicErrors(sources, [&]() -> decltype(auto) { return action(*fragments); });
  }

  DebugInfo& debugInfo();
  DebugTypeId debugTypeOf(DebugType type) const;

  SourceManager sources;
  minicc::Module module;
  std::deque<FunctionState> functions;
  std::vector<Parameter> types;  ///< Those beyond the enumeration.
  std::optional<FragmentReader> fragments;
  const uint64_t serial = newSerial();
};

/// Only for the types that the enumeration names.
minicc::Type translate(Type type);
void checkSize(uint64_t size, uint32_t alignment);

}  // namespace minicc::api
