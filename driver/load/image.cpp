// A linker for what compilers write, and no more. Other modules may end up anywhere in the address
// space, so code reaches them through a table of addresses, and calls them through stubs:
//
//     code        .text ...  stubs: jmp [entry]
//     constants   .rodata  .eh_frame  .init_array ...  entries
//     data        .data ...  .bss
//
// Distances within the image are filled in here. Only whole addresses are left to the loader.

#include "driver/load/image.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "driver/load/elf_file.h"
#include "mir/ir/type.h"
#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/abi/convention.h"

namespace minicc {

namespace {

using x86::alignUp;

constexpr uint64_t kAddressSize = 8;
/// `jmp [rip + entry]`, and padding that traps.
constexpr std::string_view kStub{"\xff\x25\0\0\0\0\xcc\xcc", 8};
constexpr uint64_t kStubField = 2, kStubJumpEnd = 6;
/// An entry of the unwind table is a multiple of this, and zeros of this length end the table.
constexpr uint64_t kUnwindWord = 4;

[[noreturn]] void refuse(std::string_view what) {
  throw CompileError{{}, concat("code that runs in memory cannot have ", what)};
}

/// In the order of the image.
enum class Part : uint8_t { Code, Constants, Constructors, Destructors, Unwind, Data, Zeros };

struct Piece {
  Part part;
  std::string_view name;
  uint32_t object;
  uint32_t section;
};

/// A symbol in the table of one object.
struct Definition {
  uint32_t object;
  const Elf64_Sym* symbol;

  auto operator<=>(const Definition&) const = default;
};

Part partOf(const Elf64_Shdr& section, std::string_view name) {
  bool isWritable = section.sh_flags & SHF_WRITE;
  if (section.sh_flags & SHF_TLS) refuse("thread-local data");
  if (section.sh_addralign > Image::kPageSize) refuse("an alignment of more than a page");
  if (section.sh_type == SHT_PREINIT_ARRAY || name == ".init" || name == ".fini" ||
      name.starts_with(".ctors") || name.starts_with(".dtors") ||
      (isWritable && section.sh_flags & SHF_EXECINSTR)) {
    refuse(concat("the section '", name, "'"));
  }
  if (section.sh_flags & SHF_EXECINSTR) return Part::Code;
  if (section.sh_type == SHT_INIT_ARRAY) return Part::Constructors;
  if (section.sh_type == SHT_FINI_ARRAY) return Part::Destructors;
  if (section.sh_type == SHT_NOBITS) return Part::Zeros;
  if (name == ".eh_frame") return Part::Unwind;
  return isWritable && !name.starts_with(".data.rel.ro") ? Part::Data : Part::Constants;
}

bool usesEntry(uint32_t type) {
  return type == R_X86_64_GOTPCREL || type == R_X86_64_GOTPCRELX || type == R_X86_64_REX_GOTPCRELX;
}

class ImageLinker {
 public:
  explicit ImageLinker(std::span<const std::string_view> objects)
      : files_(objects.begin(), objects.end()), offsets_(objects.size()) {}

  Image run() {
    for (uint32_t object = 0; object < files_.size(); ++object) {
      collectSections(object);
      collectSymbols(object);
    }
    forEachRelocation([&](uint32_t, uint32_t, const Elf64_Rela& relocation, Definition target) {
      uint32_t type = ELF64_R_TYPE(relocation.r_info);
      if (usesEntry(type) || (type == R_X86_64_PLT32 && isImport(target)))
        entries_.try_emplace(target, entries_.size());
    });
    layOut();
    for (auto [target, number] : entries_) fillEntry(target, number);
    forEachRelocation(
        [&](uint32_t object, uint32_t section, const Elf64_Rela& relocation, Definition target) {
          relocate(offsets_[object][section] + relocation.r_offset, relocation, target);
        });
    for (auto [name, definition] : globals_) {
      if (!isImport(definition)) image_.exports.emplace(name, offsetOf(definition));
    }
    return std::move(image_);
  }

 private:
  static bool isImport(Definition target) { return target.symbol->st_shndx == SHN_UNDEF; }
  static bool isWeak(Definition target) {
    return ELF64_ST_BIND(target.symbol->st_info) == STB_WEAK;
  }

