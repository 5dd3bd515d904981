// The ELF object. MC lays out the sections, and writes the symbols and relocations.
//
// A function reaches it as finished bytes. Those that follow one another form a run, which is one
// fragment to MC. Distances within a run are known, so calls of static functions are filled in
// here, and MC sees little but what must become a relocation.
//
// A function with inline assembly goes through MC's parser as text instead, because the assembly
// may define labels, switch sections, or have a size that is not known until the end.

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCAssembler.h>
#include <llvm/MC/MCExpr.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCSymbolELF.h>

#include <algorithm>
#include <cstring>

#include "mir/support/text.h"
#include "target-x86/emit/bytes.h"
#include "target-x86/emit/encode/unwind_table.h"
#include "target-x86/emit/object/line_table.h"
#include "target-x86/emit/object/mc_session.h"
#include "target-x86/emit/text/gas_printer.h"

namespace minicc::x86 {

namespace {

using llvm::MCExpr;
using llvm::MCSymbol;
using Reference = llvm::MCSymbolRefExpr;

struct FixupStyle {
  Reference::VariantKind variant;
  llvm::MCFixupKind kind = llvm::FK_PCRel_4;
};

/// MC does not publish its x86 kinds of fix-up, but takes any relocation by its number.
constexpr llvm::MCFixupKind relocation(unsigned type) {
  return llvm::MCFixupKind(llvm::FirstLiteralRelocationKind + type);
}

FixupStyle styleOf(FixupKind kind) {
  switch (kind) {
    case FixupKind::Direct: break;
    case FixupKind::Call:
    case FixupKind::ThreadLookup: return {Reference::VK_PLT};
    case FixupKind::GotEntry: return {Reference::VK_GOTPCREL};
    case FixupKind::GotLoad:
      return {Reference::VK_GOTPCREL, relocation(llvm::ELF::R_X86_64_REX_GOTPCRELX)};
    case FixupKind::GotTransfer:
      return {Reference::VK_GOTPCREL, relocation(llvm::ELF::R_X86_64_GOTPCRELX)};
    case FixupKind::ThreadOffset: return {Reference::VK_GOTTPOFF};
    case FixupKind::ThreadIndex: return {Reference::VK_TLSGD};
  }
  return {Reference::VK_None};
}

/// Where an encoded function is.
struct Position {
  llvm::MCDataFragment* run = nullptr;
  MCSymbol* start = nullptr;  ///< Of the run.
  uint32_t offset = 0;
};

class ObjectOutput : public Output {
 public:
  explicit ObjectOutput(const Emission& emission)
      : emission_(emission),
        module_(emission.module),
        session_(emission.options.assembler),
        context_(session_.context()),
        streamer_(session_.startObject()),
        printer_(module_, text_),
        symbols_(module_.symbolCount()),
        positions_(module_.symbolCount()) {
    for (const PreparedPointer& function : emission.functions) {
      if (emission.options.functionSections) break;  // Each is a run of its own.
      runAlignment_ = std::max(runAlignment_, function->alignment);
    }
    streamer_.emitFileDirective(emission.pathOf(module_.sourceName));
  }

  void switchTo(const Section& section) override {
    auto* current = static_cast<llvm::MCSectionELF*>(streamer_.getCurrentSectionOnly());
    if (std::string_view(current->getName()) == section.name &&
        (section.flags & ~current->getFlags()) == 0)
      return;
    llvm::MCSectionELF* known = context_.getELFSection(llvm::StringRef(section.name), section.type,
                                                       section.flags, section.entrySize);
    // If assembly text came first, MC has kept the flags that it gave.
    known->setFlags(known->getFlags() | section.flags);
    streamer_.switchSection(known);
  }

  void align(uint32_t boundary) override { streamer_.emitValueToAlignment(llvm::Align(boundary)); }

  void define(Anchor anchor) override {
    if (anchor.kind == Anchor::Kind::Symbol) claim(anchor.symbol());
    streamer_.emitLabel(symbolOf(anchor));
  }

  void putBytes(std::string_view bytes) override { streamer_.emitBytes(bytes); }

  void putZeros(uint64_t count) override {
    // A run of zeros is a fragment of its own in MC, which a short one is not worth.
    constexpr char kFew[64] = {};
    count <= sizeof kFew ? streamer_.emitBytes({kFew, count}) : streamer_.emitZeros(count);
  }

