// Calls that must be jumps, and calls against the functions that they name.

#include <algorithm>

#include "mir/analysis/tail_position.h"
#include "mir/ir/module.h"
#include "mir/text/print/parts.h"
#include "mir/verifier/calls.h"
#include "mir/verifier/checks.h"

namespace minicc {

namespace {

bool areAlike(const Parameter& a, const Parameter& b) {
  if (a.aggregate && b.aggregate) return syntax::parameterType(a) == syntax::parameterType(b);
  return a.type == b.type && !a.aggregate && !b.aggregate;
}

/// Continues "'f' ...". Empty if the call suits the function.
std::string describeMismatch(const Signature& passed, const Signature& taken) {
  size_t count = taken.parameters.size();
  if (passed.parameters.size() < count || (passed.parameters.size() > count && !taken.isVariadic)) {
    return concat("takes ", taken.isVariadic ? "at least " : "", count, " argument",
                  count == 1 ? "" : "s", ", but the call passes ", passed.parameters.size());
  }
  for (size_t i = 0; i < count; ++i) {
    if (areAlike(passed.parameters[i], taken.parameters[i])) continue;
    return concat("takes ", syntax::parameterType(taken.parameters[i]), " as argument ", i + 1,
                  ", but the call passes ", syntax::parameterType(passed.parameters[i]));
  }
  if (taken.isVariadic && !passed.isVariadic) return "takes '...', but the call does not say so";
  // A call may ignore scalar results.
  size_t wanted =
      taken.returnsAggregate() ? 1 : std::min(passed.results.size(), taken.results.size());
  if (std::ranges::equal(passed.results, taken.results.first(wanted), areAlike)) return {};
  auto list = [](const Signature& each) {
    return each.results.empty() ? "nothing" : syntax::resultList(each);
  };
  return concat("returns ", list(taken), ", but the call expects ", list(passed));
}

}  // namespace

std::vector<Warning> compareCallsWithCallees(const Module& module) {
  IdVector<SymbolId, const Function*> bodies(module.symbolCount());
  for (const auto& function : module.functions) bodies[function->symbol] = function.get();
  std::vector<Warning> warnings;
  for (const auto& function : module.functions) {
    for (BlockId block : function->blocks()) {
      for (const Instruction& call : function->block(block).instructions()) {
        if (call.opcode != Opcode::Call || call.useCount() == 0) continue;
        const Operand& target = call.use(0);
        if (!target.isSymbol() || target.number != 0) continue;
        const Symbol& symbol = module.symbol(target.symbol());
        const Function* callee = bodies[target.symbol()];
        std::string mismatch;
        if (callee && callee->form == Form::Generic) {
          mismatch = describeMismatch(function->signatureOf(call), *callee->signature);
        } else if (symbol.kind == SymbolKind::Data && symbol.section.empty()) {
          mismatch = "is data, not a function";
        }
        if (mismatch.empty()) continue;
        warnings.push_back({"call-signature", function->sourceOf(call.location),
                            concat("'", symbol.name, "' ", mismatch)});
      }
    }
  }
  return warnings;
}

void verifier::checkTailCalls(Report& report) {
  const Function& function = report.function;
  if (!function.hasTailCalls) return;
  TailPositions positions(function);
  for (BlockId block : function.blocks()) {
    for (const Instruction& call : function.block(block).instructions()) {
      if (!call.is(InstructionFlag::MustTail)) continue;
      std::string_view work =
          call.opcode == Opcode::Call ? positions.findWorkAfter(call) : "it is not a generic call";
      if (!work.empty()) report.add("musttail", call, "this cannot be a tail call: ", work);
    }
  }
}

}  // namespace minicc
