#include "driver/command/flags/queries.h"

#include "driver/command/flags/arguments.h"
#include "frontend/preprocess/files/header_search.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

constexpr std::string_view kMachine = "x86_64-linux-gnu";
/// Makefiles choose flags by it, so it is the version in __GNUC__ rather than minicc's own.
constexpr std::string_view kGnuVersion = "12.2.0";

std::string libraryPath(const std::string& name, const LinkOptions& options) {
  return findFile(name, systemLibraryDirectories(options)).value_or(name);
}

std::string searchDirectories(const LinkOptions& options) {
  std::string libraries;
  for (const std::string& directory : systemLibraryDirectories(options)) {
    append(libraries, libraries.empty() ? "" : ":", directory);
  }
  return concat("programs: =\nlibraries: =", libraries);
}

}  // namespace

std::string answerQuery(std::string_view question, const Invocation& invocation) {
  if (question.starts_with("--print-")) question.remove_prefix(1);
  std::string operand(question.substr(question.find('=') + 1));
  std::string answer;
  if (question == "-dumpmachine" || question == "-print-multiarch") {
    answer = kMachine;
  } else if (question == "-dumpversion" || question == "-dumpfullversion") {
    answer = kGnuVersion;
  } else if (question == "-print-search-dirs") {
    answer = searchDirectories(invocation.link);
  } else if (question == "-print-libgcc-file-name") {
    answer = libraryPath("libgcc.a", invocation.link);
  } else if (question.starts_with("-print-file-name=")) {
    answer = libraryPath(operand, invocation.link);
  } else if (question.starts_with("-print-prog-name=")) {
    answer = operand == "ld" ? invocation.link.linker : operand;
  } else if (question == "-print-multi-os-directory") {
    answer = "../lib";
  } else if (question == "-print-multi-directory") {
    answer = ".";
  } else if (question == "-print-multi-lib") {
    answer = ".;";
  } else if (question == "-print-sysroot") {
    answer = invocation.link.sysroot;
  } else {
    usageError(concat("unknown option '", question, "'; see 'minicc --help'"));
  }
  return answer + '\n';
}

/// FFmpeg looks for a line that starts with "gcc", the Linux kernel's kin for "gcc version", CMake
/// for "GCC", and Meson for the name of gcc's publisher.
std::string versionText() {
  return concat("minicc " MINICC_VERSION "\nTarget: ", kMachine, "\nThread model: posix\n",
                "gcc version ", kGnuVersion, " is what minicc is compatible with.\n",
                "minicc is not GCC, and does not come from the Free Software Foundation.\n");
}

/// OpenSSL chooses its instructions by the version, and looks for `--noexecstack`.
std::string assemblerVersionText() {
  return "minicc's assembler, compatible with GNU assembler version 2.40\n"
         "Options: --noexecstack --execstack --fatal-warnings --defsym -I -g\n";
}

std::string describeConfiguration(const Invocation& invocation) {
  std::string text = versionText();
  if (invocation.inputs.empty()) return text;
  SourceManager sources;
  return text + c::HeaderSearch(invocation.c.preprocessor, sources).describe();
}

}  // namespace minicc
