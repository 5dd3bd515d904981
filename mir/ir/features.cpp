#include "mir/ir/features.h"

#include <cpuid.h>

#include <algorithm>

#include "mir/support/split.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

using enum Feature;
using enum FeatureInfo::Word;

// clang-format off
/// Each stands after those that it implies.
constexpr FeatureInfo kFeatures[] = {
  {"popcnt",     Popcnt,     "__POPCNT__",     {},                     2,  Leaf1Ecx,    23},
  {"crc32",      Crc32,      "__CRC32__",      {},                     -1, Leaf1Ecx,    20},
  {"xsave",      Xsave,      "__XSAVE__",      {},                     81, Leaf1Ecx,    26},
  {"sse3",       Sse3,       "__SSE3__",       {},                     5,  Leaf1Ecx,    0},
  {"ssse3",      Ssse3,      "__SSSE3__",      Sse3,                   6,  Leaf1Ecx,    9},
  {"sse4.1",     Sse41,      "__SSE4_1__",     Ssse3,                  7,  Leaf1Ecx,    19},
  {"sse4.2",     Sse42,      "__SSE4_2__",     {Sse41, Popcnt, Crc32}, 8,  Leaf1Ecx,    20},
  {"avx",        Avx,        "__AVX__",        {Sse42, Xsave},         9,  Leaf1Ecx,    28},
  {"avx2",       Avx2,       "__AVX2__",       Avx,                    10, Leaf7Ebx,    5},
  {"fma",        Fma,        "__FMA__",        Avx,                    14, Leaf1Ecx,    12},
  {"f16c",       F16c,       "__F16C__",       Avx,                    49, Leaf1Ecx,    29},
  {"aes",        Aes,        "__AES__",        {},                     18, Leaf1Ecx,    25},
  {"pclmul",     Pclmul,     "__PCLMUL__",     {},                     19, Leaf1Ecx,    1},
  {"vaes",       Vaes,       "__VAES__",       {},                     78, Leaf7Ecx,    9},
  {"vpclmulqdq", Vpclmulqdq, "__VPCLMULQDQ__", {},                     33, Leaf7Ecx,    10},
  {"sha",        Sha,        "__SHA__",        {},                     74, Leaf7Ebx,    29},
  {"lzcnt",      Lzcnt,      "__LZCNT__",      {},                     57, ExtendedEcx, 5},
  {"bmi",        Bmi,        "__BMI__",        {},                     16, Leaf7Ebx,    3},
  {"bmi2",       Bmi2,       "__BMI2__",       {},                     17, Leaf7Ebx,    8},
  {"adx",        Adx,        "__ADX__",        {},                     40, Leaf7Ebx,    19},
  {"movbe",      Movbe,      "__MOVBE__",      {},                     58, Leaf1Ecx,    22},
  {"rdrnd",      Rdrnd,      "__RDRND__",      {},                     69, Leaf1Ecx,    30},
  {"rdseed",     Rdseed,     "__RDSEED__",     {},                     70, Leaf7Ebx,    18},
  {"prfchw",     Prfchw,     "__PRFCHW__",     {},                     66, ExtendedEcx, 8},
  {"cx16",       Cx16,       "__GCC_HAVE_SYNC_COMPARE_AND_SWAP_16", {}, 46, Leaf1Ecx,   13},

  // Every x86-64 has these.
  {"cmov", {}, "", {}, 0}, {"mmx", {}, "", {}, 1}, {"sse", {}, "", {}, 3}, {"sse2", {}, "", {}, 4},
  {"fxsr", {}},

  // These bring in only what they imply.
  {"sse4", {}, "", Sse42},             {"abm", {}, "", {Lzcnt, Popcnt}, 41},
  {"sse4a", {}, "", Sse3, 11},         {"fma4", {}, "", Avx, 12},
  {"xop", {}, "", Avx, 13},            {"avxvnni", {}, "", Avx2, 93},
  {"avx512f", {}, "", Avx2, 15},       {"avx512vl", {}, "", Avx2, 20},
  {"avx512bw", {}, "", Avx2, 21},      {"avx512dq", {}, "", Avx2, 22},
  {"avx512cd", {}, "", Avx2, 23},      {"avx512er", {}, "", Avx2, 24},
  {"avx512pf", {}, "", Avx2, 25},      {"avx512vbmi", {}, "", Avx2, 26},
  {"avx512ifma", {}, "", Avx2, 27},    {"avx5124vnniw", {}, "", Avx2, 28},
  {"avx5124fmaps", {}, "", Avx2, 29},  {"avx512vpopcntdq", {}, "", Avx2, 30},
  {"avx512vbmi2", {}, "", Avx2, 31},   {"avx512vnni", {}, "", Avx2, 34},
  {"avx512bitalg", {}, "", Avx2, 35},  {"avx512bf16", {}, "", Avx2, 36},
  {"avx512fp16", {}, "", Avx2, 94},    {"avx512vp2intersect", {}, "", Avx2, 37},
  {"xsavec", {}, "", Xsave, 82},       {"xsaveopt", {}, "", Xsave, 83},
  {"xsaves", {}, "", Xsave, 84},       {"gfni", {}, "", {}, 32},
  {"clflushopt", {}, "", {}, 43},      {"clwb", {}, "", {}, 44},
  {"fsgsbase", {}, "", {}, 50},        {"rtm", {}, "", {}, 71},
  {"3dnow", {}}, {"3dnowa", {}}, {"amx-bf16", {}}, {"amx-int8", {}}, {"amx-tile", {}},
  {"cldemote", {}}, {"clzero", {}}, {"enqcmd", {}}, {"hle", {}}, {"hreset", {}}, {"kl", {}},
  {"lwp", {}}, {"movdir64b", {}}, {"movdiri", {}}, {"mwait", {}}, {"mwaitx", {}}, {"pconfig", {}},
  {"pku", {}}, {"prefetchwt1", {}}, {"ptwrite", {}}, {"rdpid", {}}, {"sahf", {}}, {"serialize", {}},
  {"sgx", {}}, {"shstk", {}}, {"tbm", {}}, {"tsxldtrk", {}}, {"uintr", {}}, {"waitpkg", {}},
  {"wbnoinvd", {}}, {"widekl", {}},
};

