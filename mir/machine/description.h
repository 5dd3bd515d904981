// In-order machines that a short text describes, for any target. docs/machines.md has the format.
#pragma once

#include <memory>
#include <string_view>

#include "mir/machine/model.h"

namespace minicc {

/// Throws a CompileError that gives `name` and the line.
std::unique_ptr<MachineModel> readMachine(std::string_view name, std::string_view text);

/// `-mtune=textbook`, from textbook.machine.
const MachineModel& textbookMachine();

}  // namespace minicc
