// The command line has two syntaxes. minicc's own options start with two dashes, and are CLI11's
// business (long_options.cpp). The rest are gcc's flags, whose shapes no library knows, and whose
// order among the inputs matters. They are looked up in flag_table.cpp.
#include "driver/command/flags/command_line.h"

#include <sched.h>

#include <algorithm>

#include "driver/command/flags/arguments.h"
#include "driver/command/flags/choices.h"
#include "driver/command/flags/flag_actions.h"
#include "driver/command/flags/flag_lookup.h"
#include "driver/command/flags/long_options.h"
#include "driver/command/flags/queries.h"
#include "driver/system/files.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

constexpr Choice<InputKind> kExtensions[] = {{".c", InputKind::C},
                                             {".h", InputKind::Header},
                                             {".i", InputKind::PreprocessedC},
                                             {".mir", InputKind::Mir},
                                             {".MIR", InputKind::Mir},
                                             {".s", InputKind::Assembly},
                                             {".S", InputKind::AssemblyWithMacros},
                                             {".sx", InputKind::AssemblyWithMacros}};
constexpr Choice<x86::AssemblerOptions::Compression> kCompressions[] = {
    {"--nocompress-debug-sections", x86::AssemblerOptions::Plain},
    {"--compress-debug-sections=none", x86::AssemblerOptions::Plain},
    {"--compress-debug-sections", x86::AssemblerOptions::Zlib},
    {"--compress-debug-sections=zlib", x86::AssemblerOptions::Zlib},
    {"--compress-debug-sections=zstd", x86::AssemblerOptions::Zstd}};
constexpr std::string_view kForeignExtensions[] = {".cc", ".cpp", ".cxx", ".c++", ".C",
                                                   ".m",  ".mm",  ".f",   ".f90", ".asm"};

unsigned availableCores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

void addFile(const std::string& path, Settings& settings) {
  std::string_view suffix = extension(path);
  if (!settings.forcedKind && std::ranges::count(kForeignExtensions, suffix) != 0) {
    usageError(concat("'", path, "' is not C, MIR or GNU assembly, to judge by its name"));
  }
  InputKind byName =
      path == "-" ? InputKind::C : lookUp(kExtensions, suffix).value_or(InputKind::LinkerFile);
  settings.inputs.push_back({path, settings.forcedKind.value_or(byName)});
}

bool readFlag(Arguments& next, Settings& settings) {
  std::optional<FlagMatch> match = findFlag(next.peek());
  if (!match) return false;
  next.take();
  if (match->takesNextWord) match->use.value = next.takeValueOf(match->use.word);
  const Flag& flag = *match->flag;
  if (flag.obey) flag.obey(settings, match->use);
  if (flag.obeyInFunction) flag.obeyInFunction(settings.c.language.function, match->use);
  return true;
}

void readWords(Arguments next, Settings& settings) {
  while (!next.empty()) {
    const std::string& word = next.peek();
    if (word == "--") {
      for (next.take(); !next.empty();) settings.programArguments.push_back(next.take());
    } else if (word == "-" || !word.starts_with('-')) {
      addFile(next.take(), settings);
    } else if (!readFlag(next, settings) && !readLongOption(next, settings)) {
      usageError(concat("unknown option '", word, "'; see 'minicc --help'"));
    }
  }
}

/// Among these, -MD takes its file directly.
void readPreprocessorWords(Settings& settings) {
  std::vector<std::string> words;
  for (const std::string& word : settings.preprocessorWords) {
    words.push_back(word);
    if (word == "-MD" || word == "-MMD") words.emplace_back("-MF");
  }
  readWords(Arguments(words), settings);
}

/// Like gcc, leaves out the files and what is for the preprocessor.
void recordFlags(std::span<const std::string> words, Settings& settings) {
  std::string line = "minicc";
  for (const std::string& word : words) {
    bool isPrefixMap = word.find("-prefix-map=") != std::string::npos;
    for (std::string_view start : {"-O", "-f", "-g", "-m", "-std="}) {
      if (word.starts_with(start) && !isPrefixMap) append(line, ' ', word);
    }
  }
  settings.pipeline.emission.commandLine = line;
}

/// The options of the GNU assembler that change nothing that a program or a linker can tell.
bool isHarmlessToAssembler(std::string_view word) {
  constexpr std::string_view kWords[] = {"--64", "-W", "--no-warn", "--warn",
                                         "-mrelax-relocations=yes"};
  constexpr std::string_view kStarts[] = {"-O", "-mbranches-within-32B", "-malign-branch",
                                          "-mtune="};
  return std::ranges::count(kWords, word) != 0 ||
         std::ranges::any_of(kStarts,
                             [&](std::string_view start) { return word.starts_with(start); });
}

