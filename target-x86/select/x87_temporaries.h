#pragma once

#include "mir/ir/function.h"

namespace minicc::x86 {

/// For each slot of a generic function, whether its F80 can wait on the x87 stack instead.
IdVector<SlotId, uint8_t> findX87Temporaries(const Function& function);

}  // namespace minicc::x86
