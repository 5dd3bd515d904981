// A collector moves objects during calls, and updates the references that are marked. So nothing
// else that points into an object may outlive a call.

#include "mir/analysis/references.h"

#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

void checkSlotUses(Report& report, const References& references, const Instruction& instruction) {
  bool isAccess = instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
  for (const Operand& use : instruction.uses()) {
    HolderId whole = use.isSlot() ? references.find(Operand::ofSlot(use.slot())) : HolderId();
    if (!whole || references[whole].isDerived) continue;
    if (isAccess && instruction.type == Type::I64 && use.isAddress() && use.number == 0) continue;
    report.add("reference", {instruction, &use}, use,
               " holds a reference, so it can only be loaded and stored, as a whole");
  }
}

void checkCall(Report& report, const References& references, const Instruction& call) {
  for (HolderId id : references.liveAcross(call)) {
    if (!references[id].isDerived) continue;
    report.add("reference", call, references[id].place,
               " comes from a reference and is used after this call, which may move the object; ",
               "mark it 'ref', or compute it again");
  }
  const Operand* result =
      report.function.signatureOf(call).returnsAggregate() ? &call.use(1) : nullptr;
  if (result && result->isValue() && references.find(*result)) {
    report.add("reference", {call, result}, "the call may move the object at ", *result,
               " before it puts its result there");
  }
}

}  // namespace

void checkReferences(Report& report) {
  const Function& function = report.function;
  if (function.references.empty()) return;
  if (function.form != Form::Generic)
    return report.add("reference", {}, "only generic code can mark references");
  for (const Operand& marked : function.references) {
    if (marked.isSlot() && function.slots[marked.slot()].size != sizeOf(Type::I64))
      report.add("reference", {}, marked, " holds a reference, so its size must be 8");
  }
  References references(function);
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      checkSlotUses(report, references, instruction);
      if (mayCollect(instruction)) checkCall(report, references, instruction);
    }
  }
}

}  // namespace minicc::verifier
