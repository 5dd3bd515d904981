// The output for the GNU assembler.

#include "mir/support/text.h"
#include "target-x86/emit/text/gas_printer.h"
#include "target-x86/emit/text/spelling.h"

namespace minicc::x86 {

namespace {

constexpr size_t kBytesPerLine = 64;

std::string_view directiveFor(uint8_t size) {
  constexpr std::string_view kBySizeLog2[] = {".byte", ".short", ".long", ".quad"};
  return size == Expression::kLeb ? ".uleb128" : kBySizeLog2[std::countr_zero(size)];
}

class GasOutput : public Output {
 public:
  explicit GasOutput(const Emission& emission)
      : emission_(emission), module_(emission.module), printer_(module_, text_) {
    text_ += "\t.file\t";
    appendGasString(text_, emission.pathOf(module_.sourceName));
    text_ += '\n';
  }

  void switchTo(const Section& section) override {
    if (section.name == section_) return;
    section_ = section.name;
    if (section.name == ".text" || section.name == ".data" || section.name == ".bss") {
      return append(text_, "\n\t", section.name, '\n');
    }
    text_ += "\n\t.section\t";
    appendGasString(text_, section.name);
    text_ += ",\"";
    constexpr std::pair<uint32_t, char> kLetters[] = {
        {Section::kLoaded, 'a'},  {Section::kWritable, 'w'}, {Section::kExecutable, 'x'},
        {Section::kMerged, 'M'},  {Section::kStrings, 'S'},  {Section::kThreadLocal, 'T'},
        {Section::kRetained, 'R'}};
    for (auto [flag, letter] : kLetters) {
      if (section.flags & flag) text_ += letter;
    }
    append(text_, "\",@", sectionTypeName(section.type));
    if (section.entrySize) append(text_, ',', section.entrySize);
    text_ += '\n';
  }

  void align(uint32_t boundary) override { append(text_, "\t.balign\t", boundary, '\n'); }

  void define(Anchor anchor) override {
    printer_.name(anchor);
    text_ += ":\n";
  }

  void putBytes(std::string_view bytes) override {
    for (size_t i = 0; i < bytes.size(); i += kBytesPerLine) {
      text_ += "\t.ascii\t";
      appendGasString(text_, bytes.substr(i, kBytesPerLine));
      text_ += '\n';
    }
  }

  void putZeros(uint64_t count) override { append(text_, "\t.zero\t", count, '\n'); }

  void put(const Expression& expression) override {
    append(text_, '\t', directiveFor(expression.size), '\t');
    if (!expression.target) return append(text_, expression.addend, '\n');
    printer_.name(expression.target);
    if (expression.isThreadOffset) text_ += "@DTPOFF";
    if (expression.relativeTo) {
      text_ += '-';
      printer_.name(expression.relativeTo);
    }
    appendOffset(text_, expression.addend);
    text_ += '\n';
  }

  void declare(SymbolId id, const Symbol& meaning) override {
    const Symbol& symbol = module_.symbol(id);
    if (symbol.linkage == Linkage::Private || !meaning.isDefined) return;
    bool isData = meaning.kind == SymbolKind::Data;
    if (!isData) text_ += '\n';
    if (!symbol.isLocal()) directive(symbol.linkage == Linkage::Weak ? ".weak" : ".globl", id);
    visibility(id);
    directive(".type", id,
              symbol.isIndirect || meaning.isIndirect ? ", @gnu_indirect_function"
              : isData                                ? ", @object"
                                                      : ", @function");
    if (isData) directive(".size", id, concat(", ", meaning.size));
  }

  void declareUndefined(SymbolId id) override {
    if (module_.symbol(id).linkage == Linkage::Weak) directive(".weak", id);
    visibility(id);
  }

  void defineCommon(SymbolId id) override {
    const Symbol& symbol = module_.symbol(id);
    visibility(id);
    directive(".comm", id, concat(", ", symbol.size, ", ", symbol.alignment));
  }

  void defineAlias(SymbolId alias, SymbolId original) override {
    text_ += "\t.set\t";
    printer_.name(Anchor::of(alias));
    text_ += ", ";
    printer_.name(Anchor::of(original));
    text_ += '\n';
  }

  void putFunction(uint32_t function, uint32_t boundary, const FunctionMarks& marks) override {
    if (boundary > 1) align(boundary);
    printer_.function(emission_, function, marks);
  }

  void putAssembly(std::span<const TopLevelAssembly> parts) override {
    for (const TopLevelAssembly& assembly : parts) append(text_, assembly.text, '\n');
    section_.clear();
  }

  void listSourceFiles(std::string_view folder, std::span<const std::string> files) override {
    if (!files[0].empty()) {
      text_ += "\t.file\t0 ";
      appendGasString(text_, folder);
      text_ += ' ';
      appendGasString(text_, files[0]);
    }
    for (size_t i = 1; i < files.size(); ++i) {
      append(text_, "\n\t.file\t", i, ' ');
      appendGasString(text_, files[i]);
    }
    text_ += '\n';
  }

  std::string finish() override { return std::move(text_); }

 private:
  void directive(std::string_view word, SymbolId symbol, std::string_view rest = {}) {
    append(text_, '\t', word, '\t');
    printer_.name(Anchor::of(symbol));
    append(text_, rest, '\n');
  }

  void visibility(SymbolId id) {
    const Symbol& symbol = module_.symbol(id);
    if (!symbol.isLocal() && symbol.visibility != Visibility::Default) {
      directive(concat('.', visibilityName(symbol.visibility)), id);
    }
  }

  const Emission& emission_;
  const Module& module_;
  std::string text_;
  GasPrinter printer_;
  std::string section_;
};

}  // namespace

std::unique_ptr<Output> makeGasOutput(const Emission& emission) {
  return std::make_unique<GasOutput>(emission);
}

}  // namespace minicc::x86