  std::string_view nameOf(Definition target) const {
    const ElfFile& file = files_[target.object];
    return file.string(file.find(SHT_SYMTAB), target.symbol->st_name);
  }

  void collectSections(uint32_t object) {
    const ElfFile& file = files_[object];
    if (file.sections().empty()) refuse("so many sections");
    offsets_[object].resize(file.sections().size());
    for (uint32_t i = 0; i < file.sections().size(); ++i) {
      const Elf64_Shdr& section = file.sections()[i];
      std::string_view name = file.nameOf(section);
      if (section.sh_flags & SHF_ALLOC) pieces_.push_back({partOf(section, name), name, object, i});
      if (name == ".note.GNU-stack" && section.sh_flags) refuse("an executable stack");
    }
  }

  /// A definition beats a reference, and of two of a kind the strong one wins.
  void collectSymbols(uint32_t object) {
    const ElfFile& file = files_[object];
    const Elf64_Shdr& table = file.find(SHT_SYMTAB);
    for (const Elf64_Sym& symbol : file.contents<Elf64_Sym>(table)) {
      if (ELF64_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC) refuse("indirect functions");
      if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL) continue;
      Definition added{object, &symbol};
      auto [entry, isNew] = globals_.try_emplace(file.string(table, symbol.st_name), added);
      auto rank = [](Definition each) { return std::pair(!isImport(each), !isWeak(each)); };
      if (!isNew && rank(added) == std::pair(true, true) && rank(entry->second) == rank(added))
        refuse(concat("two definitions of '", entry->first, "'"));
      if (rank(added) > rank(entry->second)) entry->second = added;
      if (symbol.st_shndx == SHN_COMMON) commons_.try_emplace(added);
    }
  }

  void forEachRelocation(auto visit) const {
    for (uint32_t object = 0; object < files_.size(); ++object) {
      const ElfFile& file = files_[object];
      const Elf64_Shdr& table = file.find(SHT_SYMTAB);
      for (const Elf64_Shdr& section : file.sections()) {
        if (section.sh_type != SHT_RELA || !(file.sections()[section.sh_info].sh_flags & SHF_ALLOC))
          continue;
        for (const Elf64_Rela& relocation : file.contents<Elf64_Rela>(section)) {
          const Elf64_Sym& symbol = file.contents<Elf64_Sym>(table)[ELF64_R_SYM(relocation.r_info)];
          bool isLocal = ELF64_ST_BIND(symbol.st_info) == STB_LOCAL;
          visit(object, section.sh_info, relocation,
                isLocal ? Definition{object, &symbol}
                        : globals_.at(file.string(table, symbol.st_name)));
        }
      }
    }
  }

  uint64_t reserve(uint64_t size, uint64_t alignment) {
    uint64_t start = alignUp(end_, std::max<uint64_t>(alignment, 1));
    end_ = start + size;
    if (end_ > INT32_MAX) refuse("more than 2 GiB");
    return start;
  }

  Image::Range place(Part part) {
    Image::Range range{reserve(0, kAddressSize)};
    for (const Piece& piece : pieces_) {
      if (piece.part != part) continue;
      const ElfFile& file = files_[piece.object];
      const Elf64_Shdr& section = file.sections()[piece.section];
      uint64_t offset =
          reserve(section.sh_size, part == Part::Unwind ? kUnwindWord : section.sh_addralign);
      offsets_[piece.object][piece.section] = offset;
      if (piece.object == 0) image_.sectionsOfFirstObject[piece.section] = offset;
      if (part == Part::Zeros || section.sh_size == 0) continue;
      image_.bytes.resize(offset);
      image_.bytes.append(&file.at<char>(section.sh_offset), section.sh_size);
    }
    range.end = end_;
    return range;
  }

