// Writing files so that a failure or an interruption leaves nothing behind. Failures are thrown as
// CompileErrors.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driver/system/process.h"

#include "mir/support/source_manager.h"

namespace minicc {

struct OutputFile {
  std::string path;  ///< "-" is standard output.
  std::string contents;
};

/// Gives every file its new contents, or none of them. Devices and pipes are simply written to.
/// `meanwhile` runs once all are written and before any appears. If it throws, none does.
void writeFiles(std::span<const OutputFile> files, const std::function<void()>& meanwhile = [] {});

struct InputFile {
  InputFile(std::string path, FileIdentity identity = {})
      : path(std::move(path)), identity(identity) {}

  std::string path;
  FileIdentity identity;  ///< If it is not known, it is looked up when it is needed.
};

/// Fails if `output` leads to the same regular file as one of `inputs`.
void refuseToOverwrite(std::span<InputFile> inputs, const std::string& output);
/// Whether two paths lead to the same place, where there need be no file yet.
bool isSamePath(const std::string& first, const std::string& second);

/// "dir/name.c" gives "name.c", "name" and ".c".
std::string_view fileName(std::string_view path);
std::string_view stem(std::string_view path);
std::string_view extension(std::string_view path);

/// The directories of a variable like PATH.
std::vector<std::string> environmentDirectories(const char* variable);

/// A new directory in TMPDIR, removed with all that it holds.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  ~TemporaryDirectory();

  std::string pathOf(std::string_view name) const;

 private:
  SignalDelay delay_;
  std::string path_;
};

}  // namespace minicc
