#include "driver/command/flags/flag_actions.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "driver/command/flags/choices.h"
#include "mir/support/split.h"

namespace minicc {

namespace {

using enum FunctionFlag;

constexpr Choice<c::Standard> kStandards[] = {{"c89", c::Standard::C89},
                                              {"c90", c::Standard::C89},
                                              {"c99", c::Standard::C99},
                                              {"c9x", c::Standard::C99},
                                              {"c11", c::Standard::C11},
                                              {"c1x", c::Standard::C11},
                                              {"c17", c::Standard::C17},
                                              {"c18", c::Standard::C17},
                                              {"c2x", c::Standard::C23},
                                              {"c23", c::Standard::C23},
                                              {"iso9899:2024", c::Standard::C23},
                                              {"iso9899:1990", c::Standard::C89},
                                              {"iso9899:199409", c::Standard::C89},
                                              {"iso9899:1999", c::Standard::C99},
                                              {"iso9899:2011", c::Standard::C11},
                                              {"iso9899:2017", c::Standard::C17},
                                              {"iso9899:2018", c::Standard::C17}};
constexpr Choice<c::Level> kLevels[] = {
    {"", c::Level::O1},  {"0", c::Level::O0}, {"1", c::Level::O1}, {"2", c::Level::O2},
    {"g", c::Level::O1}, {"s", c::Level::O2}, {"z", c::Level::O2}, {"fast", c::Level::O2}};
constexpr Features kAllFeatures = Feature(UINT32_MAX);
constexpr Choice<c::Checks> kChecks[] = {{"undefined", c::kAllChecks},
                                         {"signed-integer-overflow", c::kCheckOverflow},
                                         {"shift", c::kCheckShiftBase | c::kCheckShiftCount},
                                         {"shift-base", c::kCheckShiftBase},
                                         {"shift-exponent", c::kCheckShiftCount},
                                         {"integer-divide-by-zero", c::kCheckDivision},
                                         {"bounds", c::kCheckBounds},
                                         {"null", c::kCheckNull},
                                         {"alignment", c::kCheckAlignment},
                                         {"unreachable", c::kCheckUnreachable}};

std::optional<uint32_t> parseNumber(std::string_view text) {
  uint32_t number = 0;
  auto [end, status] = std::from_chars(text.begin(), text.end(), number);
  return status == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

void forbidFeatures(c::FunctionOptions& function, Features unwanted) {
  Features ruledOut = kAllFeatures;
  ruledOut.clear(withoutFeature(kAllFeatures, unwanted));
  function.features.clear(ruledOut);
  function.chosenFeatures.set(ruledOut);
}

}  // namespace

uint32_t numberOf(const FlagUse& use) {
  if (std::optional<uint32_t> number = parseNumber(use.value)) return *number;
  std::string_view name(use.word.data(), use.word.size() - use.value.size());
  usageError(concat("'", name, "' needs a number, not '", use.value, "'"));
}

void stopAt(Settings& settings, Goal goal) {
  settings.earliestStop = std::min(settings.earliestStop, goal);
}

void setOutput(Settings& settings, const FlagUse& use) {
  if (use.value.empty()) usageError("'-o' needs the name of a file");
  settings.output = use.value;
}

void setStandard(Settings& settings, const FlagUse& use) {
  std::string name = use.word == "-ansi" ? "c89" : use.value;
  c::LanguageOptions& language = settings.c.language;
  language.gnu = name.starts_with("gnu");
  language.standard = choose(kStandards, language.gnu ? 'c' + name.substr(3) : name, "standard");
  settings.macros["__STDC_VERSION__"] = name == "iso9899:199409" ? 199409 : 0;
}

void setDependencyMode(Settings& settings, const FlagUse& use) {
  bool isBeside = use.word.ends_with('D');
  settings.dependencies.mode = isBeside ? DependencyOptions::Beside : DependencyOptions::Instead;
  settings.dependencies.systemHeaders = !use.word.starts_with("-MM");
  if (!isBeside) stopAt(settings, Goal::Preprocess);
}

/// Those of a flag like `-Wp,a,b` or `-Xpreprocessor a`.
void addWords(std::vector<std::string>& words, const FlagUse& use) {
  if (use.word.starts_with("-X")) return words.push_back(use.value);
  for (std::string_view word : split(use.value, ',')) words.emplace_back(word);
}

void addPrefixMap(Settings& settings, const FlagUse& use) {
  if (use.value.find('=') == std::string::npos)
    usageError(concat("'", use.word, "' needs OLD=NEW"));
  if (!use.word.starts_with("-fdebug")) settings.c.language.prefixMaps.push_back(use.value);
  if (!use.word.starts_with("-fmacro")) settings.pipeline.emission.prefixMaps.push_back(use.value);
}

/// What follows a colon would only let gcc skip the padding.
void alignFunctions(c::FunctionOptions& function, const FlagUse& use) {
  constexpr uint32_t kUsual = 16, kLargest = 1 << 16;
  std::optional<uint32_t> wanted =
      parseNumber(use.value.empty() ? "0" : use.value.substr(0, use.value.find(':')));
  if (!wanted || *wanted > kLargest)
    usageError(concat("'", use.word, "' needs a number up to ", kLargest));
  function.alignment = !use.on ? 1 : *wanted == 0 ? kUsual : std::bit_ceil(*wanted);
}

void setStackProtector(c::FunctionOptions& function, const FlagUse& use) {
  function.obeysStackProtect = use.on;
  function.flags.set(ProtectsBuffers, use.word == "-fstack-protector");
  function.flags.set(ProtectsLocals, use.word.ends_with("-strong"));
  function.flags.set(ProtectsAlways, use.word.ends_with("-all"));
}

void setProcessor(c::FunctionOptions& function, const FlagUse& use) {
  std::optional<Features> features = featuresOfProcessor(use.value);
  if (!features) usageError(concat("-march names an unknown processor, '", use.value, "'"));
  features->clear(function.chosenFeatures);
  function.features = *features | (function.features & function.chosenFeatures);
}

void setFeature(c::FunctionOptions& function, const FlagUse& use) {
  // As in gcc, this name is SSE4.2 when it is turned on, and SSE4.1 when it is turned off.
  const FeatureInfo* feature = findFeature(use.value == "sse4" && !use.on ? "sse4.1" : use.value);
  if (!feature) usageError(concat("unknown option '", use.word, "'"));
  if (!use.on) return forbidFeatures(function, feature->own);
  function.features = withFeature(function.features, *feature);
  function.chosenFeatures = withFeature(function.chosenFeatures, *feature);
}

void allowSse(c::FunctionOptions& function, bool isAllowed) {
  using enum Feature;
  function.flags.set(GeneralRegistersOnly, !isAllowed);
  if (!isAllowed) forbidFeatures(function, {Sse3, Aes, Pclmul, Vaes, Vpclmulqdq, Sha});
}

void setParameter(Settings& settings, const FlagUse& use) {
  constexpr std::string_view kName = "ssp-buffer-size=";
  size_t start = use.value.starts_with('=');
  if (use.value.compare(start, kName.size(), kName) != 0) return;
  std::string word = use.value.substr(start);
  settings.c.language.smallestBuffer = numberOf({word, word.substr(kName.size()), true});
}

void setLevel(c::FunctionOptions& function, const FlagUse& use) {
  bool isHigher = parseNumber(use.value).value_or(0) > 2;
  function.level = isHigher ? c::Level::O2 : choose(kLevels, use.value, "optimization level");
  FunctionFlags implied = kFastMath;
  implied.clear(function.chosenFlags);
  function.isLevelFast = use.value == "fast";
  function.flags.set(implied, function.isLevelFast);
  function.flags.set(Small, use.value == "s" || use.value == "z");
}

void chooseFlags(c::FunctionOptions& function, FunctionFlags flags, bool on) {
  function.flags.set(flags, on);
  function.chosenFlags.set(flags);
}

void defineFastMath(Settings& settings, const FlagUse& use) {
  for (const char* name : kFastMathMacros) settings.macros[name] = use.on;
}

void defineLevel(Settings& settings, const FlagUse& use) {
  settings.macros["__OPTIMIZE_SIZE__"] = use.value == "s" || use.value == "z";
}

/// Less detail than `-g` gives is not on offer.
void setDebugInfo(Settings& settings, const FlagUse& use) {
  settings.pipeline.debugInfo = use.word != "-g0" && use.word != "-ggdb0";
  if (char level = use.word.back();
      !use.word.starts_with("-gdwarf") && level >= '0' && level <= '9')
    settings.c.language.describesMacros = level == '3';
  if (use.word.starts_with("-gdwarf-"))
    settings.pipeline.emission.dwarfVersion = use.word == "-gdwarf-5" ? 5 : 4;
}

/// A name that minicc does not have can be turned off, but not on.
void setChecks(c::Checks& checks, const FlagUse& use) {
  for (std::string_view name :
       split(use.value.empty() ? "all" : std::string_view(use.value), ',')) {
    std::optional<c::Checks> named = name == "all" ? c::kAllChecks : lookUp(kChecks, name);
    if (!named && use.on && use.word.starts_with("-fsanitize="))
      usageError(concat("'-fsanitize=", name, "' is not supported: minicc does not have it"));
    checks = use.on ? checks | named.value_or(0) : checks & ~named.value_or(0);
  }
}

void setCodeModel(Settings& settings, const FlagUse& use) {
  bool isShared = use.word.ends_with('c') || use.word.ends_with('C');
  int size = !use.on ? 0 : use.word.ends_with('C') || use.word.ends_with('E') ? 2 : 1;
  settings.positionIndependent = use.on && isShared;
  settings.macros["__pic__"] = settings.macros["__PIC__"] = size;
  settings.macros["__pie__"] = settings.macros["__PIE__"] = isShared ? 0 : size;
}

void switchPasses(Settings& settings, const FlagUse& use,
                  std::initializer_list<std::string_view> passes) {
  for (std::string_view pass : passes) settings.passIsOff[pass] = !use.on;
}

void tellLinker(Settings& settings, std::string_view word) {
  settings.inputs.push_back({std::string(word), InputKind::LinkerFlag});
}

void compressDebugInfo(Settings& settings, const FlagUse& use) {
  std::string word =
      concat("--compress-debug-sections", use.word == "-gz" ? "=zlib" : use.word.substr(3));
  tellLinker(settings, word);
  settings.assemblerWords.push_back(word);
}

void setColor(Settings& settings, const FlagUse& use) {
  const Choice<bool> choices[] = {
      {"always", true}, {"never", false}, {"auto", terminalWantsColor()}};
  settings.diagnostics.color =
      use.value.empty() ? use.on : choose(choices, use.value, "use of colour");
}

}  // namespace minicc