  void layOut() {
    // Constructors with a priority have it in their section's name, and come before the others.
    std::ranges::stable_sort(pieces_, {}, [](const Piece& piece) {
      return std::pair(piece.name == ".init_array" || piece.name == ".fini_array", piece.name);
    });
    place(Part::Code);
    firstStub_ = reserve(entries_.size() * kStub.size(), kStub.size());
    image_.code = {0, reserve(0, Image::kPageSize)};
    place(Part::Constants);
    image_.constructors = place(Part::Constructors);
    image_.destructors = place(Part::Destructors);
    image_.unwindTable = place(Part::Unwind);
    reserve(kUnwindWord, 1);
    firstEntry_ = reserve(entries_.size() * kAddressSize, kAddressSize);
    image_.bytes.resize(end_);
    image_.constants = {image_.code.end, reserve(0, Image::kPageSize)};
    place(Part::Data);
    place(Part::Zeros);
    for (auto& [common, offset] : commons_) {
      if (common.symbol->st_value > Image::kPageSize) refuse("an alignment of more than a page");
      offset = reserve(common.symbol->st_size, common.symbol->st_value);
    }
    image_.data = {image_.constants.end, reserve(0, Image::kPageSize)};
  }

  uint64_t offsetOf(Definition target) const {
    const Elf64_Sym& symbol = *target.symbol;
    if (symbol.st_shndx == SHN_COMMON) return commons_.at(target);
    if (isImport(target)) refuse(concat("a direct reference to '", nameOf(target), "'"));
    if (symbol.st_shndx >= SHN_LORESERVE) refuse(concat("the absolute '", nameOf(target), "'"));
    return offsets_[target.object][symbol.st_shndx] + symbol.st_value;
  }

  void addAddress(uint64_t offset, Definition target, int64_t addend) {
    if (offset < image_.code.end) refuse("an address among its instructions");
    if (!isImport(target))
      return image_.addresses.push_back({offset, {}, int64_t(offsetOf(target) + addend)});
    auto [import, isNew] = imports_.try_emplace(target, imports_.size());
    if (isNew) image_.imports.push_back({std::string(nameOf(target)), isWeak(target)});
    image_.addresses.push_back({offset, import->second, addend});
  }

  void putDistance(uint64_t offset, uint64_t to, size_t size) {
    auto distance = int64_t(to - offset);
    if (size < sizeof distance && !fitsIn32Bits(distance)) refuse("a distance of more than 2 GiB");
    std::memcpy(&image_.bytes[offset], &distance, size);
  }

  void fillEntry(Definition target, uint64_t number) {
    uint64_t entry = firstEntry_ + number * kAddressSize, stub = firstStub_ + number * kStub.size();
    addAddress(entry, target, 0);
    image_.bytes.replace(stub, kStub.size(), kStub);
    putDistance(stub + kStubField, entry - (kStubJumpEnd - kStubField), sizeof(int32_t));
  }

  void relocate(uint64_t offset, const Elf64_Rela& relocation, Definition target) {
    uint32_t type = ELF64_R_TYPE(relocation.r_info);
    if (type == R_X86_64_64) return addAddress(offset, target, relocation.r_addend);
    uint64_t to = 0;
    if (usesEntry(type)) {
      to = firstEntry_ + entries_.at(target) * kAddressSize;
    } else if (type == R_X86_64_PLT32 && isImport(target)) {
      to = firstStub_ + entries_.at(target) * kStub.size();
    } else if (type == R_X86_64_PLT32 || type == R_X86_64_PC32 || type == R_X86_64_PC64) {
      to = offsetOf(target);
    } else {
      refuse(type == R_X86_64_GOTTPOFF || type == R_X86_64_TLSGD
                 ? "thread-local data"
                 : concat("a relocation of type ", type));
    }
    putDistance(offset, to + relocation.r_addend,
                type == R_X86_64_PC64 ? sizeof(int64_t) : sizeof(int32_t));
  }

  std::vector<ElfFile> files_;
  std::vector<Piece> pieces_;
  std::vector<std::vector<uint64_t>> offsets_;  ///< By object and section.
  std::unordered_map<std::string_view, Definition> globals_;
  std::map<Definition, uint64_t> commons_;  ///< Their offsets.
  std::map<Definition, uint64_t> entries_;  ///< Their numbers, which their stubs share.
  std::map<Definition, uint32_t> imports_;
  uint64_t end_ = 0;
  uint64_t firstStub_ = 0;
  uint64_t firstEntry_ = 0;
  Image image_;
};

}  // namespace

Image linkImage(std::span<const std::string_view> objects) { return ImageLinker(objects).run(); }

}  // namespace minicc
