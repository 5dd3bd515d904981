#pragma once

#include "passes/pass.h"

namespace minicc {

void vectorizeStraightCode(Function& function, PassContext& context);

}  // namespace minicc
