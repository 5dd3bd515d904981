// The command is linked statically, so it has no C library to share with a program. Instead it puts
// the few tables before an image that make it an executable for the dynamic linker:
//
//     header, segments, symbols, versions, relocations │ code │ constants │ data
//
// A reference that names no version would get a symbol's oldest one. So this looks up each import
// in its library, which also tells whether the program can be made at all.

#include "driver/load/program.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "driver/load/elf_file.h"
#include "driver/load/image.h"
#include "mir/support/error.h"
#include "target-x86/abi/convention.h"

namespace minicc {

namespace {

/// A file in memory, until this is destroyed. It is empty if it cannot be read.
class MappedFile {
 public:
  explicit MappedFile(const std::optional<std::string>& path) {
    int descriptor = path ? open(path->c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) return;
    size_t size = lseek(descriptor, 0, SEEK_END);
    void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (start != MAP_FAILED) bytes = {static_cast<const char*>(start), size};
    close(descriptor);
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() { munmap(const_cast<char*>(bytes.data()), bytes.size()); }

  bool isElf() const { return bytes.starts_with(ELFMAG); }

  std::string_view bytes;
};

/// For each library, for each of its versions, the imports that it supplies.
using Needs = std::map<std::string, std::map<std::string, std::vector<uint32_t>>>;

std::string_view nameOfVersion(const ElfFile& library, uint16_t number) {
  const Elf64_Shdr& table = library.find(SHT_GNU_verdef);
  uint64_t offset = table.sh_offset;
  while (library.at<Elf64_Verdef>(offset).vd_ndx != number)
    offset += library.at<Elf64_Verdef>(offset).vd_next;
  offset += library.at<Elf64_Verdef>(offset).vd_aux;
  return library.string(table, library.at<Elf64_Verdaux>(offset).vda_name);
}

std::optional<Needs> findNeeds(const Image& image, std::span<const std::string> libraries,
                               std::span<const std::string> directories) {
  constexpr uint16_t kIsOld = 0x8000;
  std::unordered_map<std::string_view, uint32_t> missing;
  for (const Image::Import& import : image.imports) missing.emplace(import.name, missing.size());
  Needs needs;
  for (const std::string& name : libraries) {
    if (missing.empty()) break;
    MappedFile file(findFile(name, directories));
    if (!file.isElf()) return {};
    ElfFile library(file.bytes);
    const Elf64_Shdr& table = library.find(SHT_DYNSYM);
    auto symbols = library.contents<Elf64_Sym>(table);
    auto versions = library.contents<Elf64_Versym>(library.find(SHT_GNU_versym));
    for (size_t i = 0; i < versions.size(); ++i) {
      if (symbols[i].st_shndx == SHN_UNDEF || versions[i] & kIsOld) continue;
      std::string_view symbol = library.string(table, symbols[i].st_name);
      // The library would have to be shown the program's own `malloc`.
      if (image.exports.contains(symbol)) return {};
      auto import = missing.find(symbol);
      if (import == missing.end() || versions[i] <= VER_NDX_GLOBAL) continue;
      needs[name][std::string(nameOfVersion(library, versions[i]))].push_back(import->second);
      missing.erase(import);
    }
  }
  return missing.empty() ? std::optional(needs) : std::nullopt;
}

/// The hash function of the System V ABI.
uint32_t hashOf(std::string_view name) {
  uint32_t hash = 0;
  for (unsigned char c : name) {
    hash = (hash << 4) + c;
    hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
  }
  return hash;
}

class ProgramWriter {
 public:
  ProgramWriter(const Image& image, const Needs& needs) : image_(image), needs_(needs) {}

  /// The tables say where the image is, and their size says so too. So they are written twice.
  std::string write() {
    writeTables();
    base_ = x86::alignUp(file_.size(), Image::kPageSize);
    writeTables();
    file_.resize(base_);
    file_ += image_.bytes;
    file_.resize(x86::alignUp(file_.size(), Image::kPageSize));
    return std::move(file_);
  }

 private:
  static constexpr uint16_t kSegmentCount = 10;
  static constexpr uint64_t kAlignment = 8;

  template <class Item>
  uint64_t put(const Item& item) {
    file_.append(reinterpret_cast<const char*>(&item), sizeof item);
    return file_.size() - sizeof item;
  }
  uint64_t align() {
    file_.resize(x86::alignUp(file_.size(), kAlignment));
    return file_.size();
  }
  uint32_t intern(std::string_view name) {
    strings_.append(name).push_back('\0');
    return strings_.size() - name.size() - 1;
  }
  void note(int64_t tag, uint64_t value) { dynamic_.push_back({tag, {value}}); }

  void writeTables() {
    file_.assign(sizeof(Elf64_Ehdr) + kSegmentCount * sizeof(Elf64_Phdr), '\0');
    strings_.assign(1, '\0');
    dynamic_.clear();
    writeSymbols();
    writeRelocations();
    note(DT_STRTAB, file_.size());
    note(DT_STRSZ, strings_.size());
    file_ += strings_;
    note(DT_INIT_ARRAY, base_ + image_.constructors.begin);
    note(DT_INIT_ARRAYSZ, image_.constructors.size());
    note(DT_FINI_ARRAY, base_ + image_.destructors.begin);
    note(DT_FINI_ARRAYSZ, image_.destructors.size());
    note(DT_DEBUG, 0);
    note(DT_NULL, 0);
    writeSegments();
  }

  void writeSymbols() {
    note(DT_SYMTAB, put(Elf64_Sym{}));
    for (const Image::Import& import : image_.imports)
      put(Elf64_Sym{intern(import.name), ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE), 0, 0, 0, 0});

