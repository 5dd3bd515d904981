// Turns Globals into symbols and data, and decides which functions to lower and when.
//
// Nothing is made until something needs it: a declaration that is never used gets no symbol, and an
// inline function that is never used stays a tree.
//
// An inline definition that is not the external one (C17 6.7.4) is compiled as a private copy,
// which direct calls use. The function's address is still that of the external definition.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

#include "frontend/ast/unit.h"
#include "frontend/frontend.h"
#include "frontend/lower/debug_describer.h"
#include "frontend/lower/signatures.h"

namespace minicc::c {

using TypeList = std::vector<const Type*>;

class UnitLowering {
 public:
  UnitLowering(Unit& unit, const LanguageOptions& language, Diagnostics& diagnostics,
               Module& module, const FunctionSink& sink);

  void define(const FunctionDefinition& definition);
  /// At the end of the file: lowers what is still needed, and settles every symbol.
  void finish();

  SymbolId symbolOf(const Global& global) {
    bool isKnown = global.index < states_.size() && states_[global.index].symbol;
    return isKnown ? states_[global.index].symbol : addSymbol(global);
  }
  /// What an unwinder calls to run `function` as a cleanup of `caller`.
  SymbolId cleanupOf(const Global& function, const Global& caller);
  /// What a stack protector makes of an object of this type.
  SlotContents contentsOf(const Type* type);
  /// What a direct call from `caller` goes to. `passed` matters only if the function is variadic.
  SymbolId calleeOf(const Global& function, const Global& caller, const TypeList& passed);
  /// Those that a function is compiled with, if this file can tell.
  std::optional<Features> featuresOf(const Global& function);
  bool asksObjectSizes() const { return unit_.asksObjectSizes; }
  /// Read-only data: `bytes`, and then zeros up to `size`. Equal data is shared.
  SymbolId constant(std::string_view bytes, uint64_t size, uint32_t alignment);
  /// A function of the compiler's support library.
  SymbolId runtimeFunction(std::string_view name);

  TypeTable& types;
  const LanguageOptions& language;
  Diagnostics& diagnostics;
  Module& module;
  Signatures signatures;
  std::optional<DebugDescriber> debug;

 private:
  struct State {
    SymbolId symbol;
    SymbolId inlineCopy;
    SymbolId cleanupWrapper;
    const FunctionDefinition* unusedDefinition = nullptr;
    std::optional<Features> features;  ///< of its definition
    bool hasEarlyUse = false;          ///< before the module had an always_inline function
  };
  struct Work {
    const FunctionDefinition* definition;
    SymbolId symbol;
    const TypeList* forwarded = nullptr;
  };

  std::string_view symbolName(const Global& global) const;
  State& stateOf(const Global& global);
  SymbolId addSymbol(const Global& global);
  SymbolId addDeclaredSymbol(const Global& global);
  SymbolId requestCopy(const FunctionDefinition& definition, const TypeList* forwarded);
  void requestDefinition(const Global& function);
  void requestClones(const FunctionDefinition& definition, SymbolId symbol);
  void lowerRequested();
  void describe(const Global& global, Symbol& symbol) const;
  void claim(const Global& global, SymbolId symbol);
  void defineData(const Global& global, SymbolId id);
  void defineAlias(const Global& global, SymbolId id);
  void listVersions(const Global& global, const Symbol& symbol);
  void settle(const Global& global, SymbolId id);
  void adoptInlineBody(const Global& function);
  void listInitializers();

  Unit& unit_;
  const FunctionSink& sink_;
  std::vector<State> states_;         ///< by Global::index
  std::vector<const Global*> named_;  ///< those that have a symbol, other than strings and labels
  std::vector<const Global*> functions_;    ///< in the order of their definitions
  std::vector<const Global*> calledEarly_;  ///< always_inline, and called before they were defined
  std::vector<Work> requested_;
  std::deque<FunctionDefinition> clones_;
  std::unordered_map<const Record*, SlotContents> contents_;
  /// A function that forwards its variable arguments has a copy for each list of their types.
  std::map<std::pair<const Global*, TypeList>, SymbolId> forwardingCopies_;
  std::vector<bool> hasDefinition_;  ///< by symbol
  std::unordered_multimap<std::string_view, SymbolId> constants_;
  /// What an alias may name. It is filled for the first alias.
  std::unordered_map<std::string_view, const Global*> definitionsByName_;
};

/// The alignment of a variable. The psABI asks more for an array than its type does.
uint32_t storageAlignment(const Type* type, uint32_t declared);

}  // namespace minicc::c
