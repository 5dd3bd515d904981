// Reads all of a function but its instructions, and joins its blocks.

#include <algorithm>
#include <map>

#include "mir/ir/builder.h"
#include "mir/ir/edges.h"
#include "mir/support/text.h"
#include "mir/text/read/function_reader.h"
#include "mir/text/syntax.h"

namespace minicc::syntax {

std::unique_ptr<Function> FunctionReader::read() {
  Module& module = reader_.module;
  Location location = scanner_.peek().location;
  SymbolId symbol = reader_.readSymbolDefinition(SymbolKind::Function);
  auto function = std::make_unique<Function>(module, symbol, module.keep(Signature()));
  function_ = function.get();
  function_->location = location;
  readSignature();
  readAttributes();

  scanner_.expect("{");
  scanner_.expect(TokenKind::LineEnd);
  while (!scanner_.accept("}")) {
    readLine();
    scanner_.expect(TokenKind::LineEnd);
  }

  checkBlockIsFilled();
  addParameters();
  for (const PendingTerminator& terminator : terminators_) addEdges(terminator);
  for (const PendingPhi& phi : phis_) fillPhi(phi);
  settleTypes();
  return function;
}

void FunctionReader::readSignature() {
  auto acceptName = [&] {
    if (!scanner_.sees(TokenKind::Value)) return function_->newValue(Type::None).value();
    ValueId value = valueNamed(scanner_.take());
    scanner_.expect(":");
    return value;
  };
  std::vector<Parameter> parameters;
  std::vector<Parameter> results;
  bool isVariadic = false;
  scanner_.expect("(");
  for (bool more = !scanner_.sees(")"); more; more = scanner_.accept(",")) {
    isVariadic = scanner_.accept("...");
    if (isVariadic) break;
    if (scanner_.sees(TokenKind::Value)
            ? !scanner_.sees(":", 1)
            : scanner_.sees(TokenKind::Value, 1) || scanner_.sees(":", 1))
      fail(scanner_.peek(), "a parameter is written as in %x:i64");
    ValueId value = acceptName();
    if (scanner_.sees("ref")) function_->references.push_back(Operand::ofValue(value, Type::I64));
    parameters.push_back(reader_.readParameter());
    parameters_.push_back(Operand::ofValue(value, parameters.back().type));
  }
  scanner_.expect(")");
  if (scanner_.sees(":") || typeNamed(scanner_.peek().text) != Type::None)
    scanner_.expected("'->' before the type of the result");
  if (scanner_.accept("->")) {
    if (scanner_.sees("void")) fail(scanner_.peek(), "a function with no result has no '->'");
    const Token& start = scanner_.peek();
    ValueId address = acceptName();
    results = reader_.readResults();
    if (results[0].aggregate) {
      parameters_.insert(parameters_.begin(), Operand::ofValue(address, Type::I64));
    } else if (start.kind == TokenKind::Value) {
      fail(start, "only an aggregate result has a name: that of its address");
    }
  }
  for (const Operand& parameter : parameters_) noteType(parameter);
  function_->signature = &reader_.module.keep(Signature{parameters, results, isVariadic});
}

void FunctionReader::readAttributes() {
  while (!scanner_.sees("{") && !scanner_.seesEnd()) {
    if (scanner_.accept("inline")) {
      if (!scanner_.acceptOneOf(kInlinings, function_->inlining)) {
        scanner_.expected("'hint', 'always' or 'never'");
      }
    } else if (unsigned bit = 0; scanner_.acceptOneOf(kFunctionFlagWords, bit)) {
      function_->flags.set(FunctionFlag(1U << bit));
    } else if (scanner_.accept("features")) {
      readFeatures();
    } else if (scanner_.sees("at")) {
      function_->location = function_->sourceOf(readLocation());
    } else if (!scanner_.acceptOneOf(kForms, function_->form) &&
               !reader_.acceptSymbolAttribute(reader_.module.symbol(function_->symbol))) {
      scanner_.expected("an attribute or '{'");
    }
  }
  Module& module = reader_.module;
  if (function_->is(FunctionFlag::InlineOnly)) module.symbol(function_->symbol).isDefined = false;
  module.hasAlwaysInline |= function_->inlining == Inlining::Always;
}

void FunctionReader::readFeatures() {
  scanner_.expect("(");
  do {
    const FeatureInfo* feature = findFeature(scanner_.peek().text);
    if (!feature) scanner_.expected("a feature such as avx2");
    scanner_.take();
    function_->setFeatures(withFeature(function_->features(), *feature));
  } while (scanner_.accept(","));
  scanner_.expect(")");
}

void FunctionReader::readLine() {
  bool startsItem =
      (scanner_.sees("function") || scanner_.sees("data")) && scanner_.sees(TokenKind::Symbol, 1);
  if (startsItem || scanner_.sees(TokenKind::End) ||
      (scanner_.sees("declare") && !scanner_.sees(":", 1))) {
    fail(scanner_.peek(), concat("the function ", symbolName(reader_.module, function_->symbol),
                                 " lacks its closing '}'"));
  }
  if (scanner_.sees(TokenKind::Number) && scanner_.sees(":", 1))
    fail(scanner_.peek(), "the name of a block cannot start with a digit");
  if (scanner_.sees(TokenKind::Word) && scanner_.sees(":", 1) &&
      !scanner_.sees(TokenKind::Value, 2)) {
    startBlock(&scanner_.take());
    scanner_.expect(":");
    readBlockAttributes(function_->block(block_));
  } else if (scanner_.accept("slot")) {
    readSlot();
  } else if (scanner_.accept("frame")) {
    readFrame();
  } else if (scanner_.accept("label")) {
    readLabel();
  } else {
    if (!block_) startBlock(nullptr);
    readInstruction();
  }
}

void FunctionReader::readFrame() {
  Frame& frame = function_->frame;
  while (!scanner_.sees(TokenKind::LineEnd)) {
    if (scanner_.accept("pointer")) {
      frame.usesFramePointer = true;
    } else if (scanner_.accept("size")) {
      frame.size = scanner_.count(INT32_MAX);
    } else if (scanner_.accept("align")) {
      frame.alignment = scanner_.alignment();
    } else if (scanner_.accept("saves")) {
      frame.savedRegisters = reader_.readRegisterList();
    } else {
      scanner_.expected("'pointer', 'size', 'align' or 'saves'");
    }
  }
}

void FunctionReader::readSlot() {
  const Token& name = scanner_.expect(TokenKind::Slot);
  Slot slot{.name = function_->arena().copy(name.text.substr(1))};
  scanner_.expect("size");
  slot.size = scanner_.count(kLargestSize);
  // By default, as well aligned as any scalar that divides it.
  slot.alignment = 1U << std::countr_zero(slot.size | sizeof(uint64_t));
  readSlotAttributes(slot, SlotId(function_->slots.size()));
  if (!slots_.emplace(name.text, function_->slots.add(slot)).second) {
    fail(name, concat("slot ", name.text, " is defined twice"));
  }
}

void FunctionReader::readSlotAttributes(Slot& slot, SlotId id) {
  while (!scanner_.seesEnd()) {
    if (scanner_.accept("align")) {
      slot.alignment = scanner_.alignment();
    } else if (scanner_.accept("offset")) {
      slot.offset = scanner_.number().as(Type::I32).number;
    } else if (scanner_.accept("scope")) {
      slot.scope.begin = scanner_.count(INT32_MAX - 1);
      scanner_.expect("to");
      slot.scope.end = scanner_.count(INT32_MAX, slot.scope.begin + 1);
      if (scanner_.accept("depth")) slot.scope.depth = scanner_.count(INT16_MAX);
    } else if (scanner_.accept("ref")) {
      function_->references.push_back(Operand::ofSlot(id));
    } else if (scanner_.accept("cleanup")) {
      slot.cleanup = reader_.readSymbolUse(true);
      if (!scanner_.accept("then")) continue;
      const Token& name = scanner_.peek();
      SlotId outer = readCleanupUse();
      if (outer >= id) fail(name, "the cleanup that runs next must belong to an earlier slot");
      slot.outerCleanup = outer;
    } else if (!scanner_.acceptOneOf(kSlotKinds, slot.kind) &&
               !scanner_.acceptOneOf(kSlotContents, slot.contents)) {
      scanner_.expected(
          "'align', 'offset', 'spill', 'incoming', 'outgoing', 'array', 'buffer', 'scope', 'ref' "
          "or "
          "'cleanup'");
    }
  }
}

SlotId FunctionReader::readSlotUse() {
  const Token& name = scanner_.expect(TokenKind::Slot);
  auto entry = slots_.find(name.text);
  if (entry == slots_.end()) fail(name, concat("slot ", name.text, " is not defined above"));
  return entry->second;
}

SlotId FunctionReader::readCleanupUse() {
  const Token& name = scanner_.peek();
  SlotId slot = readSlotUse();
  if (!function_->slots[slot].cleanup) fail(name, concat("slot ", name.text, " has no cleanup"));
  return slot;
}

std::span<const SlotId> FunctionReader::readRoots() {
  std::vector<SlotId> roots;
  scanner_.expect("(");
  do {
    const Token& name = scanner_.peek();
    const Slot& slot = function_->slots[roots.emplace_back(readSlotUse())];
    if (slot.size != sizeOf(Type::I64) || slot.kind != SlotKind::Local || slot.scope)
      fail(name, "a root must be a plain slot of 8 bytes");
  } while (scanner_.accept(","));
  scanner_.expect(")");
  return reader_.module.keep(roots);
}

SymbolId FunctionReader::readLabel() {
  if (function_->is(FunctionFlag::InlineOnly))
    fail(scanner_.peek(), "an 'inline_only' function can have no labels");
  SymbolId label = reader_.readSymbolDefinition(SymbolKind::Label);
  reader_.module.symbol(label).linkage = Linkage::Private;
  function_->labels.push_back(label);
  return label;
}

void FunctionReader::readBlockAttributes(Block& block) {
  while (!scanner_.seesEnd()) {
    if (scanner_.accept("label")) {
      block.label = readLabel();
    } else if (scanner_.accept("aligned")) {
      block.isAligned = true;
    } else if (LoopFacts& facts = block.loopFacts;
               scanner_.acceptOneOf(syntax::kLoopRoles, facts.role)) {
      if (scanner_.accept("trips")) facts.greatestTripCount = scanner_.count(UINT8_MAX, 1);
      if (scanner_.accept("safe")) facts.safeDistance = scanner_.count(UINT8_MAX, 1);
    } else if (scanner_.sees("ii")) {
      const Token& keyword = scanner_.take();
      if (function_->form != Form::Selected)
        fail(keyword, "only selected code can have a schedule");
      function_->placements.grow(1);  // marks the function as having a schedule
      block.initiationInterval = scanner_.count(INT16_MAX, 1);
    } else {
      scanner_.expected("'label', 'aligned', 'ii', a loop's role or the end of the line");
    }
  }
}

// The verifier could not say where an empty block is.
void FunctionReader::checkBlockIsFilled() const {
  if (!blockName_ || function_->block(block_).first) return;
  fail(*blockName_, concat("block '", blockName_->text,
                           "' is empty; blocks do not fall through, so end it with 'jump' or "
                           "another terminator"));
}

// The first block needs no header.
void FunctionReader::startBlock(const Token* name) {
  std::string_view text = name ? name->text : "entry";
  if (isReservedWord(text)) fail(*name, concat("'", text, "' cannot be the name of a block"));
  checkBlockIsFilled();
  blockName_ = name;
  block_ = function_->newBlock();
  function_->block(block_).name = function_->arena().copy(text);
  if (!blocks_.emplace(text, block_).second) {
    fail(*name, concat("block '", text, "' is defined twice"));
  }
}

// at "inner.h":3:5 in @inlined at "a.c":9:1
Location FunctionReader::readLocation() {
  std::vector<InlinedLocation> chain;
  Location location;
  while (!location && scanner_.accept("at")) {
    std::string file = scanner_.string();
    scanner_.expect(":");
    uint32_t line = scanner_.count(INT32_MAX, 1);
    uint32_t column = scanner_.accept(":") ? scanner_.count(INT32_MAX) : 0;
    location = reader_.locationAt(file, line, column);
    if (scanner_.accept("in")) {
      chain.push_back({std::exchange(location, {}), {}, reader_.readSymbolUse(true)});
    }
  }
  for (; !chain.empty(); chain.pop_back()) {
    chain.back().callSite = location;
    location = function_->addInlinedLocation(chain.back());
  }
  return location;
}

ValueId FunctionReader::valueNamed(const Token& name) {
  ValueId& value = values_[name.text];
  if (!value) {
    value = function_->newValue(Type::None).value();
    function_->valueNames.grow(function_->valueCount());
    function_->valueNames[value] = function_->arena().copy(name.text.substr(1));
  }
  return value;
}

// After allocation a value has many definitions, and some may move only its low part.
void FunctionReader::noteType(const Operand& def) {
  if (sizeOf(def.type) > sizeOf(function_->typeOf(def.value()))) {
    function_->setType(def.value(), def.type);
  }
}

BlockId FunctionReader::blockNamed(const Token& name) const {
  auto entry = blocks_.find(name.text);
  if (entry == blocks_.end()) fail(name, concat("there is no block '", name.text, "'"));
  return entry->second;
}

void FunctionReader::addParameters() {
  if (!block_) startBlock(nullptr);
  Instruction* first = function_->block(function_->entry()).first;
  if (first && first->opcode == Opcode::Parameters) return;
  Builder builder(*function_, function_->entry(), function_->location);
  if (first) builder.moveBefore(*first);
  builder.add(Opcode::Parameters, Type::None, parameters_, std::span<const Operand>());
}

// Cases that name the same block share an edge, unless they say which edge they mean.
void FunctionReader::addEdges(const PendingTerminator& terminator) {
  Instruction& instruction = *terminator.instruction;
  const auto& successors = function_->blockOf(instruction).successors;
  bool sharesEdges = hasCases(function_->info(instruction));
  std::map<BlockId, std::vector<uint32_t>> edgesTo;
  std::vector<uint32_t> edgeOfName;
  for (auto [name, rank] : terminator.successors) {
    BlockId target = blockNamed(*name);
    std::vector<uint32_t>& edges = edgesTo[target];
    if (rank >= terminator.successors.size()) fail(*name, "there are not so many edges");
    if (!sharesEdges) rank = edges.size();
    while (edges.size() <= rank) {
      edges.push_back(successors.size());
      addEdge(*function_, instruction.block, target);
    }
    edgeOfName.push_back(edges[rank]);
  }
  for (Operand& use : instruction.uses()) {
    if (use.kind == OperandKind::Case) use.id = edgeOfName[use.id];
  }
}

// An edge that the phi does not mention is left with no operand, for the verifier to report.
void FunctionReader::fillPhi(const PendingPhi& pending) {
  Instruction& phi = *pending.instruction;
  const Block& block = function_->blockOf(phi);
  function_->resize(phi, phi.defCount + block.predecessors.size());
  std::ranges::fill(phi.uses(), Operand());

  // addEdges went through the blocks in order, so the predecessors are sorted.
  for (const ParsedOperand& parsed : pending.operands) {
    const Token& name = *parsed.edge.block;
    auto edges = std::ranges::equal_range(block.predecessors, blockNamed(name), {}, &Edge::block);
    if (parsed.edge.rank >= edges.size()) {
      fail(name, concat("there is no ", edges.empty() ? "" : "such ", "edge from '", name.text,
                        "' to '", block.name, "'"));
    }
    uint32_t index = edges.begin() - block.predecessors.begin() + parsed.edge.rank;
    if (phi.use(index)) fail(name, concat("the phi already has an operand from '", name.text, "'"));
    phi.use(index) = settle(parsed, phi, false, index);
  }
}

void FunctionReader::settleTypes() {
  for (BlockId block : function_->blocks()) {
    for (Instruction& instruction : function_->block(block).instructions()) {
      for (Operand& use : instruction.uses()) {
        if (!use.isValue()) continue;
        if (function_->typeOf(use.value()) == Type::None) {  // nothing defines it
          function_->setType(use.value(), use.type == Type::None ? Type::I64 : use.type);
        }
        if (use.type == Type::None) use.type = function_->typeOf(use.value());
      }
    }
  }
  for (PendingCall& call : calls_) {
    std::span<const Operand> arguments = call.instruction->uses().last(call.parameters.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (!call.parameters[i].aggregate) call.parameters[i].type = arguments[i].type;
    }
    Signature signature{call.parameters, call.results, call.isVariadic, call.isError,
                        call.diagnostic};
    function_->callSites[call.instruction->detail].signature = &reader_.module.keep(signature);
  }
}

}  // namespace minicc::syntax
