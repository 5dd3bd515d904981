#include "frontend/preprocess/macros/predefined.h"

#include "frontend/preprocess/files/header_search.h"
#include "mir/support/text.h"

namespace minicc::c {

namespace {

// Indexed by Standard. C89 had no __STDC_VERSION__.
constexpr std::string_view kStandardVersions[] = {"", "199901L", "201112L", "201710L", "202311L"};

}  // namespace

std::string predefinedMacros(const Options& options) {
  const LanguageOptions& language = options.language;
  std::string text;
  auto define = [&](std::string_view name, std::string_view value = "1") {
    append(text, "#define ", name, ' ', value, '\n');
  };

  define("__STDC__");
  define("__STDC_HOSTED__", language.hosted ? "1" : "0");
  define("__STDC_UTF_16__");
  define("__STDC_UTF_32__");
  define("__STDC_EMBED_NOT_FOUND__", "0");
  define("__STDC_EMBED_FOUND__");
  define("__STDC_EMBED_EMPTY__", "2");
  if (options.preprocessor.assembly) {
    define("__ASSEMBLER__");
  } else if (language.standard != Standard::C89) {
    define("__STDC_VERSION__", kStandardVersions[static_cast<int>(language.standard)]);
  }
  if (!options.preprocessor.systemMacros) return text;

  define("__VERSION__", "\"minicc " MINICC_VERSION "\"");
  define(language.gnu89Inline ? "__GNUC_GNU_INLINE__" : "__GNUC_STDC_INLINE__");
  if (language.unsignedChar) define("__CHAR_UNSIGNED__");
  if (language.exceptions) define("__EXCEPTIONS");
  if (language.controlFlowProtection)
    define("__CET__", concat(unsigned{language.controlFlowProtection}));
  if (language.gnu) {
    define("linux");
    define("unix");
  } else {
    define("__STRICT_ANSI__");
  }
  return concat(text, embeddedHeader("minicc_predefined.h"));
}

std::string commandLineMacros(const PreprocessorOptions& options) {
  std::string text;
  for (const std::string& flag : options.macros) {
    std::string line = flag.substr(1, flag.find('\n') - 1);
    size_t equals = line.find('=');
    if (equals != std::string::npos) line[equals] = ' ';
    // The empty comment keeps a last backslash from splicing the next line on.
    append(text, flag[0] == 'U' ? "#undef " : "#define ", line,
           flag[0] == 'D' && equals == std::string::npos ? " 1" : "",
           line.ends_with('\\') ? "/**/\n" : "\n");
  }
  return text;
}

}  // namespace minicc::c
