#pragma once

#include <span>

#include "mir/ir/function.h"

namespace minicc {

/// Makes `blocks`, which end in returns, jump to one new block that returns their results.
void joinReturns(Function& function, std::span<const BlockId> blocks);

}  // namespace minicc
