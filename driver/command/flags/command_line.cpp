// The command line has two syntaxes. minicc's own options start with two dashes, and are CLI11's
// business (long_options.cpp). The rest are gcc's flags, whose shapes no library knows, and whose
// order among the inputs matters. They are read here.
#include "driver/command/flags/command_line.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <map>

#include "driver/command/dependencies.h"
#include "driver/command/flags/arguments.h"
#include "driver/command/flags/long_options.h"
#include "driver/command/flags/queries.h"
#include "driver/command/flags/tuning_flags.h"
#include "driver/system/files.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

template <class Value>
struct Choice {
  std::string_view name;
  Value value;
};

template <class Value, size_t kCount>
std::optional<Value> lookUp(const Choice<Value> (&choices)[kCount], std::string_view name) {
  for (const Choice<Value>& choice : choices) {
    if (choice.name == name) return choice.value;
  }
  return std::nullopt;
}

template <class Value, size_t kCount>
Value choose(const Choice<Value> (&choices)[kCount], std::string_view name, std::string_view what) {
  if (std::optional<Value> value = lookUp(choices, name)) return *value;
  std::string message = concat("unknown ", what, " '", name, "'; the choices are");
  for (const Choice<Value>& choice : choices) {
    if (!choice.name.empty()) append(message, ' ', choice.name);
  }
  usageError(message);
}

constexpr Choice<InputKind> kExtensions[] = {{".c", InputKind::C},
                                             {".h", InputKind::Header},
                                             {".i", InputKind::PreprocessedC},
                                             {".mir", InputKind::Mir},
                                             {".MIR", InputKind::Mir},
                                             {".s", InputKind::Assembly},
                                             {".S", InputKind::AssemblyWithMacros},
                                             {".sx", InputKind::AssemblyWithMacros}};
constexpr std::string_view kForeignExtensions[] = {".cc", ".cpp", ".cxx", ".c++", ".C",
                                                   ".m",  ".mm",  ".f",   ".f90", ".asm"};
constexpr Choice<std::optional<InputKind>> kLanguages[] = {
    {"c", InputKind::C},
    {"c-header", InputKind::Header},
    {"cpp-output", InputKind::PreprocessedC},
    {"mir", InputKind::Mir},
    {"assembler", InputKind::Assembly},
    {"assembler-with-cpp", InputKind::AssemblyWithMacros},
    {"none", std::nullopt}};
constexpr Choice<c::Standard> kStandards[] = {{"c89", c::Standard::C89},
                                              {"c90", c::Standard::C89},
                                              {"c99", c::Standard::C99},
                                              {"c9x", c::Standard::C99},
                                              {"c11", c::Standard::C11},
                                              {"c1x", c::Standard::C11},
                                              {"c17", c::Standard::C17},
                                              {"c18", c::Standard::C17},
                                              {"c2x", c::Standard::C23},
                                              {"iso9899:1990", c::Standard::C89},
                                              {"iso9899:199409", c::Standard::C89},
                                              {"iso9899:1999", c::Standard::C99},
                                              {"iso9899:2011", c::Standard::C11},
                                              {"iso9899:2017", c::Standard::C17},
                                              {"iso9899:2018", c::Standard::C17}};
constexpr Choice<unsigned> kLevels[] = {{"", 1},  {"0", 0}, {"1", 1}, {"2", 2},
                                        {"g", 1}, {"s", 2}, {"z", 2}, {"fast", 2}};
constexpr Choice<c::DefaultVisibility> kVisibilities[] = {
    {"default", c::DefaultVisibility::Default},
    {"protected", c::DefaultVisibility::Protected},
    {"hidden", c::DefaultVisibility::Hidden},
    {"internal", c::DefaultVisibility::Internal}};
/// Whether each does without `__tls_get_addr`.
constexpr Choice<bool> kThreadModels[] = {{"global-dynamic", false},
                                          {"local-dynamic", false},
                                          {"initial-exec", true},
                                          {"local-exec", true}};

