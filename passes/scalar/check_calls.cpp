// A program states what must hold at build time by calling, where it does not hold, a function that
// is declared with the attribute `error` or `warning`. This runs after every pass that could prove
// such a call dead. It walks only a function that had one.

#include "passes/scalar/check_calls.h"

#include <algorithm>

#include "mir/ir/module.h"
#include "mir/support/text.h"

namespace minicc {

namespace {

/// The place is in the function's own source, since an inlined body is often a system header's.
CompileError describe(const Function& function, const Instruction& call) {
  CompileError report{call.location, std::string(function.signatureOf(call).diagnostic)};
  SymbolId callee;
  for (; const InlinedLocation* inlined = function.inlinedAt(report.location);
       report.location = inlined->callSite) {
    callee = inlined->callee;
  }
  report.location = function.sourceOf(report.location);
  if (callee) {
    std::string_view name = function.module().symbol(callee).name;
    append(report.message, " (inlined from '", name.substr(0, name.find('.')), "')");
  }
  return report;
}

}  // namespace

void checkCalls(Function& function, PassContext& context) {
  auto hasDiagnostic = [](const CallSite& site) {
    return site.signature && !site.signature->diagnostic.empty();
  };
  if (std::ranges::none_of(function.callSites, hasDiagnostic)) return;
  for (BlockId block : function.blocks()) {
    for (const Instruction& call : function.block(block).instructions()) {
      if (call.opcode != Opcode::Call || !hasDiagnostic(function.siteOf(call))) continue;
      auto [location, message] = describe(function, call);
      if (function.signatureOf(call).isError) throw CompileError{location, message};
      context.warnings.push_back({"attribute-warning", location, message});
    }
  }
}

}  // namespace minicc
