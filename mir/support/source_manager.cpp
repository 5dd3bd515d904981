#include "mir/support/source_manager.h"

#include <emmintrin.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <tuple>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

// The address space: files, then positions in files that are not loaded, then macro expansions.
constexpr uint32_t kFirstUnloaded = 0x60000000;

constexpr size_t kMaxFileSize = size_t{512} << 20;
constexpr size_t kFirstPipeBufferSize = 65536;
// Enough to hold the header of any binary format, all of which have zero bytes.
constexpr size_t kBytesInspected = 256;

struct LoadedFile : SourceFile {
  std::string ownedName;
  std::unique_ptr<char[]> bytes;
  mutable std::once_flag linesCounted;
  mutable std::vector<uint32_t> lineStarts;
  mutable std::vector<uint32_t> firstLines;  ///< Of each stretch of kPadding bytes.

  /// The line, from 1, that holds the byte at `offset`.
  uint32_t lineAt(uint32_t offset) const {
    std::call_once(linesCounted, [&] { findLineStarts(); });
    uint32_t line = firstLines[offset / kPadding];
    while (lineStarts[line] <= offset) ++line;
    return line;
  }

  /// One __LINE__ brings this on, so it takes in a line's worth of bytes at a time.
  void findLineStarts() const {
    lineStarts.push_back(0);
    firstLines.reserve(text.size() / kPadding + 2);
    for (size_t at = 0; at < text.size(); at += kPadding) {
      firstLines.push_back(lineStarts.size());
      auto newlinesAt = [&](size_t offset) -> uint32_t {
        __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(&text[at] + offset));
        return _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n'))) << offset;
      };
      for (uint32_t found = newlinesAt(0) | newlinesAt(16); found != 0; found &= found - 1) {
        lineStarts.push_back(at + std::countr_zero(found) + 1);
      }
    }
    firstLines.push_back(lineStarts.size());
    lineStarts.push_back(UINT32_MAX);
  }
};

struct Renumbering {
  uint32_t offset;
  std::string_view file;
  uint32_t line;
  bool isSystem;
};

/// One reading of a file.
struct Inclusion {
  uint32_t start;
  const LoadedFile* file;
  Location includedFrom;
  std::vector<Renumbering> renumberings;  ///< The first is at offset 0.

  const Renumbering& numberingAt(Location location) const {
    auto precedes = [](uint32_t offset, const Renumbering& next) { return offset < next.offset; };
    return std::upper_bound(renumberings.begin(), renumberings.end(), location.index() - start,
                            precedes)[-1];
  }
};

struct Contents {
  std::unique_ptr<char[]> bytes;
  size_t size = 0;
  FileIdentity identity = {};
};

std::unique_ptr<char[]> allocatePadded(size_t size) {
  return std::make_unique_for_overwrite<char[]>(size + SourceFile::kPadding);
}

/// Reads to the end, or to just past kMaxFileSize. The bytes are null after an error.
Contents readAll(int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0) return {};
  size_t capacity = S_ISREG(status.st_mode) ? status.st_size + 1 : kFirstPipeBufferSize;
  if (capacity > kMaxFileSize + 1) return {allocatePadded(0), capacity};
  Contents contents{allocatePadded(capacity), 0, {status.st_dev, status.st_ino}};
  while (contents.size <= kMaxFileSize) {
    if (contents.size == capacity) {
      capacity = std::min(capacity * 2, kMaxFileSize + 1);
      auto larger = allocatePadded(capacity);
      std::memcpy(larger.get(), contents.bytes.get(), contents.size);
      contents.bytes = std::move(larger);
    }
    ssize_t count = read(descriptor, &contents.bytes[contents.size], capacity - contents.size);
    if (count < 0) return {};
    contents.size += count;
    if (count == 0 || (S_ISREG(status.st_mode) && contents.size + 1 == capacity)) break;
  }
  return contents;
}

/// What kind of file this is, if it is not UTF-8 or another superset of ASCII.
const char* unreadableKind(std::string_view text) {
  std::string_view head = text.substr(0, kBytesInspected);
  if (head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff")) {
    return "is encoded as UTF-16 or UTF-32; save it as UTF-8";
  }
  size_t zeros = std::count(head.begin(), head.end(), '\0');
  if (zeros == 0) return nullptr;
  auto isControl = [](unsigned char c) { return c != 0 && (c < '\t' || (c > '\r' && c < ' ')); };
  if (zeros == head.size() || std::any_of(head.begin(), head.end(), isControl)) {
    return "is a binary file, not source text";
  }
  // A few stray zero bytes are white space, as in gcc.
  return zeros * 3 > head.size() ? "seems to be encoded as UTF-16; save it as UTF-8" : nullptr;
}

}  // namespace

struct SourceManager::Tables {
  std::deque<LoadedFile> files;
  std::vector<Inclusion> inclusions;
  uint32_t nextIndex = 0;
  std::set<std::string, std::less<>> names;
  std::vector<SourcePosition> unloaded;

  const LoadedFile& add(std::string_view name, Contents contents) {
    LoadedFile& file = files.emplace_back();
    file.name = file.ownedName = name;
    file.identity = contents.identity;
    file.bytes = std::move(contents.bytes);
    std::memset(&file.bytes[contents.size], 0, SourceFile::kPadding);
    file.text = {file.bytes.get(), contents.size};
    if (file.text.starts_with("\xef\xbb\xbf")) file.text.remove_prefix(3);
    return file;
  }

  std::string_view intern(std::string_view name) {
    auto found = names.find(name);
    return found != names.end() ? *found : *names.emplace(name).first;
  }

