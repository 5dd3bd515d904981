#include "driver/command/flags/tuning_flags.h"

#include <algorithm>

#include "mir/support/text.h"

namespace minicc {

namespace {

// In these lists, a last * stands for any ending.

/// What follows -f or -fno-.
constexpr std::string_view kTuningFeatures[] = {
    // Optimizations.
    "aggressive-loop-optimizations", "align-*", "caller-saves", "code-hoisting", "conserve-stack",
    "crossjumping", "cse-*", "dce", "defer-pop", "delete-null-pointer-checks", "dse",
    "early-inlining", "expensive-optimizations", "fat-lto-objects", "finite-loops", "gcse*",
    "graphite*", "guess-branch-probability", "if-conversion*", "inline*", "ipa-*", "ira-*",
    "ivopts", "jump-tables", "loop-*", "lto*", "merge-*", "move-loop-*", "optimize-*",
    "partial-inlining", "peel-loops", "peephole*", "predictive-commoning", "prefetch-loop-arrays",
    "rename-registers", "reorder-*", "rerun-*", "sched*", "semantic-interposition", "shrink-wrap*",
    "split-loops", "split-paths", "split-wide-types", "strength-reduce", "thread-jumps", "tracer",
    "tree-*", "unit-at-a-time", "unroll-*", "unswitch-loops", "use-linker-plugin", "vect*", "web",
    "whole-program",
    // Licences to round otherwise, which minicc does not take.
    "associative-math", "cx-limited-range", "excess-precision=*", "fast-math", "finite-math-only",
    "float-store", "fp-contract=*", "math-errno", "reciprocal-math", "signed-zeros",
    "trapping-math", "unsafe-math-optimizations",
    // Hardening, which matters only to programs that are wrong.
    "cf-protection*", "stack-check*", "stack-clash-protection", "stack-protector*",
    "zero-call-used-regs=*", "strict-flex-arrays*",
    // The layout of the object file.
    "asynchronous-unwind-tables", "data-sections", "debug-*", "dwarf2-cfi-asm",
    "eliminate-unused-*", "exceptions", "function-sections", "ident", "plt", "random-seed=*",
    "record-gcc-switches", "unwind-tables", "var-tracking*", "visibility-inlines-hidden",
    "zero-initialized-in-bss",
    // Messages.
    "diagnostics-show-*", "diagnostics-plain-output", "message-length=*", "show-column",
    "track-macro-expansion*", "diagnostics-urls=*", "color-diagnostics", "tabstop=*"};

constexpr std::string_view kTuningFlags[] = {
    "-pipe", "-pedantic", "-pedantic-errors", "--pedantic", "-no-canonical-prefixes",
    "-static-libstdc++", "--param=*", "-gz*", "-gno-*", "-gcolumn-info", "-grecord-gcc-switches",
    "-gstrict-dwarf", "-gsplit-dwarf", "-fno-rtti", "-fopenmp-simd",
    // Instructions that the code may use, and need not.
    "-march=*", "-mcpu=*", "-mmmx", "-msse*", "-mssse3", "-mavx*", "-mno-avx*", "-mfma", "-mno-fma",
    "-mbmi*", "-mlzcnt", "-mpopcnt", "-mcx16", "-maes", "-mpclmul", "-msha", "-madx", "-mf16c",
    "-mmovbe", "-mcrc32", "-mrdrnd", "-mrdseed", "-mxsave*", "-mprefer-vector-width=*",
    "-mno-vzeroupper", "-mtls-dialect=*", "-momit-leaf-frame-pointer",
    "-mno-omit-leaf-frame-pointer",
    // What minicc does anyway.
    "-m64", "-mfpmath=sse", "-mcmodel=small", "-masm=att", "-mred-zone", "-mieee-fp",
    "-fdollars-in-identifiers", "-fextended-identifiers", "-fsigned-bitfields", "-fno-short-enums",
    "-fno-short-wchar", "-fno-trapv", "-fno-rounding-math", "-fno-signaling-nans", "-fno-openmp",
    "-fno-sanitize*", "-fno-profile-*", "-fno-ms-extensions", "-fno-non-call-exceptions",
    "-fpermissive", "-finput-charset=UTF-8", "-finput-charset=utf-8", "-fexec-charset=UTF-8",
    "-fexec-charset=utf-8", "-Wa,--noexecstack", "-Wa,--64", "--sysroot=/"};

constexpr std::string_view kRefusedFlags[] = {
    // Another machine or ABI.
    "-m32", "-m16", "-mx32", "-mabi=*", "-masm=*", "-mcmodel=*", "-mfpmath=*", "-mno-red-zone",
    "-mno-sse*", "-mgeneral-regs-only", "-msoft-float", "-mms-bitfields", "-mlong-double-*",
    "-fshort-enums", "-fshort-wchar", "-fpack-struct*", "-funsigned-bitfields",
    // Another language.
    "-fms-extensions", "-fplan9-extensions", "-ftrapv", "-frounding-math", "-fsignaling-nans",
    "-fsingle-precision-constant", "-fnon-call-exceptions", "-ftrivial-auto-var-init=*",
    "-finput-charset=*", "-fexec-charset=*", "-fopenmp*",
    // Instrumentation.
    "-fsanitize*", "-fprofile-*", "-ftest-coverage", "--coverage", "-p", "-pg",
    "-finstrument-functions", "-fsplit-stack",
    // Other tools, and their outputs.
    "-traditional*", "-C", "-CC", "-I-", "-imacros*", "-isysroot*", "--sysroot*", "-specs*",
    "-save-temps*", "-Wa,*", "-Xassembler"};

bool isIn(std::span<const std::string_view> patterns, std::string_view flag) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? flag.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : flag == pattern;
  });
}

}  // namespace

bool onlyTunes(std::string_view flag) {
  return isIn(kTuningFlags, flag) ||
         (flag.starts_with("-f") &&
          isIn(kTuningFeatures, flag.substr(flag.starts_with("-fno-") ? 5 : 2)));
}

bool skipTuningFlag(Arguments& next) {
  if (next.separate("--param", [](const std::string&) {})) return true;
  if (onlyTunes(next.peek())) {
    next.take();
    return true;
  }
  if (isIn(kRefusedFlags, next.peek())) {
    usageError(
        concat("'", next.peek(), "' is not supported, and to ignore it would change the result"));
  }
  return false;
}

}  // namespace minicc
