// Prints all of a function but its instructions, and chooses the names that they use.

#include <algorithm>
#include <unordered_map>

#include "mir/support/text.h"
#include "mir/text/print/parts.h"
#include "mir/text/printer.h"

namespace minicc {

using namespace syntax;

namespace {

/// Hands out names that the reader accepts, each once.
class NameTable {
 public:
  /// `wanted` itself, or with a suffix: "sum.1".
  std::string claim(std::string wanted) {
    std::replace_if(wanted.begin(), wanted.end(), [](char c) { return !isNameCharacter(c); }, '_');
    auto [entry, isNew] = suffixes_.try_emplace(wanted, 0);
    if (isNew) return wanted;
    uint32_t& suffix = entry->second;
    std::string name;
    do name = concat(wanted, '.', ++suffix);
    while (!suffixes_.try_emplace(name, 0).second);
    return name;
  }

  /// A name for something that has none: nothing if its id will do, else a number above all ids.
  std::string claimNumber(std::string_view prefix, uint32_t id, uint32_t idCount) {
    if (suffixes_.empty() || !suffixes_.contains(concat(prefix, id))) return "";
    spareNumber_ = std::max(spareNumber_, idCount);
    while (suffixes_.contains(concat(prefix, spareNumber_))) ++spareNumber_;
    return concat(prefix, spareNumber_++);
  }

