// Owns the text of every input, and gives each byte of it a Location.
//
// Files lie end to end in one address space, so a Location is one number that grows with the
// position in its file. Lines and columns are worked out only when somebody asks. Every macro
// expansion has one Location too, above those of the files.
//
// Once nothing is being added any more, several threads may call the const functions.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "mir/support/location.h"

namespace minicc {

/// What all paths to one file have in common. Text that no file holds has zeros.
struct FileIdentity {
  uint64_t device = 0;
  uint64_t inode = 0;
  bool operator==(const FileIdentity&) const = default;
};

/// A file's name and contents, without a byte order mark.
struct SourceFile {
  /// `text` is followed by this many zero bytes, so scanners may read whole vectors past its end.
  static constexpr size_t kPadding = 32;

  std::string_view name;
  std::string_view text;
  FileIdentity identity = {};
};

/// A Location as a user sees it. Lines and columns count from 1; 0 means unknown.
struct SourcePosition {
  std::string_view file;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct MacroExpansion {
  Location use;         ///< The macro's name where it was used, perhaps in another expansion.
  Location definition;  ///< The macro's name in its #define.
  Location outermost;   ///< The place in a file where the chain of uses ends.
};

class SourceManager {
 public:
  SourceManager();
  ~SourceManager();

  /// Reads a file of any kind ("-" is standard input). Returns null, with errno set, if it cannot.
  /// Throws a CompileError, at `requestedAt`, if the file is UTF-16, binary or too large.
  const SourceFile* readFile(const std::string& path, Location requestedAt = {});
  /// Copies text that has no file behind it.
  const SourceFile& addText(std::string_view name, std::string_view text,
                            FileIdentity identity = {});

  /// Gives a file's bytes their Locations, anew each time that it is included. Byte `i`, up to and
  /// including the end, is at `Location(result.index() + i)`.
  Location enter(const SourceFile& file, Location includedFrom = {}, bool isSystem = false);

  /// #line: the line that starts at `start` is called `file`:`line`, and so on from there.
  void renumber(Location start, std::string_view file, uint32_t line, bool isSystem);

  /// A Location for a place in a file that is not loaded. Each is above all earlier such ones.
  Location makeLocation(std::string_view file, uint32_t line, uint32_t column);

  /// The Location of all tokens that one expansion takes from a macro's body.
  Location addExpansion(Location use, Location definition) {
    if (expansions_.size() == kMaxExpansions) return use;
    expansions_.push_back({use, definition, fileLocation(use)});
    return Location(kFirstExpansion + expansions_.size() - 1);
  }
  /// Null unless `location` is inside a macro expansion.
  const MacroExpansion* expansion(Location location) const {
    uint32_t index = location.index() - kFirstExpansion;
    return index < expansions_.size() ? &expansions_[index] : nullptr;
  }
  /// `location` itself, or the place in a file where the macro that it came from was used.
  Location fileLocation(Location location) const {
    const MacroExpansion* macro = expansion(location);
    return macro ? macro->outermost : location;
  }

  // These look through macro expansions, and accept a Location that refers to nothing.

  SourcePosition position(Location location) const;
  /// "file.c:3:5"
  std::string describe(Location location) const;
  /// The line around `location` without its line ending; empty if the file is not loaded.
  std::string_view lineText(Location location) const;
  /// The #include that brought in the file of `location`, if any.
  Location includedFrom(Location location) const;
  bool isInSystemHeader(Location location) const;
  /// Whether a #line comes before `location` in its file.
  bool isRenumbered(Location location) const;
  /// Whether the preprocessor reads `first` before `second`.
  bool isBefore(Location first, Location second) const;

 private:
  static constexpr uint32_t kFirstExpansion = 0x70000000;
  /// Further expansions go unrecorded, which costs notes in messages and bounds the memory.
  static constexpr uint32_t kMaxExpansions = 1 << 22;

  struct Tables;
  std::unique_ptr<Tables> tables_;
  std::vector<MacroExpansion> expansions_;
};

}  // namespace minicc
