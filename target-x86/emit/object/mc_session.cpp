#include "target-x86/emit/object/mc_session.h"

#include <llvm/BinaryFormat/ELF.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCSectionELF.h>
#include <llvm/MC/MCSymbolELF.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/TargetSelect.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <mutex>

#include "mir/support/text.h"
#include "target-x86/emit/emitter.h"

namespace minicc::x86 {

namespace {

constexpr const char* kTriple = "x86_64-unknown-linux-gnu";

const llvm::Target& registeredTarget() {
  static const llvm::Target* const target = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmParser();
    std::string error;
    return llvm::TargetRegistry::lookupTarget(kTriple, error);
  }();
  return *target;
}

void describeSource(llvm::MCContext& context, std::string_view name, const EmitOptions& options) {
  std::error_code ignored;
  context.setGenDwarfForAssembly(true);
  context.setDwarfVersion(options.dwarfVersion);
  context.setDwarfDebugProducer("minicc");
  context.setCompilationDir(std::filesystem::current_path(ignored).native());
  context.setMCLineTableRootFile(0, context.getCompilationDir(), name, {}, {});
  for (const std::string& map : options.prefixMaps) {
    size_t equals = map.rfind('=');
    context.addDebugPrefixMapEntry(map.substr(0, equals), map.substr(equals + 1));
  }
}

/// gcc ends a `.loc` with `view NAME`, and the GNU assembler then sets NAME to the row's rank among
/// those of one address. MC has no views, so each row gets the first. No text moves.
std::string withoutViews(std::string_view original) {
  constexpr std::string_view kView = " view ";
  std::string text(original), definitions;
  for (size_t at = 0; (at = text.find(kView, at)) != std::string::npos; ++at) {
    size_t start = text.find_first_not_of(" \t", text.rfind('\n', at) + 1);
    if (text.compare(start, 5, ".loc ") != 0) continue;
    size_t end = std::min(text.find_first_of(" \t\r\n", at + kView.size()), text.size());
    std::string_view name(text.begin() + at + kView.size(), text.begin() + end);
    if (name.starts_with('.')) append(definitions, "\n.set ", name, ", 0");
    text.replace(at, end - at, end - at, ' ');
  }
  return text + definitions;
}

/// Follows the GNU assembler where MC's own streamer does not.
class GnuStreamer : public llvm::MCELFStreamer {
 public:
  using MCELFStreamer::MCELFStreamer;

  /// File 1 may be the same as file 0. Told of DWARF 5, MC would then leave it out.
  llvm::Expected<unsigned> tryEmitDwarfFileDirective(unsigned number, llvm::StringRef folder,
                                                     llvm::StringRef name,
                                                     std::optional<llvm::MD5::MD5Result> checksum,
                                                     std::optional<llvm::StringRef> source,
                                                     unsigned unit) override {
    return getContext().getMCDwarfLineTable(unit).tryGetFile(folder, name, checksum, source,
                                                             /*DwarfVersion=*/4, number);
  }

  /// MC counts the names in its line table from the start of their section, so text that has
  /// strings of its own there must leave it the first subsection.
  void changeSection(llvm::MCSection* section, uint32_t subsection) override {
    if (section == getContext().getObjectFileInfo()->getDwarfLineStrSection() &&
        getStartTokLoc().isValid()) {
      MCELFStreamer::changeSection(section, 0);
      if (!section->getBeginSymbol()->isInSection()) emitLabel(section->getBeginSymbol());
      ++subsection;
    }
    MCELFStreamer::changeSection(section, subsection);
  }

  /// A symbol that is weak stays so when it is made global.
  bool emitSymbolAttribute(llvm::MCSymbol* symbol, llvm::MCSymbolAttr attribute) override {
    const auto* entry = llvm::cast<llvm::MCSymbolELF>(symbol);
    bool isWeak = entry->isBindingSet() && entry->getBinding() == llvm::ELF::STB_WEAK;
    return (isWeak && attribute == llvm::MCSA_Global) ||
           MCELFStreamer::emitSymbolAttribute(symbol, attribute);
  }

