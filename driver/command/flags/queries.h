// The questions that build systems ask a compiler about itself.
#pragma once

#include <string>

#include "driver/command/flags/arguments.h"
#include "driver/command/invocation.h"

namespace minicc {

/// If the next flag is such a question, consumes it and sets the invocation's answer.
bool readQuery(Arguments& next, Invocation& invocation);

std::string versionText();

/// What -v prints first. CMake reads the directories from it, so the wording is gcc's.
std::string describeConfiguration(const Invocation& invocation);

}  // namespace minicc
