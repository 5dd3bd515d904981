#pragma once

#include "passes/pass.h"

namespace minicc {

/// Joins narrow stores to adjacent bytes, of constants or of the parts of one value.
void mergeStores(Function& function, PassContext& context);

}  // namespace minicc
