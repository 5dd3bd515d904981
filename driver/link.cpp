// A program is more than its own objects. In order, the linker gets:
//
//     crt1.o  crti.o  crtbegin.o   the inputs   libgcc  libc   crtend.o  crtn.o
//     _start, and the heads of                                 the ends of those lists
//     the lists of constructors
//
// crtbegin.o, crtend.o and libgcc (128-bit division, complex multiplication, unwinding) are in
// gcc's directory, and the rest is glibc's.
#include "driver/link.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstring>
#include <tuple>

#include "driver/system/files.h"
#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

constexpr const char* kLibgccPattern = "/usr/lib/gcc/x86_64-*linux*/*/libgcc.a";
constexpr const char* kLibraryDirectories[] = {"/usr/lib/x86_64-linux-gnu", "/lib/x86_64-linux-gnu",
                                               "/usr/lib64", "/usr/lib", "/lib"};

/// Of the newest version, if there are several.
std::optional<std::string> libgccDirectory() {
  glob_t found{};
  std::optional<std::string> directory;
  if (glob(kLibgccPattern, GLOB_NOSORT, nullptr, &found) == 0) {
    auto isOlder = [](const char* a, const char* b) { return strverscmp(a, b) < 0; };
    std::string_view path =
        *std::max_element(found.gl_pathv, found.gl_pathv + found.gl_pathc, isOlder);
    directory = path.substr(0, path.rfind('/'));
  }
  globfree(&found);
  return directory;
}

class LinkerCommand {
 public:
  LinkerCommand(std::span<const LinkInput> inputs, const std::string& output,
                const LinkOptions& options)
      : options_(options),
        isProgram_(!options.shared && !options.relocatable),
        isPie_(isProgram_ && options.pie.value_or(!options.isStatic)) {
    add({options.linker, "-m", "elf_x86_64", "-o", output});
    if (!options.sysroot.empty()) add({"--sysroot=" + options.sysroot});
    addKindOfOutput();
    for (const std::string& path : options.libraryDirectories) add({"-L" + path});
    for (const std::string& path : directories_) add({"-L" + path});

    bool hasStartFiles = options.startFiles && !options.relocatable;
    bool isMovable = isPie_ || options.shared;
    if (hasStartFiles) {
      if (isProgram_) addStartFile(!isPie_ ? "crt1.o" : options.isStatic ? "rcrt1.o" : "Scrt1.o");
      addStartFile("crti.o");
      addStartFile(isMovable ? "crtbeginS.o" : options.isStatic ? "crtbeginT.o" : "crtbegin.o");
    }
    for (const LinkInput& input : inputs) add({input.argument});
    if (options.defaultLibraries && !options.relocatable) addDefaultLibraries();
    if (hasStartFiles) {
      if (isProgram_ && options.fastMath) addStartFile("crtfastmath.o");
      addStartFile(isMovable ? "crtendS.o" : "crtend.o");
      addStartFile("crtn.o");
    }
  }

  std::span<const std::string> words() const { return words_; }

 private:
  void add(std::initializer_list<std::string> words) { words_.insert(words_.end(), words); }

  void addKindOfOutput() {
    if (options_.relocatable) return add({"-r"});
    add({"--build-id", "--eh-frame-hdr", "--hash-style=gnu", "--as-needed"});
    if (options_.shared) add({"-shared"});
    if (options_.isStatic) add({"-static"});
    if (isPie_) add({"-pie"});
    if (isPie_ && options_.isStatic) add({"--no-dynamic-linker"});
    if (isProgram_ && !options_.isStatic) add({"-dynamic-linker", kDynamicLinker});
  }

  void addStartFile(std::string_view name) {
    std::optional<std::string> path = findFile(name, directories_);
    if (!path) {
      throw CompileError{
          {}, concat("cannot find '", name, "': install the development files of libc and libgcc")};
    }
    add({*path});
  }

  void addDefaultLibraries() {
    if (options_.sanitizer) add({"--push-state", "--as-needed", "-lubsan", "--pop-state"});
    // For _Atomic objects that no instruction can move. Other programs take nothing from it.
    if (findFile(options_.isStatic ? "libatomic.a" : "libatomic.so", directories_)) {
      add({"--push-state", "--as-needed", "-latomic", "--pop-state"});
    }
    if (options_.isStatic || options_.staticLibgcc) {
      add({"--start-group", "-lgcc", "-lgcc_eh", "-lc", "--end-group"});
    } else {
      add({"-lgcc", "-lc", "--as-needed", "-lgcc_s"});
    }
  }

