#pragma once

#include "passes/pass.h"

namespace minicc {

/// Merges slots that are never in use at the same time.
void shareSlots(Function& function, PassContext& context);

}  // namespace minicc
