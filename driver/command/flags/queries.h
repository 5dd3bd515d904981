// The questions that build systems ask a compiler about itself.
#pragma once

#include <string>
#include <string_view>

#include "driver/command/invocation.h"

namespace minicc {

std::string answerQuery(std::string_view question, const Invocation& invocation);

std::string versionText();

std::string assemblerVersionText();

/// What -v prints first. CMake reads the directories from it, so the wording is gcc's.
std::string describeConfiguration(const Invocation& invocation);

}  // namespace minicc
