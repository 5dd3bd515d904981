// Latencies and ports of real x86-64 processors, from MC's scheduling models.
#pragma once

#include <memory>
#include <string_view>

#include "mir/machine/model.h"

namespace minicc::x86 {

/// `tune` is what follows -mtune=, or empty for the default. Null if MC does not know that
/// processor.
std::unique_ptr<MachineModel> makeProcessorModel(std::string_view tune);

}  // namespace minicc::x86
