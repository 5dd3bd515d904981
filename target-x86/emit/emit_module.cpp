// The second step of emission: lays out a module once, for whichever output.

#include <llvm/BinaryFormat/ELF.h>

#include <algorithm>
#include <set>

#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/emit/debug/dwarf_unit.h"
#include "target-x86/emit/mnemonics.h"
#include "target-x86/emit/output.h"

namespace minicc::x86 {

namespace {

constexpr uint32_t kAddressSize = 8;
/// Code reaches data by 32-bit displacements.
constexpr uint64_t kMaxDataSize = INT32_MAX;
/// Of all the data that takes room in the object file, which is made in memory.
constexpr uint64_t kMaxStoredSize = uint64_t{1} << 29;

void checkSize(const Symbol& symbol, uint64_t size, uint64_t limit) {
  if (size <= limit) return;
  throw CompileError{symbol.location, concat("with '", symbol.name, "' there are more than ", limit,
                                             " bytes of data, which is minicc's limit")};
}

class ModuleEmitter {
 public:
  ModuleEmitter(const Emission& emission, const std::vector<bool>& omitted, Output& output)
      : emission_(emission),
        module_(emission.module),
        omitted_(omitted),
        output_(output),
        sections_(module_, emission.options),
        isReferenced_(module_.symbolCount()),
        isEmitted_(module_.symbolCount()) {}

  void run() {
    if (!module_.assembly.empty()) output_.putAssembly(module_.assembly);
    std::vector<FunctionMarks> marks(emission_.functions.size());
    std::optional<DwarfUnit> dwarf;
    if (emission_.options.debugInfo && emission_.options.format != Format::Nasm) {
      marks = dwarf.emplace(emission_, omitted_).describe();
      dwarf->listSourceFiles(output_);
    }
    for (uint32_t i = 0; i < emission_.functions.size(); ++i) emitFunction(i, marks[i]);
    for (uint32_t i = 0; i < emission_.functions.size(); ++i) emitTables(i);
    emitCallSiteTables();
    emitLiterals();
    forEachWanted([&](SymbolId id, const Symbol& symbol) {
      if (symbol.isDefined && symbol.kind == SymbolKind::Data && !symbol.aliasOf) emitData(id);
    });
    forEachWanted([&](SymbolId id, const Symbol& symbol) {
      if (symbol.aliasOf) emitAlias(id);
    });
    emitInitializers(module_.constructors, sections::kInitArray);
    emitInitializers(module_.destructors, sections::kFiniArray);
    declareUndefinedSymbols();
    if (dwarf) dwarf->writeSections(output_);
    if (const std::string& line = emission_.options.commandLine; !line.empty()) {
      output_.switchTo(
          {".GCC.command.line", Section::kMerged | Section::kStrings, Section::Bits, 1});
      output_.putBytes({line.c_str(), line.size() + 1});
    }
    emitProperties();
    Section stackNote = sections::kStackNote;
    if (emission_.options.assembler.isStackExecutable == true)
      stackNote.flags = Section::kExecutable;
    output_.switchTo(stackNote);
  }

 private:
  void forEachWanted(auto visit) const {
    for (SymbolId id : module_.symbolsByRank()) {
      if (id.index() >= omitted_.size() || !omitted_[id.index()]) visit(id, module_.symbol(id));
    }
  }

  Anchor referTo(SymbolId symbol) {
    isReferenced_[symbol.index()] = true;
    return Anchor::of(symbol);
  }

  void noteReference(const NativeOperand& operand) {
    Anchor anchor = Anchor::of(operand, 0);
    if (anchor.kind == Anchor::Kind::Symbol) referTo(anchor.symbol());
    if (anchor.kind == Anchor::Kind::Literal) literals_.emplace(anchor.function, anchor.number);
  }

  void noteReferences(const PreparedFunction& function) {
    if (function.machineCode) {
      for (const Fixup& fixup : function.machineCode->fixups) noteReference(fixup.target);
    }
    for (const NativeInstruction& instruction : function.code.instructions) {
      for (const NativeOperand& operand : instruction.operands) noteReference(operand);
    }
    for (const NativeAsm& inlineAsm : function.code.inlineAsms) {
      for (const NativeOperand& operand : inlineAsm.operands) noteReference(operand);
    }
  }

  void emitFunction(uint32_t index, const FunctionMarks& marks) {
    const PreparedFunction& function = *emission_.functions[index];
    const Symbol& symbol = module_.symbol(function.symbol);
    isEmitted_[function.symbol.index()] = true;
    noteReferences(function);
    output_.switchTo(sections_.sectionOf(symbol));
    output_.declare(function.symbol, symbol);
    output_.putFunction(index, std::max(function.alignment, symbol.alignment), marks);
  }

