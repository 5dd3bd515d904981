#include "driver/explorer/lister.h"

#include "driver/system/files.h"
#include "mir/analysis/analyses.h"
#include "mir/support/source_manager.h"
#include "mir/support/split.h"
#include "mir/support/text.h"
#include "mir/text/printer.h"

namespace minicc {

namespace {

/// How far the source goes on beyond a line that has code, if no end of a function is in sight.
constexpr int kMaxLinesWithoutCode = 100;

/// In C and in MIR, as most people write them.
bool endsFunction(std::string_view line) {
  bool isIndented = line.starts_with(' ') || line.starts_with('\t');
  return line.starts_with('}') || (!isIndented && line.ends_with('}'));
}

/// Where the following line starts, if the file is loaded and has one.
Location nextLine(const SourceManager& sources, Location location) {
  std::string_view line = sources.lineText(location);
  if (!line.data()) return {};
  // The line is a part of its file's text, which is followed by zeros.
  const char* ending = line.data() + line.size();
  ending += *ending == '\r';
  if (ending[0] != '\n' || ending[1] == '\0') return {};
  uint32_t start = sources.fileLocation(location).index() - (sources.position(location).column - 1);
  return Location(start + (ending + 1 - line.data()));
}

record::BlockFacts factsOf(BlockId id, const Function& function, Analyses& analyses) {
  record::BlockFacts facts;
  const Block& block = function.block(id);
  facts.hasCopiedJump = block.terminator().is(InstructionFlag::Through);
  for (Edge edge : block.successors) facts.successors.push_back(keyOf(edge.block));
  if (BlockId dominator = analyses.dominators().immediateDominator(id))
    facts.dominator = keyOf(dominator);
  const LoopForest& loops = analyses.loops();
  if (LoopId loop = loops.loopOf(id)) {
    facts.loop = keyOf(loops[loop].header);
    if (loops[loop].parent) facts.outerLoop = keyOf(loops[loops[loop].parent].header);
  }
  return facts;
}

/// In SSA form, what the instructions with effects need; after it, everything.
IdVector<InstructionId, uint8_t> findNeeded(const Function& function) {
  IdVector<InstructionId, uint8_t> isNeeded(function.instructionCount());
  std::vector<const Instruction*> pending;
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (function.form >= Form::Allocated || function.hasSideEffects(instruction))
        pending.push_back(&instruction);
    }
  }
  while (!pending.empty()) {
    const Instruction* instruction = pending.back();
    pending.pop_back();
    if (std::exchange(isNeeded[instruction->id], true) || function.form >= Form::Allocated)
      continue;
    for (const Operand& use : instruction->uses()) {
      if (const Instruction* definition = function.definition(use)) pending.push_back(definition);
    }
  }
  return isNeeded;
}

}  // namespace

record::Listing Lister::list(const Function& function) {
  FunctionPrinter printer(function);
  Analyses analyses(function);
  IdVector<InstructionId, uint8_t> isNeeded = findNeeded(function);
  record::Listing listing;

  std::string header = printer.header();
  header.pop_back();
  int32_t headerKey = record::kNone;
  for (std::string_view line : split(header, '\n')) {
    record::Row row = {--headerKey, std::string(line)};
    if (listing.empty()) {
      row.names = describe(function.parameters(), function, printer).names;
      row.place = placeOf(function.location);
      if (int32_t id = lineOf(function.location); id != record::kNone) row.lines = {id};
    }
    listing.push_back(intern(std::move(row)));
  }
  for (BlockId block : function.blocks()) {
    listing.push_back(intern({.key = keyOf(block),
                              .text = printer.blockHeader(block),
                              .block = factsOf(block, function, analyses)}));
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (instruction.opcode == Opcode::Parameters && printer.headerNamesParameters()) continue;
      record::Row row = describe(instruction, function, printer);
      row.isDead = !isNeeded[instruction.id];
      listing.push_back(intern(std::move(row)));
    }
  }
  return listing;
}

record::Row Lister::describe(const Instruction& instruction, const Function& function,
                             const FunctionPrinter& printer) {
  record::Row row = {.key = keyOf(instruction.id),
                     .text = "  " + printer.instruction(instruction),
                     .place = placeOf(function.sourceOf(instruction.location))};
  for (Location at = instruction.location; at;) {
    if (int32_t id = lineOf(function.sourceOf(at)); id != record::kNone) row.lines.push_back(id);
    const InlinedLocation* inlined = function.inlinedAt(at);
    at = inlined ? inlined->callSite : Location();
  }
  for (const Operand& operand : instruction.operands()) {
    if (!operand.isValue()) continue;
    std::string name = printer.value(operand.value());
    if (name != concat('%', operand.id)) row.names[name] = operand.id;
  }
  return row;
}

uint32_t Lister::intern(record::Row row) {
  auto [latest, isFirst] = latestRows_.try_emplace(row.key);
  if (isFirst || record_.rows[latest->second] != row) {
    latest->second = record_.rows.size();
    record_.rows.push_back(std::move(row));
  }
  return latest->second;
}

int32_t Lister::placeOf(Location location) const {
  return location ? int32_t(sources_.fileLocation(location).index()) : record::kNone;
}

int32_t Lister::lineOf(Location location) {
  if (sources_.position(location).line == 0) return record::kNone;
  auto [id, isNew] = addLine(location);
  // Comments, braces and declarations have no code, but the source does not read without them.
  for (int count = 0; isNew && count < kMaxLinesWithoutCode; ++count) {
    if (endsFunction(sources_.lineText(location))) break;
    location = nextLine(sources_, location);
    isNew = location && addLine(location).second;
  }
  return id;
}

std::pair<int32_t, bool> Lister::addLine(Location location) {
  SourcePosition position = sources_.position(location);
  auto [entry, isNew] = lineIds_.try_emplace({position.file, position.line}, lineIds_.size());
  if (isNew) {
    record_.source.push_back({entry->second, std::string(position.file), position.line,
                              std::string(sources_.lineText(location))});
  }
  return {entry->second, isNew};
}

}  // namespace minicc
