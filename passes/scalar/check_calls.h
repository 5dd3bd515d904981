#pragma once

#include "passes/pass.h"

namespace minicc {

/// Reports each call that carries an error or a warning, and that no pass has removed.
void checkCalls(Function& function, PassContext& context);

}  // namespace minicc
