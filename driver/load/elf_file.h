// A view of a well-formed ELF file, whose first byte is aligned as `malloc` would.
#pragma once

#include <elf.h>

#include <span>
#include <string_view>

namespace minicc {

class ElfFile {
 public:
  explicit ElfFile(std::string_view bytes) : bytes_(bytes) {}

  template <class Item>
  const Item& at(uint64_t offset) const {
    return *reinterpret_cast<const Item*>(bytes_.data() + offset);
  }
  std::span<const Elf64_Shdr> sections() const {
    return {&at<Elf64_Shdr>(header().e_shoff), header().e_shnum};
  }
  /// The first section of a type, or an empty one.
  const Elf64_Shdr& find(uint32_t type) const {
    for (const Elf64_Shdr& section : sections()) {
      if (section.sh_type == type) return section;
    }
    return sections()[SHN_UNDEF];
  }
  template <class Item>
  std::span<const Item> contents(const Elf64_Shdr& section) const {
    return {&at<Item>(section.sh_offset), section.sh_size / sizeof(Item)};
  }
  std::string_view nameOf(const Elf64_Shdr& section) const {
    return &at<char>(sections()[header().e_shstrndx].sh_offset + section.sh_name);
  }
  /// A name that an entry of `table` refers to.
  std::string_view string(const Elf64_Shdr& table, uint32_t offset) const {
    return &at<char>(sections()[table.sh_link].sh_offset + offset);
  }
  const Elf64_Ehdr& header() const { return at<Elf64_Ehdr>(0); }

 private:
  std::string_view bytes_;
};

}  // namespace minicc