void settleEmission(Settings& settings) {
  x86::EmitOptions& emission = settings.pipeline.emission;
  emission.unwindTables =
      settings.asynchronousUnwindTables || settings.unwindTables || settings.c.language.exceptions;
  x86::AssemblerOptions& assembler = emission.assembler;
  assembler.includeFolders = settings.c.preprocessor.userDirectories;
  for (Arguments next(settings.assemblerWords); !next.empty();) {
    const std::string& word = next.take();
    if (word == "--noexecstack" || word == "--execstack") {
      assembler.isStackExecutable = word == "--execstack";
    } else if (word == "-v" || word == "-version") {
      settings.notice = assemblerVersionText();
    } else if (word == "--version" || word == "--help") {
      settings.answer = assemblerVersionText();
    } else if (auto compression = lookUp(kCompressions, word)) {
      assembler.debugCompression = *compression;
    } else if (word == "--fatal-warnings") {
      assembler.areWarningsFatal = true;
    } else if (word == "-g" || word.starts_with("--gdwarf")) {
      assembler.describesLines = true;
    } else if (word.starts_with("-I")) {
      assembler.includeFolders.push_back(word == "-I" ? next.takeValueOf(word) : word.substr(2));
    } else if (word == "--defsym" || word.starts_with("--defsym=")) {
      assembler.definitions.push_back(word == "--defsym" ? next.takeValueOf(word)
                                                         : word.substr(word.find('=') + 1));
    } else if (!isHarmlessToAssembler(word)) {
      usageError(
          concat("'-Wa,", word, "' is not supported: the built-in assembler does not have it"));
    }
  }
}

void settleGoal(Settings& settings) {
  PipelineOptions& pipeline = settings.pipeline;
  if (settings.wantsAssembly && pipeline.output == Output::Object) {
    pipeline.output = Output::Assembly;
  }
  if (!pipeline.stopAfter.empty()) {
    if (pipeline.output != Output::Object && pipeline.output != Output::Mir) {
      usageError("'--stop-after' can only write MIR");
    }
    pipeline.output = Output::Mir;
  }
  Goal stop = settings.earliestStop;
  if (pipeline.output != Output::Object) stop = std::min(stop, Goal::Compile);
  auto isHeader = [](const Input& input) { return input.kind == InputKind::Header; };
  if (!settings.inputs.empty() && std::ranges::all_of(settings.inputs, isHeader)) {
    stop = std::min(stop, Goal::Compile);
  }
  bool runs = settings.goal > Goal::Link;
  if (runs && (stop != Goal::Link || !settings.output.empty())) {
    usageError(
        "'--run', '--interpret' and '--simulate' write no output: leave out -o, -c, -S, -E and "
        "--emit");
  }
  if (!runs && !settings.programArguments.empty()) {
    usageError("the arguments after '--' are for '--run', '--interpret' or '--simulate'");
  }
  if (!runs) settings.goal = std::min(settings.goal, stop);
  if (settings.c.preprocessor.missingHeadersAreGenerated &&
      settings.dependencies.mode != DependencyOptions::Instead) {
    usageError("'-MG' needs '-M' or '-MM'");
  }
  // `--explore *.c` would overwrite the first file.
  if (lookUp(kExtensions, extension(settings.explorerPage))) {
    usageError(concat("'--explore' needs the name of a page to write, and '", settings.explorerPage,
                      "' is that of a source"));
  }
}

void settleOptimization(Settings& settings) {
  c::LanguageOptions& language = settings.c.language;
  c::Level& level = language.function.level;
  PipelineOptions& pipeline = settings.pipeline;
  if (level == c::Level::Default && pipeline.debugInfo) level = c::Level::O0;
  pipeline.passes.level = level == c::Level::O0 ? 0 : level == c::Level::O2 ? 2 : 1;
  pipeline.passes.assumesLibrary = language.builtins && language.ordinaryNames.empty();
  for (auto [pass, isOff] : settings.passIsOff) {
    if (isOff) pipeline.disabledPasses.emplace_back(pass);
  }
  language.debugInfo = pipeline.debugInfo;
  language.wholeProgram &= !settings.optimizesAtLink;
  language.reportsOverflow = settings.goal == Goal::Interpret;
  language.obeyFlag = obeyFunctionFlag;
  language.function.chosenFeatures = {};  // A function's own `arch=` starts anew.
}

