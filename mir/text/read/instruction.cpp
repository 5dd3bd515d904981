// Reads one instruction: `results = opcode condition type operands, successors attributes`. Whether
// the operands suit the opcode is for the verifier to say.

#include <algorithm>

#include "mir/support/split.h"
#include "mir/support/text.h"
#include "mir/text/read/function_reader.h"
#include "mir/text/syntax.h"

namespace minicc::syntax {

namespace {

// The ranges of the fields of a MemoryAccess.
constexpr uint32_t kLargestAccessAlignment = 1 << 7;
constexpr uint32_t kLargestAliasType = (1 << 11) - 1;
constexpr uint32_t kLargestBase = (1 << 12) - 1;

/// Words of other compilers' languages.
constexpr std::pair<std::string_view, std::string_view> kForeignOpcodes[] = {
    {"ret", "write 'return'"},
    {"br", "write 'jump' or 'branch'"},
    {"jmp", "write 'jump'"},
    {"const", "write 'copy', or use the number as an operand"},
    {"mov", "write 'copy'"},
    {"div", "write 'sdiv', 'udiv' or 'fdiv'"},
    {"rem", "write 'srem' or 'urem'"},
    {"shr", "write 'ashr' or 'lshr'"},
    {"icmp", "write 'cmp'"},
    {"fcmp", "write 'cmp'"},
    {"getelementptr", "write 'ptradd', with an offset in bytes"},
    {"tail", "it goes after the call's arguments"},
    {"musttail", "it goes after the call's arguments"}};

Operand blank(OperandKind kind) {
  Operand operand;
  operand.kind = kind;
  return operand;
}

}  // namespace

void FunctionReader::readInstruction() {
  const Token& start = scanner_.peek();
  defs_.clear();
  uses_.clear();
  successors_.clear();
  if (!given_ && seesOperand()) {
    do {
      const Token& def = scanner_.peek();
      if (!defs_.emplace_back(readOperand()).operand.isValue()) {
        fail(def, "a result must be a value such as %x");
      }
    } while (scanner_.accept(","));
    if (scanner_.sees("-")) fail(scanner_.peek(), "a name is made of letters, digits, '_' and '.'");
    scanner_.expect("=");
  }
  const Token& opcode = scanner_.peek();
  const OpcodeInfo& info = readOpcode();
  Condition condition = info.is(Trait::Conditional) ? readCondition() : Condition::Eq;
  Type type = info.name == opcode.text ? readType(info) : Type::V128;
  given_ ? takeGivenOperands(info, opcode) : readUses(info);
  if (info.family == Family::Question) function_->flags.set(FunctionFlag::Unsettled);

  bool isPhi = info.opcode == Opcode::Phi;
  Instruction& instruction =
      function_->create(info.opcode, type, defs_.size(), isPhi ? 0 : uses_.size());
  instruction.condition = condition;
  instruction.location = given_ ? given_->location : start.location;
  if (type == Type::None) instruction.type = inferType(instruction, opcode);
  fillDefs(instruction, start);
  if (!isPhi) fillUses(instruction);
  readInstructionAttributes(instruction, {}, {});
  function_->append(instruction, block_);

  if (isPhi) phis_.push_back({&instruction, uses_});
  if (!successors_.empty()) terminators_.push_back({&instruction, successors_});
  if (info.opcode == Opcode::InlineAsm) instruction.detail = function_->inlineAsms.size() - 1;
  if (info.opcode == Opcode::Call || info.opcode == Opcode::VaArg) {
    PendingCall& call = calls_.back();
    call.instruction = &instruction;
    if (!call.results.empty()) return;
    for (const Operand& def : instruction.defs()) call.results.push_back({def.type});
  }
}

const OpcodeInfo& FunctionReader::readOpcode() {
  if (!defs_.empty() && seesOperand())
    fail(scanner_.peek(), "expected an opcode; 'copy' gives an operand another name");
  if (!scanner_.sees(TokenKind::Word)) scanner_.expected("an opcode");
  const Token& name = scanner_.take();
  const OpcodeInfo* info = reader_.opcodeNamed(name.text);
  if (!info) info = readOldSpelling(name.text);
  if (info) return *info;
  if (scanner_.sees("=")) fail(name, concat("a value's name starts with '%': %", name.text));
  for (auto [foreign, advice] : kForeignOpcodes) {
    if (foreign == name.text) fail(name, concat("unknown opcode '", name.text, "'; ", advice));
  }
  fail(name, concat("unknown opcode '", name.text, "'"));
}

/// All that were renamed work on a V128. This takes their condition and type too.
const OpcodeInfo* FunctionReader::readOldSpelling(std::string_view name) {
  if (name == "v.load" || name == "v.store") {
    scanner_.acceptType();
    return reader_.opcodeNamed(name.substr(2));
  }
  for (auto [old, now] : function_->target().oldSpellings) {
    std::vector<std::string_view> words = split(old, ' ');
    if (words[0] != name || (words.size() > 1 && !scanner_.accept(words[1]))) continue;
    Type lanes = scanner_.acceptType();
    if (!kScalars.contains(lanes)) break;
    return reader_.opcodeNamed(concat("x86.", split(now, ' ')[unsigned(lanes) - 1]));
  }
  return nullptr;
}

Type FunctionReader::readType(const OpcodeInfo& info) {
  if (info.opcode == Opcode::Jump) return Type::None;  // Its block may be called like a type.
  const Token& word = scanner_.peek();
  Type type = scanner_.acceptType();
  if (type != Type::None && info.opcode == Opcode::Call)
    fail(word, concat("a call's type goes after its result, as in '%x:", word.text, " = call'"));
  bool isBeforeOperand = scanner_.sees(TokenKind::Value, 1) || scanner_.sees("[", 1);
  if (type == Type::None && word.kind == TokenKind::Word && !seesOperand() && isBeforeOperand)
    scanner_.expectType();
  return type;
}

Condition FunctionReader::readCondition() {
  for (unsigned i = 0; i < kConditionCount; ++i) {
    if (scanner_.accept(nameOf(Condition(i)))) return Condition(i);
  }
  scanner_.expected("a condition such as eq, slt, ult or flt");
}

void FunctionReader::readUses(const OpcodeInfo& info) {
  if (info.opcode == Opcode::Phi) return readPhiOperands();
  if (info.opcode == Opcode::Call || info.opcode == Opcode::VaArg) return readCall(info.opcode);
  if (info.opcode == Opcode::InlineAsm) readInlineAsm();
  if (info.opcode == Opcode::Jump && seesOperand() && scanner_.sees(TokenKind::LineEnd, 1))
    scanner_.expected("the name of a block, which starts with a letter");

  bool hasSuccessors = info.is(Trait::Terminator) && info.meaning != Opcode::Return &&
                       info.opcode != Opcode::Trap && info.opcode != Opcode::Unreachable;
  for (bool more = hasSuccessors || seesOperand(); more; more = scanner_.accept(",")) {
    if (hasSuccessors && !seesOperand()) {
      successors_.push_back(readEdgeName());
    } else if (scanner_.accept("[")) {
      readAddress();
    } else {
      bool isCallee = uses_.empty() && info.is(Trait::Opaque) && info.is(Trait::Variadic);
      ParsedOperand& use = uses_.emplace_back(readOperand(isCallee));
      if (!hasCases(info) || !use.operand.isImmediate() || !scanner_.accept("->")) continue;
      if (info.opcode == Opcode::Switch && successors_.empty()) {
        fail(*use.number.token, "the default block comes before the cases");
      }
      use.operand.kind = OperandKind::Case;
      use.operand.id = successors_.size();
      successors_.push_back(readEdgeName());
    }
  }
  if (info.opcode == Opcode::InlineAsm) readClobbers();
}

void FunctionReader::readClobbers() {
  if (scanner_.accept("clobbers"))
    function_->inlineAsms.back().clobbers = reader_.readRegisterList();
}

void FunctionReader::readPhiOperands() {
  for (bool more = seesOperand(); more; more = scanner_.accept(",")) {
    ParsedOperand& use = uses_.emplace_back(readOperand());
    scanner_.expect("from");
    use.edge = readEdgeName();
  }
}

// A call states its signature through its operands.
void FunctionReader::readCall(Opcode opcode) {
  PendingCall& call = calls_.emplace_back();
  uses_.push_back(readOperand(opcode == Opcode::Call));
  if (opcode == Opcode::Call) {
    scanner_.expect("(");
    for (bool more = !scanner_.sees(")"); more; more = scanner_.accept(",")) {
      call.isVariadic = scanner_.accept("...");
      if (call.isVariadic) break;
      uses_.push_back(readOperand());
      Parameter& parameter = call.parameters.emplace_back();
      if (scanner_.accept(":")) parameter.aggregate = &reader_.readAggregate();
      reader_.readParameterWords(parameter);
    }
    scanner_.expect(")");
  }
  if (!scanner_.accept("->")) return;
  if (seesOperand()) {
    uses_.insert(uses_.begin() + 1, readOperand());
    scanner_.expect(":");
  }
  call.results = reader_.readResults();
}

void FunctionReader::readInlineAsm() {
  InlineAsm& assembly = function_->inlineAsms.emplace_back();
  assembly.text = scanner_.string();
  if (!scanner_.accept("(")) return;
  for (bool more = !scanner_.sees(")"); more; more = scanner_.accept(",")) {
    assembly.constraints.push_back(scanner_.string());
  }
  scanner_.expect(")");
}

bool FunctionReader::seesOperand() const {
  const Token& next = scanner_.peek();
  switch (next.kind) {
    case TokenKind::Word:
      return scanner_.sees(":", 1) ||
             (isReservedWord(next.text) && typeNamed(next.text) == Type::None);
    case TokenKind::Punctuation: return next.text == "[" || next.text == "-";
    default: return next.kind <= TokenKind::Number;
  }
}

FunctionReader::EdgeName FunctionReader::readEdgeName() {
  if (!scanner_.sees(TokenKind::Word)) scanner_.expected("the name of a block");
  const Token& name = scanner_.take();
  return {&name, scanner_.accept("#") ? uint32_t(scanner_.count(INT32_MAX)) : 0};
}

FunctionReader::ParsedOperand FunctionReader::readOperand(bool isCallee) {
  ParsedOperand parsed = readBareOperand(isCallee);
  if (scanner_.sees("{", 1) || !scanner_.accept(":")) return parsed;
  parsed.isReference = scanner_.accept("ref");
  parsed.operand.type = parsed.isReference ? Type::I64 : scanner_.expectType();
  return parsed;
}

FunctionReader::ParsedOperand FunctionReader::readBareOperand(bool isCallee) {
  auto seesPlace = [&](size_t ahead) {
    return scanner_.sees(":", ahead + 1) && scanner_.sees(TokenKind::Value, ahead + 2);
  };

  if (scanner_.seesNumber()) return {blank(OperandKind::Immediate), scanner_.number()};
  if (scanner_.sees(TokenKind::Symbol)) {
    SymbolId symbol = reader_.readSymbolUse(isCallee);
    return {Operand::ofSymbol(symbol, scanner_.offset())};
  }
  if (scanner_.sees(TokenKind::Slot) && !seesPlace(0)) {
    SlotId slot = readSlotUse();
    return {Operand::ofSlot(slot, scanner_.offset())};
  }
  bool marksValue = scanner_.sees(TokenKind::Value, 1) || seesPlace(1) || scanner_.sees("kill", 1);
  if (!marksValue && scanner_.accept("undef")) return {Operand::undef(Type::None)};

  Operand value = blank(OperandKind::Value);
  for (bool more = true; std::exchange(more, false);) {
    for (auto [word, flag] : kOperandWords) {
      if (!scanner_.accept(word)) continue;
      value.flags.set(flag);
      more = true;
    }
  }
  if (seesPlace(0)) {
    if (scanner_.sees(TokenKind::Slot)) {
      value.number = readSlotUse().index();
      value.flags.set(OperandFlag::InSlot);
    } else {
      value.reg = reader_.readRegister();
    }
    scanner_.expect(":");
  }
  if (scanner_.sees(TokenKind::String)) fail(scanner_.peek(), "a string must be in 'data'");
  if (typeNamed(scanner_.peek().text) != Type::None)
    fail(scanner_.peek(), "an operand's type comes after it, as in 1:i32");
  if (isCallee && scanner_.sees(TokenKind::Word)) scanner_.expected("a function such as @f");
  if (!scanner_.sees(TokenKind::Value)) scanner_.expected("an operand");
  const Token& name = scanner_.take();
  value.id = valueNamed(name).index();
  return {.operand = value, .name = &name};
}

// [base + index * scale + offset]
void FunctionReader::readAddress() {
  size_t base = uses_.size();
  if (scanner_.accept("literal")) {
    uses_.push_back({Operand::ofLiteral(0), scanner_.number()});
    return scanner_.expect("]");
  }
  uses_.push_back(readBareOperand());
  if (uses_[base].operand.isImmediate()) uses_[base] = {uses_[base].number.as(Type::I64)};
  int64_t offset = scanner_.offset();
  if (scanner_.accept("+")) {
    const Token& start = scanner_.peek();
    Operand& index = uses_.emplace_back(readBareOperand()).operand;
    if (!index.isValue()) fail(start, "an index must be a value");
    index.flags.set(OperandFlag::Index);
    index.number = scanner_.accept("*") ? scanner_.integer() : 1;
    index.type = Type::I64;
  }
  uses_[base].operand = uses_[base].operand.at(offset).at(scanner_.offset()).withType(Type::I64);
  scanner_.expect("]");
}

/// Type::None for a value that is defined further down, and for a constant that states no type.
Type FunctionReader::knownType(const ParsedOperand& parsed) const {
  const Operand& operand = parsed.operand;
  if (operand.type != Type::None || !operand.isValue()) return operand.type;
  return function_->typeOf(operand.value());
}

/// Where a type is missing, the cause may be a value that nothing defines.
void FunctionReader::blameUntypedUse() const {
  for (const ParsedOperand& use : uses_) {
    if (!use.name || knownType(use) != Type::None) continue;
    // The results of an instruction stand before its "=".
    bool isMentioned = false;
    const Token* at = use.name + 1;
    for (; at->kind != TokenKind::End && at->text != "function"; ++at) {
      isMentioned = at->text == use.name->text || (isMentioned && at->kind != TokenKind::LineEnd);
      if (isMentioned && at->text == "=") break;
    }
    if (at->text != "=") fail(*use.name, concat(use.name->text, " is never defined"));
    fail(*use.name, concat(use.name->text, " is defined only further down; if that is meant, ",
                           "write its type here, as in ", use.name->text, ":i64"));
  }
}

Type FunctionReader::inferType(const Instruction& instruction, const Token& opcode) const {
  const OpcodeInfo& info = function_->info(instruction);
  for (Type only : {Type::None, Type::I16, Type::I64, Type::V128, Type::V256}) {
    if (info.types == only) return only;
  }
  for (bool isDef : {true, false}) {
    uint32_t index = 0;
    for (const ParsedOperand& parsed : isDef ? defs_ : uses_) {
      if (parsed.operand.is(OperandFlag::Index)) continue;
      if (Position(*function_, instruction, isDef, index++).followsInstruction() &&
          !parsed.operand.isAddress() && knownType(parsed) != Type::None) {
        return knownType(parsed);
      }
    }
  }
  blameUntypedUse();
  fail(opcode, concat("no operand shows the type of this '", info.name, "'; write it as in '",
                      info.name, info.is(Trait::Conditional) ? " eq" : "",
                      info.types.contains(Type::I64) ? " i64'" : " f64'"));
}

void FunctionReader::fillDefs(Instruction& instruction, const Token& start) {
  for (uint32_t i = 0; i < instruction.defCount; ++i) {
    ParsedOperand& def = defs_[i];
    // These have the type of what they pass on.
    auto takeTypeOfUse = [&](uint32_t index) {
      if (def.operand.type != Type::None || index >= uses_.size()) return;
      def.operand.type = knownType(uses_[index]);
    };
    if (instruction.opcode == Opcode::Rename || instruction.opcode == Opcode::Swap) {
      takeTypeOfUse(i);
    } else if (instruction.opcode == Opcode::Select) {
      takeTypeOfUse(2);
      takeTypeOfUse(3);
    }
    instruction.def(i) = settle(def, instruction, true, i);
    for (Opcode changesType :
         {Opcode::SExt, Opcode::ZExt, Opcode::Trunc, Opcode::FloatResize, Opcode::Bitcast}) {
      if (instruction.opcode == changesType) instruction.def(i).type = def.operand.type;
    }
    if (instruction.def(i).type == Type::None) {
      const OpcodeInfo& info = function_->info(instruction);
      if (i >= info.defs.count && (!info.is(Trait::Variadic) || info.is(Trait::Terminator)))
        fail(start, concat("'", info.name, "' has no ", i == 0 ? "" : "further ", "result"));
      if (given_) fail(start, concat("the type of the result of '", info.name, "' must be given"));
      if (instruction.opcode == Opcode::Select) blameUntypedUse();
      std::string_view name = function_->valueNames[def.operand.value()];
      fail(start, concat("nothing shows the type of %", name, "; write it as in %", name, ":i64"));
    }
    noteType(instruction.def(i));
    if (def.isReference) function_->references.push_back(instruction.def(i).plain());
  }
}

void FunctionReader::fillUses(Instruction& instruction) {
  uint32_t index = 0;
  for (uint32_t i = 0; i < instruction.useCount(); ++i) {
    instruction.use(i) = settle(uses_[i], instruction, false, index);
    if (!uses_[i].operand.is(OperandFlag::Index)) ++index;
  }
}

/// Adds what the text leaves unsaid. A use of a value may still lack its type.
Operand FunctionReader::settle(const ParsedOperand& parsed, const Instruction& instruction,
                               bool isDef, uint32_t index) const {
  Operand operand = parsed.operand;
  if (operand.kind == OperandKind::Literal) {
    Type type = parsed.number.isWhole() ? Type::I64 : instruction.type;
    return Operand::ofLiteral(parsed.number.as(type).number);
  }
  if (operand.is({OperandFlag::Address, OperandFlag::Index})) return operand;

  Position position(*function_, instruction, isDef, index);
  if (operand.type == Type::None) operand.type = position.impliedType(operand.kind);
  if (operand.isValue()) {
    operand.flags.set(position.impliedFlags(operand.reg != Register::None));
    if (operand.reg == Register::None && function_->form == Form::Selected) {
      operand.reg = position.requiredRegister();
    }
    return operand;
  }
  if (operand.type == Type::None) {
    operand.type = parsed.number.token && !parsed.number.isWhole() ? Type::F64 : Type::I64;
  }
  if (parsed.number.token) operand.number = parsed.number.as(operand.type).number;
  return operand;
}

void FunctionReader::readInstructionAttributes(Instruction& instruction, MemoryAccess access,
                                               CallSite site) {
  bool accessesMemory = hasMemoryAccess(*function_, instruction);
  bool isCall = function_->info(instruction).meaning == Opcode::Call;
  while (!scanner_.seesEnd()) {
    unsigned bit = 0;
    if (scanner_.acceptOneOf(kInstructionFlags, bit)) {
      instruction.flags.set(InstructionFlag(1 << bit));
      function_->hasTailCalls |= instruction.isTailCall();
    } else if (Token word = scanner_.peek(); scanner_.accept("stage")) {
      if (function_->block(block_).initiationInterval == 0) {
        fail(word, "a stage needs an interval on its block, as in 'loop: ii 3'");
      }
      function_->placements.grow(function_->instructionCount());
      Placement& placement = function_->placements[instruction.id];
      placement.stage = int16_t(scanner_.count(INT16_MAX));
      scanner_.expect("cycle");
      placement.cycle = int16_t(scanner_.count(INT16_MAX));
    } else if (instruction.opcode == Opcode::Call &&
               (scanner_.sees("error") || scanner_.sees("warning"))) {
      calls_.back().isError = scanner_.take().text == "error";
      calls_.back().diagnostic = scanner_.string();
    } else if (scanner_.sees("at")) {
      instruction.location = readLocation();
    } else if (isCall && scanner_.accept("untracked")) {
      site.isUntracked = true;
    } else if (isCall && scanner_.accept("returns_twice")) {
      site.returnsTwice = true;
    } else if (isCall && scanner_.accept("roots")) {
      site.roots = readRoots();
    } else if (isCall && scanner_.accept("cleanup")) {
      site.cleanup = readCleanupUse();
    } else if (!accessesMemory || !acceptAccessAttribute(access)) {
      scanner_.expected("',', an attribute or the end of the line");
    }
  }
  instruction.setAccess(access);
  if (isCall || instruction.opcode == Opcode::VaArg) function_->setSite(instruction, site);
}

bool FunctionReader::acceptAccessAttribute(MemoryAccess& access) {
  Ordering ordering = Ordering::NotAtomic;
  BaseKind baseKind = BaseKind::Unknown;
  if (scanner_.accept("volatile")) {
    access.isVolatile = true;
  } else if (scanner_.acceptOneOf(kOrderings, ordering)) {
    access.ordering = ordering;
  } else if (scanner_.accept("align")) {
    access.alignmentLog2 = std::countr_zero(scanner_.alignment(kLargestAccessAlignment));
  } else if (scanner_.accept("alias")) {
    access.aliasType = scanner_.count(kLargestAliasType);
  } else if (scanner_.accept("base")) {
    if (!scanner_.acceptOneOf(kBaseKinds, baseKind)) {
      scanner_.expected("'object', 'restrict' or 'parameter'");
    }
    access.baseKind = baseKind;
    access.base = scanner_.count(kLargestBase);
  } else {
    return false;
  }
  return true;
}

}  // namespace minicc::syntax
