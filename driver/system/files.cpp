#include "driver/system/files.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>

#include "mir/support/error.h"
#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

namespace fs = std::filesystem;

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

/// The regular file, old or new, that `path` leads to. There is none for a device or a pipe, nor
/// for /dev/stdout, which stands for a descriptor that is open already.
std::optional<std::string> fileToReplace(std::string path) {
  for (int links = 0; path != "-" && links < MAXSYMLINKS; ++links) {
    std::error_code error;
    fs::file_status status = fs::symlink_status(path, error);
    if (!fs::exists(status) || fs::is_regular_file(status)) return path;
    if (!fs::is_symlink(status) || path.starts_with("/dev/") || path.starts_with("/proc/")) break;
    path = fs::path(path).parent_path() / fs::read_symlink(path, error);
  }
  return std::nullopt;
}

/// Files that are written beside their destinations, and removed unless they get there.
class Drafts {
 public:
  ~Drafts() {
    for (const Draft& draft : drafts_) unlink(draft.path.c_str());
  }

  void add(const OutputFile& file, const std::string& destination) {
    uint64_t unique = 0;
    if (getentropy(&unique, sizeof unique) != 0) cannotWrite(file);
    std::string directory = destination.substr(0, destination.rfind('/') + 1);
    drafts_.push_back({concat(directory, ".minicc-", unique), destination, &file});
    writeAs(drafts_.back().path, O_EXCL, file);
  }

  void commit() {
    for (; !drafts_.empty(); drafts_.pop_back()) {
      const auto& [path, destination, file] = drafts_.back();
      // Renaming over a file makes ext4 start writing to the disk, which takes milliseconds.
      unlink(destination.c_str());
      if (std::rename(path.c_str(), destination.c_str()) != 0) cannotWrite(*file);
    }
  }

 private:
  struct Draft {
    std::string path;
    std::string destination;
    const OutputFile* file;
  };

  SignalDelay delay_;
  std::vector<Draft> drafts_;
};

}  // namespace

void writeFiles(std::span<const OutputFile> files, const std::function<void()>& meanwhile) {
  // A pipe may block for ever, so these come first, while Ctrl-C still acts at once.
  std::vector<std::pair<const OutputFile*, std::string>> replaced;
  for (const OutputFile& file : files) {
    if (std::optional<std::string> destination = fileToReplace(file.path)) {
      replaced.emplace_back(&file, *destination);
    } else if (file.path != "-") {
      writeAs(file.path, O_TRUNC, file);
    } else if (!writeAll(STDOUT_FILENO, file.contents)) {
      cannotWrite(file);
    }
  }
  Drafts drafts;
  for (const auto& [file, destination] : replaced) drafts.add(*file, destination);
  meanwhile();
  drafts.commit();
}

void refuseToOverwrite(std::span<InputFile> inputs, const std::string& output) {
  struct stat written, read;
  if (output == "-" || stat(output.c_str(), &written) != 0 || !S_ISREG(written.st_mode)) return;
  for (auto& [path, identity] : inputs) {
    if (identity == FileIdentity() &&
        (path == "-" ? fstat(STDIN_FILENO, &read) : stat(path.c_str(), &read)) == 0)
      identity = {read.st_dev, read.st_ino};
    if (identity != FileIdentity{written.st_dev, written.st_ino}) continue;
    throw CompileError{{},
                       concat("the output '", output, "' would overwrite the input '", path, "'")};
  }
}

bool isSamePath(const std::string& first, const std::string& second) {
  auto resolve = [](const std::string& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  return first == second ||
         (fileName(first) == fileName(second) && resolve(first) == resolve(second));
}

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem(std::string_view path) {
  std::string_view name = fileName(path);
  return name.substr(0, name.rfind('.'));
}

std::string_view extension(std::string_view path) {
  return fileName(path).substr(stem(path).size());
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
  fs::remove_all(path_, ignored);
}

std::string TemporaryDirectory::pathOf(std::string_view name) const {
  return concat(path_, '/', name);
}

}  // namespace minicc