/// The macros that tell of flags come first, so that -U can remove them.
void settleMacros(Settings& settings) {
  const c::FunctionOptions& function = settings.c.language.function;
  std::map<std::string_view, int>& macros = settings.macros;
  macros["__OPTIMIZE__"] = function.level >= c::Level::O1;
  macros["__NO_INLINE__"] = function.level < c::Level::O1 || settings.passIsOff["inline"];
  macros["__NO_TRAPPING_MATH__"] = function.flags.has(FunctionFlag::QuietFloats);
  for (const char* name : kFastMathMacros) macros.try_emplace(name, function.isLevelFast);
  macros["__NO_MATH_ERRNO__"] = !function.setsErrno();
  macros["__FAST_MATH__"] &= function.flags.hasAll(kFastMath) & macros["__FINITE_MATH_ONLY__"] &
                             macros["__NO_MATH_ERRNO__"];
  macros["__ROUNDING_MATH__"] = function.flags.has(FunctionFlag::FloatEnvironment);
  macros["__SSP__"] = function.flags.has(FunctionFlag::ProtectsBuffers);
  macros["__SSP_ALL__"] = function.flags.has(FunctionFlag::ProtectsAlways) ? 2 : 0;
  macros["__SSP_STRONG__"] = function.flags.has(FunctionFlag::ProtectsLocals) ? 3 : 0;
  bool guardsMore = macros["__SSP__"] || macros["__SSP_ALL__"] || macros["__SSP_STRONG__"];
  macros["__SSP_EXPLICIT__"] = function.obeysStackProtect && !guardsMore ? 4 : 0;
  for (const FeatureInfo& feature : featureTable()) {
    if (function.features.has(feature.own)) macros[feature.macro] = 1;
  }
  for (const char* name :
       {"__MMX__", "__SSE__", "__SSE2__", "__SSE_MATH__", "__SSE2_MATH__", "__FXSR__"})
    macros[name] = !function.flags.has(FunctionFlag::GeneralRegistersOnly);
  macros["__FP_FAST_FMA"] = macros["__FP_FAST_FMAF"] = function.features.has(Feature::Fma);
  int isFinite = macros["__FINITE_MATH_ONLY__"];
  std::vector<std::string> flags = {concat("D__GCC_IEC_559=", isFinite ? 0 : 2),
                                    concat("D__GCC_IEC_559_COMPLEX=", isFinite ? 0 : 2)};
  for (auto [name, value] : macros) {
    if (value == 0 && name != "__FINITE_MATH_ONLY__") continue;
    flags.push_back(concat('D', name, '=', value, name == "__STDC_VERSION__" ? "L" : ""));
  }
  c::PreprocessorOptions& options = settings.c.preprocessor;
  if (options.systemMacros)
    options.macros.insert(options.macros.begin(), flags.begin(), flags.end());
}

void settleLanguage(Settings& settings) {
  c::LanguageOptions& language = settings.c.language;
  c::PreprocessorOptions& options = settings.c.preprocessor;
  language.gnu89Inline = settings.gnu89Inline.value_or(language.standard == c::Standard::C89);
  options.trigraphs |= !language.gnu && language.standard < c::Standard::C23;
  if (options.sysroot.empty()) options.sysroot = settings.link.sysroot;
  std::ranges::move(environmentDirectories("CPATH"), back_inserter(options.userDirectories));
  std::ranges::move(environmentDirectories("C_INCLUDE_PATH"),
                    back_inserter(options.systemDirectories));
}

void settleLinking(Settings& settings) {
  LinkOptions& link = settings.link;
  settings.positionIndependent |= link.shared;
  link.verbose = settings.verbose;
  const c::FunctionOptions& function = settings.c.language.function;
  link.sanitizer = (function.sanitized & ~function.trapping) != 0;
  link.fastMath = function.flags.hasAll(kFastMath);
  link.linker = findFile(link.linker, link.prefixes).value_or(link.linker);
}

}  // namespace

void parseCommandLine(std::span<const std::string> words, Settings& settings) {
  settings.diagnostics.color = terminalWantsColor();
  settings.pipeline.threads = availableCores();
  std::vector<std::string> expanded = expandResponseFiles(words, settings.responseFiles);
  readWords(Arguments(expanded), settings);
  if (settings.recordsFlags) recordFlags(expanded, settings);
  readPreprocessorWords(settings);
  settleGoal(settings);
  settleOptimization(settings);
  settleMacros(settings);
  settleLanguage(settings);
  settleEmission(settings);
  settleLinking(settings);
}

}  // namespace minicc
