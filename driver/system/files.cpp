#include "driver/system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

[[noreturn]] void cannotWrite(const OutputFile& file) {
  std::string_view reason = std::strerror(errno);
  std::string name = file.path == "-" ? "to standard output" : concat("'", file.path, "'");
  throw CompileError{{}, concat("cannot write ", name, ": ", reason)};
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

void writeAs(const std::string& path, int openFlags, const OutputFile& file) {
  int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | openFlags, 0666);
  if (descriptor < 0) cannotWrite(file);
  bool isWritten = writeAll(descriptor, file.contents);
  if (close(descriptor) != 0 || !isWritten) cannotWrite(file);
}

/// Renaming over /dev/null or the link /dev/stdout would destroy it.
bool canBeReplaced(const std::string& path) {
  struct stat status;
  return path != "-" && (lstat(path.c_str(), &status) != 0 || S_ISREG(status.st_mode));
}

/// Files that are written beside their destinations, and removed unless they get there.
class Drafts {
 public:
  ~Drafts() {
    for (const Draft& draft : drafts_) unlink(draft.path.c_str());
  }

  void add(const OutputFile& file) {
    uint64_t unique = 0;
    if (getentropy(&unique, sizeof unique) != 0) cannotWrite(file);
    std::string directory = file.path.substr(0, file.path.rfind('/') + 1);
    drafts_.push_back({concat(directory, ".minicc-", unique), &file});
    writeAs(drafts_.back().path, O_EXCL, file);
  }

  void commit() {
    for (; !drafts_.empty(); drafts_.pop_back()) {
      const auto& [path, file] = drafts_.back();
      // Renaming over a file makes ext4 start writing to the disk, which takes milliseconds.
      unlink(file->path.c_str());
      if (std::rename(path.c_str(), file->path.c_str()) != 0) cannotWrite(*file);
    }
  }

 private:
  struct Draft {
    std::string path;
    const OutputFile* file;
  };

  SignalDelay delay_;
  std::vector<Draft> drafts_;
};

}  // namespace

void writeFiles(std::span<const OutputFile> files) {
  // A pipe may block for ever, so these come first, while Ctrl-C still acts at once.
  std::vector<const OutputFile*> replaced;
  for (const OutputFile& file : files) {
    if (canBeReplaced(file.path)) {
      replaced.push_back(&file);
    } else if (file.path != "-") {
      writeAs(file.path, O_TRUNC, file);
    } else if (!writeAll(STDOUT_FILENO, file.contents)) {
      cannotWrite(file);
    }
  }
  Drafts drafts;
  for (const OutputFile* file : replaced) drafts.add(*file);
  drafts.commit();
}

bool isSameFile(const std::string& first, const std::string& second) {
  struct stat one, other;
  return stat(first.c_str(), &one) == 0 && S_ISREG(one.st_mode) &&
         stat(second.c_str(), &other) == 0 && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem(std::string_view path) {
  std::string_view name = fileName(path);
  return name.substr(0, name.rfind('.'));
}

std::string_view extension(std::string_view path) {
  return fileName(path).substr(stem(path).size());
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string> environmentDirectories(const char* variable) {
  const char* value = std::getenv(variable);
  std::vector<std::string> directories;
  if (!value || *value == '\0') return directories;
  for (std::string_view directory : split(value, ':')) {
    directories.emplace_back(directory.empty() ? "." : directory);
  }
  return directories;
}

TemporaryDirectory::TemporaryDirectory() {
  const char* chosen = std::getenv("TMPDIR");
  std::string_view parent = chosen && *chosen ? chosen : "/tmp";
  path_ = concat(parent, "/minicc-XXXXXX");
  if (!mkdtemp(path_.data())) {
    throw CompileError{
        {}, concat("cannot make a temporary directory in '", parent, "': ", std::strerror(errno))};
  }
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string TemporaryDirectory::pathOf(std::string_view name) const {
  return concat(path_, '/', name);
}

}  // namespace minicc
