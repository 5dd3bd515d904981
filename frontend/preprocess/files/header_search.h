// Finds the file that an #include names, and remembers what is known about it.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontend/lex/token.h"
#include "frontend/options.h"
#include "mir/support/source_manager.h"

namespace minicc::c {

/// The text of a file of frontend/include, which the build embeds. Empty if there is no such file.
std::string_view embeddedHeader(std::string_view name);

struct Header {
  const SourceFile* file = nullptr;  ///< Null for a path that was tried in vain.
  /// If all of the file is inside #ifndef `guard`, it need not be read while that is defined.
  Identifier* guard = nullptr;
  bool isEmbedded = false;
  bool isOnce = false;
  bool wasEntered = false;
};

/// A header, and the way by which it was reached.
struct FoundHeader {
  Header* header = nullptr;
  size_t nextDirectory = 0;  ///< Where an #include_next in it goes on searching.
  bool isSystem = false;
};

class HeaderSearch {
 public:
  HeaderSearch(const PreprocessorOptions& options, SourceManager& sources);

  /// The directories in order, as gcc -v lists them.
  std::string describe() const;

  FoundHeader addMainFile(const SourceFile& file);

  /// `name` has its quotes or angle brackets. The header is null if there is none.
  FoundHeader find(std::string_view name, const FoundHeader& includer, bool isIncludeNext,
                   Location location);
  /// For -include, which looks in the working directory first, and last for a precompiled header.
  FoundHeader findForced(std::string_view path);
  /// The path of the file that an #embed names.
  std::optional<std::string> findResource(std::string_view name, const FoundHeader& includer) const;

  /// #pragma once, which holds for the file by whatever path it is reached.
  void markOnce(Header& header);

 private:
  struct Directory {
    std::string prefix;  ///< With its last slash.
    bool isSystem;
    FileIdentity identity = {};
  };

  void addDirectories(std::span<const std::string> paths, bool isSystem);
  FoundHeader search(std::string_view name, size_t firstDirectory, Location location);
  Header* load(std::string_view prefix, std::string_view name, Location location);
  const SourceFile* normalize(const SourceFile* file);

  const PreprocessorOptions& options_;
  SourceManager& sources_;
  std::vector<Directory> directories_;
  size_t firstAngledDirectory_ = 0;
  std::unordered_map<std::string, Header> headers_;
  std::vector<FileIdentity> onceFiles_;
};

}  // namespace minicc::c
