// Which section each function and datum goes into.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>

#include "mir/ir/module.h"
#include "target-x86/emit/options.h"

namespace minicc::x86 {

struct Section {
  // ELF's numbers.
  enum Type : uint8_t { Bits = 1, Note = 7, Zeros = 8, InitArray = 14, FiniArray, PreinitArray };
  static constexpr uint32_t kWritable = 0x1, kLoaded = 0x2, kExecutable = 0x4;
  static constexpr uint32_t kMerged = 0x10, kStrings = 0x20, kThreadLocal = 0x400;
  static constexpr uint32_t kRetained = 0x200000;

  std::string_view name;
  uint32_t flags = 0;
  Type type = Bits;
  uint32_t entrySize = 0;  ///< Of a merged section, in which the linker keeps one of equal entries.
};

namespace sections {
constexpr uint32_t kData = Section::kLoaded | Section::kWritable;

constexpr Section kText{".text", Section::kLoaded | Section::kExecutable};
constexpr Section kReadOnly{".rodata", Section::kLoaded};
constexpr Section kLiterals[] = {
    {".rodata.cst8", Section::kLoaded | Section::kMerged, Section::Bits, 8},
    {".rodata.cst16", Section::kLoaded | Section::kMerged, Section::Bits, 16},
    {".rodata.cst32", Section::kLoaded | Section::kMerged, Section::Bits, 32}};
/// Read-only once the dynamic linker has filled in its addresses.
constexpr Section kRelocated{".data.rel.ro", kData};
constexpr Section kInitArray{".init_array", kData, Section::InitArray};
constexpr Section kFiniArray{".fini_array", kData, Section::FiniArray};
constexpr Section kCallSites{".gcc_except_table", Section::kLoaded};
constexpr Section kProperties{".note.gnu.property", Section::kLoaded, Section::Note};
/// Its presence, without the executable flag, asks for a stack that cannot be executed.
constexpr Section kStackNote{".note.GNU-stack"};
}  // namespace sections

class SectionChooser {
 public:
  SectionChooser(const Module& module, const EmitOptions& options);

  /// Throws a CompileError if the symbol names a section that cannot hold it.
  Section sectionOf(const Symbol& symbol);
  /// `usual`, or if `owner` is to have sections of its own, the like of it with `owner`'s name.
  Section sectionFor(const Symbol& owner, Section usual);

 private:
  const EmitOptions& options_;
  std::deque<std::string> ownNames_;
  /// A section that symbols name has the flags that any of them needs.
  std::unordered_map<std::string_view, Section> named_;
};

/// The bytes of data, less any zeros at their end.
std::string_view significantBytes(const Symbol& symbol);

}  // namespace minicc::x86
