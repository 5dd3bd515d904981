// The rules for make that -M and its kin write.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "driver/command/invocation.h"
#include "driver/system/files.h"

namespace minicc {

namespace c {
struct Dependency;
}

std::string quoteForMake(std::string_view path);

/// The rule for one input, and the file that it belongs in.
OutputFile makeRule(const Input& input, std::span<const c::Dependency> headers,
                    const Invocation& invocation);

}  // namespace minicc