  void put(const Expression& expression) override {
    auto [symbol, offset] = placeOf(expression.target);
    auto [base, baseOffset] = placeOf(expression.relativeTo);
    int64_t number = offset - baseOffset + expression.addend;
    bool isLeb = expression.size == Expression::kLeb;
    if (symbol == base) {
      std::string bytes;
      isLeb ? appendUnsignedLeb(bytes, number) : appendLittleEndian(bytes, number, expression.size);
      return putBytes(bytes);
    }
    if (expression.relativeTo.kind == Anchor::Kind::Table) {
      // The table starts just before, in this fragment. MC would take long to find that out.
      llvm::MCDataFragment& table = *streamer_.getOrCreateDataFragment();
      size_t entry = table.getContents().size();
      table.getContents().append(expression.size, 0);
      return addFixup(table, entry, {Reference::VK_None, relocation(llvm::ELF::R_X86_64_PC64)},
                      symbol, number + int64_t(entry - base->getOffset()));
    }
    const MCExpr* value =
        sum(symbol, expression.isThreadOffset ? Reference::VK_DTPOFF : Reference::VK_None, number);
    if (base) {
      value = llvm::MCBinaryExpr::createSub(value, Reference::create(base, context_), context_);
    }
    isLeb ? streamer_.emitULEB128Value(value) : streamer_.emitValue(value, expression.size);
  }

  void declare(SymbolId id, const Symbol& meaning) override {
    const Symbol& symbol = module_.symbol(id);
    if (symbol.linkage == Linkage::Private || !meaning.isDefined) return;
    bool isData = meaning.kind == SymbolKind::Data;
    if (!symbol.isLocal()) {
      mark(id, symbol.linkage == Linkage::Weak ? llvm::MCSA_Weak : llvm::MCSA_Global);
    }
    markVisibility(id);
    mark(id, isData ? llvm::MCSA_ELF_TypeObject : llvm::MCSA_ELF_TypeFunction);
    if (symbol.isIndirect || meaning.isIndirect) mark(id, llvm::MCSA_ELF_TypeIndFunction);
    if (isData) streamer_.emitELFSize(symbolOf(id), constant(meaning.size));
  }

  void declareUndefined(SymbolId id) override {
    const Symbol& symbol = module_.symbol(id);
    if (symbol.linkage == Linkage::Weak) mark(id, llvm::MCSA_Weak);
    if (symbol.isThreadLocal) mark(id, llvm::MCSA_ELF_TypeTLS);
    markVisibility(id);
  }

  void defineCommon(SymbolId id) override {
    const Symbol& symbol = module_.symbol(id);
    claim(id);
    markVisibility(id);
    streamer_.emitCommonSymbol(symbolOf(id), symbol.size, llvm::Align(symbol.alignment));
  }

  void defineAlias(SymbolId alias, SymbolId original) override {
    claim(alias);
    streamer_.emitAssignment(symbolOf(alias), Reference::create(symbolOf(original), context_));
  }

  void putFunction(uint32_t index, uint32_t boundary, const FunctionMarks& marks) override {
    if (emission_.functions[index]->machineCode) return putEncoded(index, boundary, marks);
    alignCode(boundary);
    putParsed(index, marks);
  }

  /// The parts are one text, since a directive such as `.if` may last from one to the next.
  void putAssembly(std::span<const TopLevelAssembly> parts) override {
    std::string text;
    for (const TopLevelAssembly& part : parts) append(text, part.text, '\n');
    session_.parse(text, streamer_, [parts](size_t offset) {
      const TopLevelAssembly* part = parts.data();
      for (; part != &parts.back() && offset > part->text.size(); ++part)
        offset -= part->text.size() + 1;
      return part->location;
    });
  }

  void listSourceFiles(std::string_view folder, std::span<const std::string> files) override {
    context_.setDwarfVersion(emission_.options.dwarfVersion);
    auto isEncoded = [](const PreparedPointer& function) { return bool(function->machineCode); };
    if (module_.assembly.empty() && std::ranges::all_of(emission_.functions, isEncoded)) {
      lines_.emplace(context_, folder, files);
      return;
    }
    context_.setCompilationDir(folder);
    if (!files[0].empty()) streamer_.emitDwarfFile0Directive(folder, files[0], {}, {});
    for (size_t i = 1; i < files.size(); ++i) streamer_.emitDwarfFileDirective(i, "", files[i]);
  }

  std::string finish() override {
    for (uint32_t i = 0; i < emission_.functions.size(); ++i) settleFixups(i);
    putUnwindTable();
    if (lines_) lines_->writeTo(streamer_);
    return session_.finishObject();
  }

 private:
  MCSymbol* named(Anchor anchor) {
    std::string name = isPrivate(anchor, module_) ? ".L" : "";
    appendName(name, anchor, module_);
    return context_.getOrCreateSymbol(name);
  }

