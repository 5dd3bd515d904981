// The interference graph that a register allocator faces.
#pragma once

#include "driver/explorer/record.h"
#include "mir/ir/function.h"

namespace minicc {

/// Of selected code.
record::Interference findInterference(const Function& function);

}  // namespace minicc
