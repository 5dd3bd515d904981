#pragma once

#include "passes/pass.h"

namespace minicc {

/// Drops the masks and extensions that change only bits which nothing reads.
void dropUndemandedBits(Function& function, PassContext& context);

}  // namespace minicc
