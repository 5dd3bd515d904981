// Links objects into a program or a shared library, by running the system's linker.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace minicc {

inline constexpr const char* kDynamicLinker = "/lib64/ld-linux-x86-64.so.2";

struct LinkOptions {
  std::string linker = "ld";
  std::vector<std::string> libraryDirectories;  ///< -L
  std::vector<std::string> prefixes;            ///< -B
  std::string sysroot;                          ///< What stands for `/` in the system's paths.
  bool shared = false;
  bool relocatable = false;  ///< -r: the result is one more object file.
  bool isStatic = false;
  std::optional<bool> pie;  ///< By default, unless it is static.
  bool startFiles = true;
  bool defaultLibraries = true;
  bool staticLibgcc = false;
  bool sanitizer = false;  ///< The library that reports for -fsanitize=undefined.
  bool fastMath = false;   ///< A program starts with subnormal numbers taken for zeros.
  bool verbose = false;    ///< Print the linker's command on standard error.

  bool operator==(const LinkOptions&) const = default;
};

/// An argument for the linker, or the name and bytes of an object that is not on disk.
struct LinkInput {
  std::string argument;
  std::optional<std::string> object = {};
};

/// Throws a CompileError, and leaves no partial output, if the linker fails or if the output is one
/// of its inputs. The linker's own messages go to standard error.
void linkObjects(std::vector<LinkInput> inputs, const std::string& output,
                 const LinkOptions& options);

/// Where libraries and start files are looked for, after the -L directories.
std::vector<std::string> systemLibraryDirectories(const LinkOptions& options);

/// The path of `name` in the first of `directories` that has it.
std::optional<std::string> findFile(std::string_view name,
                                    std::span<const std::string> directories);

}  // namespace minicc