  void emitTables(uint32_t function) {
    const auto& tables = emission_.functions[function]->code.tables;
    const Symbol& owner = module_.symbol(emission_.functions[function]->symbol);
    for (uint32_t i = 0; i < tables.size(); ++i) {
      Anchor table{Anchor::Kind::Table, function, i};
      output_.switchTo(sections_.sectionFor(owner, sections::kReadOnly));
      output_.align(tables[i].alignment);
      output_.define(table);
      for (int64_t number : tables[i].numbers) {
        output_.put({.target = {}, .addend = number, .size = tables[i].entrySize});
      }
      for (uint32_t label : tables[i].labels) {
        output_.put({.target = {Anchor::Kind::Label, function, label}, .relativeTo = table});
      }
    }
  }

  /// The tables in which libgcc's personality routine for C looks for a landing pad.
  void emitCallSiteTables() {
    constexpr uint8_t kFieldSize = 4, kEntrySize = 3 * kFieldSize + 1;
    bool needsPersonality = false;
    for (uint32_t i = 0; i < emission_.functions.size(); ++i) {
      const PreparedFunction& function = *emission_.functions[i];
      if (!function.code.describesCalls()) continue;
      needsPersonality = true;
      output_.switchTo(sections_.sectionFor(module_.symbol(function.symbol), sections::kCallSites));
      output_.define({Anchor::Kind::CallSites, i});
      // Landing pads count from the function's start, and there are no types to catch.
      std::string head{char(dwarf::DW_EH_PE_omit), char(dwarf::DW_EH_PE_omit),
                       dwarf::DW_EH_PE_udata4};
      appendUnsignedLeb(head, function.code.callSites.size() * kEntrySize);
      output_.putBytes(head);
      auto label = [&](uint32_t number) { return Anchor{Anchor::Kind::Label, i, number}; };
      for (auto [begin, end, landingPad] : function.code.callSites) {
        output_.put({label(begin), 0, {Anchor::Kind::Begin, i}, kFieldSize});
        output_.put({label(end), 0, label(begin), kFieldSize});
        output_.put({label(landingPad), 0, {Anchor::Kind::Begin, i}, kFieldSize});
        output_.putZeros(1);  // No action but the cleanup.
      }
      emitStackMaps(i);
    }
    if (!needsPersonality) return;
    output_.switchTo(sections::kRelocated);
    output_.align(kAddressSize);
    output_.define({Anchor::Kind::Personality});
    output_.put({referTo(module_.runtime(Runtime::Personality))});
  }

  /// They follow the call sites. include/minicc/roots.h reads them.
  void emitStackMaps(uint32_t function) {
    constexpr uint8_t kWord = 4;
    const NativeCode& code = emission_.functions[function]->code;
    if (code.stackMaps.empty()) return;
    auto putWord = [&](int64_t number) {
      output_.put({.target = {}, .addend = number, .size = kWord});
    };
    output_.putBytes("miniroot");
    putWord(dwarfNumber(code.baseOfRoots));
    putWord(int64_t(code.stackMaps.size()));
    int64_t first = 0;
    for (const StackMap& map : code.stackMaps) {
      output_.put({{Anchor::Kind::Label, function, map.returnAddress},
                   0,
                   {Anchor::Kind::Begin, function},
                   kWord});
      putWord(first);
      putWord(first += std::ssize(map.offsets));
    }
    for (const StackMap& map : code.stackMaps) std::ranges::for_each(map.offsets, putWord);
  }

  /// A program gets a protection only if all its objects say that they are fit for it.
  void emitProperties() {
    using namespace llvm::ELF;
    uint32_t features = (module_.tracksBranches ? GNU_PROPERTY_X86_FEATURE_1_IBT : 0U) |
                        (module_.suitsShadowStack ? GNU_PROPERTY_X86_FEATURE_1_SHSTK : 0U);
    if (features == 0) return;
    constexpr char kOwner[] = "GNU";
    constexpr uint32_t kWord = 4, kPropertySize = 4 * kWord;
    std::string note;
    auto addWords = [&](std::initializer_list<uint32_t> words) {
      for (uint32_t word : words) appendLittleEndian(note, word, kWord);
    };
    addWords({sizeof kOwner, kPropertySize, NT_GNU_PROPERTY_TYPE_0});
    note.append(kOwner, sizeof kOwner);
    addWords({GNU_PROPERTY_X86_FEATURE_1_AND, kWord, features, 0});
    output_.switchTo(sections::kProperties);
    output_.align(kAddressSize);
    output_.putBytes(note);
  }

  void emitLiterals() {
    for (uint32_t previous = 0; auto [size, bits] : literals_) {
      if (std::exchange(previous, size) != size) {
        output_.switchTo(*std::ranges::find(sections::kLiterals, size, &Section::entrySize));
        output_.align(size);
      }
      output_.define({Anchor::Kind::Literal, size, bits});
      for (uint32_t done = 0; done < size; done += sizeof bits)
        output_.put({.target = {}, .addend = int64_t(bits)});
    }
  }

