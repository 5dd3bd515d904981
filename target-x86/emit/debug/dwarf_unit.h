// The state that the parts of DWARF share while one compilation unit is being described.
#pragma once

#include <map>
#include <unordered_map>

#include "mir/ir/debug_info.h"
#include "target-x86/emit/debug/debug_section.h"
#include "target-x86/emit/debug/scope_tree.h"

namespace minicc::x86 {

class DwarfUnit {
 public:
  DwarfUnit(const Emission& emission, const std::vector<bool>& omitted);

  /// Describes the module. Its functions must then be written with these marks.
  std::vector<FunctionMarks> describe();
  void listSourceFiles(Output& output) const { output.listSourceFiles(folder_, files_); }
  void writeSections(Output& output) const;

 private:
  /// Where a variable of one body is. Calls from one macro share a body, so there can be several.
  struct Whereabouts {
    std::vector<const Home*> homes;
    std::vector<const LocationList*> locationLists;
  };
  struct Forward {
    size_t reference;
    uint32_t id;
  };

  // dwarf_unit.cpp
  uint32_t fileNumber(std::string_view file);
  void addPosition(Location location, dwarf::Attribute file = dwarf::DW_AT_decl_file,
                   dwarf::Attribute line = dwarf::DW_AT_decl_line);
  Anchor newAnchor() { return {Anchor::Kind::Debug, 0, anchorCount_++}; }
  /// Starts a list in `section`, and gives the open entry an attribute that refers to it.
  void startList(dwarf::Attribute attribute, DebugSection& section);
  /// Makes the ranges that follow in a list count from the start of a function.
  void addBase(DebugSection& section, uint32_t function);
  void endList(DebugSection& section);
  void addLength(DebugSection& section, Anchor end, unsigned version);
  void describeUnit();
  void describeMacros();
  void listAddresses(Anchor unit);
  void findLines(const ScopeTree& scopes);

  // dwarf_functions.cpp
  void describeFunction();
  void describeInlinedFunctions();
  void addIdentity(SymbolId function, Location location);
  void describeContents(const ScopeTree& scopes, uint32_t index);
  void describeScope(const ScopeTree& scopes, uint32_t index);
  void describeVariable(DebugVariableId id, const Whereabouts& whereabouts);
  Expression addressOf(CodePoint point);
  void addRange(DebugSection& section, CodeRange range);

  // dwarf_locations.cpp
  bool isEmitted(SymbolId symbol) const;
  void addLocation(const DebugVariable& variable, const Whereabouts& whereabouts);
  void addEntries(const DebugVariable& variable, const LocationList& list);
  void addPlace(DebugSection& operations, const Place& place, bool isIndirect) const;

  // dwarf_types.cpp
  void addType(DebugTypeId type);
  void describeTypes();
  void describeType(const DebugType& type);
  void describeArrayLength(const DebugType& array);
  void describeMember(const DebugType& type, const DebugMember& member);
  uint64_t sizeOfType(DebugTypeId type) const;

  const Emission& emission_;
  const Module& module_;
  bool isVersion4_ = emission_.options.dwarfVersion == 4;
  const std::vector<bool>& omitted_;
  const DebugInfo nothing_;
  const DebugInfo& info_;
  DescribedFunctions described_;

  std::string folder_;
  std::vector<std::string> files_;
  std::unordered_map<std::string_view, uint32_t> fileNumbers_;
  std::vector<FunctionMarks> marks_;

  EntryWriter writer_;
  DebugSection rangeLists_{isVersion4_ ? ".debug_ranges" : ".debug_rnglists"};
  DebugSection locationLists_{isVersion4_ ? ".debug_loc" : ".debug_loclists"};
  DebugSection addresses_{".debug_aranges"};
  DebugSection lines_{".debug_line"};
  DebugSection macros_{".debug_macro"};
  uint64_t anchorCount_ = 0;

  std::vector<Forward> typeReferences_;
  std::vector<Forward> inlinedReferences_;
  IdVector<DebugVariableId, uint32_t> variableEntries_;  ///< 0 for one that has none yet.

  // Of the function that is being described.
  uint32_t function_ = 0;
  std::map<std::pair<uint32_t, DebugVariableId>, Whereabouts> whereabouts_;  ///< By body.
};

}  // namespace minicc::x86