  const LinkOptions& options_;
  bool isProgram_;
  bool isPie_;
  std::vector<std::string> directories_ = systemLibraryDirectories(options_);
  std::vector<std::string> words_;
};

void printCommand(std::span<const std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    std::string_view quote = word.find(' ') == std::string::npos ? "" : "\"";
    append(line, ' ', quote, word, quote);
  }
  std::fprintf(stderr, "%s\n", line.c_str());
}

/// The file that `-l` with this name stands for.
std::optional<std::string> findLibrary(std::string_view name, bool isStatic,
                                       std::span<const std::string> directories) {
  if (name.starts_with(':')) return findFile(name.substr(1), directories);
  for (const std::string& directory : directories) {
    for (const char* suffix : {isStatic ? ".a" : ".so", ".a"}) {
      if (auto path = findFile(concat("lib", name, suffix), {&directory, 1})) return path;
    }
  }
  return std::nullopt;
}

/// The objects, libraries and scripts that a linker's command names, as far as minicc can tell.
std::vector<std::string> filesRead(std::span<const std::string> words) {
  std::vector<std::string> files, directories;
  std::vector<std::pair<std::string_view, bool>> libraries;
  bool isStatic = false;
  std::string_view previous;
  for (std::string_view word : words) {
    if (word.starts_with("--")) word.remove_prefix(1);  // Linkers take one dash or two.
    auto valueOf = [&](std::string_view flag) -> std::optional<std::string_view> {
      if (previous == flag) return word;
      if (!word.starts_with(flag) || word == flag) return std::nullopt;
      return word.substr(flag.size() + (word[flag.size()] == '='));
    };
    isStatic = word == "-static" || word == "-Bstatic" || (isStatic && word != "-Bdynamic");
    if (auto directory = valueOf("-L")) directories.emplace_back(*directory);
    if (auto name = valueOf("-l")) libraries.emplace_back(*name, isStatic);
    for (const char* flag : {"-T", "-script", "-version-script", "-dynamic-list"}) {
      if (auto script = valueOf(flag)) files.emplace_back(*script);
    }
    // After a flag, any other word may be its value, as in `-soname libx.so`.
    if (!previous.starts_with('-') || extension(word) == ".a" || extension(word) == ".o") {
      if (previous != "-o") files.emplace_back(word);
    }
    previous = word;
  }
  for (auto [name, wantsArchive] : libraries) {
    if (auto path = findLibrary(name, wantsArchive, directories)) files.push_back(*path);
  }
  return files;
}

/// Tells whether a regular file has been written or replaced. Nothing if there is no such file.
std::optional<std::tuple<ino_t, time_t, long>> versionOf(const std::string& path) {
  struct stat status;
  if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return std::tuple(status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): the objects are moved out of the inputs
void linkObjects(std::vector<LinkInput> inputs, const std::string& output,
                 const LinkOptions& options) {
  TemporaryDirectory directory;
  std::vector<OutputFile> objects;
  for (LinkInput& input : inputs) {
    if (!input.object) continue;
    input.argument =
        directory.pathOf(concat(objects.size() + 1, '-', input.argument).substr(0, NAME_MAX));
    objects.push_back({input.argument, std::move(*input.object)});
  }
  writeFiles(objects);

  LinkerCommand command(inputs, output, options);
  if (access(output.c_str(), F_OK) == 0) {
    std::vector<std::string> paths = filesRead(command.words().subspan(1));
    std::vector<InputFile> files(paths.begin(), paths.end());
    refuseToOverwrite(files, output);
  }
  if (options.verbose) printCommand(command.words());
  auto before = versionOf(output);
  try {
    runProgram(command.words());
  } catch (const CompileError&) {
    // A linker that was interrupted has not cleaned up.
    if (auto after = versionOf(output); after && after != before) unlink(output.c_str());
    throw;
  }
}

std::vector<std::string> systemLibraryDirectories(const LinkOptions& options) {
  std::vector<std::string> directories = environmentDirectories("LIBRARY_PATH");
  directories.insert(directories.begin(), options.prefixes.begin(), options.prefixes.end());
  if (std::optional<std::string> libgcc = libgccDirectory()) directories.push_back(*libgcc);
  for (const char* directory : kLibraryDirectories) {
    std::string path = options.sysroot + directory;
    if (access(path.c_str(), F_OK) == 0) directories.push_back(path);
  }
  return directories;
}

std::optional<std::string> findFile(std::string_view name,
                                    std::span<const std::string> directories) {
  for (const std::string& directory : directories) {
    std::string path = concat(directory, '/', name);
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  return std::nullopt;
}

}  // namespace minicc
