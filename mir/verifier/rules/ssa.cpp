// Each value has one definition, which dominates its uses. A phi uses an operand at the end of the
// predecessor that it comes from. Code that cannot be reached may use anything.

#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

struct Definition {
  const Instruction* instruction = nullptr;
  bool isPassed = false;  ///< By the walk over the uses.
};

IdVector<ValueId, Definition> findDefinitions(Report& report) {
  const Function& function = report.function;
  IdVector<ValueId, Definition> definitions(function.valueCount());
  IdVector<ValueId, uint8_t> isRepeated(function.valueCount());
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& def : instruction.defs()) {
        const Instruction*& first = definitions[def.value()].instruction;
        isRepeated[def.value()] = first != nullptr;
        if (first) {
          report.add("one-definition", {instruction, &def}, def, " is already defined in block ",
                     first->block);
        } else {
          first = &instruction;
        }
      }
    }
  }
  for (uint32_t i = 0; i < function.valueCount(); ++i) {
    const Instruction* actual = definitions[ValueId(i)].instruction;
    if (!actual || isRepeated[ValueId(i)] || function.definition(ValueId(i)) == actual) continue;
    report.add("links", *actual, "the function has lost track of the definition of ", ValueId(i));
  }
  return definitions;
}

}  // namespace

void checkSsa(Report& report, Analyses& analyses) {
  const DepthFirstOrder& order = analyses.depthFirstOrder();
  const Dominators& dominators = analyses.dominators();
  IdVector<ValueId, Definition> definitions = findDefinitions(report);

  auto checkUse = [&](const Instruction& user, const Operand& use, BlockId where) {
    if (!use.isValue() || use.is(OperandFlag::Undef) || !order.isReachable(where)) return;
    auto [definition, isPassed] = definitions[use.value()];
    if (!definition) {
      report.add("undefined", {user, &use}, use, " is never defined");
    } else if (!dominators.dominates(definition->block, where)) {
      report.add("dominance", {user, &use}, use, " is defined in block ", definition->block,
                 ", which some path to block ", where, " avoids");
    } else if (definition->block == where && !user.isPhi() && !isPassed) {
      report.add("dominance", {user, &use}, use, " is used before it is defined");
    }
  };

  for (BlockId id : report.function.blocks()) {
    const Block& block = report.function.block(id);
    for (const Instruction& instruction : block.instructions()) {
      for (uint32_t i = 0; i < instruction.useCount(); ++i) {
        checkUse(instruction, instruction.use(i), instruction.isPhi() ? block.predecessor(i) : id);
      }
      for (const Operand& def : instruction.defs()) definitions[def.value()].isPassed = true;
    }
  }
}

}  // namespace minicc::verifier
