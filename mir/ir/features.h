// The extensions of x86-64 that a function may use. SSE2 is part of the baseline.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "mir/ir/type.h"
#include "mir/support/flags.h"

namespace minicc {

/// Those that minicc implements.
enum class Feature : uint32_t {
  Sse3 = 1 << 0,
  Ssse3 = 1 << 1,
  Sse41 = 1 << 2,
  Sse42 = 1 << 3,
  Avx = 1 << 4,
  Avx2 = 1 << 5,
  Fma = 1 << 6,
  F16c = 1 << 7,
  Aes = 1 << 8,
  Pclmul = 1 << 9,
  Vaes = 1 << 10,
  Vpclmulqdq = 1 << 11,
  Sha = 1 << 12,
  Popcnt = 1 << 13,
  Crc32 = 1 << 14,
  Lzcnt = 1 << 15,
  Bmi = 1 << 16,
  Bmi2 = 1 << 17,
  Adx = 1 << 18,
  Movbe = 1 << 19,
  Cx16 = 1 << 20,
  Rdrnd = 1 << 21,
  Rdseed = 1 << 22,
  Xsave = 1 << 23,
  Prfchw = 1 << 24,
};
using Features = Flags<Feature>;

constexpr Type widestVector(Features features) {
  return features.has(Feature::Avx) ? Type::V256 : Type::V128;
}

struct FeatureInfo {
  std::string_view name;  ///< As after `-m`.
  Features own;           ///< Empty if minicc only knows the name.
  std::string_view macro = {};
  Features implied = {};  ///< Directly.
  /// Its bit in libgcc's `__cpu_model` and then `__cpu_features2`; -1 if it has none.
  int runtimeBit = -1;
  /// Where `cpuid` tells of it, in the answer to leaf 1, 7 or 0x80000001.
  enum Word : uint8_t { Leaf1Ecx, Leaf7Ebx, Leaf7Ecx, ExtendedEcx } word = Leaf1Ecx;
  uint8_t bit = 0;
};

std::span<const FeatureInfo> featureTable();
const FeatureInfo* findFeature(std::string_view name);
/// `-mNAME` brings in what the feature needs, and `-mno-NAME` takes out what needs it.
Features withFeature(Features features, const FeatureInfo& feature);
Features withoutFeature(Features features, Features unwanted);
/// What `-march=NAME` allows.
std::optional<Features> featuresOfProcessor(std::string_view name);
/// Those of the processor that runs minicc, as far as its system allows them.
Features hostFeatures();
/// "avx2, fma": without those that the others imply.
std::string namesOf(Features features);

}  // namespace minicc
