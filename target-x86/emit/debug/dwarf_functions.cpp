// The entries for functions, their scopes and their variables.

#include "target-x86/emit/debug/dwarf_unit.h"

namespace minicc::x86 {

using namespace dwarf;

void DwarfUnit::describeFunction() {
  const PreparedFunction& function = *emission_.functions[function_];
  ScopeTree scopes(function, described_, emission_.sources);
  findLines(scopes);
  whereabouts_.clear();
  auto whereaboutsOf = [&](VariableInstance variable) -> Whereabouts& {
    return whereabouts_[{scopes.bodyAt(variable.inlinedIn), variable.id}];
  };
  for (const Home& home : function.trace.homes) whereaboutsOf(home.variable).homes.push_back(&home);
  for (const LocationList& list : function.trace.locationLists) {
    whereaboutsOf(list.variable).locationLists.push_back(&list);
  }

  Anchor begin{Anchor::Kind::Begin, function_};
  writer_.open(DW_TAG_subprogram);
  addIdentity(function.symbol, function.location);
  writer_.value(DW_AT_low_pc, DW_FORM_addr, {begin});
  writer_.value(DW_AT_high_pc, DW_FORM_data4, {{Anchor::Kind::End, function_}, 0, begin, 4});
  DebugSection frameBase;
  appendByte(frameBase.bytes, DW_OP_call_frame_cfa);
  writer_.expression(DW_AT_frame_base, frameBase);
  describeContents(scopes, ScopeTree::kRoot);
  writer_.close();
}

void DwarfUnit::addIdentity(SymbolId function, Location location) {
  const Symbol& symbol = module_.symbol(function);
  if (!symbol.isLocal()) writer_.flag(DW_AT_external);
  auto known = described_.find(function.index());
  if (known == described_.end()) {
    writer_.string(DW_AT_name, symbol.name);
    return addPosition(location);
  }
  const DebugFunction& source = *known->second;
  writer_.string(DW_AT_name, source.name);
  addPosition(source.location);
  if (!source.type) return;
  if (!info_.types[source.type].isIncomplete) writer_.flag(DW_AT_prototyped);
  addType(info_.types[source.type].base);
}

/// Each inlined copy refers to one entry that stands for its function.
void DwarfUnit::describeInlinedFunctions() {
  std::unordered_map<uint32_t, uint32_t> entries;
  for (auto [reference, symbol] : inlinedReferences_) {
    auto [known, isNew] = entries.try_emplace(symbol);
    if (isNew) {
      known->second = writer_.open(DW_TAG_subprogram);
      addIdentity(SymbolId(symbol), module_.symbol(SymbolId(symbol)).location);
      writer_.number(DW_AT_inline, DW_INL_inlined);
      writer_.close();
    }
    writer_.resolve(reference, known->second);
  }
}

void DwarfUnit::describeContents(const ScopeTree& scopes, uint32_t index) {
  const ScopeTree::Node& node = scopes[index];
  if (node.source && !node.source->scopes.empty()) {
    for (DebugVariableId variable : node.source->scopes[node.scope].variables) {
      describeVariable(variable, whereabouts_[{node.body, variable}]);
    }
  }
  if (index == ScopeTree::kRoot && node.source && node.source->type &&
      info_.types[node.source->type].isVariadic) {
    writer_.open(DW_TAG_unspecified_parameters);
    writer_.close();
  }
  for (uint32_t child : node.children) {
    if (!scopes[child].ranges.empty()) describeScope(scopes, child);
  }
}

void DwarfUnit::describeScope(const ScopeTree& scopes, uint32_t index) {
  const ScopeTree::Node& node = scopes[index];
  bool isInlinedBody = node.body == index;
  writer_.open(isInlinedBody ? DW_TAG_inlined_subroutine : DW_TAG_lexical_block);
  if (isInlinedBody) {
    inlinedReferences_.push_back({writer_.reference(DW_AT_abstract_origin), node.function.index()});
    addPosition(node.callSite, DW_AT_call_file, DW_AT_call_line);
  }
  if (node.ranges.size() == 1) {
    Expression begin = addressOf(node.ranges[0].begin);
    Anchor end = addressOf(node.ranges[0].end).target;
    writer_.value(DW_AT_low_pc, DW_FORM_addr, begin);
    writer_.value(DW_AT_high_pc, DW_FORM_data4, {end, 0, begin.target, 4});
  } else {
    startList(DW_AT_ranges, rangeLists_);
    addBase(rangeLists_, function_);
    for (CodeRange range : node.ranges) addRange(rangeLists_, range);
    endList(rangeLists_);
  }
  describeContents(scopes, index);
  writer_.close();
}

void DwarfUnit::describeVariable(DebugVariableId id, const Whereabouts& whereabouts) {
  const DebugVariable& variable = info_.variables[id];
  uint32_t entry = writer_.open(variable.isParameter ? DW_TAG_formal_parameter : DW_TAG_variable);
  variableEntries_[id] = entry;
  writer_.string(DW_AT_name, variable.name);
  if (variable.name.empty() && !variable.isParameter) writer_.flag(DW_AT_artificial);
  addPosition(variable.location);
  addType(variable.type);
  if (variable.symbol && !module_.symbol(variable.symbol).isLocal()) writer_.flag(DW_AT_external);
  addLocation(variable, whereabouts);
  writer_.close();
}

Expression DwarfUnit::addressOf(CodePoint point) {
  int64_t addend = point.isByteBefore ? -1 : 0;
  if (point.label == CodePoint::kEnd) return {{Anchor::Kind::End, function_}, addend};
  marks_[function_].labels.push_back(point.label);
  return {{Anchor::Kind::Label, function_, point.label}, addend};
}

/// Adds an entry to either kind of list, as two offsets from the start of the function.
void DwarfUnit::addRange(DebugSection& section, CodeRange range) {
  if (isVersion4_) {
    // Two zeros would end the list, so the offsets count from the byte before the function.
    for (CodePoint point : {range.begin, range.end}) {
      Expression address = addressOf(point);
      section.add({address.target, address.addend + 1, {Anchor::Kind::Begin, function_}});
    }
    return;
  }
  appendByte(section.bytes, &section == &rangeLists_ ? unsigned{DW_RLE_offset_pair}
                                                     : unsigned{DW_LLE_offset_pair});
  const std::optional<MachineCode>& code = emission_.functions[function_]->machineCode;
  for (CodePoint point : {range.begin, range.end}) {
    if (code) {
      bool isEnd = point.label == CodePoint::kEnd;
      size_t offset = isEnd ? code->bytes.size() : code->labelOffsets[point.label];
      appendUnsignedLeb(section.bytes, offset - point.isByteBefore);
    } else {
      Expression address = addressOf(point);
      section.add(
          {address.target, address.addend, {Anchor::Kind::Begin, function_}, Expression::kLeb});
    }
  }
}

}  // namespace minicc::x86
