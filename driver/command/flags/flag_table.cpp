// The table of gcc's flags. `--list-accepted` prints it for the manual. A flag is
//
//   - obeyed, and then some test fails if it is not;
//   - harmless, if it can change only speed or warnings, so that no program or linker can tell. A
//     pattern is harmless only if every flag that it matches is;
//   - refused, like every flag that is not here.
#include "driver/command/flags/flag_table.h"

#include <unistd.h>

#include <cstdlib>

#include "driver/command/dependencies.h"
#include "driver/command/flags/choices.h"
#include "driver/command/flags/flag_actions.h"
#include "driver/command/flags/queries.h"
#include "mir/support/split.h"

namespace minicc {

namespace {

using S = Settings&;
using F = c::FunctionOptions&;
using U = const FlagUse&;
using enum FunctionFlag;

constexpr Choice<std::optional<InputKind>> kLanguages[] = {
    {"c", InputKind::C},
    {"c-header", InputKind::Header},
    {"cpp-output", InputKind::PreprocessedC},
    {"mir", InputKind::Mir},
    {"assembler", InputKind::Assembly},
    {"assembler-with-cpp", InputKind::AssemblyWithMacros},
    {"none", std::nullopt}};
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
constexpr Choice<bool> kContractions[] = {{"fast", true}, {"on", false}, {"off", false}};
constexpr uint8_t kProtectsBoth = c::kProtectsBranches | c::kProtectsReturns;
constexpr Choice<uint8_t> kProtections[] = {{"", kProtectsBoth},
                                            {"full", kProtectsBoth},
                                            {"branch", c::kProtectsBranches},
                                            {"return", c::kProtectsReturns},
                                            {"none", 0}};
constexpr Choice<uint8_t> kStrictnesses[] = {{"0", 0}, {"1", 1}, {"2", 2}, {"3", 3}, {"", 3}};
constexpr Choice<FunctionFlags> kZeroings[] = {
    {"skip", {}},
    {"used", ZeroesUsed},
    {"used-gpr", {ZeroesUsed, ZeroesOnlyGeneral}},
    {"used-arg", {ZeroesUsed, ZeroesOnlyArguments}},
    {"used-gpr-arg", {ZeroesUsed, ZeroesOnlyGeneral, ZeroesOnlyArguments}},
    {"all", ZeroesAll},
    {"all-gpr", {ZeroesAll, ZeroesOnlyGeneral}},
    {"all-arg", {ZeroesAll, ZeroesOnlyArguments}},
    {"all-gpr-arg", {ZeroesAll, ZeroesOnlyGeneral, ZeroesOnlyArguments}}};

using Action = decltype(Flag::obey);
using FunctionAction = decltype(Flag::obeyInFunction);

constexpr Flag heading(const char* title) { return {{"", Treatment::Heading, title}}; }
constexpr Flag obeyed(const char* names, const char* meaning, Action action,
                      FunctionAction inFunction = nullptr) {
  return {{names, Treatment::Obeyed, meaning}, action, inFunction};
}
constexpr Flag perFunction(const char* names, const char* meaning, FunctionAction action) {
  return obeyed(names, meaning, nullptr, action);
}
/// Obeyed for a file. It changes only speed, so for one function it is harmless.
constexpr Flag tunes(const char* names, const char* meaning, Action action) {
  return obeyed(names, meaning, action, [](F, U) {});
}
constexpr Flag harmless(const char* names, const char* why) {
  return {{names, Treatment::Harmless, why}};
}
constexpr Flag refused(const char* names, const char* why) {
  return {{names, Treatment::Refused, why}};
}

// clang-format off
constexpr Flag kFlags[] = {
  heading("Inputs and outputs"),
  obeyed("-o+", "names the output", setOutput),
  obeyed("-x+", "names the language of the files after it",
         [](S s, U u) { s.forcedKind = choose(kLanguages, u.value, "language"); }),
  obeyed("-E", "stops after preprocessing", [](S s, U) { stopAt(s, Goal::Preprocess); }),
  obeyed("-fsyntax-only", "only checks", [](S s, U) { stopAt(s, Goal::Check); }),
  obeyed("-S", "stops at assembly", [](S s, U) { s.wantsAssembly = true; }),
  obeyed("-c", "stops at an object file", [](S s, U) { stopAt(s, Goal::Compile); }),
  obeyed("-f[no-]verbose-asm", "shows the source in assembly",
         [](S s, U u) { s.pipeline.verboseAssembly = u.on; }),
  harmless("-pipe -no-canonical-prefixes -fno-canonical-system-headers",
           "minicc has no helpers to find or connect, and takes paths as they are"),
  obeyed("-save-temps -save-temps=obj -save-temps=cwd --save-temps",
         "also writes the preprocessed text and the assembly",
         [](S s, U u) { s.savesTemporariesHere = u.word.ends_with("=cwd"); }),
  obeyed("--sysroot=* --sysroot+", "finds the system's headers and libraries under a directory",
         [](S s, U u) { s.link.sysroot = u.value.substr(0, u.value.find_last_not_of('/') + 1); }),
  harmless("-f[no-]pch-preprocess -f[no-]pch-deps", "a precompiled header only names its source"),
  refused("-specs*", "minicc does not have it"),

  heading("The language"),
  obeyed("-std=* --std=* -ansi", "chooses the standard; the default is `gnu17`", setStandard),
  obeyed("-f[no-]unsigned-char", "makes `char` unsigned",
         [](S s, U u) { s.c.language.unsignedChar = u.on; }),
  obeyed("-f[no-]signed-char", "makes `char` signed, as it is by default",
         [](S s, U u) { s.c.language.unsignedChar = !u.on; }),
  obeyed("-f[no-]common", "makes tentative definitions common symbols",
         [](S s, U u) { s.c.language.common = u.on; }),
  obeyed("-f[no-]gnu89-inline", "gives `inline` its meaning in GNU C89",
         [](S s, U u) { s.gnu89Inline = u.on; }),
  obeyed("-f[no-]builtin", "assumes that the C library's names mean its functions",
         [](S s, U u) { s.c.language.builtins = u.on; }),
  obeyed("-fno-builtin-*", "does not assume it of this name",
         [](S s, U u) { s.c.language.ordinaryNames.push_back(u.value); }),
  obeyed("-f[no-]hosted", "assumes a C library",
         [](S s, U u) { s.c.language.hosted = s.c.language.builtins = u.on; }),
  obeyed("-f[no-]freestanding", "assumes none",
         [](S s, U u) { s.c.language.hosted = s.c.language.builtins = !u.on; }),
  harmless("-fdollars-in-identifiers -fextended-identifiers -fsigned-bitfields -fno-short-enums "
           "-fno-short-wchar -fno-ms-extensions -fno-openmp -fno-non-call-exceptions "
           "-fno-pack-struct -freg-struct-return -finput-charset=UTF-8 -finput-charset=utf-8 "
           "-fexec-charset=UTF-8 -fexec-charset=utf-8 -ftrivial-auto-var-init=uninitialized",
           "it is what minicc does anyway"),
  harmless("-fno-rtti -fvisibility-inlines-hidden -fno-visibility-inlines-hidden -fpermissive "
           "-static-libstdc++ -fno-threadsafe-statics -f[no-]devirtualize* -f[no-]lifetime-dse* "
           "-f[no-]strict-enums", "it is about C++"),
  harmless("-f[no-]openmp-simd", "its pragmas only allow vector code"),
  refused("-fshort-enums -fshort-wchar -fpack-struct* -funsigned-bitfields -fpcc-struct-return",
          "it asks for another ABI"),
  refused("-fms-extensions -fplan9-extensions -fopenmp* -fopenacc* -traditional* "
          "-fsingle-precision-constant -fnon-call-exceptions -ftrivial-auto-var-init=* "
          "-finput-charset=* -fexec-charset=*", "it asks for another dialect of C"),

  heading("What the optimizer may assume"),
  obeyed("-O*", "chooses the level: `0`, `1`, `2`, `3`, `g`, `s`, `z` or `fast`", defineLevel,
         setLevel),
  perFunction("-f[no-]wrapv", "makes signed arithmetic wrap", [](F f, U u) { f.wrapv = u.on; }),
  perFunction("-f[no-]strict-overflow", "is the opposite of `-fwrapv`",
              [](F f, U u) { f.wrapv = !u.on; }),
  perFunction("-f[no-]strict-aliasing", "assumes that objects are accessed by their own types",
              [](F f, U u) { f.strictAliasing = u.on; }),
  perFunction("-f[no-]delete-null-pointer-checks", "assumes that no symbol is at address 0",
              [](F f, U u) { f.flags.set(NullIsValid, !u.on); }),
  // To take back any part of fast math is also to keep reductions in their order.
  perFunction("-f[no-]trapping-math", "keeps floating-point exceptions, as is the default",
              [](F f, U u) { chooseFlags(f, u.on ? kFastMath : QuietFloats, !u.on); }),
  perFunction("-f[no-]unsafe-math-optimizations", "implies `-fno-trapping-math`",
              [](F f, U u) { chooseFlags(f, u.on ? QuietFloats : kFastMath, u.on); }),
  obeyed("-f[no-]fast-math", "implies that too, regroups floating-point reductions, and defines its macros",
         defineFastMath, [](F f, U u) { chooseFlags(f, kFastMath, u.on), f.mathErrno = !u.on; }),
  perFunction("-fno-associative-math -fsigned-zeros", "keeps reductions in their order",
              [](F f, U) { chooseFlags(f, ReordersFloats, false); }),
  perFunction("-ffp-contract=*", "with `fast`, lets a product and a sum be [fused](vectors.md#features)",
              [](F f, U u) { f.contracts = choose(kContractions, u.value, "contraction"); }),
  perFunction("-f[no-]rounding-math", "lets the program change the rounding mode",
              [](F f, U u) { f.flags.set(FloatEnvironment, u.on); }),
  obeyed("-f[no-]finite-math-only", "sets `__FINITE_MATH_ONLY__`; without it, reductions keep their order",
         [](S s, U u) { s.macros["__FINITE_MATH_ONLY__"] = u.on; },
         [](F f, U u) { if (!u.on) chooseFlags(f, ReordersFloats, false); }),
  perFunction("-f[no-]math-errno", "lets `sqrt` call the library to set `errno`, as is the default",
              [](F f, U u) { f.mathErrno = u.on; }),
  harmless("-fassociative-math -f[no-]reciprocal-math -fno-signed-zeros "
           "-f[no-]cx-limited-range -f[no-]cx-fortran-rules -fexcess-precision=fast -fexcess-precision=standard "
           "-f[no-]float-store -fno-signaling-nans -ffp-int-builtin-inexact",
           "without `-ffast-math`, minicc rounds as the source says"),
  harmless("-f[no-]finite-loops -f[no-]aggressive-loop-optimizations -f[no-]wrapv-pointer "
           "-f[no-]allow-store-data-races -f[no-]semantic-interposition "
           "-f[no-]merge-constants -f[no-]merge-all-constants -f[no-]unconstrained-commons "
           "-f[no-]isolate-erroneous-paths-*",
           "it gives or takes a licence that minicc does not use"),
  refused("-fsignaling-nans", "folding may make such a NaN quiet without an exception"),

  heading("Passes"),
  tunes("-f[no-]inline", "inlines",
        [](S s, U u) { switchPasses(s, u, {"inline", "inline-recursion"}); }),
  tunes("-f[no-]tail-dup", "duplicates tails",
        [](S s, U u) { switchPasses(s, u, {"thread-jumps", "tail-dup", "late-tail-dup"}); }),
  tunes("-f[no-]modulo-sched", "pipelines loops",
        [](S s, U u) { switchPasses(s, u, {"modulo-schedule"}); }),
  tunes("-f[no-]schedule-insns", "orders each block, for a machine that runs in order",
        [](S s, U u) { switchPasses(s, u, {"list-schedule"}); }),
  tunes("-f[no-]unroll-loops", "unrolls loops",
        [](S s, U u) { switchPasses(s, u, {"unroll", "unroll-rest", "unroll-tiny"}); }),
  tunes("-f[no-]tree-loop-vectorize", "vectorizes loops",
        [](S s, U u) { switchPasses(s, u, {"vectorize"}); }),
  tunes("-f[no-]tree-slp-vectorize", "vectorizes straight code",
        [](S s, U u) { switchPasses(s, u, {"slp-vectorize"}); }),
  tunes("-f[no-]tree-vectorize", "does both",
        [](S s, U u) { switchPasses(s, u, {"vectorize", "slp-vectorize"}); }),
  tunes("-f[no-]tree-switch-conversion", "turns switches into tables of values",
        [](S s, U u) { switchPasses(s, u, {"switch-tables"}); }),
  tunes("-f[no-]if-conversion", "turns branches into selects",
        [](S s, U u) { switchPasses(s, u, {"if-convert"}); }),
  obeyed("-f[no-]tree-loop-distribute-patterns", "turns loops into calls of the library",
         [](S s, U u) { switchPasses(s, u, {"replace-loops"}); },
         [](F f, U u) { f.flags.set(KeepsLoops, !u.on); }),
  obeyed("-f[no-]optimize-sibling-calls", "turns calls into jumps",
         [](S s, U u) { switchPasses(s, u, {"tail-calls", "tail-recursion"}); },
         [](F f, U u) { f.flags.set(KeepsCalls, !u.on); }),
  harmless("-f[no-]tree-* -f[no-]ipa-* -f[no-]ira-* -f[no-]lra-* -f[no-]loop-* -f[no-]gcse* "
           "-f[no-]cse-* -f[no-]graphite* -f[no-]inline-* -f[no-]sched* -f[no-]sel-sched* "
           "-f[no-]selective-scheduling* -f[no-]modulo-sched-* -f[no-]ssa-* -f[no-]unroll-* "
           "-f[no-]move-loop-* -f[no-]peephole* -f[no-]reorder-* -f[no-]rerun-* "
           "-f[no-]shrink-wrap* -f[no-]vect-* -f[no-]vectorize -f[no-]slp-vectorize "
           "-fsimd-cost-model=* -f[no-]allocation-dce -f[no-]auto-inc-dec -f[no-]bit-tests "
           "-f[no-]branch-count-reg -f[no-]caller-saves -f[no-]code-hoisting "
           "-f[no-]combine-stack-adjustments -f[no-]compare-elim -f[no-]conserve-stack "
           "-f[no-]cprop-registers -f[no-]crossjumping -f[no-]dce -f[no-]defer-pop -f[no-]dse "
           "-f[no-]early-inlining -f[no-]expensive-optimizations -f[no-]forward-propagate "
           "-f[no-]function-cse -f[no-]guess-branch-probability -f[no-]hoist-adjacent-loads "
           "-f[no-]if-conversion2 -f[no-]indirect-inlining -f[no-]ivopts "
           "-f[no-]live-range-shrinkage -f[no-]optimize-strlen -f[no-]partial-inlining "
           "-f[no-]peel-loops -f[no-]predictive-commoning -f[no-]prefetch-loop-arrays "
           "-f[no-]printf-return-value -f[no-]ree -f[no-]rename-registers "
           "-f[no-]reschedule-modulo-scheduled-loops -f[no-]split-ivs-in-unroller "
           "-f[no-]split-loops -f[no-]split-paths -f[no-]split-wide-types* -f[no-]stdarg-opt "
           "-f[no-]store-merging -f[no-]strength-reduce -f[no-]thread-jumps -f[no-]tracer "
           "-f[no-]unswitch-loops -f[no-]variable-expansion-in-unroller "
           "-f[no-]version-loops-for-strides -f[no-]web -funit-at-a-time -ftoplevel-reorder "
           "-f[no-]align-jumps* -f[no-]align-labels* -f[no-]align-loops* -fforce-addr -fregmove",
           "it tunes a pass of gcc's"),
  obeyed("-f[no-]whole-program", "exports only `main`, and what is `externally_visible` or `used`",
         [](S s, U u) { s.c.language.wholeProgram = u.on; }),
  tunes("-f[no-]lto -flto=*", "makes the program more than one file, so `-fwhole-program` hides nothing",
        [](S s, U u) { s.optimizesAtLink = u.on; }),
  harmless("-f[no-]lto-* -f[no-]fat-lto-objects -f[no-]use-linker-plugin",
           "objects always hold machine code"),
  refused("-fno-toplevel-reorder -fno-unit-at-a-time",
          "top-level `asm` does not keep its place among functions"),

  heading("The processor"),
  tunes("-mtune=* -mcpu=*", "schedules for an LLVM processor name, `native`, `textbook` or a machine's file",
        [](S s, U u) { s.pipeline.passes.tune = u.value == "generic" ? "" : u.value; }),
  perFunction("-march=*", "allows the [features](vectors.md#features) of a processor or level",
              setProcessor),
  perFunction("-m[no-]*", "allows one of those, and what it needs", setFeature),
  harmless("-mprefer-vector-width=* -m[no-]vzeroupper -m[no-]avx256-split-unaligned-* "
           "-mtls-dialect=gnu -mtls-dialect=gnu2 -m[no-]accumulate-outgoing-args "
           "-m[no-]inline-all-stringops",
           "it changes only speed"),
  harmless("-m64 -mfpmath=sse -mcmodel=small -masm=att -mieee-fp -m[no-]omit-leaf-frame-pointer "
           "-malign-double -mno-ms-bitfields -mpreferred-stack-boundary=4 "
           "-mincoming-stack-boundary=4 -mindirect-branch=keep -mfunction-return=keep "
           "-mharden-sls=none -mabi=sysv -m80387 -mhard-float -mlong-double-80 -m128bit-long-double "
           "-mno-stackrealign -mtls-direct-seg-refs -mstack-protector-guard=tls",
           "the code that minicc makes anyway will do"),
  refused("-m32 -m16 -mx32 -mabi=* -masm=* -mcmodel=* -mfpmath=* -msoft-float "
          "-mno-80387 -mms-bitfields -mlong-double-* -msseregparm "
          "-msse2avx", "it asks for another machine or ABI"),

  heading("Code and symbols"),
  obeyed("-f[no-]pic -f[no-]PIC -f[no-]pie -f[no-]PIE",
         "makes code for a shared library (`pic`) or a program (`pie`)", setCodeModel),
  obeyed("-fvisibility=*", "sets the visibility of definitions",
         [](S s, U u) { s.c.language.visibility = choose(kVisibilities, u.value, "visibility"); }),
  obeyed("-ftls-model=*", "chooses how [thread-local variables](emission.md) are found",
         [](S s, U u) { s.c.language.initialExec = choose(kThreadModels, u.value, "model"); }),
  perFunction("-f[no-]omit-frame-pointer", "uses `rbp` for values; the default from `-O1` on",
              [](F f, U u) { f.framePointer = !u.on; }),
  harmless("-f[no-]ident -Qn -frandom-seed=*", "minicc leaves no mark, and makes no random choice"),
  harmless("-fno-keep-inline-functions -fno-leading-underscore -fno-gnu-unique -fasm "
           "-fno-unsigned-bitfields -fno-single-precision-constant -fno-working-directory -nostdinc++",
           "it is what minicc does anyway"),
  obeyed("-f[no-]record-gcc-switches", "lists the flags in the section `.GCC.command.line`",
         [](S s, U u) { s.recordsFlags = u.on; }),
  obeyed("-f[no-]function-sections", "gives each function [its own section](emission.md#sections)",
         [](S s, U u) { s.pipeline.emission.functionSections = u.on; }),
  obeyed("-f[no-]data-sections", "does so for each variable",
         [](S s, U u) { s.pipeline.emission.dataSections = u.on; }),
  obeyed("-f[no-]zero-initialized-in-bss", "leaves initializers of zero out of the file",
         [](S s, U u) { s.c.language.storesZeros = !u.on; }),
  perFunction("-f[no-]align-functions -falign-functions=*", "aligns functions", alignFunctions),
  obeyed("-f[no-]asynchronous-unwind-tables", "writes `.eh_frame`, as is the default",
         [](S s, U u) { s.asynchronousUnwindTables = u.on; }),
  obeyed("-f[no-]unwind-tables", "writes it even so", [](S s, U u) { s.unwindTables = u.on; }),
  obeyed("-f[no-]exceptions", "lets [unwinding](emission.md#unwinding) run `cleanup` functions",
         [](S s, U u) { s.c.language.exceptions = u.on; }),
  obeyed("-Wa,* -Xassembler+", "passes [options](emission.md#the-assemblers-options) to the assembler",
         [](S s, U u) { addWords(s.assemblerWords, u); }),
  perFunction("-f[no-]sanitize=*", "checks for [undefined behaviour](sanitizer.md)",
              [](F f, U u) { setChecks(f.sanitized, u); }),
  perFunction("-f[no-]sanitize-recover -f[no-]sanitize-recover=*",
              "goes on after a report, as is the default", [](F f, U u) { setChecks(f.recovering, u); }),
  perFunction("-f[no-]sanitize-trap -f[no-]sanitize-trap=* -f[no-]sanitize-undefined-trap-on-error",
              "traps instead of reporting", [](F f, U u) { setChecks(f.trapping, u); }),
  perFunction("-f[no-]trapv", "aborts on signed overflow",
              [](F f, U u) { f.trapv = u.on, f.wrapv &= !u.on; }),
  harmless("-fno-sanitize* -fno-profile-* -fno-test-coverage -fno-instrument-functions "
           "-fno-split-stack -fpatchable-function-entry=0", "it is what minicc does anyway"),
  refused("-fsanitize* -fprofile-* -ftest-coverage --coverage -p -pg -finstrument-functions "
          "-fsplit-stack", "minicc does not instrument code in that way"),

  heading("Hardening"),
  perFunction("-f[no-]stack-protector -fstack-protector-strong -fstack-protector-all "
              "-fstack-protector-explicit", "guards frames with a [canary](hardening.md)",
              setStackProtector),
  obeyed("-f[no-]strict-flex-arrays -fstrict-flex-arrays=*",
         "lets `_FORTIFY_SOURCE` check a last member of length over 1 (`=1`), over 0 (`=2`) or any (`=3`)",
         [](S s, U u) { s.c.language.flexibleStrictness =
             u.on ? choose(kStrictnesses, u.value, "level") : 0; }),
  obeyed("--param+", "with `ssp-buffer-size=N`, says what is a buffer; others only tune gcc", setParameter),
  obeyed("-f[no-]cf-protection -fcf-protection=*", "marks the targets of branches for Intel's CET",
         [](S s, U u) { s.c.language.controlFlowProtection =
             u.on ? choose(kProtections, u.value, "protection") : 0; }),
  perFunction("-m[no-]manual-endbr", "marks only the functions that have `cf_check`",
              [](F f, U u) { f.flags.set(Untracked, u.on); }),
  perFunction("-fzero-call-used-regs=*", "clears scratch registers on return", [](F f, U u) {
    f.flags.clear({ZeroesUsed, ZeroesAll, ZeroesOnlyGeneral, ZeroesOnlyArguments});
    f.flags.set(choose(kZeroings, u.value, "set of registers")); }),
  obeyed("-f[no-]plt", "calls other files' functions through the PLT, not the GOT",
         [](S s, U u) { s.avoidsPlt = !u.on; }),
  perFunction("-f[no-]jump-tables", "lets a `switch` be an indirect jump",
              [](F f, U u) { f.flags.set(NoJumpTables, !u.on); }),
  perFunction("-mgeneral-regs-only", "uses no SSE or x87 register",
              [](F f, U) { allowSse(f, false); }),
  perFunction("-m[no-]sse -m[no-]sse2", "is the opposite",
              [](F f, U u) { allowSse(f, u.on); }),
  harmless("-f[no-]stack-clash-protection -f[no-]stack-check -fstack-check=* -m[no-]red-zone",
           "every frame touches its pages, and nothing is kept below the stack pointer"),

  heading("Debugging information"),
  obeyed("-g -g0 -g1 -g2 -g3 -ggdb* -gdwarf* -gline-tables-only",
         "writes [DWARF](debugging.md) 5, or 4 for `-gdwarf-4` and below; with a last `3` also macros, with `0` nothing",
         setDebugInfo),
  obeyed("-gz -gz=zlib -gz=zstd -gz=none", "compresses it", compressDebugInfo),
  harmless("-gsplit-dwarf", "it only speeds up linking: all stays in the object, and there is no `.dwo`"),
  harmless("-gno-* -gcolumn-info -grecord-gcc-switches -gstrict-dwarf "
           "-f[no-]debug-types-section -f[no-]dwarf2-cfi-asm -f[no-]eliminate-unused-* "
           "-f[no-]merge-debug-strings -f[no-]var-tracking*",
           "it changes only how the information is stored"),

  heading("The preprocessor"),
  obeyed("-D+ -U+", "defines or removes a macro",
         [](S s, U u) { s.c.preprocessor.macros.push_back(u.word[1] + u.value); }),
  obeyed("-I+", "adds a directory of headers",
         [](S s, U u) { s.c.preprocessor.userDirectories.push_back(u.value); }),
  obeyed("-iquote+", "adds one for `#include \"...\"`",
         [](S s, U u) { s.c.preprocessor.quoteDirectories.push_back(u.value); }),
  obeyed("-isystem+", "adds one of system headers",
         [](S s, U u) { s.c.preprocessor.systemDirectories.push_back(u.value); }),
  obeyed("-idirafter+", "adds one after the standard ones",
         [](S s, U u) { s.c.preprocessor.lateDirectories.push_back(u.value); }),
  obeyed("-nostdinc", "drops the standard ones",
         [](S s, U) { s.c.preprocessor.standardDirectories = false; }),
  obeyed("-include+ --include=*", "includes a file first",
         [](S s, U u) { s.c.preprocessor.forcedIncludes.push_back(u.value); }),
  obeyed("-imacros+", "takes only the macros of one",
         [](S s, U u) { s.c.preprocessor.macroFiles.push_back(u.value); }),
  obeyed("-isysroot+", "finds the standard headers under a directory",
         [](S s, U u) { s.c.preprocessor.sysroot = u.value; }),
  obeyed("-H", "lists the headers as they are read", [](S s, U) { s.c.preprocessor.listsHeaders = true; }),
  obeyed("-C", "keeps comments", [](S s, U) { s.c.preprocessor.keepsComments = true; }),
  obeyed("-fpreprocessed", "takes C to be preprocessed already", [](S s, U) { s.c.preprocessor.preprocessed = true; }),
  obeyed("-undef", "predefines only the standard's macros",
         [](S s, U) { s.c.preprocessor.systemMacros = false; }),
  obeyed("-trigraphs", "reads trigraphs", [](S s, U) { s.c.preprocessor.trigraphs = true; }),
  obeyed("-fmacro-prefix-map=* -fdebug-prefix-map=* -ffile-prefix-map=*",
         "rewrites the start of paths in `__FILE__`, in debug information, or in both", addPrefixMap),
  obeyed("-P", "drops line markers", [](S s, U) { s.preprocessed.lineMarkers = false; }),
  obeyed("-dD", "keeps definitions", [](S s, U) { s.preprocessed.definitions = true; }),
  obeyed("-dM", "prints only definitions", [](S s, U) { s.preprocessed.onlyMacros = true; }),
  obeyed("-Wp,* -Xpreprocessor+", "passes flags, which count as the last",
         [](S s, U u) { addWords(s.preprocessorWords, u); }),
  obeyed("-M -MM -MD -MMD", "writes a rule for make", setDependencyMode),
  obeyed("-MF+", "names its file", [](S s, U u) { s.dependencies.file = u.value; }),
  obeyed("-MT+", "names its target", [](S s, U u) { s.dependencies.targets.push_back(u.value); }),
  obeyed("-MQ+", "names and quotes it",
         [](S s, U u) { s.dependencies.targets.push_back(quoteForMake(u.value)); }),
  obeyed("-MP", "adds a rule for each header", [](S s, U) { s.dependencies.phonyTargets = true; }),
  obeyed("-MG", "takes missing headers to be generated",
         [](S s, U) { s.c.preprocessor.missingHeadersAreGenerated = true; }),
  refused("-CC -I- -fdebug-cpp", "the preprocessor does not have it"),

  heading("Linking"),
  obeyed("-l+", "links a library", [](S s, U u) { tellLinker(s, "-l" + u.value); }),
  obeyed("-L+", "adds a directory of libraries",
         [](S s, U u) { s.link.libraryDirectories.push_back(u.value); }),
  obeyed("-B+", "adds one to look for the linker, start files and libraries in",
         [](S s, U u) { s.link.prefixes.push_back(u.value); }),
  obeyed("-fuse-ld=*", "chooses `bfd`, `gold`, `lld`, `mold` or a path", [](S s, U u) {
    s.link.linker = u.value.find('/') == std::string::npos ? "ld." + u.value : u.value; }),
  obeyed("-shared --shared", "makes a shared library", [](S s, U) { s.link.shared = true; }),
  obeyed("-r", "makes one object of several", [](S s, U) { s.link.relocatable = true; }),
  obeyed("-static --static", "links no shared library", [](S s, U) { s.link.isStatic = true; }),
  obeyed("-[no-]pie", "makes a program that loads at any address; the default unless it is static",
         [](S s, U u) { s.link.pie = u.on; }),
  obeyed("-static-pie", "does both", [](S s, U) { s.link.pie = s.link.isStatic = true; }),
  obeyed("-static-libgcc -shared-libgcc", "chooses how libgcc is linked",
         [](S s, U u) { s.link.staticLibgcc = u.word == "-static-libgcc"; }),
  obeyed("-nostartfiles", "leaves out the start files", [](S s, U) { s.link.startFiles = false; }),
  obeyed("-nodefaultlibs", "leaves out libc and libgcc",
         [](S s, U) { s.link.defaultLibraries = false; }),
  obeyed("-nostdlib", "does both",
         [](S s, U) { s.link.startFiles = s.link.defaultLibraries = false; }),
  obeyed("-pthread", "defines `_REENTRANT`; threads are part of libc",
         [](S s, U) { s.macros["_REENTRANT"] = 1; }),
  obeyed("-rdynamic -export-dynamic", "exports a program's symbols",
         [](S s, U) { tellLinker(s, "--export-dynamic"); }),
  obeyed("-s", "strips the output", [](S s, U) { tellLinker(s, "-s"); }),
  obeyed("-e+ -T+ -u+ -z+", "goes to the linker",
         [](S s, U u) { tellLinker(s, u.word.substr(0, 2)), tellLinker(s, u.value); }),
  obeyed("-Ttext=* -Tdata=* -Tbss=* -Ttext-segment=*", "places a section",
         [](S s, U u) { tellLinker(s, u.word); }),
  obeyed("-Xlinker+", "passes a word to the linker", [](S s, U u) { tellLinker(s, u.value); }),
  obeyed("-Wl,*", "passes several",
         [](S s, U u) { for (std::string_view word : split(u.value, ',')) tellLinker(s, word); }),

  heading("Messages"),
  obeyed("-w", "silences warnings", [](S s, U) { s.diagnostics.noWarnings = true; }),
  obeyed("-W*", "turns [warnings](warnings.md) on or off, or into errors",
         [](S s, U u) { s.diagnostics.warningFlags.push_back(u.value); }),
  obeyed("-pedantic --pedantic", "warns of extensions",
         [](S s, U) { s.diagnostics.warningFlags.emplace_back("pedantic"); }),
  obeyed("-pedantic-errors --pedantic-errors", "makes errors of them, and of what breaks a constraint",
         [](S s, U) { s.diagnostics.warningFlags.emplace_back("pedantic-errors"); }),
  obeyed("-fmax-errors=*", "stops at so many errors: 20 by default, 0 for no limit",
         [](S s, U u) { s.diagnostics.errorLimit = numberOf(u); }),
  obeyed("-f[no-]diagnostics-color -fdiagnostics-color=*", "colours messages", setColor),
  obeyed("-v --verbose", "prints the include path and the linker's command",
         [](S s, U) { s.verbose = true; }),
  obeyed("-dumpmachine -dumpversion -dumpfullversion -print-* --print-search-dirs "
         "--print-file-name=* --print-prog-name=* --print-libgcc-file-name --print-multi* "
         "--print-sysroot", "answers a build system",
         [](S s, U u) { s.answer = answerQuery(u.word, s); }),
  harmless("-f[no-]diagnostics-show-* -fdiagnostics-urls=* -fdiagnostics-format=text "
           "-fdiagnostics-plain-output -fmessage-length=* -f[no-]show-column -ftabstop=* "
           "-ftrack-macro-expansion* -f[no-]color-diagnostics", "it changes only messages"),
};
// clang-format on

}  // namespace

std::span<const Flag> flagTable() { return kFlags; }

bool terminalWantsColor() {
  const char* terminal = std::getenv("TERM");
  return terminal && std::string_view(terminal) != "dumb" && !std::getenv("NO_COLOR") &&
         isatty(STDERR_FILENO);
}

}  // namespace minicc
