// What the command line says about the language and the preprocessor.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mir/ir/features.h"
#include "mir/ir/function_flags.h"
#include "mir/support/error.h"

namespace minicc::c {

enum class Standard : uint8_t { C89, C99, C11, C17, C23 };

enum class DefaultVisibility : uint8_t { Default, Protected, Hidden, Internal };

constexpr uint8_t kProtectsBranches = 1, kProtectsReturns = 2;

/// A set of the checks of -fsanitize=undefined.
using Checks = uint8_t;
constexpr Checks kCheckOverflow = 1, kCheckShiftBase = 2, kCheckShiftCount = 4, kCheckDivision = 8,
                 kCheckBounds = 16, kCheckNull = 32, kCheckAlignment = 64, kCheckUnreachable = 128,
                 kAllChecks = 255;

/// With no -O flag, -O1's passes run, but on a program that means what it does at -O0.
enum class Level : uint8_t { O0, Default, O1, O2 };

/// What flags say for the whole file, and attributes and pragmas may change for one function.
struct FunctionOptions {
  Level level = Level::Default;
  FunctionFlags flags;
  FunctionFlags chosenFlags;  ///< Those that a flag has named, which -Ofast leaves alone.
  Features features;
  Features chosenFeatures;  ///< Those that a flag has named, which -march leaves alone.
  bool wrapv = false;       ///< -fwrapv
  bool trapv = false;       ///< -ftrapv
  Checks sanitized = 0;
  Checks recovering = kAllChecks;      ///< The program goes on after these fail.
  Checks trapping = 0;                 ///< These trap, and report nothing.
  bool obeysStackProtect = false;      ///< Any of the -fstack-protector family is on.
  uint32_t alignment = 1;              ///< The least that its address must have.
  std::optional<bool> strictAliasing;  ///< By default, from -O2 on.
  std::optional<bool> contracts;       ///< -ffp-contract=fast; by default, in GNU C.
  std::optional<bool> framePointer;    ///< By default, below -O1.
  std::optional<bool> mathErrno;       ///< By default, unless the level is -Ofast.
  bool isLevelFast = false;

  bool setsErrno() const { return mathErrno.value_or(!isLevelFast); }
};

struct LanguageOptions {
  Standard standard = Standard::C17;
  bool gnu = true;                    ///< -std=gnu17 rather than -std=c17
  bool gnu89Inline = false;           ///< -fgnu89-inline, and any -std= of C89
  bool unsignedChar = false;          ///< -funsigned-char
  bool common = false;                ///< -fcommon: tentative definitions are common symbols
  bool builtins = true;               ///< -fno-builtin clears it: libc's names mean nothing special
  bool hosted = true;                 ///< -ffreestanding clears it
  bool debugInfo = false;             ///< -g
  bool describesMacros = false;       ///< -g3
  bool wholeProgram = false;          ///< -fwhole-program: only `main` is exported
  bool initialExec = false;           ///< -ftls-model: thread-locals are found without a call
  bool exceptions = false;            ///< -fexceptions: cleanups run when the stack is unwound
  bool storesZeros = false;           ///< -fno-zero-initialized-in-bss
  uint8_t controlFlowProtection = 0;  ///< -fcf-protection, as the bits of __CET__
  uint32_t smallestBuffer = 8;        ///< --param ssp-buffer-size
  uint8_t flexibleStrictness = 0;     ///< -fstrict-flex-arrays
  DefaultVisibility visibility = DefaultVisibility::Default;
  /// The interpreter is to find signed overflow, so it does not wrap unless a flag says so.
  bool reportsOverflow = false;
  std::vector<std::string> ordinaryNames;  ///< -fno-builtin-NAME
  std::vector<std::string> prefixMaps;     ///< -fmacro-prefix-map: "OLD=NEW", for __FILE__
  FunctionOptions function;
  /// Applies a flag that an attribute or a pragma names, or throws a CompileError.
  void (*obeyFlag)(std::string_view flag, FunctionOptions& options) = [](auto flag, auto&) {
    throw CompileError{{}, "unknown option '" + std::string(flag) + "'"};
  };

  bool optimizes() const { return function.level != Level::O0; }
};

struct PreprocessorOptions {
  /// -D and -U in order, each with its letter: "DNAME", "DNAME=value", "UNAME".
  std::vector<std::string> macros;
  std::vector<std::string> quoteDirectories;   ///< -iquote
  std::vector<std::string> userDirectories;    ///< -I
  std::vector<std::string> systemDirectories;  ///< -isystem
  std::vector<std::string> lateDirectories;    ///< -idirafter
  std::vector<std::string> forcedIncludes;     ///< -include
  std::vector<std::string> macroFiles;         ///< -imacros
  std::string sysroot;                         ///< What the standard directories are under.
  bool listsHeaders = false;                   ///< -H
  bool keepsComments = false;                  ///< -C
  bool standardDirectories = true;             ///< -nostdinc clears it
  bool systemMacros = true;                    ///< -undef clears it
  bool missingHeadersAreGenerated = false;     ///< -MG
  bool assembly = false;      ///< A .S file: a stray `#` or quote is the assembler's business.
  bool preprocessed = false;  ///< A .i file: no macros are predefined.
  bool trigraphs = false;     ///< -trigraphs, and any strict -std=
};

struct Options {
  LanguageOptions language;
  PreprocessorOptions preprocessor;
};

}  // namespace minicc::c