    std::vector<Elf64_Versym> versionOf(1 + image_.imports.size());
    Elf64_Versym number = VER_NDX_GLOBAL;
    note(DT_VERNEED, file_.size());
    note(DT_VERNEEDNUM, needs_.size());
    for (const auto& [library, versions] : needs_) {
      uint32_t name = intern(library);
      note(DT_NEEDED, name);
      uint32_t size = sizeof(Elf64_Verneed) + versions.size() * sizeof(Elf64_Vernaux);
      put(Elf64_Verneed{VER_NEED_CURRENT, uint16_t(versions.size()), name, sizeof(Elf64_Verneed),
                        library == needs_.rbegin()->first ? 0 : size});
      for (const auto& [version, imports] : versions) {
        uint32_t next = version == versions.rbegin()->first ? 0 : sizeof(Elf64_Vernaux);
        put(Elf64_Vernaux{hashOf(version), 0, ++number, intern(version), next});
        for (uint32_t import : imports) versionOf[1 + import] = number;
      }
    }
    note(DT_VERSYM, file_.size());
    for (Elf64_Versym version : versionOf) put(version);
  }

  void writeRelocations() {
    note(DT_RELA, align());
    note(DT_RELASZ, image_.addresses.size() * sizeof(Elf64_Rela));
    note(DT_RELAENT, sizeof(Elf64_Rela));
    for (auto [offset, import, addend] : image_.addresses) {
      put(import ? Elf64_Rela{base_ + offset, ELF64_R_INFO(1 + *import, R_X86_64_64), addend}
                 : Elf64_Rela{base_ + offset, R_X86_64_RELATIVE, int64_t(base_) + addend});
    }
  }

  void writeSegments() {
    Image::Range interpreter{file_.size()};
    interpreter.end = file_.append(kDynamicLinker).append(1, '\0').size();
    // An index of the unwind table that only points to it: version 1, a distance, and no entries.
    Image::Range index{align()};
    file_.append("\1\x1b\xff\xff");
    put(int32_t(base_ + image_.unwindTable.begin - file_.size()));
    Image::Range dynamic{index.end = file_.size()};
    for (const Elf64_Dyn& entry : dynamic_) put(entry);
    dynamic.end = file_.size();

    uint64_t stored = x86::alignUp(base_ + image_.bytes.size(), Image::kPageSize);
    auto segment = [&](uint32_t type, uint32_t flags, Image::Range range, uint64_t shift = 0) {
      uint64_t at = shift + range.begin;
      return Elf64_Phdr{type,         flags,
                        at,           at,
                        at,           std::min(range.size(), stored - at),
                        range.size(), type == PT_LOAD ? Image::kPageSize : 1};
    };
    const Elf64_Phdr segments[kSegmentCount] = {
        segment(PT_PHDR, PF_R, {sizeof(Elf64_Ehdr), sizeof(Elf64_Ehdr) + sizeof segments}),
        segment(PT_INTERP, PF_R, interpreter),
        segment(PT_LOAD, PF_R | PF_W, {0, base_}),
        segment(PT_LOAD, PF_R | PF_X, image_.code, base_),
        segment(PT_LOAD, PF_R | PF_W, image_.constants, base_),
        segment(PT_LOAD, PF_R | PF_W, image_.data, base_),
        segment(PT_GNU_RELRO, PF_R, image_.constants, base_),
        segment(PT_DYNAMIC, PF_R | PF_W, dynamic),
        segment(PT_GNU_EH_FRAME, PF_R, index),
        segment(PT_GNU_STACK, PF_R | PF_W, {})};
    Elf64_Ehdr header{{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                      ET_DYN,
                      EM_X86_64,
                      EV_CURRENT,
                      base_ + image_.exports.at("_start"),
                      sizeof header,
                      0,
                      0,
                      sizeof header,
                      sizeof(Elf64_Phdr),
                      kSegmentCount,
                      0,
                      0,
                      0};
    std::memcpy(file_.data(), &header, sizeof header);
    std::memcpy(file_.data() + sizeof header, segments, sizeof segments);
  }

  const Image& image_;
  const Needs& needs_;
  uint64_t base_ = 0;  ///< Where the image starts.
  std::string file_;
  std::string strings_;
  std::vector<Elf64_Dyn> dynamic_;
};

}  // namespace

std::optional<int> linkInMemory(std::span<const LinkInput> inputs, const LinkOptions& options) {
  if (options != LinkOptions()) return {};
  std::vector<std::string> directories = systemLibraryDirectories({});
  MappedFile start(findFile("Scrt1.o", directories));
  if (!start.isElf()) return {};
  std::vector<std::string_view> objects{start.bytes};
  std::vector<std::string> libraries{"libc.so.6", "libgcc_s.so.1"};
  for (const LinkInput& input : inputs) {
    if (input.object) {
      objects.push_back(*input.object);
    } else if (input.argument == "-lm") {
      libraries.insert(libraries.begin() + 1, "libm.so.6");
    } else if (input.argument != "-lpthread" && input.argument != "-ldl") {  // parts of libc
      return {};
    }
  }

  Image image;
  try {
    image = linkImage(objects);
  } catch (const CompileError&) {
    return {};
  }
  std::optional<Needs> needs = findNeeds(image, libraries, directories);
  if (!needs) return {};
  std::string program = ProgramWriter(image, *needs).write();
  int descriptor = memfd_create("program", MFD_CLOEXEC);
  if (write(descriptor, program.data(), program.size()) == std::ssize(program)) return descriptor;
  close(descriptor);
  return {};
}

}  // namespace minicc
