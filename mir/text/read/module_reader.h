// The state that the readers of a module, a function and an instruction share.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "mir/ir/module.h"
#include "mir/support/source_manager.h"
#include "mir/text/read/scanner.h"

namespace minicc::syntax {

/// No object or slot is larger, so sums of sizes and offsets cannot overflow.
constexpr uint64_t kLargestSize = uint64_t(1) << 46;

class ModuleReader {
 public:
  ModuleReader(Module& module, SourceManager& sources, const SourceFile& file);

  void read();
  /// Goes on with other text.
  void restart(const SourceFile& file);
  void readVersion();
  /// All that follows the version.
  void readItems();

  Module& module;
  SourceManager& sources;
  Scanner scanner;

  /// Null if the target has none of this name.
  const OpcodeInfo* opcodeNamed(std::string_view name) const;
  /// Equal places get equal Locations.
  Location locationAt(const std::string& file, uint32_t line, uint32_t column);
  Register readRegister();
  /// `(rbx, r12)`
  RegisterSet readRegisterList();

  /// A symbol that the file must define or declare somewhere, unless it is a function that is
  /// called.
  SymbolId readSymbolUse(bool isCallee = false);
  /// A symbol that must not have been defined before.
  SymbolId readSymbolDefinition(SymbolKind kind);
  bool acceptSymbolAttribute(Symbol& symbol);

  /// `i8 signed` or `{i64, f64}`
  Parameter readParameter();
  const Aggregate& readAggregate();
  void readParameterWords(Parameter& parameter);
  /// What follows `->`.
  std::vector<Parameter> readResults();

 private:
  void internDefinedSymbols();
  SymbolId intern(const Token& name, SymbolKind kind);
  void readLine();
  SymbolKind readSymbolKind();
  void readDeclaration();
  void readAlias();
  void readData();
  void readDataItem(Symbol& data, Type& type);
  void readRelocation(Symbol& data, Type type);
  Initializer readInitializer();

  /// Empty for fragments, which are too short to pay for it.
  std::unordered_map<std::string_view, const OpcodeInfo*> opcodes_;
  std::map<std::tuple<uint32_t, uint32_t, std::string>, Location> locations_;
  /// Symbols that are used, but so far not defined, declared or called.
  std::map<uint32_t, const Token*> unknownSymbols_;
};

}  // namespace minicc::syntax
