// The directories are searched in gcc's order: the includer's own and -iquote (for "name" only),
// -I, -isystem, minicc's embedded headers, the system's, -idirafter. Each path is tried only once.
#include "frontend/preprocess/files/header_search.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

/// Such a header is called `<minicc/stddef.h>`: ccache looks for no file behind angle brackets.
constexpr std::string_view kEmbeddedPrefix = "<minicc/";
constexpr std::string_view kStandardPrefixes[] = {
    kEmbeddedPrefix, "/usr/local/include/", "/usr/include/x86_64-linux-gnu/", "/usr/include/"};

std::string replaceTrigraphs(std::string_view text) {
  constexpr std::string_view kThirds = "=(/)'<!>-";
  constexpr std::string_view kMeanings = "#[\\]^{|}~";
  std::string replaced;
  for (size_t i = 0; i < text.size(); ++i) {
    bool mayBeTrigraph = i + 2 < text.size() && text[i] == '?' && text[i + 1] == '?';
    size_t index = mayBeTrigraph ? kThirds.find(text[i + 2]) : std::string_view::npos;
    replaced += index == std::string_view::npos ? text[i] : kMeanings[index];
    if (index != std::string_view::npos) i += 2;
  }
  return replaced;
}

}  // namespace

HeaderSearch::HeaderSearch(const PreprocessorOptions& options, SourceManager& sources)
    : options_(options), sources_(sources) {
  addDirectories(options.quoteDirectories, false);
  firstAngledDirectory_ = directories_.size();
  addDirectories(options.userDirectories, false);
  addDirectories(options.systemDirectories, true);
  if (options.standardDirectories) {
    for (std::string_view prefix : kStandardPrefixes) {
      directories_.push_back(
          {concat(prefix == kEmbeddedPrefix ? "" : options.sysroot, prefix), true});
    }
  }
  addDirectories(options.lateDirectories, true);

  for (Directory& directory : directories_) {
    if (struct stat status; stat(directory.prefix.c_str(), &status) == 0)
      directory.identity = {status.st_dev, status.st_ino};
  }

  // #include_next must not meet a directory twice, and -I does not move a system directory forward.
  for (size_t i = directories_.size(); i-- > firstAngledDirectory_;) {
    const Directory& directory = directories_[i];
    auto takesItsPlace = [&](const Directory& other) {
      bool otherWins = other.isSystem == directory.isSystem ? &other < &directory : other.isSystem;
      return otherWins && other.identity == directory.identity && other.identity != FileIdentity();
    };
    bool isRedundant = std::any_of(directories_.begin() + firstAngledDirectory_, directories_.end(),
                                   takesItsPlace);
    if (isRedundant) directories_.erase(directories_.begin() + i);
  }
}

void HeaderSearch::addDirectories(std::span<const std::string> paths, bool isSystem) {
  for (const std::string& path : paths) {
    if (!path.empty()) directories_.push_back({path.ends_with('/') ? path : path + '/', isSystem});
  }
}

std::string HeaderSearch::describe() const {
  std::string text = "#include \"...\" search starts here:\n";
  for (size_t i = 0; i <= directories_.size(); ++i) {
    if (i == firstAngledDirectory_) text += "#include <...> search starts here:\n";
    if (i == directories_.size() || directories_[i].prefix == kEmbeddedPrefix) continue;
    std::string_view prefix = directories_[i].prefix;
    append(text, ' ', prefix.substr(0, std::max<size_t>(prefix.size() - 1, 1)), '\n');
  }
  return text + "End of search list.\n";
}

FoundHeader HeaderSearch::addMainFile(const SourceFile& file) {
  Header& header = headers_[std::string(file.name)];
  header.file = normalize(&file);
  return {&header, 0, false};
}

FoundHeader HeaderSearch::find(std::string_view name, const FoundHeader& includer,
                               bool isIncludeNext, Location location) {
  bool isAngled = name.starts_with('<');
  name = name.substr(1, name.size() - 2);
  if (name.starts_with('/')) return {load("", name, location), 0, includer.isSystem};
  if (isIncludeNext) return search(name, includer.nextDirectory, location);
  if (isAngled) return search(name, firstAngledDirectory_, location);

  std::string_view path = includer.header->file->name;
  Header* sibling = load(path.substr(0, path.rfind('/') + 1), name, location);
  return sibling ? FoundHeader{sibling, 0, includer.isSystem} : search(name, 0, location);
}

FoundHeader HeaderSearch::findForced(std::string_view path) {
  Header* header = load("", path, {});
  FoundHeader found = header ? FoundHeader{header, 0, false} : search(path, 0, {});
  return found.header || path.ends_with(".gch") ? found : findForced(concat(path, ".gch"));
}

std::optional<std::string> HeaderSearch::findResource(std::string_view name,
                                                      const FoundHeader& includer) const {
  bool isAngled = name.starts_with('<');
  name = name.substr(1, name.size() - 2);
  std::string_view own = includer.header->file->name;
  std::vector<std::string_view> prefixes;
  if (name.starts_with('/')) {
    prefixes.emplace_back();
  } else {
    if (!isAngled) prefixes.push_back(own.substr(0, own.rfind('/') + 1));
    for (const Directory& each :
         std::span(directories_).subspan(isAngled ? firstAngledDirectory_ : 0))
      prefixes.push_back(each.prefix);
  }
  for (std::string_view prefix : prefixes) {
    std::string path = concat(prefix, name);
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode)) return path;
  }
  return std::nullopt;
}

FoundHeader HeaderSearch::search(std::string_view name, size_t firstDirectory, Location location) {
  for (size_t i = firstDirectory; i < directories_.size(); ++i) {
    if (Header* header = load(directories_[i].prefix, name, location)) {
      return {header, i + 1, directories_[i].isSystem};
    }
  }
  return {};
}

Header* HeaderSearch::load(std::string_view prefix, std::string_view name, Location location) {
  auto [entry, isNew] = headers_.try_emplace(concat(prefix, name));
  auto& [path, header] = *entry;
  if (isNew && prefix == kEmbeddedPrefix) {
    header.isEmbedded = true;
    std::string_view text = embeddedHeader(name);
    if (!text.empty()) header.file = &sources_.addText(path + '>', text);
  } else if (isNew) {
    const SourceFile* file = sources_.readFile(path == "-" ? "./-" : path, location);
    if (!file && errno != ENOENT && errno != ENOTDIR && errno != EISDIR) {
      throw CompileError{location, concat("cannot read '", path, "': ", std::strerror(errno))};
    }
    if (file) header.file = normalize(file);
  }
  // The file may have been read by another path since this one was first tried.
  if (header.file && !header.isEmbedded && !header.isOnce && !onceFiles_.empty()) {
    header.isOnce = std::ranges::count(onceFiles_, header.file->identity) != 0;
  }
  return header.file ? &header : nullptr;
}

/// Replaces trigraphs in a copy: they are too rare for the lexer to look for.
const SourceFile* HeaderSearch::normalize(const SourceFile* file) {
  if (!options_.trigraphs || file->text.find("??") == std::string_view::npos) return file;
  return &sources_.addText(file->name, replaceTrigraphs(file->text), file->identity);
}

void HeaderSearch::markOnce(Header& header) {
  header.isOnce = true;
  onceFiles_.push_back(header.file->identity);
}

}  // namespace minicc::c
