// Reads the top level of a file: its version, symbols and data.

#include <algorithm>

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "mir/text/fragments.h"
#include "mir/text/printer.h"
#include "mir/text/read/function_reader.h"
#include "mir/text/reader.h"
#include "mir/text/syntax.h"

namespace minicc {

void readModule(Module& module, SourceManager& sources, const SourceFile& file) {
  syntax::ModuleReader(module, sources, file).read();
}

void checkSymbols(const Module& module) {
  for (uint32_t i = 0; i < module.symbolCount(); ++i) {
    const Symbol& symbol = module.symbol(SymbolId(i));
    auto refuse = [&](std::string_view reason) {
      throw CompileError{symbol.location, concat(syntax::symbolName(module, SymbolId(i)), reason)};
    };
    bool isData = symbol.kind == SymbolKind::Data;
    if (symbol.isThreadLocal && !isData) refuse(" is not data, so it cannot be 'thread'");
    if (symbol.isRetained && symbol.section.empty() && !symbol.aliasOf) {
      refuse(" is 'retained', but names no section");
    }
    bool isZero = isData && symbol.bytes.empty() && symbol.relocations.empty();
    if (symbol.linkage == Linkage::Common && !isZero) refuse(" is 'common', but not 'zero' data");

    const Symbol* target = &symbol;
    for (uint32_t steps = 0; target->aliasOf; target = &module.symbol(target->aliasOf)) {
      if (++steps > module.symbolCount()) refuse(" is an alias in a circle of aliases");
    }
    if (symbol.aliasOf && !target->isDefined) refuse(" is an alias of an undefined symbol");
  }
}

namespace syntax {

namespace {

/// All bytes up to the last that is not zero are held in memory.
constexpr uint64_t kLargestInitializedSize = 1 << 28;

void appendBytes(Symbol& data, std::string_view bytes, const Token& where) {
  if (data.size + bytes.size() > kLargestInitializedSize) {
    fail(where,
         concat("initialized data exceeds the limit of ", kLargestInitializedSize, " bytes"));
  }
  data.bytes.resize(data.size);
  data.bytes.insert(data.bytes.end(), bytes.begin(), bytes.end());
  data.size += bytes.size();
}

}  // namespace

ModuleReader::ModuleReader(Module& module, SourceManager& sources, const SourceFile& file)
    : module(module), sources(sources), scanner(file.text, sources.enter(file)) {}

void ModuleReader::restart(const SourceFile& file) {
  scanner = Scanner(file.text, sources.enter(file));
  unknownSymbols_.clear();
}

void ModuleReader::read() {
  for (const OpcodeInfo& info : module.target().opcodes) opcodes_.emplace(info.name, &info);
  readVersion();
  readItems();
  checkSymbols(module);
  for (uint32_t i = 0; i < module.symbolCount(); ++i) module.noteUse(SymbolId(i));
}

void ModuleReader::readItems() {
  internDefinedSymbols();
  while (!scanner.sees(TokenKind::End)) {
    readLine();
    scanner.expect(TokenKind::LineEnd);
  }
  if (unknownSymbols_.empty()) return;
  const Token& unknown = *unknownSymbols_.begin()->second;
  fail(unknown, concat(unknown.text, " is neither defined nor declared"));
}

void ModuleReader::readVersion() {
  if (!scanner.accept("mir")) scanner.expected(concat("'mir ", kMirVersion, "' on the first line"));
  const Token& version = scanner.peek();
  if (scanner.integer() != kMirVersion) {
    fail(version,
         concat("this is version ", version.text, " of MIR; minicc reads version ", kMirVersion));
  }
  scanner.expect(TokenKind::LineEnd);
}

// So that symbols have the order of their definitions, and may be used before them.
void ModuleReader::internDefinedSymbols() {
  std::span<const Token> tokens = scanner.tokens();
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].kind != TokenKind::Symbol) continue;
    std::string_view word = tokens[i - 1].text;
    if (word == "data") intern(tokens[i], SymbolKind::Data);
    if (word == "function") intern(tokens[i], SymbolKind::Function);
    if (word == "label") intern(tokens[i], SymbolKind::Label);
  }
}

SymbolId ModuleReader::intern(const Token& name, SymbolKind kind) {
  std::string text = contentsOf(name);
  if (text.empty() || text.find('\0') != std::string::npos) {
    fail(name, "a symbol's name must not be empty, or hold a zero byte");
  }
  SymbolId id = module.intern(text, kind);
  Symbol& symbol = module.symbol(id);
  if (!symbol.location) symbol.location = name.location;
  if (symbol.kind != kind) fail(name, concat(name.text, " is already another kind of symbol"));
  return id;
}