  MCSymbol* symbolOf(SymbolId id) {
    MCSymbol*& symbol = symbols_[id.index()];
    if (!symbol) symbol = named(Anchor::of(id));
    return symbol;
  }

  MCSymbol* symbolOf(Anchor anchor) {
    if (anchor.kind == Anchor::Kind::Symbol) return symbolOf(anchor.symbol());
    if (anchor.kind != Anchor::Kind::Debug) return named(anchor);
    if (anchor.number >= debugSymbols_.size()) debugSymbols_.resize(anchor.number + 1);
    MCSymbol*& symbol = debugSymbols_[anchor.number];
    return symbol ? symbol : symbol = context_.createTempSymbol();
  }

  /// A symbol and an offset from it. An encoded function has no symbols for its labels.
  std::pair<MCSymbol*, int64_t> placeOf(Anchor anchor) {
    using Kind = Anchor::Kind;
    if (!anchor) return {};
    bool isInCode = anchor.kind >= Kind::Begin && anchor.kind <= Kind::Label;
    const PreparedFunction* function =
        isInCode ? emission_.functions[anchor.function].get() : nullptr;
    if (!function || !function->machineCode) return {symbolOf(anchor), 0};
    const MachineCode& code = *function->machineCode;
    const Position& position = positions_[function->symbol];
    size_t offset = anchor.kind == Kind::Begin ? 0
                    : anchor.kind == Kind::End ? code.bytes.size()
                                               : code.labelOffsets[anchor.number];
    return {position.start, position.offset + offset};
  }

  const MCExpr* constant(int64_t number) { return llvm::MCConstantExpr::create(number, context_); }

  const MCExpr* sum(MCSymbol* symbol, Reference::VariantKind variant, int64_t addend) {
    const MCExpr* reference = Reference::create(symbol, variant, context_);
    return addend ? llvm::MCBinaryExpr::createAdd(reference, constant(addend), context_)
                  : reference;
  }

  void mark(SymbolId id, llvm::MCSymbolAttr attribute) {
    streamer_.emitSymbolAttribute(symbolOf(id), attribute);
  }

  void markVisibility(SymbolId id) {
    const Symbol& symbol = module_.symbol(id);
    if (symbol.isLocal()) return;
    if (symbol.visibility == Visibility::Hidden) mark(id, llvm::MCSA_Hidden);
    if (symbol.visibility == Visibility::Protected) mark(id, llvm::MCSA_Protected);
    if (symbol.visibility == Visibility::Internal) mark(id, llvm::MCSA_Internal);
  }

  /// Assembly text may have taken the name, and MC leaves it to its caller to define each only
  /// once.
  void claim(SymbolId id) {
    const MCSymbol& name = *symbolOf(id);
    if (!name.isVariable() && !name.isCommon() && name.isUndefined(/*SetUsed=*/false)) return;
    const Symbol& symbol = module_.symbol(id);
    throw CompileError{symbol.location,
                       concat("'", symbol.name, "' is already defined by assembly code")};
  }

  void putParsed(uint32_t index, const FunctionMarks& marks) {
    text_.clear();
    std::vector<AssemblyOrigin> origins = printer_.function(emission_, index, marks);
    session_.parse(text_, streamer_, [origins = std::move(origins)](size_t offset) {
      auto after = std::ranges::upper_bound(origins, offset, {}, &AssemblyOrigin::offset);
      return (after == origins.begin() ? after : after - 1)->location;
    });
  }

  void alignCode(uint32_t boundary) {
    if (boundary > 1) streamer_.emitCodeAlignment(llvm::Align(boundary), &session_.subtarget());
  }

  /// Pads the current run, or starts another.
  Position nextPosition(uint32_t boundary) {
    if (streamer_.getCurrentFragment() != latest_.run || boundary > runAlignment_) {
      alignCode(std::max(boundary, runAlignment_));
      streamer_.insert(latest_.run = context_.allocFragment<llvm::MCDataFragment>());
      streamer_.emitLabel(latest_.start = context_.createTempSymbol());
    }
    auto& bytes = latest_.run->getContents();
    uint32_t padding = -bytes.size() & (boundary - 1);
    bytes.append(padding, 0);
    fillWithNops(bytes.end() - padding, padding);
    latest_.offset = bytes.size();
    return latest_;
  }

