// Fills in the module's DebugInfo: the types, variables and scopes that a debugger shows.
#pragma once

#include <unordered_map>
#include <vector>

#include "frontend/ast/tree.h"
#include "mir/ir/debug_info.h"
#include "mir/ir/module.h"

namespace minicc::c {

class DebugDescriber {
 public:
  DebugDescriber(Module& module, TypeTable& types);

  void addGlobal(const Global& variable, SymbolId symbol);

  // These describe one function, in the order of its source.
  void beginFunction(const FunctionDefinition& definition, SymbolId symbol);
  void openScope(Location begin, Location end);
  void closeScope();
  /// `details` says where the variable is.
  DebugVariableId addVariable(const Decl& variable, DebugVariable details);
  /// `length` holds the number of elements of a variable-length array.
  void noteLength(const Type* array, DebugVariableId length);

  /// Adds the members of structures, which may have been incomplete when they were first used.
  void finish();

 private:
  DebugTypeId describe(const Type* type);
  DebugType describeNew(const Type* type);
  DebugType describePlain(const Type* type);
  DebugVariableId describe(const Decl& variable, DebugVariable details);
  void addMembers(const Type* type);
  std::string_view nameOf(const Identifier* name);

  Module& module_;
  TypeTable& types_;
  DebugInfo& info_;
  std::unordered_map<const Type*, DebugTypeId> known_;
  std::vector<const Type*> tagged_;
  uint32_t scope_ = 0;
};

}  // namespace minicc::c
