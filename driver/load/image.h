// Links objects in memory, as far as that can be done without knowing where they will be.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minicc {

/// All offsets count from the image's start, which must be on a page.
struct Image {
  static constexpr uint64_t kPageSize = 4096;

  struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;
    uint64_t size() const { return end - begin; }
  };
  struct Import {
    std::string name;
    bool isWeak;
  };
  /// Eight bytes that are to hold the address of an import, or else of the image, plus `addend`.
  struct Address {
    uint64_t offset;
    std::optional<uint32_t> import;
    int64_t addend;
  };

  /// In this order, each of whole pages. Constants are read-only once they have their addresses.
  Range code, constants, data;
  std::string bytes;  ///< Zeros follow, up to the end of `data`.
  std::vector<Import> imports;
  std::map<std::string, uint64_t, std::less<>> exports;
  std::vector<Address> addresses;
  Range constructors, destructors, unwindTable;
  std::map<uint32_t, uint64_t> sectionsOfFirstObject;  ///< Their offsets, by number.
};

/// The objects must be well formed. Throws a CompileError if they need the system's linker.
Image linkImage(std::span<const std::string_view> objects);

}  // namespace minicc
