// The names of <immintrin.h>. They are built in: each has a prototype and a recipe.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "mir/ir/features.h"

namespace minicc::c {

/// intrinsics.cpp explains the prototype and the recipe.
struct Intrinsic {
  std::string name;
  Features needs;
  bool isWide;  ///< Its vectors have 256 bits.
  std::string prototype;
  std::string recipe;
};

/// All of them, in order of name. The list is made when it is first needed.
std::span<const Intrinsic> intrinsics();
const Intrinsic* findIntrinsic(std::string_view name);

/// libgcc asks the processor what it can do, and keeps the answers in words of 32 bits.
constexpr std::string_view kRuntimeCpuInit = "__cpu_indicator_init";
struct RuntimeWord {
  std::string_view symbol;
  int index;
  uint32_t mask = 0;
};
/// `bit` is a FeatureInfo::runtimeBit. The first 32 follow the maker, the family and the model.
constexpr RuntimeWord runtimeWordOf(int bit) {
  return {bit < 32 ? "__cpu_model" : "__cpu_features2", bit < 32 ? 3 : bit / 32 - 1,
          1U << bit % 32};
}

}  // namespace minicc::c