  void emitData(SymbolId id) {
    const Symbol& symbol = module_.symbol(id);
    isEmitted_[id.index()] = true;
    checkSize(symbol, symbol.size, kMaxDataSize);
    if (symbol.linkage == Linkage::Common && !symbol.isThreadLocal && symbol.section.empty()) {
      return output_.defineCommon(id);
    }
    Section section = sections_.sectionOf(symbol);
    if (section.type != Section::Zeros)
      checkSize(symbol, storedSize_ += symbol.size, kMaxStoredSize);
    output_.switchTo(section);
    output_.declare(id, symbol);
    if (symbol.alignment > 1) output_.align(symbol.alignment);
    output_.define(Anchor::of(id));

    uint64_t offset = 0;
    for (const Relocation& relocation : symbol.relocations) {
      emitBytes(symbol, offset, relocation.offset);
      Anchor relativeTo = relocation.relativeTo ? Anchor::of(relocation.relativeTo) : Anchor();
      output_.put({referTo(relocation.symbol), relocation.addend, relativeTo, relocation.size});
      offset = relocation.offset + relocation.size;
    }
    emitBytes(symbol, offset, symbol.size);
  }

  void emitBytes(const Symbol& symbol, uint64_t from, uint64_t to) {
    uint64_t stored = std::clamp<uint64_t>(symbol.bytes.size(), from, to) - from;
    std::string_view bytes;
    if (stored) bytes = {reinterpret_cast<const char*>(symbol.bytes.data()) + from, stored};
    bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    if (!bytes.empty()) output_.putBytes(bytes);
    if (uint64_t zeros = to - from - bytes.size()) output_.putZeros(zeros);
  }

  void emitAlias(SymbolId alias) {
    const Symbol& symbol = module_.symbol(alias);
    SymbolId original = symbol.aliasOf;
    // What an indirect function stands for is known only as the program is loaded.
    auto isPlainAlias = [](const Symbol& link) { return link.aliasOf && !link.isIndirect; };
    for (uint32_t steps = 0; isPlainAlias(module_.symbol(original)); ++steps) {
      if (steps == module_.symbolCount()) {
        throw CompileError{symbol.location, concat("'", symbol.name, "' is an alias of itself")};
      }
      original = module_.symbol(original).aliasOf;
    }
    const Symbol& meaning = module_.symbol(original);
    if (!isEmitted_[original.index()] && symbol.isLocal() && !isReferenced_[alias.index()]) return;
    if (!symbol.isLocal() && (!meaning.isDefined || meaning.linkage == Linkage::Common)) {
      throw CompileError{symbol.location, concat("'", symbol.name, "' is an alias of '",
                                                 meaning.name, "', which is not defined here")};
    }
    isEmitted_[alias.index()] = true;
    referTo(original);
    output_.declare(alias, meaning);
    output_.defineAlias(alias, original);
  }

  void emitInitializers(std::span<const Initializer> initializers, const Section& usual) {
    for (auto [function, priority] : initializers) {
      // Linkers sort these sections by the number, which has five digits.
      std::string name(usual.name);
      if (priority != Initializer::kDefaultPriority) {
        append(name, '.', std::to_string(100000 + priority).substr(1));
      }
      output_.switchTo({name, usual.flags, usual.type});
      output_.align(kAddressSize);
      output_.put({referTo(function)});
    }
  }

  void declareUndefinedSymbols() {
    for (uint32_t i = 0; i < module_.symbolCount(); ++i) {
      if (!isReferenced_[i] || isEmitted_[i]) continue;
      const Symbol& symbol = module_.symbol(SymbolId(i));
      if (symbol.kind == SymbolKind::Label) continue;
      if (symbol.isDefined) internalError(concat("'", symbol.name, "' is used, but was left out"));
      if (symbol.linkage == Linkage::Private) {
        throw CompileError{symbol.location,
                           concat("'", symbol.name, "' is private, but not defined")};
      }
      output_.declareUndefined(SymbolId(i));
    }
  }

  const Emission& emission_;
  const Module& module_;
  const std::vector<bool>& omitted_;
  Output& output_;
  SectionChooser sections_;
  std::vector<bool> isReferenced_;
  std::vector<bool> isEmitted_;
  std::set<std::pair<uint32_t, uint64_t>> literals_;  ///< Size and bits.
  uint64_t storedSize_ = 0;
};

}  // namespace

std::string emitModule(const Module& module, std::span<const PreparedPointer> functions,
                       const std::vector<bool>& omitted, const SourceManager& sources,
                       const EmitOptions& options) {
  Emission emission{module, functions, sources, options};
  std::unique_ptr<Output> output = options.format == Format::Object ? makeObjectOutput(emission)
                                   : options.format == Format::Gas  ? makeGasOutput(emission)
                                                                    : makeNasmOutput(emission);
  ModuleEmitter(emission, omitted, *output).run();
  return output->finish();
}

}  // namespace minicc::x86
