#pragma once

#include "passes/pass.h"

namespace minicc {

/// Bypasses empty blocks, drops branches that decide nothing, and joins straight lines of blocks.
void simplifyCfg(Function& function, PassContext& context);

/// Whether two edges lead to one block, and bring its phis the same operands.
bool areEquivalent(const Function& function, Edge a, Edge b);

}  // namespace minicc
