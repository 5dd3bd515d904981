#include "passes/regalloc/regalloc.h"

#include "passes/regalloc/walks.h"

namespace minicc {

using namespace regalloc;

void allocateRegisters(Function& function, PassContext& context) {
  RegisterPool pool(function, context.options.registerLimit);
  Rewriter rewriter(function, context, pool, nullptr, StorePolicy::AtDefinition);
  Boundaries boundaries(function);
  allocateBottomUp(rewriter, boundaries);
  resolveEdges(rewriter, boundaries);
  rewriter.finish();
  function.form = Form::Allocated;
}

}  // namespace minicc
