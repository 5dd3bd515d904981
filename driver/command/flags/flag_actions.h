// What those flags do that need more than a line of the table.
#pragma once

#include "driver/command/flags/flag_table.h"

namespace minicc {

inline constexpr FunctionFlags kFastMath{FunctionFlag::QuietFloats, FunctionFlag::ReordersFloats};
inline constexpr const char* kFastMathMacros[] = {"__FAST_MATH__", "__FINITE_MATH_ONLY__"};

uint32_t numberOf(const FlagUse& use);
void stopAt(Settings& settings, Goal goal);
void setOutput(Settings& settings, const FlagUse& use);
void setStandard(Settings& settings, const FlagUse& use);
void setDependencyMode(Settings& settings, const FlagUse& use);
void addWords(std::vector<std::string>& words, const FlagUse& use);
void addPrefixMap(Settings& settings, const FlagUse& use);
void alignFunctions(c::FunctionOptions& function, const FlagUse& use);
void setStackProtector(c::FunctionOptions& function, const FlagUse& use);
void setProcessor(c::FunctionOptions& function, const FlagUse& use);
void setFeature(c::FunctionOptions& function, const FlagUse& use);
void allowSse(c::FunctionOptions& function, bool isAllowed);
void setParameter(Settings& settings, const FlagUse& use);
void setLevel(c::FunctionOptions& function, const FlagUse& use);
void chooseFlags(c::FunctionOptions& function, FunctionFlags flags, bool on);
void defineFastMath(Settings& settings, const FlagUse& use);
void defineLevel(Settings& settings, const FlagUse& use);
void setDebugInfo(Settings& settings, const FlagUse& use);
void setChecks(c::Checks& checks, const FlagUse& use);
void setCodeModel(Settings& settings, const FlagUse& use);
void switchPasses(Settings& settings, const FlagUse& use,
                  std::initializer_list<std::string_view> passes);
void tellLinker(Settings& settings, std::string_view word);
void compressDebugInfo(Settings& settings, const FlagUse& use);
void setColor(Settings& settings, const FlagUse& use);

}  // namespace minicc
