// Prints a module's symbols and data.

#include <algorithm>

#include "mir/support/text.h"
#include "mir/text/print/parts.h"

namespace minicc {

using namespace syntax;

namespace {

/// A line of data is broken at the first comma past this column.
constexpr size_t kLineLength = 80;

/// MIR keeps no types for data, so this guesses strings or integers from the bytes and alignment.
class DataPrinter {
 public:
  DataPrinter(const Module& module, const Symbol& data, std::string& text)
      : module_(module), data_(data), text_(text), lineStart_(text.rfind('\n') + 1) {}

  void print() {
    uint64_t offset = 0;
    for (const Relocation& relocation : data_.relocations) {
      printRun(offset, relocation.offset);
      printRelocation(relocation);
      offset = relocation.offset + relocation.size;
    }
    printRun(offset, data_.size);
    if (data_.size == 0) item("zero 0");
  }

 private:
  void item(std::string_view text) {
    if (!std::exchange(isFirst_, false)) text_ += ',';
    if (text_.size() - lineStart_ > kLineLength && text_.back() == ',') {
      lineStart_ = text_.size() + 1;
      text_ += "\n ";
    }
    append(text_, ' ', text);
  }

  void typedItem(Type type, std::string_view text) {
    item(std::exchange(type_, type) == type ? std::string(text) : concat(nameOf(type), ' ', text));
  }

  void printRelocation(const Relocation& relocation) {
    std::string text = symbolName(module_, relocation.symbol);
    if (relocation.relativeTo) append(text, " - ", symbolName(module_, relocation.relativeTo));
    typedItem(integerOfSize(relocation.size), text + offsetText(relocation.addend));
  }

  uint8_t byteAt(uint64_t offset) const {
    return offset < data_.bytes.size() ? data_.bytes[offset] : 0;
  }

  bool isText(uint64_t begin, uint64_t end) const {
    for (uint64_t offset = begin; offset < end; ++offset) {
      uint8_t byte = byteAt(offset);
      if ((byte < ' ' || byte > '~') && byte != '\n' && byte != '\t') return false;
    }
    return data_.alignment == 1 || end - begin > sizeof(uint64_t);
  }

  void printRun(uint64_t offset, uint64_t end) {
    uint64_t zerosBegin = std::max(offset, std::min<uint64_t>(end, data_.bytes.size()));
    while (zerosBegin > offset && byteAt(zerosBegin - 1) == 0) --zerosBegin;

    if (zerosBegin > offset && isText(offset, zerosBegin)) {
      std::string string;
      for (; offset <= zerosBegin && offset < end; ++offset) string += char(byteAt(offset));
      item(quoted(string));
    }
    // Large arrays are aligned to 16 whatever their elements, which most often have 32 bits.
    uint32_t widest = data_.alignment > sizeof(uint64_t) ? sizeof(uint32_t) : data_.alignment;
    while (offset < zerosBegin) {
      uint32_t size = std::max(widest, 1U);
      while (offset % size != 0 || offset + size > end) size /= 2;
      uint64_t bits = 0;
      for (uint32_t i = 0; i < size; ++i) bits |= uint64_t{byteAt(offset++)} << 8 * i;
      typedItem(integerOfSize(size), numberText(Operand::ofBits(integerOfSize(size), bits)));
    }
    if (offset < end) item(concat("zero ", end - offset));
  }

  const Module& module_;
  const Symbol& data_;
  std::string& text_;
  size_t lineStart_;
  Type type_ = Type::None;  ///< A type holds for the numbers that follow it.
  bool isFirst_ = true;
};

void printSymbol(const Module& module, SymbolId id, std::string& text) {
  const Symbol& symbol = module.symbol(id);
  std::string attributes = symbolAttributes(symbol);
  std::string declaration = concat(symbol.kind == SymbolKind::Data ? "data " : "function ",
                                   symbolName(module, id), attributes);
  bool isRuntime = id.index() < uint32_t(Runtime::Count) && symbol.kind == SymbolKind::Function;
  if (symbol.kind == SymbolKind::Label) return;
  if (symbol.aliasOf) {
    append(text, "alias ", declaration, " = ", symbolName(module, symbol.aliasOf), '\n');
  } else if (!symbol.isDefined) {
    if (!isRuntime || !attributes.empty()) append(text, "declare ", declaration, '\n');
  } else if (symbol.kind == SymbolKind::Data) {
    append(text, declaration, " =");
    DataPrinter(module, symbol, text).print();
    text += '\n';
  }
}

void printInitializers(const Module& module, std::string_view word,
                       std::span<const Initializer> initializers, std::string& text) {
  for (auto [function, priority] : initializers) {
    append(text, word, ' ', symbolName(module, function),
           priority == Initializer::kDefaultPriority ? "" : concat(" priority ", priority), '\n');
  }
}

}  // namespace

std::string printModuleHeader(const Module& module) {
  std::string text = concat("mir ", kMirVersion, '\n');
  if (!module.sourceName.empty()) append(text, "source ", quoted(module.sourceName), '\n');
  for (auto [word, property] : kModuleWords) {
    if (module.*property) append(text, word, '\n');
  }

  size_t withoutSymbols = text.size();
  text += '\n';
  for (SymbolId id : module.symbolsByRank()) printSymbol(module, id, text);
  printInitializers(module, "constructor", module.constructors, text);
  printInitializers(module, "destructor", module.destructors, text);
  for (const auto& assembly : module.assembly) {
    append(text, "assembly ", quoted(assembly.text), '\n');
  }
  if (text.size() == withoutSymbols + 1) text.pop_back();
  return text;
}

std::string printModule(const Module& module, PrintOptions options) {
  std::string text = printModuleHeader(module);
  for (const auto& function : module.functions) text += printFunction(*function, options);
  return text;
}

}  // namespace minicc
