// Interprocedural constant propagation: if every call of a local function passes the same constant
// for a parameter, the function's body may use that constant.
//
//     static int scale(int x, int by) { return x / by; }     =>     { return x / 8; }
//     ... scale(a, 8) ... scale(b, 8) ...
//
// ModuleFacts has compared the calls, from callers to callees. Linear in the size of the function.

#include "passes/inline/bind_arguments.h"

#include "mir/ir/forwarding.h"
#include "passes/analysis/module_facts.h"

namespace minicc {

void bindArguments(Function& function, PassContext& context) {
  if (!context.moduleFacts) return;
  std::span<const Operand> constants = context.moduleFacts->constantArgumentsOf(function);
  Forwarding forwarding(function);
  for (uint32_t i = 0; i < constants.size(); ++i) {
    // An address would not say what `restrict` does.
    if (!constants[i] || (constants[i].isSymbol() && function.signature->parameters[i].isRestrict))
      continue;
    forwarding.replace(function.parameters().def(i).value(), constants[i]);
    function.flags.set(FunctionFlag::Specialized);
    context.remarks.done(function.location, "parameter ", i + 1,
                         " replaced by the constant that every call passes");
    context.count("parameters bound");
  }
  forwarding.apply();
}

}  // namespace minicc