constexpr Features kLevel2{Sse42, Cx16};
constexpr Features kLevel3 = kLevel2 | Features{Avx2, Fma, F16c, Bmi, Bmi2, Lzcnt, Movbe};
constexpr Features kCrypto{Aes, Pclmul};
constexpr Features kSilvermont = kLevel2 | Features{Pclmul, Movbe, Rdrnd, Prfchw};
constexpr Features kHaswell = kLevel3 | Features{Pclmul, Rdrnd};
constexpr Features kBroadwell = kHaswell | Features{Adx, Rdseed, Prfchw};
constexpr Features kZen = kBroadwell | Features{Aes, Sha};
constexpr Features kBulldozer = kLevel2 | kCrypto | Features{Avx, Lzcnt, Prfchw};

constexpr struct {
  std::string_view names;
  Features features;
} kProcessors[] = {
  {"x86-64 k8 opteron athlon64 athlon-fx", {}},
  {"x86-64-v2 nehalem corei7", kLevel2},
  {"x86-64-v3 x86-64-v4", kLevel3},
  {"k8-sse3 opteron-sse3 athlon64-sse3 eden-x2", Sse3},
  {"nocona", {Sse3, Cx16}},
  {"nano nano-1000 nano-2000", Ssse3},
  {"nano-3000 nano-x2 nano-x4 eden-x4", Sse41},
  {"core2", {Ssse3, Cx16}},
  {"bonnell atom", {Ssse3, Cx16, Movbe}},
  {"silvermont slm", kSilvermont},
  {"goldmont goldmont-plus tremont", kSilvermont | Features{Aes, Sha, Xsave, Rdseed}},
  {"westmere", kLevel2 | Pclmul},
  {"sandybridge corei7-avx", kLevel2 | Features{Pclmul, Avx}},
  {"ivybridge core-avx-i", kLevel2 | Features{Pclmul, F16c, Rdrnd}},
  {"haswell core-avx2", kHaswell},
  {"broadwell", kBroadwell},
  {"skylake skylake-avx512 cascadelake cooperlake knl knm", kBroadwell | Aes},
  {"cannonlake znver1 znver2", kZen},
  {"icelake-client icelake-server rocketlake tigerlake sapphirerapids emeraldrapids graniterapids "
   "alderlake raptorlake meteorlake znver3 znver4 znver5", kZen | Features{Vaes, Vpclmulqdq}},
  {"amdfam10 barcelona", {Sse3, Cx16, Lzcnt, Popcnt, Prfchw}},
  {"btver1", {Ssse3, Cx16, Lzcnt, Popcnt, Prfchw}},
  {"btver2", kBulldozer | Features{F16c, Bmi, Movbe}},
  {"bdver1", kBulldozer},
  {"bdver2 bdver3", kBulldozer | Features{Fma, F16c, Bmi}},
  {"bdver4", kBulldozer | kHaswell},
};
// clang-format on

Features withImplied(Features features) {
  for (size_t i = std::size(kFeatures); i-- > 0;) {
    if (features.has(kFeatures[i].own)) features.set(kFeatures[i].implied);
  }
  return features;
}

}  // namespace

std::span<const FeatureInfo> featureTable() { return kFeatures; }

const FeatureInfo* findFeature(std::string_view name) {
  const FeatureInfo* found = std::ranges::find(kFeatures, name, &FeatureInfo::name);
  return found == std::end(kFeatures) ? nullptr : found;
}

Features withFeature(Features features, const FeatureInfo& feature) {
  return features | withImplied(feature.own | feature.implied);
}

Features withoutFeature(Features features, Features unwanted) {
  features.clear(unwanted);
  // As in gcc, SSE4.2 can do without these two.
  unwanted.clear({Popcnt, Crc32});
  for (const FeatureInfo& feature : kFeatures) {
    if (withImplied(feature.own).has(unwanted)) features.clear(feature.own);
  }
  return features;
}

std::optional<Features> featuresOfProcessor(std::string_view name) {
  if (name == "native") return hostFeatures();
  for (const auto& [names, features] : kProcessors) {
    if (std::ranges::count(split(names, ' '), name) != 0) return withImplied(features);
  }
  return std::nullopt;
}

Features hostFeatures() {
  unsigned words[4] = {};
  unsigned unused = 0;
  __get_cpuid(1, &unused, &unused, &words[Leaf1Ecx], &unused);
  __get_cpuid_count(7, 0, &unused, &words[Leaf7Ebx], &words[Leaf7Ecx], &unused);
  __get_cpuid(0x80000001, &unused, &unused, &words[ExtendedEcx], &unused);
  Features features;
  for (const FeatureInfo& feature : kFeatures)
    features.set(feature.own, words[feature.word] >> feature.bit & 1);
  // The system must also save the upper halves of the registers.
  return __builtin_cpu_supports("avx") ? features : withoutFeature(features, Avx);
}

std::string namesOf(Features features) {
  Features implied;
  for (const FeatureInfo& feature : kFeatures) {
    if (features.has(feature.own)) implied.set(feature.implied);
  }
  std::string text;
  for (const FeatureInfo& feature : kFeatures) {
    if (features.has(feature.own) && !implied.has(feature.own))
      append(text, text.empty() ? "" : ", ", feature.name);
  }
  return text;
}

}  // namespace minicc