  void putEncoded(uint32_t index, uint32_t boundary, const FunctionMarks& marks) {
    const PreparedFunction& function = *emission_.functions[index];
    const MachineCode& code = *function.machineCode;
    Position position = positions_[function.symbol] = nextPosition(boundary);
    define(Anchor::of(function.symbol));
    streamer_.emitELFSize(symbolOf(function.symbol), constant(code.bytes.size()));
    if (lines_)
      lines_->add(sum(position.start, Reference::VK_None, position.offset), code, marks.rows);
    putWithLines(code, lines_ ? std::span<const LineRow>() : marks.rows);
    for (auto [symbol, offset] : code.symbols) {
      streamer_.emitLabelAtPos(symbolOf(symbol), {}, *position.run, position.offset + offset);
    }
  }

  void putWithLines(const MachineCode& code, std::span<const LineRow> rows) {
    std::string_view bytes = code.bytes;
    uint32_t written = 0;
    for (const LineRow& row : rows) {
      uint32_t offset = code.labelOffsets[row.label];
      if (offset > written) putBytes(bytes.substr(written, offset - written));
      written = offset;
      unsigned flags = DWARF2_FLAG_IS_STMT | (row.isPrologueEnd ? DWARF2_FLAG_PROLOGUE_END : 0);
      streamer_.emitDwarfLocDirective(row.file, row.line, row.column, flags, 0, 0, {});
    }
    putBytes(bytes.substr(written));
  }

  void addFixup(llvm::MCDataFragment& fragment, uint32_t offset, FixupStyle style, MCSymbol* symbol,
                int64_t addend) {
    streamer_.getAssembler().registerSymbol(*symbol);
    fragment.getFixups().push_back(
        llvm::MCFixup::create(offset, sum(symbol, style.variant, addend), style.kind));
  }

  void settleFixups(uint32_t index) {
    const PreparedFunction& function = *emission_.functions[index];
    if (!function.machineCode) return;
    const Position& position = positions_[function.symbol];
    for (const Fixup& fixup : function.machineCode->fixups) {
      uint32_t offset = position.offset + fixup.offset;
      int64_t addend = addendOf(fixup.target) - fixup.distanceToEnd;
      Anchor target = Anchor::of(fixup.target, index);
      bool isLocal = fixup.kind <= FixupKind::Call && target.kind == Anchor::Kind::Symbol &&
                     module_.symbol(target.symbol()).isLocal();
      if (isLocal && positions_[target.symbol()].run == position.run) {
        auto distance = int32_t(positions_[target.symbol()].offset + addend - offset);
        std::memcpy(&position.run->getContents()[offset], &distance, sizeof distance);
        continue;
      }
      MCSymbol* symbol = target ? symbolOf(target) : context_.getOrCreateSymbol("__tls_get_addr");
      addFixup(*position.run, offset, styleOf(isLocal ? FixupKind::Direct : fixup.kind), symbol,
               addend);
    }
  }

  /// MC adds the entries of the functions that it has parsed.
  void putUnwindTable() {
    if (!latest_.run || !emission_.options.unwindTables) return;
    streamer_.switchSection(context_.getObjectFileInfo()->getEHFrameSection());
    align(UnwindTable::kAlignment);
    llvm::MCDataFragment& fragment = *streamer_.getOrCreateDataFragment();
    UnwindTable table;
    auto point = [&](uint32_t from, Anchor to) {
      if (from == 0) return;
      auto [symbol, offset] = placeOf(to);
      addFixup(fragment, from, styleOf(FixupKind::Direct), symbol, offset);
    };
    for (uint32_t i = 0; i < emission_.functions.size(); ++i) {
      const PreparedFunction& function = *emission_.functions[i];
      if (!function.machineCode) continue;
      const MachineCode& code = *function.machineCode;
      UnwindTable::Pointers pointers =
          table.add(code.bytes.size(), code.unwindProgram, function.code.describesCalls());
      point(pointers.personality, {Anchor::Kind::Personality});
      point(pointers.function, {Anchor::Kind::Begin, i});
      point(pointers.callSites, {Anchor::Kind::CallSites, i});
    }
    putBytes(table.bytes());
  }

  const Emission& emission_;
  const Module& module_;
  McSession session_;
  llvm::MCContext& context_;
  llvm::MCObjectStreamer& streamer_;
  std::string text_;
  GasPrinter printer_;
  std::vector<MCSymbol*> symbols_;
  std::vector<MCSymbol*> debugSymbols_;
  std::optional<LineTable>
      lines_;  ///< Unless assembly text adds to the table, which MC then makes.
  IdVector<SymbolId, Position> positions_;
  Position latest_;
  uint32_t runAlignment_ = 1;
};

}  // namespace

std::unique_ptr<Output> makeObjectOutput(const Emission& emission) {
  return std::make_unique<ObjectOutput>(emission);
}

}  // namespace minicc::x86