void ModuleReader::readLine() {
  Location location = scanner.peek().location;
  if (scanner.accept("function")) {
    module.functions.push_back(FunctionReader(*this).read());
  } else if (scanner.accept("data")) {
    readData();
  } else if (scanner.accept("declare")) {
    readDeclaration();
  } else if (scanner.accept("alias")) {
    readAlias();
  } else if (scanner.accept("constructor")) {
    module.constructors.push_back(readInitializer());
  } else if (scanner.accept("destructor")) {
    module.destructors.push_back(readInitializer());
  } else if (scanner.accept("assembly")) {
    module.assembly.push_back({scanner.string(), location});
  } else if (scanner.accept("source")) {
    module.sourceName = scanner.string();
  } else {
    for (auto [word, property] : kModuleWords) {
      if (!scanner.accept(word)) continue;
      module.*property = true;
      return;
    }
    scanner.expected("'function', 'data' or 'declare'");
  }
}

SymbolKind ModuleReader::readSymbolKind() {
  if (scanner.accept("data")) return SymbolKind::Data;
  if (scanner.accept("function")) return SymbolKind::Function;
  scanner.expected("'function' or 'data'");
}

void ModuleReader::readDeclaration() {
  SymbolKind kind = readSymbolKind();
  Symbol& symbol = module.symbol(intern(scanner.expect(TokenKind::Symbol), kind));
  if (scanner.sees("("))
    fail(scanner.peek(), "a declaration has no signature; each call states it");
  while (acceptSymbolAttribute(symbol)) {
  }
}

void ModuleReader::readAlias() {
  Symbol& alias = module.symbol(readSymbolDefinition(readSymbolKind()));
  while (acceptSymbolAttribute(alias)) {
  }
  scanner.expect("=");
  alias.aliasOf = readSymbolUse();
}

void ModuleReader::readData() {
  Symbol& data = module.symbol(readSymbolDefinition(SymbolKind::Data));
  data.alignment = 0;
  while (acceptSymbolAttribute(data)) {
  }
  if (!data.section.empty()) data.rank = data.location.index();
  scanner.expect("=");
  uint32_t largestItem = 1;
  Type type = Type::None;
  do {
    readDataItem(data, type);
    largestItem = std::max(largestItem, sizeOf(type));
  } while (scanner.accept(","));
  if (data.alignment == 0) data.alignment = largestItem;
}

// `type` is that of the latest number, which the next ones share.
void ModuleReader::readDataItem(Symbol& data, Type& type) {
  const Token& start = scanner.peek();
  if (scanner.sees(TokenKind::String)) return appendBytes(data, scanner.string(), start);
  if (scanner.accept("zero")) {
    data.size += scanner.count(kLargestSize - std::min(data.size, kLargestSize));
    return;
  }
  if (Type stated = scanner.acceptType(); stated != Type::None) {
    type = stated;
  } else if (scanner.sees(TokenKind::Symbol) &&
             !(scanner.sees("-", 1) && scanner.sees(TokenKind::Symbol, 2))) {
    type = Type::I64;
  }
  if (type == Type::None) scanner.expected("a string, a symbol, 'zero', or a type and a number");
  if (scanner.sees(TokenKind::Symbol)) return readRelocation(data, type);
  int64_t bits = scanner.number().as(type).number;
  appendBytes(data, {reinterpret_cast<const char*>(&bits), sizeOf(type)}, start);
}

void ModuleReader::readRelocation(Symbol& data, Type type) {
  const Token& start = scanner.peek();
  Relocation relocation{.offset = data.size, .symbol = readSymbolUse()};
  if (scanner.sees(TokenKind::Symbol, 1) && scanner.accept("-")) {
    relocation.relativeTo = readSymbolUse();
    for (SymbolId end : {relocation.symbol, relocation.relativeTo}) {
      if (module.symbol(end).kind != SymbolKind::Label)
        fail(start, "only labels can be subtracted");
    }
  }
  if (relocation.relativeTo ? !isInteger(type) : type != Type::I64) {
    fail(start, concat("an address cannot be stored as ", nameOf(type)));
  }
  relocation.addend = scanner.offset();
  relocation.size = sizeOf(type);
  data.size += relocation.size;
  data.relocations.push_back(relocation);
}

Initializer ModuleReader::readInitializer() {
  Initializer initializer{readSymbolUse()};
  if (scanner.accept("priority")) {
    initializer.priority = scanner.count(Initializer::kDefaultPriority);
  }
  return initializer;
}

const OpcodeInfo* ModuleReader::opcodeNamed(std::string_view name) const {
  if (auto entry = opcodes_.find(name); entry != opcodes_.end()) return entry->second;
  std::span<const OpcodeInfo> all = module.target().opcodes;
  auto found = std::ranges::find(all, name, &OpcodeInfo::name);
  return found == all.end() ? nullptr : &*found;
}