 private:
  std::unordered_map<std::string, uint32_t> suffixes_;
  uint32_t spareNumber_ = 0;
};

/// Older things keep their names, so that the copies that a pass makes get the suffixes.
template <class Key, class WantedName>
IdVector<Key, std::string> chooseNames(const IdVector<Key, uint8_t>& isUsed,
                                       std::string_view prefix, WantedName wantedName) {
  IdVector<Key, std::string> names(isUsed.size());
  NameTable table;
  for (uint32_t i = 0; i < names.size(); ++i) {
    std::string wanted(isUsed[Key(i)] ? wantedName(Key(i)) : "");
    if (!wanted.empty()) names[Key(i)] = table.claim(std::move(wanted));
  }
  for (uint32_t i = 0; i < names.size(); ++i) {
    std::string& name = names[Key(i)];
    if (isUsed[Key(i)] && name.empty()) name = table.claimNumber(prefix, i, names.size());
  }
  return names;
}

std::string wantedBlockName(const Function& function, BlockId block) {
  std::string_view name = function.block(block).name;
  if (name.empty()) return block == function.entry() ? "entry" : "";
  bool looksLikeOperand = isDigit(name[0]) || name[0] == '.' || isReservedWord(name);
  return concat(looksLikeOperand ? "b" : "", name);
}

template <class Key>
void mark(IdVector<Key, uint8_t>& isUsed, Key key) {
  if (isUsed.contains(key)) isUsed[key] = true;
}

template <class Key>
std::string nameOrId(const IdVector<Key, std::string>& names, std::string_view prefix, Key key) {
  return names.contains(key) && !names[key].empty() ? names[key] : concat(prefix, key.index());
}

std::pair<OperandKind, uint32_t> placeOf(const Operand& operand) {
  return {operand.kind, operand.id};
}

}  // namespace

FunctionPrinter::FunctionPrinter(const Function& function, PrintOptions options)
    : function_(function),
      options_(options),
      references_(function.references),
      isSlotUsed_(function.slots.size()),
      blockPositions_(function.blockCount()) {
  IdVector<ValueId, uint8_t> isValueUsed(function.valueCount());
  IdVector<BlockId, uint8_t> isBlockUsed(function.blockCount());
  uint32_t position = 0;
  for (BlockId id : function.blocks()) {
    isBlockUsed[id] = true;
    blockPositions_[id] = position++;
    for (const Instruction& each : function.block(id).instructions()) {
      for (const Operand& operand : each.operands()) {
        if (operand.isValue()) mark(isValueUsed, operand.value());
        if (operand.isSlot()) mark(isSlotUsed_, operand.slot());
        if (operand.is(OperandFlag::InSlot)) mark(isSlotUsed_, operand.spillSlot());
      }
      if (function.info(each).meaning != Opcode::Call) continue;
      for (SlotId root : function.siteOf(each).roots) mark(isSlotUsed_, root);
    }
  }
  std::ranges::sort(references_, {}, placeOf);
  valueNames_ = chooseNames(isValueUsed, "", [&](ValueId id) {
    return function.valueNames.contains(id) ? function.valueNames[id] : "";
  });
  slotNames_ = chooseNames(isSlotUsed_, "", [&](SlotId id) { return function.slots[id].name; });
  blockNames_ =
      chooseNames(isBlockUsed, "b", [&](BlockId id) { return wantedBlockName(function, id); });
}

std::string FunctionPrinter::value(ValueId id) const { return '%' + nameOrId(valueNames_, "", id); }
std::string FunctionPrinter::slot(SlotId id) const { return '$' + nameOrId(slotNames_, "", id); }
std::string FunctionPrinter::block(BlockId id) const { return nameOrId(blockNames_, "b", id); }

bool FunctionPrinter::isReference(const Operand& place) const {
  return std::ranges::binary_search(references_, placeOf(place), {}, placeOf);
}

std::string FunctionPrinter::blockHeader(BlockId id) const {
  const Block& described = function_.block(id);
  std::string text = block(id) + ':';
  if (described.label) append(text, " label ", symbolName(function_.module(), described.label));
  if (described.isAligned) text += " aligned";
  if (const LoopFacts& facts = described.loopFacts; facts != LoopFacts()) {
    append(text, ' ', syntax::kLoopRoles[unsigned(facts.role)]);
    if (facts.greatestTripCount) append(text, " trips ", unsigned{facts.greatestTripCount});
    if (facts.safeDistance) append(text, " safe ", unsigned{facts.safeDistance});
  }
  if (described.initiationInterval) append(text, " ii ", described.initiationInterval);
  return text;
}

bool FunctionPrinter::headerNamesParameters() const {
  if (function_.form != Form::Generic || !function_.entry()) return false;
  const Instruction* first = function_.block(function_.entry()).first;
  const Signature& declared = *function_.signature;
  uint32_t hidden = declared.returnsAggregate();
  if (!first || first->opcode != Opcode::Parameters ||
      first->defCount != hidden + declared.parameters.size()) {
    return false;
  }
  for (uint32_t i = hidden; i < first->defCount; ++i) {
    if (first->def(i).type != declared.parameters[i - hidden].type) return false;
  }
  return true;
}

std::string FunctionPrinter::signature() const {
  const Signature& declared = *function_.signature;
  bool isNamed = headerNamesParameters();
  auto nameOfDef = [&](uint32_t index) {
    return isNamed ? value(function_.parameters().def(index).value()) + ':' : "";
  };

  std::string text = "(";
  Separator comma;
  uint32_t def = declared.returnsAggregate();
  for (const Parameter& parameter : declared.parameters) {
    bool isMarked = isNamed && isReference(function_.parameters().def(def));
    append(text, comma(), nameOfDef(def++), isMarked ? "ref" : parameterType(parameter),
           parameterWords(parameter));
  }
  if (declared.isVariadic) append(text, comma(), "...");
  text += ')';
  if (declared.results.empty()) return text;
  return concat(text, " -> ", declared.returnsAggregate() ? nameOfDef(0) : "",
                resultList(declared));
}

std::string FunctionPrinter::frame() const {
  const Frame& described = function_.frame;
  std::string text = described.usesFramePointer ? " pointer" : "";
  if (described.size) append(text, " size ", described.size);
  if (described.alignment != Frame().alignment) append(text, " align ", described.alignment);
  if (!described.savedRegisters.empty()) {
    append(text, " saves", registerList(function_.target(), described.savedRegisters));
  }
  if (!text.empty()) text = concat("  frame", text, '\n');

  for (uint32_t i = 0; i < function_.slots.size(); ++i) {
    const Slot& each = function_.slots[SlotId(i)];
    if (!isSlotUsed_[SlotId(i)]) continue;
    append(text, "  slot ", slot(SlotId(i)), " size ", each.size, " align ", each.alignment);
    if (each.kind != SlotKind::Local) append(text, ' ', kSlotKinds[size_t(each.kind)]);
    if (each.contents != SlotContents::Scalars) {
      append(text, ' ', kSlotContents[size_t(each.contents)]);
    }
    if (isReference(Operand::ofSlot(SlotId(i)))) text += " ref";
    if (each.cleanup) append(text, " cleanup ", symbolName(function_.module(), each.cleanup));
    if (each.outerCleanup) append(text, " then ", slot(each.outerCleanup));
    if (each.offset || function_.form == Form::Framed) append(text, " offset ", each.offset);
    if (each.scope) append(text, " scope ", each.scope.begin, " to ", each.scope.end);
    if (each.scope.depth) append(text, " depth ", each.scope.depth);
    text += '\n';
  }
  return text;
}

std::string FunctionPrinter::header() const {
  const Module& module = function_.module();
  std::string text = concat("function ", symbolName(module, function_.symbol), signature(),
                            symbolAttributes(module.symbol(function_.symbol)));
  if (function_.inlining != Inlining::Default) {
    append(text, " inline ", kInlinings[size_t(function_.inlining)]);
  }
  for (unsigned bit = 0; bit < std::size(kFunctionFlagWords); ++bit) {
    if (function_.is(FunctionFlag(1U << bit))) append(text, ' ', kFunctionFlagWords[bit]);
  }
  if (!function_.features().empty()) append(text, " features(", namesOf(function_.features()), ')');
  if (function_.form != Form::Generic) append(text, ' ', kForms[size_t(function_.form)]);
  append(text, locationText(function_, function_.location, options_), " {\n", frame());

  std::vector<SymbolId> placed;
  for (BlockId id : function_.blocks()) placed.push_back(function_.block(id).label);
  std::sort(placed.begin(), placed.end());
  for (SymbolId label : function_.labels) {
    if (std::binary_search(placed.begin(), placed.end(), label)) continue;
    append(text, "  label ", symbolName(module, label), '\n');
  }
  return text;
}

std::string printFunction(const Function& function, PrintOptions options) {
  FunctionPrinter printer(function, options);
  const Instruction* implied = printer.headerNamesParameters() ? &function.parameters() : nullptr;
  std::string text = '\n' + printer.header();
  for (BlockId block : function.blocks()) {
    append(text, printer.blockHeader(block), '\n');
    for (const Instruction& instruction : function.block(block).instructions()) {
      if (&instruction != implied) append(text, "  ", printer.instruction(instruction), '\n');
    }
  }
  return text + "}\n";
}

}  // namespace minicc