/// -fno-NAME leaves out a pass.
constexpr Choice<std::string_view> kPassFeatures[] = {
    {"tail-dup", "tail-dup"},
    {"tail-dup", "late-tail-dup"},
    {"modulo-sched", "modulo-schedule"},
    {"inline", "inline"},
    {"inline", "inline-recursion"},
    {"unroll-loops", "unroll"},
    {"unroll-loops", "unroll-tiny"},
    {"tree-vectorize", "vectorize"},
    {"tree-loop-distribute-patterns", "replace-loops"},
    {"tree-switch-conversion", "switch-tables"},
    {"if-conversion", "if-convert"},
    {"optimize-sibling-calls", "tail-calls"},
    {"optimize-sibling-calls", "tail-recursion"}};

std::optional<uint32_t> parseNumber(std::string_view text) {
  uint32_t number = 0;
  auto [end, status] = std::from_chars(text.begin(), text.end(), number);
  return status == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

bool terminalWantsColor() {
  const char* terminal = std::getenv("TERM");
  return terminal && std::string_view(terminal) != "dumb" && !std::getenv("NO_COLOR") &&
         isatty(STDERR_FILENO);
}

unsigned availableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

class CommandLineReader {
 public:
  using Word = const std::string&;

  explicit CommandLineReader(Invocation& invocation) : invocation_(invocation) {
    invocation.diagnostics.color = terminalWantsColor();
    invocation.pipeline.threads = availableCores();
  }

  void read(Arguments next) {
    while (!next.empty()) {
      Word word = next.peek();
      if (word == "--") {
        for (next.take(); !next.empty();) invocation_.programArguments.push_back(next.take());
      } else if (word == "-" || !word.starts_with('-')) {
        addFile(next.take());
      } else if (!readFlag(next)) {
        usageError(concat("unknown option '", word, "'; see 'minicc --help'"));
      }
    }
  }

  /// Settles what depends on several flags.
  void finish() {
    readPreprocessorList(
        std::vector<std::string_view>(preprocessorWords_.begin(), preprocessorWords_.end()));
    settleGoal();
    settleMacros();
    // `--explore *.c` would overwrite the first file.
    if (lookUp(kExtensions, extension(invocation_.explorerPage))) {
      usageError(concat("'--explore' needs the name of a page to write, and '",
                        invocation_.explorerPage, "' is that of a source"));
    }
    c::LanguageOptions& language = invocation_.c.language;
    language.gnu89Inline = gnu89Inline_.value_or(language.standard == c::Standard::C89);
    language.debugInfo = invocation_.pipeline.debugInfo;
    invocation_.pipeline.passes.assumesLibrary = language.builtins;
    invocation_.c.preprocessor.trigraphs |= !language.gnu && language.standard < c::Standard::C23;
    invocation_.positionIndependent |= invocation_.link.shared;
    LinkOptions& link = invocation_.link;
    link.verbose = invocation_.verbose;
    link.linker = findFile(link.linker, programDirectories_).value_or(link.linker);
    for (auto [feature, pass] : kPassFeatures) {
      if (featuresTurnedOff_[feature]) invocation_.pipeline.disabledPasses.emplace_back(pass);
    }
  }

 private:
  // A flag that starts with another must come before it: -undef before -u, -Wl, before -W.
  bool readFlag(Arguments& next) {
    return readQuery(next, invocation_) || readGoal(next) || readLanguage(next) ||
           readPreprocessor(next) || readDependencies(next) || readCodeGeneration(next) ||
           skipTuningFlag(next) || readLinking(next) || readDiagnostics(next) ||
           readLongOption(next, invocation_);
  }

  bool readGoal(Arguments& next) {
    return next.flag("-E", [&] { stopAt(Goal::Preprocess); }) ||
           next.flag("-fsyntax-only", [&] { stopAt(Goal::Check); }) ||
           next.flag("-c", [&] { stopAt(Goal::Compile); }) ||
           next.set("-S", wantsAssembly_, true) ||
           next.value("-o", [&](Word path) { setOutput(path); }) ||
           next.value("-x", [&](Word name) { forcedKind_ = choose(kLanguages, name, "language"); });
  }

  bool readLanguage(Arguments& next) {
    c::LanguageOptions& language = invocation_.c.language;
    auto standard = [&](Word name) { setStandard(name); };
    return next.joined("-std=", standard) || next.joined("--std=", standard) ||
           next.flag("-ansi", [&] { setStandard("c89"); }) ||
           next.feature("unsigned-char", language.unsignedChar) ||
           next.feature("signed-char", language.unsignedChar, false) ||
           next.feature("wrapv", language.wrapv) ||
           next.feature("strict-overflow", language.wrapv, false) ||
           next.feature("strict-aliasing", language.strictAliasing) ||
           next.feature("common", language.common) || next.feature("builtin", language.builtins) ||
           next.joined("-fno-builtin-", [&](Word) { language.builtins = false; }) ||
           next.flag("-ffreestanding", [&] { language.hosted = language.builtins = false; }) ||
           next.feature("hosted", language.hosted) ||
           next.set("-fgnu89-inline", gnu89Inline_, true) ||
           next.set("-fno-gnu89-inline", gnu89Inline_, false) ||
           next.joined(
               "-ftls-model=",
               [&](Word name) { language.initialExec = choose(kThreadModels, name, "model"); }) ||
           next.joined("-fvisibility=", [&](Word name) {
             language.visibility = choose(kVisibilities, name, "visibility");
           });
  }

  bool readPreprocessor(Arguments& next) {
    c::PreprocessorOptions& options = invocation_.c.preprocessor;
    PreprocessedTextOptions& text = invocation_.preprocessed;
    return next.value("-D", [&](Word macro) { options.macros.push_back('D' + macro); }) ||
           next.value("-U", [&](Word macro) { options.macros.push_back('U' + macro); }) ||
           next.value("-I", options.userDirectories) ||
           next.value("-iquote", options.quoteDirectories) ||
           next.value("-isystem", options.systemDirectories) ||
           next.value("-idirafter", options.lateDirectories) ||
           next.value("-include", options.forcedIncludes) ||
           next.set("-nostdinc", options.standardDirectories, false) ||
           next.set("-undef", options.systemMacros, false) ||
           next.set("-trigraphs", options.trigraphs, true) ||
           next.joined("-fmacro-prefix-map=", options.prefixMaps) ||
           next.joined("-ffile-prefix-map=", options.prefixMaps) ||
           next.set("-P", text.lineMarkers, false) || next.set("-dD", text.definitions, true) ||
           next.set("-dM", text.onlyMacros, true) ||
           next.joined("-Wp,", [&](Word list) { readPreprocessorList(split(list, ',')); }) ||
           next.separate("-Xpreprocessor", preprocessorWords_);
  }

  bool readDependencies(Arguments& next) {
    DependencyOptions& options = invocation_.dependencies;
    auto mode = [&](std::string_view name, DependencyOptions::Mode mode, bool systemHeaders) {
      return next.flag(name, [&] {
        options.mode = mode;
        options.systemHeaders = systemHeaders;
        if (mode == DependencyOptions::Instead) stopAt(Goal::Preprocess);
      });
    };
    return mode("-M", DependencyOptions::Instead, true) ||
           mode("-MM", DependencyOptions::Instead, false) ||
           mode("-MD", DependencyOptions::Beside, true) ||
           mode("-MMD", DependencyOptions::Beside, false) || next.value("-MF", options.file) ||
           next.value("-MT", options.targets) ||
           next.value("-MQ", [&](Word name) { options.targets.push_back(quoteForMake(name)); }) ||
           next.set("-MP", options.phonyTargets, true) ||
           next.set("-MG", invocation_.c.preprocessor.missingHeadersAreGenerated, true);
  }

  bool readCodeGeneration(Arguments& next) {
    PipelineOptions& options = invocation_.pipeline;
    auto model = [&](std::string_view lower, std::string_view upper, bool isShared) {
      if (!next.feature(lower, definesPic_) && !next.feature(upper, definesPic_)) return false;
      invocation_.positionIndependent = definesPic_ && isShared;
      return true;
    };
    auto passFeature = [&](const Choice<std::string_view>& feature) {
      return next.feature(feature.name, featuresTurnedOff_[feature.name], false);
    };
    return next.joined("-O", [&](Word level) { setLevel(level); }) ||
           next.joined("-g", [&](Word detail) { setDebugInfo(detail); }) ||
           model("pic", "PIC", true) || model("pie", "PIE", false) ||
           std::ranges::any_of(kPassFeatures, passFeature) ||
           next.feature("omit-frame-pointer", options.keepFramePointer, false) ||
           next.feature("verbose-asm", options.verboseAssembly) ||
           next.joined("-mtune=",
                       [&](Word cpu) { options.passes.tune = cpu == "generic" ? "" : cpu; });
  }

  bool readLinking(Arguments& next) {
    LinkOptions& options = invocation_.link;
    auto pass = [&](std::string_view word) {
      invocation_.inputs.push_back({std::string(word), InputKind::LinkerFlag});
    };
    auto withValue = [&](std::string_view name) {
      return next.value(name, [&](Word value) { pass(name), pass(value); });
    };
    return next.value("-l", [&](Word name) { pass("-l" + name); }) ||
           next.value("-L", options.libraryDirectories) || next.value("-B", programDirectories_) ||
           next.joined("-Wl,", [&](Word list) { std::ranges::for_each(split(list, ','), pass); }) ||
           next.separate("-Xlinker", pass) || next.set("-shared", options.shared, true) ||
           next.set("--shared", options.shared, true) ||
           next.set("--static", options.isStatic, true) ||
           next.set("-r", options.relocatable, true) ||
           next.set("-static", options.isStatic, true) || next.set("-pie", options.pie, true) ||
           next.set("-no-pie", options.pie, false) ||
           next.flag("-static-pie", [&] { options.pie = options.isStatic = true; }) ||
           next.set("-static-libgcc", options.staticLibgcc, true) ||
           next.set("-shared-libgcc", options.staticLibgcc, false) ||
           next.set("-nostartfiles", options.startFiles, false) ||
           next.set("-nodefaultlibs", options.defaultLibraries, false) ||
           next.flag("-nostdlib", [&] { options.startFiles = options.defaultLibraries = false; }) ||
           next.set("-pthread", usesThreads_, true) ||
           next.flag("-rdynamic", [&] { pass("--export-dynamic"); }) ||
           next.flag("-export-dynamic", [&] { pass("--export-dynamic"); }) ||
           next.flag("-s", [&] { pass("-s"); }) ||
           next.joined("-fuse-ld=",
                       [&](Word name) {
                         options.linker = name.find('/') == std::string::npos ? "ld." + name : name;
                       }) ||
           withValue("-z") || withValue("-T") || withValue("-u") || withValue("-e");
  }

  bool readDiagnostics(Arguments& next) {
    DiagnosticOptions& options = invocation_.diagnostics;
    auto color = [&](Word when) {
      const Choice<bool> choices[] = {
          {"always", true}, {"never", false}, {"auto", terminalWantsColor()}};
      options.color = choose(choices, when, "use of colour");
    };
    auto errorLimit = [&](Word text) {
      std::optional<uint32_t> limit = parseNumber(text);
      if (!limit) usageError(concat("'-fmax-errors=' needs a number, not '", text, "'"));
      options.errorLimit = *limit;
    };
    return next.set("-w", options.noWarnings, true) || next.joined("-W", options.warningFlags) ||
           next.feature("diagnostics-color", options.color) ||
           next.joined("-fdiagnostics-color=", color) || next.joined("-fmax-errors=", errorLimit) ||
           next.set("-v", invocation_.verbose, true) ||
           next.set("--verbose", invocation_.verbose, true);
  }

  /// -Wp,A,B. In here, -MD takes its file directly.
  void readPreprocessorList(std::span<const std::string_view> list) {
    std::vector<std::string> words;
    for (std::string_view word : list) {
      words.emplace_back(word);
      if (word == "-MD" || word == "-MMD") words.emplace_back("-MF");
    }
    read(Arguments(words));
  }

  void addFile(Word path) {
    std::string_view suffix = extension(path);
    if (!forcedKind_ && std::ranges::count(kForeignExtensions, suffix) != 0) {
      usageError(concat("'", path, "' is not C, MIR or GNU assembly, to judge by its name"));
    }
    InputKind byName =
        path == "-" ? InputKind::C : lookUp(kExtensions, suffix).value_or(InputKind::LinkerFile);
    invocation_.inputs.push_back({path, forcedKind_.value_or(byName)});
  }

  void setOutput(Word path) {
    if (path.empty()) usageError("'-o' needs the name of a file");
    invocation_.output = path;
  }

  void setStandard(Word name) {
    c::LanguageOptions& language = invocation_.c.language;
    language.gnu = name.starts_with("gnu");
    language.standard = choose(kStandards, language.gnu ? 'c' + name.substr(3) : name, "standard");
  }

  void setLevel(Word level) {
    bool isHigher = parseNumber(level).value_or(0) > 2;
    invocation_.pipeline.passes.level = isHigher ? 2 : choose(kLevels, level, "optimization level");
  }

  /// Whatever format or level of detail is asked for, there is only one.
  void setDebugInfo(Word detail) {
    if (detail == "0" || detail == "gdb0") {
      invocation_.pipeline.debugInfo = false;
    } else if (detail.empty() || parseNumber(detail) || detail.starts_with("gdb") ||
               detail.starts_with("dwarf") || detail == "line-tables-only") {
      invocation_.pipeline.debugInfo = true;
    } else if (!onlyTunes("-g" + detail)) {
      usageError(concat("unknown option '-g", detail, "'"));
    }
  }

  void stopAt(Goal goal) { earliestStop_ = std::min(earliestStop_, goal); }

  void settleGoal() {
    PipelineOptions& pipeline = invocation_.pipeline;
    if (wantsAssembly_) {
      stopAt(Goal::Compile);
      if (pipeline.output == Output::Object) pipeline.output = Output::Assembly;
    }
    if (!pipeline.stopAfter.empty()) {
      if (pipeline.output != Output::Object && pipeline.output != Output::Mir) {
        usageError("'--stop-after' can only write MIR");
      }
      stopAt(Goal::Compile);
      pipeline.output = Output::Mir;
    }
    bool runs = invocation_.goal > Goal::Link;
    if (runs && (earliestStop_ != Goal::Link || pipeline.output != Output::Object ||
                 !invocation_.output.empty())) {
      usageError("'--run' and '--interpret' write no output: leave out -o, -c, -S, -E and --emit");
    }
    if (!runs && !invocation_.programArguments.empty()) {
      usageError("the arguments after '--' are for '--run' or '--interpret'");
    }
    if (!runs) invocation_.goal = std::min(invocation_.goal, earliestStop_);
    if (invocation_.c.preprocessor.missingHeadersAreGenerated &&
        invocation_.dependencies.mode != DependencyOptions::Instead) {
      usageError("'-MG' needs '-M' or '-MM'");
    }
  }

  /// The macros that tell of flags come first, so that -U can remove them.
  void settleMacros() {
    c::PreprocessorOptions& options = invocation_.c.preprocessor;
    std::vector<std::string> macros;
    if (invocation_.pipeline.passes.level == 0) macros.emplace_back("D__NO_INLINE__");
    if (usesThreads_) macros.emplace_back("D_REENTRANT");
    if (definesPic_) macros.insert(macros.end(), {"D__pic__=2", "D__PIC__=2"});
    if (definesPic_ && !invocation_.positionIndependent) {
      macros.insert(macros.end(), {"D__pie__=2", "D__PIE__=2"});
    }
    if (options.systemMacros)
      options.macros.insert(options.macros.begin(), macros.begin(), macros.end());
    std::ranges::move(environmentDirectories("CPATH"), back_inserter(options.userDirectories));
    std::ranges::move(environmentDirectories("C_INCLUDE_PATH"),
                      back_inserter(options.systemDirectories));
  }

  Invocation& invocation_;
  std::optional<InputKind> forcedKind_;
  std::optional<bool> gnu89Inline_;
  Goal earliestStop_ = Goal::Link;
  bool wantsAssembly_ = false;
  bool definesPic_ = true;
  bool usesThreads_ = false;
  std::map<std::string_view, bool> featuresTurnedOff_;
  std::vector<std::string> programDirectories_;
  std::vector<std::string> preprocessorWords_;
};

}  // namespace

void parseCommandLine(std::span<const std::string> words, Invocation& invocation) {
  CommandLineReader reader(invocation);
  std::vector<std::string> expanded = expandResponseFiles(words, invocation.responseFiles);
  reader.read(Arguments(expanded));
  reader.finish();
}

}  // namespace minicc
