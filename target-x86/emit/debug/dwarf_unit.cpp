// DWARF 5 for one module:
//
//     .debug_info       the tree of functions, scopes, variables and types
//     .debug_abbrev     the shapes of its entries
//     .debug_rnglists   the code of scopes that are in several pieces
//     .debug_loclists   where variables are that move about
//     .debug_aranges    the addresses of the unit's code, as an index for readers
//     .debug_macro      each #define and #undef, among the files that include one another
//     .debug_line       made by the assembler, or the object writer, from the rows that go with
//     each function
//
// Version 4 has other names for the two kinds of lists. They have no headers there, and their
// entries are pairs of addresses.

#include "target-x86/emit/debug/dwarf_unit.h"

#include <cstring>
#include <filesystem>

namespace minicc::x86 {

using namespace dwarf;

namespace {

constexpr unsigned kAddressSize = 8;
constexpr unsigned kAddressesVersion = 2;

}  // namespace

DwarfUnit::DwarfUnit(const Emission& emission, const std::vector<bool>& omitted)
    : emission_(emission),
      module_(emission.module),
      omitted_(omitted),
      info_(module_.debugInfo ? *module_.debugInfo : nothing_),
      marks_(emission.functions.size()),
      variableEntries_(info_.variables.size()) {
  for (const DebugFunction& function : info_.functions) {
    described_[function.symbol.index()] = &function;
  }
  std::error_code ignored;
  folder_ = emission.pathOf(std::filesystem::current_path(ignored).native());
  if (isVersion4_) files_.emplace_back();  // It counts files from 1.
  fileNumber(module_.sourceName);
}

uint32_t DwarfUnit::fileNumber(std::string_view file) {
  auto [known, isNew] = fileNumbers_.try_emplace(file, files_.size());
  if (isNew) files_.push_back(emission_.pathOf(file));
  return known->second;
}

void DwarfUnit::addPosition(Location location, Attribute file, Attribute line) {
  SourcePosition position = emission_.sources.position(location);
  if (position.line == 0) return;
  writer_.number(file, fileNumber(position.file));
  writer_.number(line, position.line);
}

void DwarfUnit::startList(Attribute attribute, DebugSection& section) {
  // There are many lists, and an offset costs the assembler less than a label.
  if (!section.start) section.start = newAnchor();
  Expression place{section.start, section.size(), {}, 4};
  if (!section.knowsSize()) {
    place = {.target = newAnchor(), .size = 4};
    section.define(place.target);
  }
  writer_.value(attribute, DW_FORM_sec_offset, place);
}

void DwarfUnit::addBase(DebugSection& section, uint32_t function) {
  if (isVersion4_) {
    section.bytes.append(kAddressSize, '\xff');
  } else {
    appendByte(section.bytes, &section == &rangeLists_ ? unsigned{DW_RLE_base_address}
                                                       : unsigned{DW_LLE_base_address});
  }
  section.add({{Anchor::Kind::Begin, function}, isVersion4_ ? -1 : 0});
}

void DwarfUnit::endList(DebugSection& section) {
  section.bytes.append(isVersion4_ ? 2 * kAddressSize : 1, '\0');
}

/// Every section but that of the abbreviations opens with its length and its version.
void DwarfUnit::addLength(DebugSection& section, Anchor end, unsigned version) {
  Anchor start = newAnchor();
  section.add({.target = end, .relativeTo = start, .size = 4});
  section.define(start);
  appendLittleEndian(section.bytes, version, 2);
}

std::vector<FunctionMarks> DwarfUnit::describe() {
  std::pair<DebugSection&, Anchor> ends[] = {
      {writer_.entries, newAnchor()}, {rangeLists_, newAnchor()}, {locationLists_, newAnchor()}};
  Anchor unit = newAnchor();
  writer_.entries.define(unit);
  listAddresses(unit);
  Anchor abbreviations = newAnchor();
  writer_.abbreviations.define(abbreviations);
  addLength(writer_.entries, ends[0].second, emission_.options.dwarfVersion);
  if (!isVersion4_) {
    for (auto [lists, end] : std::span(ends).subspan(1)) {
      addLength(lists, end, emission_.options.dwarfVersion);
      appendByte(lists.bytes, kAddressSize);
      lists.bytes.append(5, '\0');  // No segments, and no table of offsets.
    }
    appendByte(writer_.entries.bytes, DW_UT_compile);
    appendByte(writer_.entries.bytes, kAddressSize);
  }
  writer_.entries.add({.target = abbreviations, .size = 4});
  if (isVersion4_) appendByte(writer_.entries.bytes, kAddressSize);

  describeUnit();

  appendByte(writer_.abbreviations.bytes, 0);
  for (auto [section, end] : ends) section.define(end);
  return std::move(marks_);
}

void DwarfUnit::listAddresses(Anchor unit) {
  constexpr unsigned kPairSize = 2 * kAddressSize;
  Anchor end = newAnchor();
  addLength(addresses_, end, kAddressesVersion);
  addresses_.add({.target = unit, .size = 4});
  appendByte(addresses_.bytes, kAddressSize);
  addresses_.bytes.append(kPairSize - addresses_.size(), '\0');  // No segments, and padding.
  for (uint32_t i = 0; i < emission_.functions.size(); ++i) {
    Anchor begin{Anchor::Kind::Begin, i};
    addresses_.add({begin});
    addresses_.add({{Anchor::Kind::End, i}, 0, begin});
  }
  addresses_.bytes.append(kPairSize, '\0');
  addresses_.define(end);
}

void DwarfUnit::describeUnit() {
  writer_.open(DW_TAG_compile_unit);
  writer_.string(DW_AT_producer, "minicc");
  writer_.number(DW_AT_language, isVersion4_ ? DW_LANG_C99 : DW_LANG_C11);
  writer_.string(DW_AT_name, files_[isVersion4_]);
  writer_.string(DW_AT_comp_dir, folder_);
  startList(DW_AT_stmt_list, lines_);
  if (!info_.macros.empty()) describeMacros();
  if (!emission_.functions.empty()) {
    writer_.value(DW_AT_low_pc, DW_FORM_addr, {});
    startList(DW_AT_ranges, rangeLists_);
    for (uint32_t i = 0; i < emission_.functions.size(); ++i) {
      Anchor begin{Anchor::Kind::Begin, i};
      if (isVersion4_) {
        for (Anchor each : {begin, Anchor{Anchor::Kind::End, i}}) rangeLists_.add({each});
        continue;
      }
      appendByte(rangeLists_.bytes, DW_RLE_start_length);
      rangeLists_.add({begin});
      rangeLists_.add({{Anchor::Kind::End, i}, 0, begin, Expression::kLeb});
    }
    endList(rangeLists_);
  }
  for (DebugVariableId global : info_.globals) describeVariable(global, {});
  for (function_ = 0; function_ < emission_.functions.size(); ++function_) describeFunction();
  describeInlinedFunctions();
  describeTypes();
  writer_.close();
}

void DwarfUnit::describeMacros() {
  constexpr uint8_t kNamesLineTable = 2;
  const SourceManager& sources = emission_.sources;
  std::string& bytes = macros_.bytes;
  startList(isVersion4_ ? DW_AT_GNU_macros : DW_AT_macros, macros_);
  appendLittleEndian(bytes, emission_.options.dwarfVersion, 2);
  appendByte(bytes, kNamesLineTable);
  macros_.add({.target = lines_.start, .size = 4});

  auto add = [&](MacroEntryType entry, Location location) {
    appendByte(bytes, entry);
    appendUnsignedLeb(bytes, location ? sources.position(location).line : 0);
  };
  std::vector<Location> open;  // Where each open file was included, which for the first is nowhere.
  auto moveTo = [&](auto& self, Location location) -> size_t {
    Location includer = sources.includedFrom(location);
    size_t depth = includer ? self(self, includer) : 0;
    if (depth < open.size() && open[depth] == includer) return depth + 1;
    for (; open.size() > depth; open.pop_back()) appendByte(bytes, DW_MACRO_end_file);
    add(DW_MACRO_start_file, includer);
    appendUnsignedLeb(bytes,
                      fileNumber(includer ? sources.position(location).file : module_.sourceName));
    open.push_back(includer);
    return depth + 1;
  };
  for (const auto& [location, text] : info_.macros) {
    for (size_t depth = location ? moveTo(moveTo, location) : 0; open.size() > depth;
         open.pop_back())
      appendByte(bytes, DW_MACRO_end_file);
    add(text.find(' ') == std::string::npos ? DW_MACRO_undef : DW_MACRO_define, location);
    bytes.append(text.c_str(), std::strlen(text.c_str()) + 1);
  }
  // A debugger wants the source named, even if that defines nothing.
  if (open.empty()) add(DW_MACRO_start_file, {}), appendUnsignedLeb(bytes, isVersion4_);
  bytes.append(std::max<size_t>(open.size(), 1), DW_MACRO_end_file);
  appendByte(bytes, 0);
}

// A debugger that steps stops only where a row starts. So besides each change of line, each block
// gets one, in case a jump comes to it from another line.
void DwarfUnit::findLines(const ScopeTree& scopes) {
  std::vector<LineRow>& rows = marks_[function_].rows;
  SourcePosition previous;
  uint32_t file = 0;
  for (const Stretch& stretch : emission_.functions[function_]->trace.stretches) {
    SourcePosition position = emission_.sources.position(scopes.sourceOf(stretch.location));
    if (position.line == 0) continue;
    bool isSameFile = position.file == previous.file;
    if (!isSameFile) file = fileNumber(position.file);
    if (!isSameFile || position.line != previous.line || stretch.startsBlock ||
        stretch.isPrologueEnd) {
      // MC has 16 bits for a column.
      uint32_t column = position.column <= UINT16_MAX ? position.column : 0;
      rows.push_back({stretch.label, file, position.line, column, stretch.isPrologueEnd});
    }
    previous = position;
  }
}

void DwarfUnit::writeSections(Output& output) const {
  for (const DebugSection* section : {&writer_.entries, &writer_.abbreviations, &rangeLists_,
                                      &locationLists_, &addresses_, &lines_}) {
    section->writeTo(output);
  }
  if (!info_.macros.empty()) macros_.writeTo(output);
}

}  // namespace minicc::x86