Location ModuleReader::locationAt(const std::string& file, uint32_t line, uint32_t column) {
  Location& location = locations_[{line, column, file}];
  if (!location) location = sources.makeLocation(file, line, column);
  return location;
}

Register ModuleReader::readRegister() {
  Register reg = Register::None;
  if (!scanner.acceptOneOf(module.target().registerNames, reg)) scanner.expected("a register");
  return reg;
}

RegisterSet ModuleReader::readRegisterList() {
  RegisterSet registers;
  scanner.expect("(");
  do registers.insert(readRegister());
  while (scanner.accept(","));
  scanner.expect(")");
  return registers;
}

SymbolId ModuleReader::readSymbolUse(bool isCallee) {
  const Token& name = scanner.expect(TokenKind::Symbol);
  SymbolId id = module.find(contentsOf(name));
  if (!id) {
    id = intern(name, SymbolKind::Function);
    unknownSymbols_.emplace(id.index(), &name);
  }
  if (isCallee) unknownSymbols_.erase(id.index());
  return id;
}

SymbolId ModuleReader::readSymbolDefinition(SymbolKind kind) {
  const Token& name = scanner.expect(TokenKind::Symbol);
  SymbolId id = intern(name, kind);
  Symbol& symbol = module.symbol(id);
  if (std::exchange(symbol.isDefined, true)) fail(name, concat(name.text, " is defined twice"));
  symbol.location = name.location;
  return id;
}

bool ModuleReader::acceptSymbolAttribute(Symbol& symbol) {
  if (scanner.accept("visibility")) {
    if (!scanner.acceptOneOf(kVisibilities, symbol.visibility)) {
      scanner.expected("'hidden', 'protected' or 'internal'");
    }
  } else if (scanner.accept("thread")) {
    symbol.isThreadLocal = true;
    symbol.isInitialExec = scanner.accept("initial");
  } else if (scanner.accept("const")) {
    symbol.isConstant = true;
  } else if (scanner.accept("kept")) {
    symbol.isKept = true;
  } else if (scanner.accept("retained")) {
    symbol.isRetained = true;
  } else if (scanner.accept("stored")) {
    symbol.isStored = true;
  } else if (scanner.accept("indirect")) {
    symbol.isIndirect = true;
  } else if (scanner.accept("no_plt")) {
    symbol.avoidsPlt = true;
  } else if (scanner.accept("section")) {
    symbol.section = module.keep(scanner.string());
  } else if (scanner.accept("align")) {
    symbol.alignment = scanner.alignment();
  } else {
    return scanner.acceptOneOf(kLinkages, symbol.linkage);
  }
  return true;
}

Parameter ModuleReader::readParameter() {
  Parameter parameter;
  if (scanner.sees("{")) {
    parameter.aggregate = &readAggregate();
  } else if (!scanner.accept("ref")) {
    parameter.type = scanner.expectType();
  }
  readParameterWords(parameter);
  return parameter;
}

void ModuleReader::readParameterWords(Parameter& parameter) {
  parameter.isSigned = scanner.accept("signed");
  parameter.isRestrict = scanner.accept("restrict");
}

std::vector<Parameter> ModuleReader::readResults() {
  std::vector<Parameter> results;
  do results.push_back(readParameter());
  while (scanner.accept(","));
  return results;
}

const Aggregate& ModuleReader::readAggregate() {
  std::vector<Field> fields;
  NaturalLayout layout;
  std::optional<uint64_t> size;
  std::optional<uint32_t> alignment;
  bool isComplex = false;
  bool isInMemory = false;
  bool isEmpty = false;
  scanner.expect("{");
  for (bool more = !scanner.sees("}"); more; more = scanner.accept(",")) {
    if (scanner.accept("size")) {
      size = scanner.count(kLargestSize);
    } else if (scanner.accept("align")) {
      alignment = scanner.alignment();
    } else if (scanner.accept("complex")) {
      isComplex = true;
    } else if (scanner.accept("memory")) {
      isInMemory = true;
    } else if (scanner.accept("empty")) {
      isEmpty = true;
    } else {
      Type type = scanner.expectType();
      uint32_t offset = scanner.accept("at") ? scanner.count(INT32_MAX) : layout.nextOffset(type);
      layout.add(fields.emplace_back(Field{offset, type}));
    }
  }
  scanner.expect("}");
  uint32_t aligned = alignment.value_or(layout.alignment());
  return module.keep(Aggregate{size.value_or(layout.size(aligned)), aligned, isComplex, fields,
                               isInMemory, isEmpty});
}

}  // namespace syntax

}  // namespace minicc