  /// `.comm` aligns a symbol by its size, if it names no alignment.
  void emitCommonSymbol(llvm::MCSymbol* symbol, uint64_t size, llvm::Align alignment) override {
    constexpr uint64_t kMostAlignment = 16;
    bool isFromText = getStartTokLoc().isValid();
    if (isFromText && alignment == 1)
      alignment = llvm::Align(std::bit_ceil(std::clamp<uint64_t>(size, 1, kMostAlignment)));
    MCELFStreamer::emitCommonSymbol(symbol, size, alignment);
  }

  /// `.lcomm` aligns a symbol by its size too.
  void emitLocalCommonSymbol(llvm::MCSymbol* symbol, uint64_t size,
                             llvm::Align alignment) override {
    constexpr uint64_t kMostAlignment = 8;
    llvm::Align bySize(std::bit_floor(std::clamp<uint64_t>(size, 1, kMostAlignment)));
    MCELFStreamer::emitLocalCommonSymbol(symbol, size, std::max(alignment, bySize));
  }
};

}  // namespace

/// MC would end the process for some faults of assembly text, such as two sizes for one `.comm`.
/// LLVM has one handler for the process, so this holds it only while such text is being assembled.
class McSession::FatalErrorTrap {
 public:
  FatalErrorTrap() {
    std::scoped_lock lock(mutex);
    if (count++ != 0) return;
    llvm::install_fatal_error_handler([](void*, const char* reason, bool) {
      throw CompileError{{}, concat("in assembly: ", reason)};
    });
  }
  FatalErrorTrap(const FatalErrorTrap&) = delete;
  FatalErrorTrap& operator=(const FatalErrorTrap&) = delete;
  ~FatalErrorTrap() {
    std::scoped_lock lock(mutex);
    if (--count == 0) llvm::remove_fatal_error_handler();
  }

 private:
  static inline std::mutex mutex;
  static inline unsigned count = 0;
};

/// MC writes a few bytes at a time, and LLVM's own stream into memory has no buffer.
class McSession::ObjectBytes : public llvm::raw_pwrite_stream {
 public:
  ~ObjectBytes() override { flush(); }

  std::string take() {
    flush();
    return std::move(bytes_);
  }

 private:
  void write_impl(const char* data, size_t size) override { bytes_.append(data, size); }
  void pwrite_impl(const char* data, size_t size, uint64_t offset) override {
    flush();
    bytes_.replace(offset, size, data, size);
  }
  uint64_t current_pos() const override { return bytes_.size(); }

  std::string bytes_;
};

std::unique_ptr<llvm::MCSubtargetInfo> makeSubtarget() {
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      registeredTarget().createMCSubtargetInfo(kTriple, "", ""));
}

McSession::McSession(const AssemblerOptions& options)
    : assemblerOptions_(options),
      target_(registeredTarget()),
      registers_(target_.createMCRegInfo(kTriple)),
      syntax_(target_.createMCAsmInfo(*registers_, kTriple, options_)),
      instructions_(target_.createMCInstrInfo()),
      subtarget_(makeSubtarget()),
      context_(llvm::Triple(kTriple), syntax_.get(), registers_.get(), subtarget_.get(), &sources_,
               &options_) {
  options_.MCFatalWarnings = options.areWarningsFatal;
  using enum llvm::DebugCompressionType;
  options_.CompressDebugSections = std::array{None, Zlib, Zstd}[options.debugCompression];
  sources_.setIncludeDirs(options.includeFolders);
  objectFile_.initMCObjectFileInfo(context_, /*PIC=*/true);
  context_.setObjectFileInfo(&objectFile_);
  context_.setDiagnosticHandler(
      [this](const llvm::SMDiagnostic& diagnostic, auto&&...) { noteDiagnostic(diagnostic); });
}

McSession::~McSession() = default;

void McSession::noteDiagnostic(const llvm::SMDiagnostic& diagnostic) {
  if (diagnostic.getKind() != llvm::SourceMgr::DK_Error || firstError_) return;
  firstError_ = {{}, concat("in assembly: ", std::string_view(diagnostic.getMessage()))};
  if (llvm::StringRef line = diagnostic.getLineContents().trim(); !line.empty()) {
    append(firstError_->message, ": '", std::string_view(line), "'");
    std::ranges::replace(firstError_->message, '\t', ' ');
  }
  // An included file has no locator, so its faults are shown where it is included.
  llvm::SMLoc at = diagnostic.getLoc();
  while (unsigned buffer = at.isValid() ? sources_.FindBufferContainingLoc(at) : 0) {
    if (buffer < locators_.size() && locators_[buffer]) {
      const char* start = sources_.getMemoryBuffer(buffer)->getBufferStart();
      firstError_->location = locators_[buffer](at.getPointer() - start);
      return;
    }
    at = sources_.getParentIncludeLoc(buffer);
  }
  // The expansion of a macro has no parent, and a label that is missing at the end has no place.
  if (isParsing_ || sources_.getNumBuffers() == 1) firstError_->location = locators_.back()(0);
}

