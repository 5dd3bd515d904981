#include "target-x86/emit/sections.h"

#include <algorithm>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc::x86 {

namespace {

using namespace sections;

constexpr Section kInitialized{".data", kData};
constexpr Section kZeroed{".bss", kData, Section::Zeros};
constexpr Section kThreadInitialized{".tdata", kData | Section::kThreadLocal};
constexpr Section kThreadZeroed{".tbss", kData | Section::kThreadLocal, Section::Zeros};
constexpr Section kStrings{
    ".rodata.str1.1", Section::kLoaded | Section::kMerged | Section::kStrings, Section::Bits, 1};

/// Linkers know these by name, and also with a dot and more after it.
constexpr Section kWellKnown[] = {kText,
                                  kInitialized,
                                  kZeroed,
                                  kThreadInitialized,
                                  kThreadZeroed,
                                  {".noinit", kData, Section::Zeros},
                                  {".lbss", kData, Section::Zeros},
                                  kInitArray,
                                  kFiniArray,
                                  {".preinit_array", kData, Section::PreinitArray},
                                  {".note", Section::kLoaded, Section::Note}};

bool isAllZero(const Symbol& symbol) {
  return symbol.relocations.empty() && significantBytes(symbol).empty();
}

/// Whether it is a nameless string that ends at its first zero, so that equal ones can be merged.
bool isPlainString(const Symbol& symbol) {
  std::string_view text = significantBytes(symbol);
  return symbol.linkage == Linkage::Private && symbol.alignment == 1 &&
         symbol.relocations.empty() && symbol.size == text.size() + 1 &&
         text.find('\0') == std::string_view::npos;
}

Section usualSection(const Symbol& symbol) {
  if (symbol.kind != SymbolKind::Data) return kText;
  bool isImplied = isAllZero(symbol) && !symbol.isStored;
  if (symbol.isThreadLocal) return isImplied ? kThreadZeroed : kThreadInitialized;
  if (!symbol.isConstant) return isImplied ? kZeroed : kInitialized;
  auto isAddress = [](const Relocation& relocation) { return !relocation.relativeTo; };
  if (std::ranges::any_of(symbol.relocations, isAddress)) return kRelocated;
  return isPlainString(symbol) ? kStrings : kReadOnly;
}

Section sectionNamed(std::string_view name) {
  for (Section known : kWellKnown) {
    if (name == known.name || (name.starts_with(known.name) && name[known.name.size()] == '.')) {
      known.name = name;
      return known;
    }
  }
  return {name};
}

}  // namespace

std::string_view significantBytes(const Symbol& symbol) {
  std::string_view bytes(reinterpret_cast<const char*>(symbol.bytes.data()), symbol.bytes.size());
  return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
}

SectionChooser::SectionChooser(const Module& module, const EmitOptions& options)
    : options_(options) {
  for (uint32_t i = 0; i < module.symbolCount(); ++i) {
    const Symbol& symbol = module.symbol(SymbolId(i));
    if (symbol.section.empty() || !symbol.isDefined) continue;
    Section& section = named_.emplace(symbol.section, sectionNamed(symbol.section)).first->second;
    section.flags |= usualSection(symbol).flags & ~(Section::kMerged | Section::kStrings);
    if (symbol.isRetained) section.flags |= Section::kRetained;
  }
}

Section SectionChooser::sectionFor(const Symbol& owner, Section usual) {
  if (owner.kind == SymbolKind::Data ? options_.dataSections : options_.functionSections) {
    usual.name = ownNames_.emplace_back(concat(usual.name, '.', owner.name));
  }
  return usual;
}

Section SectionChooser::sectionOf(const Symbol& symbol) {
  if (symbol.section.empty()) return sectionFor(symbol, usualSection(symbol));
  const Section& section = named_.at(symbol.section);
  auto refuse = [&](std::string_view reason) {
    throw CompileError{symbol.location, concat("'", symbol.name, "' cannot be in section '",
                                               section.name, "', which ", reason)};
  };
  if (section.type == Section::Zeros && (symbol.kind != SymbolKind::Data || !isAllZero(symbol))) {
    refuse("holds only zeros");
  }
  if ((section.flags & Section::kThreadLocal) && !symbol.isThreadLocal) refuse("is thread-local");
  return section;
}

}  // namespace minicc::x86