  Inclusion* inclusionAt(Location location) {
    if (location.index() >= nextIndex) return nullptr;
    auto precedes = [](uint32_t index, const Inclusion& next) { return index < next.start; };
    return &std::upper_bound(inclusions.begin(), inclusions.end(), location.index(), precedes)[-1];
  }
};

SourceManager::SourceManager() : tables_(std::make_unique<Tables>()) {}
SourceManager::~SourceManager() = default;

const SourceFile* SourceManager::readFile(const std::string& path, Location requestedAt) {
  bool isStandardInput = path == "-";
  int descriptor = isStandardInput ? STDIN_FILENO : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return nullptr;
  Contents contents = readAll(descriptor);
  int readError = errno;
  if (!isStandardInput) close(descriptor);
  errno = readError;
  if (!contents.bytes) return nullptr;

  std::string_view name = isStandardInput ? "<stdin>" : std::string_view(path);
  if (contents.size > kMaxFileSize) {
    throw CompileError{requestedAt, concat("'", name, "' exceeds the limit of ", kMaxFileSize >> 20,
                                           " MiB for a source file")};
  }
  if (const char* kind = unreadableKind({contents.bytes.get(), contents.size})) {
    throw CompileError{requestedAt, concat("'", name, "' ", kind)};
  }
  // Where there is no line feed at all, carriage returns end the lines.
  std::span<char> text(contents.bytes.get(), contents.size);
  if (std::ranges::find(text, '\n') == text.end()) std::ranges::replace(text, '\r', '\n');
  return &tables_->add(name, std::move(contents));
}

const SourceFile& SourceManager::addText(std::string_view name, std::string_view text,
                                         FileIdentity identity) {
  Contents contents{allocatePadded(text.size()), text.size(), identity};
  std::copy(text.begin(), text.end(), contents.bytes.get());
  return tables_->add(name, std::move(contents));
}

Location SourceManager::enter(const SourceFile& file, Location includedFrom, bool isSystem) {
  uint32_t start = tables_->nextIndex;
  if (file.text.size() >= kFirstUnloaded - start) {
    throw CompileError{includedFrom, concat("the input exceeds the limit of ", kFirstUnloaded >> 20,
                                            " MiB of included text")};
  }
  tables_->inclusions.push_back({start,
                                 static_cast<const LoadedFile*>(&file),
                                 fileLocation(includedFrom),
                                 {{0, file.name, 1, isSystem}}});
  tables_->nextIndex += file.text.size() + 1;
  return Location(start);
}

void SourceManager::renumber(Location start, std::string_view file, uint32_t line, bool isSystem) {
  Inclusion& inclusion = *tables_->inclusionAt(start);
  inclusion.renumberings.push_back(
      {start.index() - inclusion.start, tables_->intern(file), line, isSystem});
}

Location SourceManager::makeLocation(std::string_view file, uint32_t line, uint32_t column) {
  tables_->unloaded.push_back({tables_->intern(file), line, column});
  return Location(kFirstUnloaded + tables_->unloaded.size() - 1);
}

SourcePosition SourceManager::position(Location location) const {
  location = fileLocation(location);
  const Inclusion* inclusion = tables_->inclusionAt(location);
  if (!inclusion) {
    uint32_t index = location.index() - kFirstUnloaded;
    return index < tables_->unloaded.size() ? tables_->unloaded[index] : SourcePosition{};
  }
  const LoadedFile& file = *inclusion->file;
  uint32_t offset = location.index() - inclusion->start;
  uint32_t line = file.lineAt(offset);
  const Renumbering& numbering = inclusion->numberingAt(location);
  uint32_t firstLine = numbering.offset == 0 ? 1 : file.lineAt(numbering.offset);
  return {numbering.file, numbering.line + (line - firstLine),
          offset - file.lineStarts[line - 1] + 1};
}

std::string SourceManager::describe(Location location) const {
  SourcePosition place = position(location);
  std::string text(place.file);
  if (place.line != 0) append(text, ':', place.line);
  if (place.line != 0 && place.column != 0) append(text, ':', place.column);
  return text;
}

std::string_view SourceManager::lineText(Location location) const {
  location = fileLocation(location);
  const Inclusion* inclusion = tables_->inclusionAt(location);
  if (!inclusion) return {};
  const LoadedFile& file = *inclusion->file;
  uint32_t line = file.lineAt(location.index() - inclusion->start);
  uint32_t start = file.lineStarts[line - 1];
  std::string_view text = file.text.substr(start, file.lineStarts[line] - 1 - start);
  if (text.ends_with('\r')) text.remove_suffix(1);
  return text;
}

Location SourceManager::includedFrom(Location location) const {
  const Inclusion* inclusion = tables_->inclusionAt(fileLocation(location));
  return inclusion ? inclusion->includedFrom : Location();
}

bool SourceManager::isInSystemHeader(Location location) const {
  location = fileLocation(location);
  const Inclusion* inclusion = tables_->inclusionAt(location);
  return inclusion && inclusion->numberingAt(location).isSystem;
}

bool SourceManager::isRenumbered(Location location) const {
  location = fileLocation(location);
  const Inclusion* inclusion = tables_->inclusionAt(location);
  return inclusion && inclusion->numberingAt(location).offset != 0;
}

bool SourceManager::isBefore(Location first, Location second) const {
  first = fileLocation(first);
  second = fileLocation(second);
  // Climb from the file entered later to its #include, until both places are in one file.
  while (tables_->inclusionAt(first) != tables_->inclusionAt(second)) {
    Location& later = first > second ? first : second;
    Location parent = includedFrom(later);
    if (!parent) break;
    later = parent;
  }
  return first < second;
}

}  // namespace minicc