llvm::MCObjectStreamer& McSession::startObject() {
  bytes_ = std::make_unique<ObjectBytes>();
  std::unique_ptr<llvm::MCAsmBackend> backend(
      target_.createMCAsmBackend(*subtarget_, *registers_, options_));
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(*bytes_);
  std::unique_ptr<llvm::MCCodeEmitter> encoder(
      target_.createMCCodeEmitter(*instructions_, context_));
  streamer_ = std::make_unique<GnuStreamer>(context_, std::move(backend), std::move(writer),
                                            std::move(encoder));
  streamer_->switchSection(objectFile_.getTextSection());
  for (std::string_view definition : assemblerOptions_.definitions) {
    size_t equals = definition.find('=');
    int64_t value = 0;
    if (equals == 0 || equals == std::string_view::npos ||
        llvm::StringRef(definition.substr(equals + 1)).getAsInteger(0, value)) {
      throw CompileError{{}, concat("--defsym takes NAME=NUMBER, not '", definition, "'")};
    }
    context_.setSymbolValue(*streamer_, llvm::StringRef(definition.substr(0, equals)), value);
  }
  return *streamer_;
}

std::string McSession::finishObject() {
  if (std::optional<bool> isExecutable = assemblerOptions_.isStackExecutable) {
    unsigned flags = *isExecutable ? unsigned{llvm::ELF::SHF_EXECINSTR} : 0;
    llvm::MCSectionELF* note =
        context_.getELFSection(".note.GNU-stack", llvm::ELF::SHT_PROGBITS, flags);
    note->setFlags(flags);
    streamer_->switchSection(note);
  }
  streamer_->finish();
  if (firstError_) throw CompileError(*firstError_);
  for (unsigned id = 1; assemblerOptions_.filesRead && id <= sources_.getNumBuffers(); id++) {
    if (!sources_.getParentIncludeLoc(id).isValid()) continue;
    assemblerOptions_.filesRead->emplace_back(sources_.getMemoryBuffer(id)->getBufferIdentifier());
  }
  return bytes_->take();
}

void McSession::parse(std::string_view text, llvm::MCStreamer& streamer, Locator locator) {
  if (!trap_) trap_ = std::make_unique<FatalErrorTrap>();
  unsigned buffer = sources_.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text), {});
  locators_.resize(buffer);
  locators_.push_back(std::move(locator));
  std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources_, context_, streamer, *syntax_, buffer));
  std::unique_ptr<llvm::MCTargetAsmParser> instructionParser(
      target_.createMCAsmParser(*subtarget_, *parser, *instructions_, options_));
  parser->setTargetParser(*instructionParser);
  parser->addAliasForDirective(".hword", ".short");
  parser->addAliasForDirective(".eqv", ".set");
  isParsing_ = true;
  try {
    parser->Run(/*NoInitialTextSection=*/true, /*NoFinalize=*/true);
  } catch (CompileError& error) {
    error.location = locators_.back()(0);
    throw;
  }
  isParsing_ = false;
  if (firstError_) throw CompileError(*firstError_);
}

std::string assemble(std::string_view text, Location start, std::string_view name,
                     const EmitOptions& options) {
  McSession session(options.assembler);
  bool hasOwnLines = text.find("\t.loc ") != std::string_view::npos;
  if ((options.debugInfo || options.assembler.describesLines) && !hasOwnLines) {
    describeSource(session.context(), name, options);
  }
  session.parse(withoutViews(text), session.startObject(), [&](size_t offset) {
    return start ? Location(start.index() + std::min(offset, text.size())) : start;
  });
  return session.finishObject();
}

}  // namespace minicc::x86
